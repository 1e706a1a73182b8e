package todo

import (
	"cmp"
	"strings"

	"corbel/engine/lists"
)

// Workable says why a todo's status lets no run start on it.
func (t *Todo) Workable() error {
	if state := t.State(); state != Ready && state != InProgress {
		return refuse("todo %s has the status %s; move it to ready first", t.ID, state)
	}
	return nil
}

// MayStart says why the actor cannot start a todo now.
func (d *Draft) MayStart(e *Entry) error {
	if err := cmp.Or(d.checkName(), e.Record.Workable()); err != nil {
		return err
	}
	open, absent := Blocking(d.Set, e.Record)
	if open != nil {
		ids := lists.Map(open, func(blocker *Entry) string { return "todo:" + blocker.ID() })
		return refuse("todo %s waits for %s; finish that first, or take it off the blockers", e.ID(), strings.Join(ids, ", "))
	} else if absent {
		return refuse("todo %s has a blocker that is not in this checkout; ask the person whether it may be started", e.ID())
	}
	c, claimed, err := d.claimOf(e.ID())
	if claimed && (!d.by.holds(c) || c.Run != "" && c.Checkout != d.s.Repo.Root) {
		return heldBy(c)
	}
	return err
}

// Start claims a todo for a run, and moves it to in progress.
func (d *Draft) Start(e *Entry, run string) error {
	if err := d.MayStart(e); err != nil {
		return err
	}
	return d.Resume(e, run)
}

// Resume gives the claim of a run's todo to the actor, and moves it to in progress if it is ready.
// It is refused if someone else has taken the todo over.
func (d *Draft) Resume(e *Entry, run string) error {
	was, claimed, err := d.claimOf(e.ID())
	if err != nil || !e.Record.State().Open() {
		return err
	} else if claimed && was.Run != run && !d.by.holds(was) {
		return heldBy(was)
	}
	d.putClaim(Claim{Todo: e.ID(), Holder: cmp.Or(d.by.holder(), "run "+run), Session: d.by.Session, Process: d.by.Process, Run: run})
	if e.Record.State() == Ready {
		d.tell(e, "moved to %s, for run %s", InProgress, run)
		_, err = d.setStatus(e, InProgress)
	}
	return err
}

// End follows the end of a run: its todo is done if it succeeded, and otherwise ready again.
// A todo that has been closed, or taken over by someone else, stays as it is.
func (d *Draft) End(id, run string, succeeded bool) error {
	c, claimed, err := d.claimOf(id)
	if err != nil || claimed && c.Run != run {
		return err
	}
	d.dropClaim(id)
	e, to := d.Set.Get(id), Ready
	if succeeded {
		to = Done
	}
	if e == nil || !e.Record.State().Open() || !succeeded && e.Record.State() != InProgress {
		return nil
	}
	now, err := d.setStatus(e, to)
	if err != nil {
		return nil //nolint:nilerr // a file that cannot be changed in place must not keep a run from ending
	}
	return d.moved(e.Record.State(), now)
}
