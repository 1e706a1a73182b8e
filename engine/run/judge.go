package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/guard"
	"corbel/engine/index"
	"corbel/engine/store"
)

// maxSendBacks is how many stops in a row are refused before the next verdict.
const maxSendBacks = 3

// Case is a change that is ready to be judged.
type Case struct {
	// Run is nil for the uncommitted changes.
	Run   *Run
	Input guard.Input

	session string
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
	return k.between(ctx, r, start, head)
}

// Since is Look for all that has changed since the branch left a revision, with no run.
func (k Keeper) Since(ctx context.Context, s *index.Snapshot, revision string) (*Case, error) {
	if commit, _ := s.Repo.Commit(ctx, revision); commit == "" { // git's own error says no more
		return nil, change.NoCommit(ctx, s.Repo, revision, "name one branch or commit, such as main or HEAD~3")
	}
	changes, err := change.Open(ctx, k.Desk.Index, s, revision+"..."+change.Worktree)
	if err != nil {
		return nil, err
	}
	return k.between(ctx, nil, changes.Base, s)
}

func (k Keeper) between(ctx context.Context, r *Run, start, head *index.Snapshot) (_ *Case, err error) {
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
		return nil, nil, fmt.Errorf("%w, as the run ended more than %d days ago", ErrGone, int(keepPins.Hours()/24))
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
		return errors.Join(w.claimAll(c.Run), w.conclude(c, verdict, tree))
	})
}

var stateAfter = map[guard.Action]State{
	guard.Repack: NeedsReplan, guard.RunTests: Verifying, guard.Repair: Debugging, guard.Block: NeedsReplan,
	guard.Review: AwaitingCodeReview, guard.Finalize: AwaitingCodeReview,
}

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

// Lacking returns the checks that have not passed.
func (c *Case) Lacking() []evidence.Check {
	return slices.DeleteFunc(slices.Clone(c.Input.Checks), func(check evidence.Check) bool { return check.State == evidence.Passed })
}

// SendBack says why a session should not stop yet, or is "". It does so if its run has changed code that
// lacks fresh evidence, once for each state of the tree and a few times in a row at most.
func (k Keeper) SendBack(ctx context.Context, s *index.Snapshot, session string) (reason string, err error) {
	r, err := k.Bound(ctx, session)
	if err != nil || r == nil || r.Hold != "" || r.Driven() || r.Request != "" || r.ReviewPlan || r.Unheeded >= maxSendBacks {
		return "", err
	}
	tree := evidence.Tree(s)
	if slices.Contains(r.SentBack, tree) {
		return "", nil
	}
	var lacking []string
	if k.unproven(ctx, s, r) {
		lacking = []string{"no check has run on the code as it is now"}
	} else if c, err := k.Look(ctx, s, r); err != nil || len(c.Lacking()) == 0 || !slices.ContainsFunc(c.Input.Changes.Files, isCode) {
		return "", err
	} else {
		for _, check := range c.Lacking()[:min(3, len(c.Lacking()))] {
			lacking = append(lacking, fmt.Sprintf("%s (%s)", check, check.State))
		}
	}
	err = k.update(ctx, session, func(w *work) error {
		if r = w.of(session); r != nil && !slices.Contains(r.SentBack, tree) {
			r.SentBack, r.Unheeded = append(r.SentBack[max(0, len(r.SentBack)-maxCheckpoints):], tree), r.Unheeded+1
			reason = fmt.Sprintf("Run %s has changed code and lacks evidence: %s. Call the corbel tool verify, or run `corbel verify`. "+
				"If the work cannot be finished now, say what is left.", r.ID, strings.Join(lacking, "; "))
			w.tell(r, "sent back for lack of evidence")
		}
		return nil
	})
	return reason, err
}

func isCode(f *change.File) bool {
	return f.Old != nil && evidence.IsCode(f.Old) || f.New != nil && evidence.IsCode(f.New)
}
