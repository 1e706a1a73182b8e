package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"corbel/engine/phrase"
	"corbel/engine/process"
)

// maxSilence is how long a run keeps its turn without an edit or a call from its sessions.
const maxSilence = 30 * time.Minute

// ErrHeld is the cause of an error when a run may not do something yet.
var ErrHeld = errors.New("the run is held")

func held(format string, args ...any) error { return phrase.Errorf(ErrHeld, format, args...) }

// Turn is who works on a run, and where. At most one run of a checkout is Writing.
type Turn struct {
	// Sessions have started or resumed the run, and Ended did so and have ended since. "" is a caller that is not known.
	Sessions []string `json:"sessions,omitempty"`
	Ended    []string `json:"ended,omitempty"`
	// Process, if it is known, lives as long as the latest session.
	Process int       `json:"process,omitempty"`
	Seen    time.Time `json:"seen"`
	// Branch is empty for a detached HEAD.
	Branch  string `json:"branch"`
	Writing bool   `json:"writing,omitempty"`
}

// Caller is who asks for a step.
type Caller struct {
	Session string
	// Process is 0 unless it lives as long as the session.
	Process int
	// Key is an id for what the step makes. It is the same when a step is asked for again.
	Key string
	// Name, if set, is the one under which it claims a todo.
	Name string
}

func branchName(branch string) string { return cmp.Or(branch, "a detached HEAD") }

// pause says why a run is paused, or is "".
func (l *ledger) pause(r *Run) string {
	switch t := r.Turn; {
	case r.Goal.untaken():
		return "no session has taken it up"
	case t.Branch != l.branch:
		return fmt.Sprintf("the checkout has gone from %s to %s", branchName(t.Branch), branchName(l.branch))
	case len(t.Sessions) == 0, t.Process != 0 && process.Gone(t.Process):
		return "its session has ended or turned to other work"
	case time.Since(t.Seen) > maxSilence:
		return fmt.Sprintf("nothing has happened in it for %d minutes", int(maxSilence.Minutes()))
	}
	return ""
}

// hold works out the Hold of each run. The turn is with the run that is writing unless that is paused, and else with the oldest.
func (l *ledger) hold() {
	var next *Run
	for _, r := range l.runs {
		if r.Hold, r.Why = "", ""; r.Finished() {
			continue
		}
		if r.Why = l.pause(r); r.Why != "" {
			r.Hold = Paused
		} else if next == nil || r.Turn.Writing {
			next = r
		}
	}
	for _, r := range l.runs {
		if r.Hold == "" && r != next && !r.Finished() {
			r.Hold, r.Why = Queued, "run "+next.ID+" is writing in this checkout"
		}
	}
}

// bind gives a run to a session, which gives up any other.
func (w *work) bind(r *Run, by Caller) error {
	if other := w.of(by.Session); other != nil && other != r {
		if other.Goal != nil && other.Hold != Paused && other.Request == "" {
			return held("this session works on goal %s; finish that first, or ask the person to run `corbel goal off`", other.ID)
		}
		if other.Driven() {
			return held("this session works on run %s, which corbel drives; make its change, and end your turn", other.ID)
		}
		if err := w.release(other); err != nil {
			return err
		}
	}
	if r.Hold == Paused {
		if r.Turn.Sessions = nil; r.Goal != nil {
			r.Goal.Ticked = time.Time{} // nobody was at work meanwhile
		}
	}
	if r.Driven() && by.Session != DriverSession(r.ID) {
		by.Process = r.Turn.Process // the driver outlives its agent's sessions
	}
	r.Turn.Sessions = append(slices.DeleteFunc(r.Turn.Sessions, func(s string) bool { return s == "" || s == by.Session }), by.Session)
	r.Turn.Ended, r.Turn.Process = nil, by.Process
	return nil
}

