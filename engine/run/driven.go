package run

import (
	"context"
	"fmt"
	"slices"
	"time"

	"corbel/engine/process"
)

// DriverSession is the session of the process that calls a run's agent, and verifies its work.
func DriverSession(id string) string { return "driver:" + id }

// Driven reports whether a driver is at work on the run.
func (r *Run) Driven() bool {
	return r.Hold != Paused && slices.Contains(r.Turn.Sessions, DriverSession(r.ID))
}

// Attended reports whether a session other than a driver's is known to be alive and at work on the run.
func (r *Run) Attended() bool {
	t := r.Turn
	return len(t.Sessions) > 0 && !slices.Contains(t.Sessions, DriverSession(r.ID)) && t.Process != 0 && process.Alive(t.Process) && time.Since(t.Seen) <= maxSilence
}

// Join binds a run to a session, and tells it nothing. A session that has the run already keeps it.
func (k Keeper) Join(ctx context.Context, by Caller, id string) (r *Run, err error) {
	err = k.update(ctx, by.Session, func(w *work) (err error) {
		if r, err = w.get(id); err != nil || r.Finished() {
			return err
		}
		if err := w.bind(r, by); err != nil {
			return err
		}
		return w.wake(r)
	})
	return r, err
}

// Reopen lets a finished run go on from its own base, so that all its edits are judged again.
func (k Keeper) Reopen(ctx context.Context, by Caller, id string) (r *Run, err error) {
	err = k.update(ctx, by.Session, func(w *work) (err error) {
		if r, err = w.get(id); err != nil || !r.Finished() {
			return err
		} else if r.Base.Tree == "" {
			return fmt.Errorf("run %s cannot go on: %w, as it ended more than %d days ago", id, ErrGone, keepDays)
		}
		if err := w.withdraw(r); err != nil {
			return err
		}
		r.State, r.Failure, r.Outcome, r.Undo, r.Rounds, r.Comment, r.Ended = Coding, nil, nil, nil, nil, "", time.Time{}
		if r.ReviewPlan {
			r.State = Planning
		}
		w.runs, w.closed, w.records[closedKey(w.repo, id)] = append(w.runs, r), nil, nil
		if err := w.resumeTodos(r, by); err != nil {
			return err
		}
		if err := w.bind(r, by); err != nil {
			return err
		}
		w.tell(r, "reopened")
		return w.wake(r)
	})
	return r, err
}
