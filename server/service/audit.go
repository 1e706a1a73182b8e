package service

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"strings"

	"corbel/engine/audit"
	"corbel/engine/hook"
	"corbel/engine/workspace"
)

// tap keeps the start of what passes through it.
type tap struct {
	out   io.Writer
	kept  strings.Builder
	bytes int
}

func (t *tap) Write(data []byte) (int, error) {
	t.kept.Write(data[:min(len(data), audit.MaxText-t.kept.Len())])
	t.bytes += len(data)
	return t.out.Write(data)
}

// faces names the operations whose answers may reach an agent.
var faces = map[Op]string{Call: "tool", Hook: "hook", Export: "export", TopNodes: "resource list", IDs: "completion", Decide: "form", Prove: "command verify"}

// audited is perform, and notes whatever that gives to anyone who may be an agent.
func (s *Service) audited(ctx context.Context, w *workspace.Workspace, request Request, out io.Writer) error {
	if faces[request.Op] == "" || request.Op == Decide && !request.Deciding.ByForm() {
		return s.perform(ctx, w, request, out)
	}
	t := &tap{out: out}
	err := s.perform(ctx, w, request, t)
	sent := audit.Sent{Session: request.Session, By: faces[request.Op], Text: t.kept.String(), Bytes: t.bytes}
	switch request.Op {
	case Call:
		sent.By, sent.Asked = "tool "+request.Tool, request.Arguments
	case Export:
		sent.By += " " + request.Exporting.Format
		if format, _ := request.Exporting.Find(); format.Binary && err == nil {
			sent.Text = "(a file that is not text)"
		}
	case Hook:
		var a hook.Answer
		_ = json.Unmarshal([]byte(sent.Text), &a) // silence is no JSON
		sent = audit.Sent{Session: request.Event.Session, By: "hook " + request.Event.Name, Text: strings.TrimSpace(a.Refusal + "\n" + a.Context)}
	}
	if err != nil && ctx.Err() == nil && request.Op != Hook {
		sent.Text, sent.Failed = sent.Text+err.Error(), true
	}
	if sent.Text == "" {
		return err
	}
	if err := audit.Note(w.Repo, sent); err != nil && s.inDaemon() { // no answer fails for want of its note
		log.Printf("note what was sent: %v", err)
	}
	return err
}
