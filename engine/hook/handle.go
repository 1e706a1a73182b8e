package hook

import (
	"context"
	"errors"
	"time"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/run"
	"corbel/engine/session"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

const (
	// MaxWork is how long an event is worked on after its hook has given up.
	MaxWork = 2 * time.Minute
	// maxSendBacks is how often in a row an agent is kept from stopping. Codex has no limit of its own.
	maxSendBacks = 3
	// echo is the time within which the same start or end of a session is a second delivery.
	echo = 3 * time.Second
)

// Handler answers the events of one checkout.
type Handler struct {
	Desk     approval.Desk
	Keeper   run.Keeper
	Shelf    *shelf.Shelf
	UnderWay *UnderWay
	// Describe gives a rule in a line or two.
	Describe func(*index.Snapshot, *plan.Rule) string
}

// handling is the work on one event.
type handling struct {
	Handler
	Event
	// late reports whether the hook has given up.
	late func() bool
	say  func(*index.Snapshot, Answer) error
}

// Recording stores what has happened. The agent need not wait for it, but whoever asks next must.
type Recording func(context.Context) error

// Handle calls say at most once, with the snapshot whose gate the answer has to pass. The Recording may be nil.
// What has happened is worked out even if ctx ends, and what the agent has then missed is kept for its next event.
func (h Handler) Handle(ctx context.Context, e Event, say func(*index.Snapshot, Answer) error) (Recording, error) {
	c := handling{h, e, func() bool { return ctx.Err() != nil }, say}
	lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), MaxWork)
	defer cancel()
	switch e.Kind {
	case Start, Compacted:
		return c.start(lasting)
	case Before:
		return nil, c.before(ctx)
	case After:
		return c.after(lasting)
	case Said:
		c.remember(func(m *memo) { m.Asking = e.Asking })
	case Stop:
		return nil, c.stop(ctx)
	case End:
		return c.end, nil
	}
	return nil, nil
}

// isEcho reports whether the event has just been delivered already.
func (c handling) isEcho() (again bool) {
	c.remember(func(m *memo) {
		turn := string(c.Kind) + " " + c.Reason
		again = m.Turn == turn && time.Since(m.TurnAt).Abs() < echo
		m.Turn, m.TurnAt = turn, time.Now()
	})
	return again
}

func (c handling) start(ctx context.Context) (Recording, error) {
	if c.isEcho() {
		return nil, nil
	}
	c.remember(func(m *memo) {
		if m.Unbriefed = true; c.Kind == Compacted {
			m.Told, m.Owed = nil, nil
		}
	})
	var resumed error
	if c.Kind == Start && c.Session != "" {
		resumed = c.Keeper.SessionResumed(ctx, c.Session)
	}
	s, err := c.Desk.Index.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.tell(ctx, s, nil); err != nil || c.Kind == Compacted {
		return nil, err
	}
	summary := "started"
	if c.Reason == "resume" {
		summary = "resumed"
	}
	return func(ctx context.Context) error {
		sweep(s.Repo)
		return c.record(ctx, s, timeline.Event{Kind: timeline.Session, Summary: summary}, nil)
	}, resumed
}

func (c handling) end(ctx context.Context) error {
	if c.Session == "" || c.isEcho() {
		return nil
	}
	c.UnderWay.forget(c.Session)
	paused := c.Keeper.SessionEnded(ctx, c.Session)
	s, err := c.Desk.Index.Snapshot(ctx)
	if err != nil {
		return err
	}
	return errors.Join(paused, c.record(ctx, s, timeline.Event{Kind: timeline.Session, Summary: "ended"}, nil))
}

func (c handling) stop(ctx context.Context) error {
	c.UnderWay.forget(c.Session)
	var asking, enough bool
	c.remember(func(m *memo) {
		if !c.Again {
			m.SentBack = 0
		}
		asking, enough, m.Asking = c.Asking || m.Asking, m.SentBack >= maxSendBacks, false
	})
	r, err := c.bound(ctx)
	if err != nil || r == nil || r.Goal == nil && (asking || enough) {
		return err
	}
	s, err := c.Desk.Index.Snapshot(ctx)
	if err != nil {
		return err
	}
	var reason string
	if r.Goal != nil { // its budget is its limit
		reason, err = c.Keeper.Pursue(ctx, c.Session, asking)
	} else {
		reason, err = c.Keeper.SendBack(ctx, s, c.Session)
	}
	if err != nil || reason == "" {
		return err
	}
	c.remember(func(m *memo) { m.SentBack++ })
	return c.say(s, Answer{Refusal: "corbel: " + reason})
}

// bound returns the session's run, or nil.
func (c handling) bound(ctx context.Context) (*run.Run, error) {
	if c.Session == "" {
		return nil, nil
	}
	return c.Keeper.Bound(ctx, c.Session)
}

// record adds an event of the agent's to the timeline and to its session. also, if set, runs as the same only writer.
func (c handling) record(ctx context.Context, s *index.Snapshot, event timeline.Event, also func(*store.Tx) error) error {
	event.Actor, event.Session = timeline.Agent, c.Session
	if c.Call != "" {
		event.Once = c.Session + " " + c.Call
	}
	r, unbound := c.bound(ctx)
	if r != nil {
		event.Run = r.ID
	}
	return errors.Join(unbound, c.Desk.Exclusive(ctx, func(tx *store.Tx) error {
		activity := session.Activity{Session: c.Session, Events: []timeline.Event{event}, Run: r, Ended: c.Kind == End}
		if err := session.Record(ctx, tx, s, activity); err != nil || also == nil {
			return err
		}
		return also(tx)
	}))
}
