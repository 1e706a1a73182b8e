package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/engine/lists"
	"corbel/engine/store"
)

// ledger is the unfinished runs of a checkout, for the length of one access to the records.
type ledger struct {
	ctx  context.Context
	tx   *store.Tx
	repo git.Repo
	// runs has the oldest first.
	runs []*Run
	// closed has the finished runs that were asked for.
	closed []*Run
	// branch and head are read only once there is a run.
	branch, head string
	located      bool
}

func openLedger(ctx context.Context, tx *store.Tx, repo git.Repo) (l *ledger, err error) {
	l = &ledger{ctx: ctx, tx: tx, repo: repo}
	if l.runs, err = StoredUnfinished(tx, repo); err != nil || l.runs == nil {
		return l, err
	}
	err = l.locate()
	l.hold()
	return l, err
}

func (l *ledger) locate() (err error) {
	if !l.located {
		l.branch, l.head, err = l.repo.Head(l.ctx)
		l.located = true
	}
	return err
}

func (l *ledger) get(id string) (*Run, error) {
	if i := slices.IndexFunc(l.runs, func(r *Run) bool { return r.ID == id }); i >= 0 {
		return l.runs[i], nil
	}
	var r Run
	if found, err := l.tx.Get(closedKey(l.repo, id), &r); found || err != nil {
		l.closed = append(l.closed, &r)
		return &r, err
	}
	return nil, fmt.Errorf("no run %q in this checkout; status lists the unfinished ones", id)
}

// of returns the run that a session is bound to, or nil.
func (l *ledger) of(session string) *Run {
	for _, r := range l.runs {
		if !r.Finished() && slices.Contains(r.Turn.Sessions, session) {
			return r
		}
	}
	return nil
}

// find returns the run of an id or, for "", that of a session, or else the only one if it is paused.
func (l *ledger) find(id, session string) (*Run, error) {
	switch own := l.of(session); {
	case id != "":
		return l.get(id)
	case own != nil:
		return own, nil
	case len(l.runs) == 1 && l.runs[0].Hold == Paused:
		return l.runs[0], nil
	case len(l.runs) == 0:
		return nil, errors.New("no run is unfinished in this checkout; begin one with start, or give the id of a finished one")
	}
	ids := lists.Map(l.runs, func(r *Run) string { return r.ID })
	return nil, fmt.Errorf("this session has no run; give the id of one of %s, which status describes", strings.Join(ids, ", "))
}

// unfinished is find for a run that must not have ended. One that has is returned with the error.
func (l *ledger) unfinished(id, session string) (*Run, error) {
	r, err := l.find(id, session)
	if err != nil || !r.Finished() {
		return r, err
	}
	ending := string(r.State)
	if r.State == Cancelled {
		ending = "been cancelled"
	}
	return r, fmt.Errorf("run %s has already %s; inspect run:%[1]s", r.ID, ending)
}

// current is unfinished for a person, whose "" stands for the run that has the turn, or else the only one.
func (l *ledger) current(id string) (*Run, error) {
	if i := slices.IndexFunc(l.runs, func(r *Run) bool { return r.Hold == "" }); id == "" && i >= 0 {
		return l.runs[i], nil
	}
	return l.unfinished(id, "")
}
