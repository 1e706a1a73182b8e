package tools

import (
	"context"
	"errors"
	"fmt"

	"corbel/engine/approval"
	"corbel/engine/backup"
	"corbel/engine/projects"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/timeline"
	"corbel/engine/workspace"
)

// Chore is a piece of a person's upkeep of the records.
type Chore string

// The chores, by what they fill in Kept.
const (
	// ListTrash fills Trash.
	ListTrash Chore = "trash"
	// BackUp fills Saved.
	BackUp Chore = "backup"
	// Restore fills Plan, and carries that out if it is given its Hash.
	Restore Chore = "restore"
	// Repair fills Repaired.
	Repair Chore = "repair"
	// CountWaiting fills Waiting.
	CountWaiting Chore = "waiting"
)

// Keeping asks for a chore. Like a Deciding it is not a tool, and no tool leads to it.
type Keeping struct {
	Chore Chore `json:"chore"`
	// File is the absolute path of a backup, or is empty for the usual place.
	File string `json:"file,omitempty"`
	Hash string `json:"hash,omitempty"`
	// Reader says whether the trash shows hidden records.
	Reader shelf.Reader `json:"reader,omitempty"`
}

// Kept is the answer to a Keeping.
type Kept struct {
	Trash    []Deleted        `json:"trash,omitempty"`
	Saved    backup.Saved     `json:"saved,omitzero"`
	Plan     backup.Plan      `json:"plan,omitzero"`
	Waiting  projects.Waiting `json:"waiting,omitzero"`
	Repaired store.Repaired   `json:"repaired,omitzero"`
	// Changed says that nothing was restored, as the plan is no longer as it was shown.
	Changed bool `json:"changed,omitempty"`
}

// Do carries out the chore.
func (k Keeping) Do(ctx context.Context, w *workspace.Workspace, request Request) (kept Kept, err error) {
	if k.Chore == Repair { // it must work while the settings or the journal cannot be read, and so there is no snapshot
		kept.Repaired, err = backup.Repair(ctx, w.Records)
		return kept, err
	}
	c, err := newCall(ctx, w, request)
	if err != nil {
		return kept, err
	}
	switch k.Chore {
	case ListTrash:
		kept.Trash, err = c.listTrash(ctx, k.Reader)
	case BackUp:
		kept.Saved, err = backup.Save(ctx, c.desk(), k.File)
	case Restore:
		if kept.Plan, err = c.restore(ctx, k.File, k.Hash); errors.Is(err, approval.ErrChanged) {
			return Kept{Changed: true}, nil
		}
	case CountWaiting:
		kept.Waiting, err = projects.WaitingIn(ctx, c.desk(), w.Shelf, c.Snapshot)
	default:
		err = c.unknownStep(string(k.Chore))
	}
	return kept, err
}

func (c *call) restore(ctx context.Context, file, hash string) (plan backup.Plan, err error) {
	if file, err = backup.Find(ctx, c.Repo, file); err != nil {
		return plan, err
	}
	if hash == "" {
		return backup.Preview(ctx, c.desk(), file)
	} else if len(c.request.Host.Errands.Running()) > 0 {
		return plan, fmt.Errorf("%w: checks or services are running, and would write to the restored records; try again once they end", ErrRefused)
	}
	if plan, err = backup.Restore(ctx, c.desk(), file, hash); err != nil {
		return plan, err
	}
	return plan, c.desk().Exclusive(ctx, func(tx *store.Tx) error {
		summary := "restored the backup of " + plan.Manifest.Made.Format("2006-01-02 15:04 MST")
		return timeline.Append(tx, c.Snapshot, timeline.Event{Kind: timeline.Decision, Actor: timeline.Person, Summary: summary})
	})
}