// release takes a run from the calling session.
func (w *work) release(r *Run) error {
	if w.changed[r.ID] = r; !r.Driven() {
		r.Turn.Process = 0
	}
	if r.Turn.Sessions = slices.DeleteFunc(r.Turn.Sessions, func(s string) bool { return s == w.session }); len(r.Turn.Sessions) > 0 {
		return nil
	}
	w.tell(r, "paused")
	return w.leave(r)
}

// wake notes that a run's session is at work, and gives it the turn if that is free.
func (w *work) wake(r *Run) error {
	if w.changed[r.ID], r.Turn.Seen = r, time.Now().UTC(); r.Turn.Process != 0 && !process.Alive(r.Turn.Process) {
		r.Turn.Process = 0 // the session has outlived it
	}
	if w.hold(); r.Hold != "" {
		return nil
	}
	for _, other := range w.runs {
		if other != r && other.Turn.Writing {
			w.tell(other, "paused, as %s", other.Why)
			if err := w.leave(other); err != nil {
				return err
			}
		}
	}
	r.Turn.Writing = true
	return w.catchUp(r)
}

// leave ends a run's turn, and pins the tree as the run leaves it.
func (w *work) leave(r *Run) (err error) {
	if !r.Turn.Writing {
		return nil
	}
	if w.changed[r.ID], r.Turn.Writing = r, false; r.Turn.Branch != w.branch {
		return nil // its files are not in the working tree
	}
	if err := w.catchUp(r); err != nil {
		return err
	}
	if r.Base.Left, _, err = w.freeze(); err != nil {
		return err
	}
	return w.pin(r, "left", r.Base.Left)
}

// engage returns an unfinished run for a step. A session that is not bound to it may act only while it is writing.
func (w *work) engage(id string) (*Run, error) {
	r, err := w.unfinished(id, w.session)
	switch {
	case err != nil:
		return nil, err
	case r.Turn.Branch == w.branch && r == w.of(w.session):
		return r, w.wake(r)
	case r.Turn.Branch == w.branch && r.Turn.Writing:
		w.changed[r.ID] = r
		return r, w.catchUp(r)
	}
	return nil, r.held()
}

func (r *Run) held() error {
	if r.Hold == "" {
		return held("run %s belongs to another session; next: run resume with id %[1]s", r.ID)
	}
	return held("run %s is %s, as %s; next: %s", r.ID, r.Hold, r.Why, r.Next())
}

// SessionEnded pauses a session's run, unless another session has it too.
func (k Keeper) SessionEnded(ctx context.Context, session string) error {
	return k.ifAny(ctx, session, func(w *work) error {
		r := w.of(session)
		if r == nil {
			return nil
		}
		r.Turn.Ended = append(r.Turn.Ended, session)
		return w.release(r)
	})
}

// SessionResumed gives a conversation that goes on its run back, unless another has resumed that.
func (k Keeper) SessionResumed(ctx context.Context, session string) error {
	return k.ifAny(ctx, session, func(w *work) error {
		for _, r := range w.runs {
			if slices.Contains(r.Turn.Ended, session) && w.of(session) == nil {
				if err := w.bind(r, Caller{Session: session}); err != nil {
					return err
				}
				w.tell(r, "resumed")
			}
		}
		if r := w.of(session); r != nil {
			return w.wake(r)
		}
		return nil
	})
}

// Wait returns a run once it is not queued, or as it stands at a deadline.
func (k Keeper) Wait(ctx context.Context, id, session string, until time.Time) (r *Run, err error) {
	for deadline, late := time.After(time.Until(until)), false; !late; {
		changed := k.Desk.Records.Changed()
		if r, err = k.Get(ctx, id); err != nil {
			return nil, err
		} else if r.Hold != Queued {
			break
		}
		select {
		case <-changed:
		case <-time.After(time.Second): // a session can end without a word
		case <-deadline:
			late = true
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	err = k.ifAny(ctx, session, func(w *work) error {
		if own := w.of(session); own != nil && own.ID == id {
			r = own
			return w.wake(r)
		}
		return nil
	})
	return r, err
}
