package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"corbel/engine/approval"
	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/guard"
	"corbel/engine/index"
	"corbel/engine/memory"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// Case is a change that is ready to be judged.
type Case struct {
	// Run is nil for the uncommitted changes.
	Run   *Run
	Input guard.Input

	session string
}

// Lacking returns the checks that have not passed.
func (c *Case) Lacking() []evidence.Check {
	return slices.DeleteFunc(slices.Clone(c.Input.Checks), func(check evidence.Check) bool { return check.State == evidence.Passed })
}

// Open returns the case of the run with an id or, for "", that of the session's run or else of the
// uncommitted changes. It counts as a step of the run; Look only reads.
func (k Keeper) Open(ctx context.Context, s *index.Snapshot, id, session string) (*Case, error) {
	var r *Run
	engage := func(w *work) (err error) {
		if id == "" && w.of(session) == nil {
			return nil
		}
		if r, err = w.engage(id); err == nil && r.Hold == Queued {
			return r.held()
		} else if err == nil && r.ReviewPlan {
			return held("the plan of run %s is not approved; next: %s", r.ID, r.Next())
		}
		return err
	}
	var err error
	if id != "" {
		err = k.update(ctx, session, engage)
	} else if err = k.ifAny(ctx, session, engage); errors.Is(err, store.ErrUnreachable) {
		err = nil
	}
	if err != nil {
		return nil, err
	}
	c, err := k.Look(ctx, s, r)
	if err == nil {
		c.session = session
	}
	return c, err
}

// ErrGone is the cause of an error when a run's changes can no longer be told.
var ErrGone = errors.New("its changes cannot be shown")

// Look returns the case of a run or, for nil, of the uncommitted changes. For a run that is
// not writing, those are the changes that it left. It stores nothing.
func (k Keeper) Look(ctx context.Context, s *index.Snapshot, r *Run) (*Case, error) {
	start, head, err := k.ends(ctx, s, r)
	if err != nil {
		return nil, err
	}
	return k.caseOf(ctx, r, start, head)
}

// Since is Look for all that has changed since the branch left a revision, with no run.
func (k Keeper) Since(ctx context.Context, s *index.Snapshot, revision string) (*Case, error) {
	if commit, _ := s.Repo.Commit(ctx, revision); commit == "" { // git's own error says no more
		return nil, change.NoCommit(ctx, s.Repo, revision, "name one branch or commit, such as main or HEAD~3")
	}
	changes, err := change.Open(ctx, k.Desk.Index, s, revision+"..."+change.WorkingTree)
	if err != nil {
		return nil, err
	}
	return k.caseOf(ctx, nil, changes.Base, s)
}

// caseOf returns the case of what differs between two snapshots. r may be nil.
func (k Keeper) caseOf(ctx context.Context, r *Run, start, head *index.Snapshot) (_ *Case, err error) {
	c, base, since := &Case{Run: r}, start, time.Now()
	if r != nil {
		since = r.Started
	}
	if err := k.reachable(ctx, func(tx *store.Tx) (err error) {
		base, err = approval.Approved(tx, start, head, since)
		return err
	}); err != nil {
		return nil, err
	}
	in := &c.Input
	if in.Changes, err = change.Between(ctx, change.Uncommitted, base, head); err != nil {
		return nil, err
	}
	if r != nil {
		in.Changes.Files = slices.DeleteFunc(in.Changes.Files, func(f *change.File) bool { return slices.Contains(r.Base.Unpinned, f.Path()) })
		in.Boundary, in.Outdated, in.MaxRounds, in.Accepted = r.Boundary, r.outdated(head), r.MaxRounds, r.Accepted
		for _, round := range r.roundsBefore(evidence.Tree(head)) {
			in.Past = append(in.Past, round.Failure)
		}
	}
	if in.Guarding, err = k.guarding(ctx, in.Changes); err != nil {
		return nil, err
	}
	if in.Checks, err = evidence.Needed(ctx, in.Changes, criteria(r, in.Changes), in.Guarding...); err != nil {
		return nil, err
	}
	return c, k.reachable(ctx, func(tx *store.Tx) (err error) {
		if in.Checks, err = evidence.Assess(tx, head, in.Checks); err == nil && len(in.Checks) > 0 && len(c.Lacking()) == 0 {
			in.Failing, err = evidence.Failing(tx, head)
		}
		return err
	})
}

// reachable reads the records if they are in reach, which in a sandbox they are not.
func (k Keeper) reachable(ctx context.Context, read func(*store.Tx) error) error {
	if err := k.Desk.View(ctx, read); !errors.Is(err, store.ErrUnreachable) {
		return err
	}
	return nil
}

// ends returns the two snapshots between which a run's changes lie.
func (k Keeper) ends(ctx context.Context, s *index.Snapshot, r *Run) (start, head *index.Snapshot, err error) {
	branch, commit, err := s.Repo.Head(ctx)
	if err != nil {
		return nil, nil, err
	}
	if r == nil {
		if start, err = k.Desk.Index.At(ctx, s, commit); err != nil {
			return nil, nil, err
		}
		if tracked, err := s.Repo.Unignored(ctx, []string{store.Dir}); err != nil {
			return nil, nil, err
		} else if len(tracked) == 0 && len(start.Declared.Files) == 0 { // git has no earlier plan to compare with
			start = start.Declaring(s.Declared)
		}
		return start, s, nil
	}
	base := r.Base
	switch head = s; {
	case r.Goal.untaken():
		return nil, nil, fmt.Errorf("%w, as no session has taken it up", ErrGone)
	case base.Tree == "":
		return nil, nil, fmt.Errorf("%w, as the run ended more than %d days ago", ErrGone, keepDays)
	case base.Left != "":
		head, err = k.Desk.Index.At(ctx, s, base.Left)
	case r.Turn.Branch != branch || r.Finished():
		return nil, nil, fmt.Errorf("%w, as they were left on %s", ErrGone, branchName(r.Turn.Branch))
	default:
		_, err = base.follow(ctx, s.Repo, branch, commit)
	}
	if err == nil {
		start, err = k.Desk.Index.At(ctx, s, base.Tree)
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w, as its pinned tree cannot be read (%w); cancel run %s and start another", ErrGone, err, r.ID)
	}
	return start, head, err
}

// guarding returns the tests of the known issues whose code a change touches.
func (k Keeper) guarding(ctx context.Context, changes *change.Set) ([]plan.Pattern, error) {
	var files []string
	for _, f := range changes.Files {
		for _, version := range []*index.File{f.Old, f.New} {
			if evidence.Testable(version) {
				files = append(files, version.Path)
			}
		}
	}
	if k.Shelf == nil || files == nil {
		return nil, nil
	}
	s, err := k.Desk.Index.Snapshot(ctx) // the head may be a past one, with other privacy settings
	if err != nil {
		return nil, err
	}
	set, err := shelf.Load[*memory.Memory](ctx, k.Shelf, s, shelf.Agent)
	if err != nil {
		return nil, err
	}
	return memory.Guarding(set, files, changes.Base, changes.Head), nil
}
