package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"corbel/engine/evidence"
	"corbel/engine/guard"
)

// roundsBefore leaves out a last round on the same tree: verifying twice is no second attempt.
func (r *Run) roundsBefore(tree string) []Round {
	if last := len(r.Rounds) - 1; last >= 0 && r.Rounds[last].Tree == tree {
		return r.Rounds[:last]
	}
	return r.Rounds
}

// Judge applies the guards, and moves the case's run to where the verdict leads.
func (k Keeper) Judge(ctx context.Context, c *Case) (verdict guard.Verdict, err error) {
	if c.Input.History, err = k.History.Current(ctx); err != nil {
		return verdict, err
	}
	if verdict, err = guard.Judge(ctx, c.Input); err != nil {
		return verdict, err
	}
	head := c.Input.Changes.Head
	tree := evidence.Tree(head)
	if c.Run == nil && (verdict.Action != guard.Finalize || len(c.Input.Checks) == 0) {
		return verdict, nil
	}
	return verdict, k.update(ctx, c.session, func(w *work) (err error) {
		if verdict.Action == guard.Finalize && len(c.Input.Checks) > 0 {
			w.records[verifiedKey(w.repo)] = tree
		}
		if c.Run == nil {
			return nil
		}
		if evidence.Tree(w.s) != tree || w.s.Declared != head.Declared && mark(w.s.Declared.Files) != mark(head.Declared.Files) {
			return held("files changed while they were being judged; verify again")
		}
		if c.Run, err = w.engage(c.Run.ID); err != nil {
			return err
		}
		return errors.Join(w.attributeAll(c.Run), w.conclude(c, verdict, tree))
	})
}

var stateAfter = map[guard.Action]State{
	guard.Repack: NeedsReplan, guard.RunTests: Verifying, guard.Repair: Debugging, guard.Block: NeedsReplan,
	guard.Review: AwaitingCodeReview, guard.Finalize: AwaitingCodeReview,
}

// conclude moves a run to where its verdict on a tree leads.
func (w *work) conclude(c *Case, verdict guard.Verdict, tree string) error {
	r, was := c.Run, c.Run.State
	r.Verdict, r.Unheeded, r.State = &verdict, 0, stateAfter[verdict.Action]
	if verdict.Failure != "" {
		r.Rounds = append(r.roundsBefore(tree), Round{tree, verdict.Failure})
	}
	if i := slices.IndexFunc(verdict.Findings, func(f guard.Finding) bool { return f.Action != "" }); i >= 0 {
		w.tell(r, "verdict %s: %s", verdict.Action, verdict.Findings[i])
	}
	empty := len(c.Input.Changes.Files) == 0
	if !empty {
		r.FoundEmpty = time.Time{}
	} else if r.FoundEmpty.IsZero() && verdict.Action == guard.Finalize {
		r.FoundEmpty = time.Now().UTC()
	}
	switch {
	case verdict.Action == guard.Finalize && empty && !r.needless():
		// It may be a look at how things stand before the work, or with the work stashed.
		if r.State = Coding; was == Planning {
			r.State = Planning
		} else if was == AwaitingCodeReview {
			return w.withdraw(r)
		}
	case verdict.Action == guard.Finalize && r.Driven() && w.session != DriverSession(r.ID):
		r.State = Verifying // its agent may yet edit
	case verdict.Action == guard.Review:
		return w.askFindings(r, c.Input.Changes, verdict)
	case verdict.Action == guard.Finalize:
		if r.Outcome = outcomeOf(r, c.Input.Changes); r.ReviewCode {
			w.tell(r, "verified, and asked for a review of its code")
			return w.askResult(r, c.Input.Changes)
		}
		return w.succeed(r)
	case was == AwaitingCodeReview:
		return w.withdraw(r)
	}
	return nil
}
