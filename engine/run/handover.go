package run

import (
	"context"
	"time"

	"corbel/engine/git"
	"corbel/engine/store"
)

// Supersedes reports whether a run has been reopened since a copy of it was handed over.
func (r *Run) Supersedes(handed *Run) bool {
	return handed.Finished() && (!r.Finished() || r.Ended.After(handed.Ended))
}

// HandOver adds to records what gives a checkout a copy of those runs of another that it lacks as they are. With applied, their files
// have come too: it takes over the standing of their nodes, and can roll them back. Without, the other checkout is going, and its runs end.
func HandOver(ctx context.Context, tx *store.Tx, from, to git.Repo, applied bool, records map[string]any) error {
	runs, err := StoredFinished(tx, from)
	if err != nil {
		return err
	}
	open, err := StoredUnfinished(tx, from)
	if err != nil {
		return err
	}
	branch, _, err := to.Head(ctx)
	if err != nil {
		return err
	}
	if !applied {
		for _, r := range open {
			r.State, r.Ended, r.Failure = Cancelled, time.Now().UTC(), &Failure{Family: "environment", Code: "worktree-gone"}
			r.Hold, r.Why, r.Turn = "", "", Turn{Seen: r.Turn.Seen}
			records[openKey(from, r.ID)], records[closedKey(from, r.ID)], runs = nil, r, append(runs, r)
		}
	}
	for _, r := range runs {
		if there, err := Stored(tx, to, r.ID); err != nil {
			return err
		} else if there != nil && !r.Supersedes(there) {
			continue
		}
		if records[closedKey(to, r.ID)] = r; !applied {
			r.Request, r.Undo, r.Base.Own, r.Base.Merging = "", nil, nil, nil
			continue
		}
		if r.Turn.Branch = branch; r.State != Succeeded {
			continue
		}
		for _, node := range r.Nodes {
			var st Standing
			found, err := tx.Get(standingKey(from, node), &st)
			if err != nil {
				return err
			}
			if records[standingKey(to, node)] = nil; found {
				records[standingKey(to, node)] = st
			}
		}
	}
	return nil
}
