package run

import (
	"context"
	"errors"
	"slices"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// Attachment is a todo or a memory that a person has given to a run. It may be hidden, so only AttachedFor hands it out.
type Attachment struct {
	// Name is todo:ID or memory:ID, and Revision the one that the person saw.
	Name     string `json:"name"`
	Revision string `json:"revision"`
}

// AttachedFor returns the attachments of an unfinished run to a session that works on it, and otherwise nil.
func (r *Run) AttachedFor(session string) []Attachment {
	if r == nil || r.Finished() || !slices.Contains(r.Turn.Sessions, session) {
		return nil
	}
	return r.Attachments
}

// Attach returns the id of a run, and what gives it the attachments that choose makes of those that it has.
// The id "" stands for the run that has the turn, or else the only one.
func Attach(ctx context.Context, tx *store.Tx, s *index.Snapshot, id string, choose func([]Attachment) ([]Attachment, error)) (string, approval.Effect, error) {
	w, err := begin(ctx, tx, s, timeline.Person, "")
	if err != nil {
		return "", approval.Effect{}, err
	}
	if id == "" && len(w.runs) == 0 {
		return "", approval.Effect{}, errors.New("attach needs a run, and none is unfinished in this checkout; have your agent start one first")
	}
	r, err := w.current(id)
	if err != nil {
		return "", approval.Effect{}, err
	}
	now, err := choose(r.Attachments)
	if err != nil || slices.Equal(now, r.Attachments) {
		return r.ID, approval.Effect{}, err
	}
	r.Attachments = now
	return r.ID, approval.Effect{Records: map[string]any{openKey(w.repo, r.ID): r}, Discreet: true}, nil
}
