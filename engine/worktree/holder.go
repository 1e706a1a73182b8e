package worktree

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/run"
	"corbel/engine/store"
)

// Holder returns the checkout that answers for the run, the request or the note of an id: one of the desk's
// trees if only that has it, and otherwise the desk's own. A checkout with no trees is not searched.
func Holder(ctx context.Context, desk approval.Desk, id string) (holder git.Repo, found bool) {
	return choose(ctx, desk, func(tx *store.Tx, repo git.Repo) bool {
		if !validID().MatchString(id) {
			return false
		}
		r, _ := run.Stored(tx, repo, id)
		if t, _ := Get(tx, repo, id); r != nil && t != nil && !t.Gone && t.From(repo) { // this is the copy that was applied
			there, _ := run.Stored(tx, t.Repo(), id)
			return there == nil || !there.Supersedes(r)
		}
		_, err := os.Lstat(filepath.Join(repo.Root, notePath(id)))
		return r != nil || err == nil || waiting.has(tx, repo, id) || decided.has(tx, repo, id)
	})
}

// Workplace is Holder for the unfinished run of a session.
func Workplace(ctx context.Context, desk approval.Desk, session string) git.Repo {
	if session == "" {
		return desk.Repo
	}
	place, _ := choose(ctx, desk, func(tx *store.Tx, repo git.Repo) bool {
		runs, _ := run.StoredUnfinished(tx, repo)
		return slices.ContainsFunc(runs, func(r *run.Run) bool {
			return slices.Contains(r.Turn.Sessions, session) || slices.Contains(r.Turn.Ended, session)
		})
	})
	return place
}

func choose(ctx context.Context, desk approval.Desk, holds func(*store.Tx, git.Repo) bool) (chosen git.Repo, found bool) {
	if chosen = desk.Repo; Possible(desk.Repo) {
		_ = desk.View(ctx, func(tx *store.Tx) error { // the work itself meets the same error
			trees, err := cameFrom(tx, desk.Repo)
			if found = len(trees) > 0 && holds(tx, desk.Repo); found {
				return err
			}
			for _, t := range trees {
				if holds(tx, t.Repo()) {
					chosen, found = t.Repo(), true
				}
			}
			return err
		})
	}
	return chosen, found
}
