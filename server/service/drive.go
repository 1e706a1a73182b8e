package service

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"corbel/engine/audit"
	"corbel/engine/workspace"
)

func (s *Service) drive(ctx context.Context, w *workspace.Workspace, request Request, out io.Writer) error {
	if request.Driving == nil {
		return errors.New("the request names no step")
	} else if err := refuseAgent(request); err != nil && request.Driving.Step.ForPerson() {
		return err
	}
	driven, err := request.Driving.Do(ctx, w, s.toolRequest(request))
	if err != nil {
		return err
	}
	sent := audit.Sent{Session: request.Session, By: "command run " + string(request.Driving.Step), Text: driven.Answer}
	if driven.Move.Prompt != "" {
		sent.By, sent.Text = "prompt of a headless run", driven.Move.Prompt
	}
	if sent.Bytes = len(sent.Text); sent.Bytes > 0 {
		sent.Text = sent.Text[:min(sent.Bytes, audit.MaxText)]
		_ = audit.Note(w.Repo, sent) // no answer fails for want of its note
	}
	return json.NewEncoder(out).Encode(driven)
}
