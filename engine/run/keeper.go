package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/history"
	"corbel/engine/index"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// Keeper holds the runs of one checkout.
type Keeper struct {
	Desk    approval.Desk
	History *history.Log
	// Shelf is needed to start a todo, and for the known issues that a change touches.
	Shelf *shelf.Shelf
}

// Finished runs are kept apart, so that finding a session's run does not slow with the years.
func openKey(repo git.Repo, id string) string   { return approval.Key(repo, "run", id) }
func closedKey(repo git.Repo, id string) string { return approval.Key(repo, "closed-run", id) }

// view calls read, and then gives the runs that it can have come by the words of their todos.
func (k Keeper) view(ctx context.Context, read func(*ledger) error) error {
	var l *ledger
	if err := k.Desk.View(ctx, func(tx *store.Tx) (err error) {
		if l, err = openLedger(ctx, tx, k.Desk.Repo); err != nil {
			return err
		}
		return read(l)
	}); err != nil {
		return err
	}
	return k.withTodos(ctx, slices.Concat(l.runs, l.closed)...)
}

// work is a change to the runs, which is stored whole or not at all.
type work struct {
	*ledger
	s       *index.Snapshot
	session string
	actor   string
	// changed has the runs to store.
	changed map[string]*Run
	records map[string]any
	events  []timeline.Event
	// writes are those to the files of todos.
	writes []store.Write
	// resting stops a goal's clock, as its agent ends its turn.
	resting bool
}

func begin(ctx context.Context, tx *store.Tx, s *index.Snapshot, actor, session string) (*work, error) {
	l, err := openLedger(ctx, tx, s.Repo)
	return &work{ledger: l, s: s, session: session, actor: actor, changed: map[string]*Run{}, records: map[string]any{}}, err
}

// tell marks a run as changed, and puts what happened to it on the timeline.
func (w *work) tell(r *Run, format string, args ...any) {
	w.changed[r.ID] = r
	w.events = append(w.events, timeline.Event{
		Kind: timeline.Run, Actor: w.actor, Session: w.session, Run: r.ID, Target: "run:" + r.ID, Nodes: r.Nodes,
		Summary: fmt.Sprintf(format, args...), Failed: r.State == Failed,
	})
}

// result returns the records to put.
func (w *work) result() (map[string]any, error) {
	w.hold()
	for id, r := range w.changed {
		if r.Goal != nil {
			if err := w.tick(r); err != nil {
				return nil, err
			}
		}
		if err := w.renewClaims(r); err != nil {
			return nil, err
		}
		if w.records[openKey(w.repo, id)] = r; r.Finished() {
			w.records[openKey(w.repo, id)], w.records[closedKey(w.repo, id)] = nil, r
		}
	}
	events, err := timeline.Records(w.tx, w.s, w.events...)
	maps.Copy(w.records, events)
	return w.records, err
}

// update calls change as the only writer, and stores what it has done.
func (k Keeper) update(ctx context.Context, session string, change func(*work) error) error {
	var w *work
	if err := k.Desk.Exclusive(ctx, func(tx *store.Tx) error {
		s, err := k.Desk.Index.Snapshot(ctx)
		if err != nil {
			return err
		}
		if w, err = begin(ctx, tx, s, timeline.Agent, session); err != nil {
			return err
		}
		if err := change(w); err != nil {
			return err
		}
		records, err := w.result()
		if err != nil || len(records) == 0 {
			return err
		}
		return k.Desk.Apply(ctx, tx, approval.Effect{Writes: w.writes, Records: records})
	}); err != nil {
		return err
	}
	return k.withTodos(ctx, slices.Concat(w.runs, w.closed)...)
}

// ifAny is update for what only matters to unfinished runs. It writes nothing where there are none.
func (k Keeper) ifAny(ctx context.Context, session string, change func(*work) error) error {
	var some bool
	err := k.Desk.View(ctx, func(tx *store.Tx) error {
		runs, err := store.Scan[struct{}](tx, openKey(k.Desk.Repo, ""))
		some = runs != nil
		return err
	})
	if !some || err != nil {
		return err
	}
	return k.update(ctx, session, change)
}

// Get returns a run by its id.
func (k Keeper) Get(ctx context.Context, id string) (r *Run, err error) {
	err = k.view(ctx, func(l *ledger) (err error) {
		r, err = l.get(id)
		return err
	})
	return r, err
}

// Bound returns the unfinished run of a session that is at work now, or nil. It may be queued, and is never paused.
func (k Keeper) Bound(ctx context.Context, session string) (r *Run, err error) {
	err = k.view(ctx, func(l *ledger) error {
		if r = l.of(session); r == nil || r.Turn.Branch != l.branch {
			r = nil
			return nil
		}
		r.Turn.Seen, r.Turn.Process = time.Now(), 0
		l.hold()
		return nil
	})
	return r, err
}

// Unfinished lists the runs that are not finished, the oldest first.
func (k Keeper) Unfinished(ctx context.Context) (runs []*Run, err error) {
	err = k.view(ctx, func(l *ledger) error {
		runs = l.runs
		return nil
	})
	return runs, err
}

// All lists up to limit runs: the unfinished and then the others, each with the latest first.
func (k Keeper) All(ctx context.Context, limit int) (runs []*Run, err error) {
	err = k.view(ctx, func(l *ledger) error {
		closed, err := StoredFinished(l.tx, l.repo)
		runs = slices.Concat(closed, l.runs)
		slices.Reverse(runs)
		l.closed = closed[max(0, len(closed)-limit):]
		return err
	})
	return runs[:min(limit, len(runs))], err
}

// Find returns the run of an id or, for "", the one that a step without an id would be for.
func (k Keeper) Find(ctx context.Context, id, session string) (r *Run, err error) {
	err = k.view(ctx, func(l *ledger) (err error) {
		r, err = l.find(id, session)
		return err
	})
	return r, err
}
