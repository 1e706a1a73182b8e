package tools

import (
	"context"
	"errors"

	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/worktree"
)

// startInWorktree makes a worktree for the run that the call starts, and takes it away again if that does not start.
func (c *call) startInWorktree(ctx context.Context, in runInput) (a *runAnswer, err error) {
	order, err := c.runOrder(in)
	if err != nil {
		return nil, err
	}
	origin := *c
	t, err := worktree.Create(ctx, c.desk(), c.Snapshot, c.newID())
	if err != nil {
		return nil, worktreeError(outOfReach(err, "run"))
	}
	in.Worktree, in.Paths = false, nil
	for _, p := range order.Paths { // they were named from the origin
		in.Paths = append(in.Paths, string(p))
	}
	if err = c.moveTo(ctx, t.Repo()); err == nil {
		a, err = runStep(ctx, c, in)
	}
	if err != nil {
		*c = origin
		return nil, errors.Join(err, worktree.Abandon(context.WithoutCancel(ctx), c.desk(), t.ID))
	}
	a.Worktree.fresh, a.Worktree.Left = true, t.Left
	return a, nil
}

// runWorktree is the worktree that a run works in.
type runWorktree struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Left lists the uncommitted files that did not come along.
	Left []string `json:"left,omitempty"`

	fresh, due bool
}

// worktreeOf returns nil for a run of a checkout that corbel has not made.
func (c *call) worktreeOf(ctx context.Context, r *run.Run) (a *runWorktree) {
	if c.Repo.GitDir != c.Repo.CommonDir {
		_ = c.desk().View(ctx, func(tx *store.Tx) error { // the run has just been read
			t, err := worktree.At(tx, c.Repo)
			if t != nil {
				a = &runWorktree{ID: t.ID, Path: t.Path, due: t.Due(r)}
			}
			return err
		})
	}
	return a
}

func (a *runWorktree) write(p *page) {
	switch {
	case a == nil:
	case a.fresh:
		p.line("It has a worktree of its own: %s", a.Path)
		p.line("Read, edit and run commands there alone, by absolute paths or after cd. If your client refuses, ask the person to add that folder to the session.")
		if len(a.Left) > 0 {
			p.line("Left behind, being never-send, large or a repository: %s.", firstFew(a.Left, 0))
		}
	case a.due:
		p.line("Its work is in worktree %s, until a person reviews it with `corbel apply %[1]s` in their own terminal.", a.ID)
	default:
		p.line("Its worktree: %s", a.Path)
	}
}
