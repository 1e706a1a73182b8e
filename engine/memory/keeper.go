package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

var (
	// ErrRefused is the cause of an error when a caller may not do something.
	ErrRefused = errors.New("refused")
	// ErrRevised is the cause of an error when a memory no longer has the revision that an edit names.
	ErrRevised = errors.New("has changed since")
)

// Keeper changes the memories of one checkout.
type Keeper struct {
	Desk  approval.Desk
	Shelf *shelf.Shelf
}

// Caller is who asks for a change.
type Caller struct {
	// Reader is Person only for a deciding command and a paired browser.
	Reader shelf.Reader
	// Key is the id of what the change makes. It is the same when a change is asked for again.
	Key string
	// Session, Run and Workstream are those that it works in, if any.
	Session, Run, Workstream string
}

// Result is what came of an edit.
type Result struct {
	// Entry is the memory as it is now. It is nil if that was deleted, or is yet to be accepted.
	Entry *Entry
	// Changed is set if something was stored, apart from a request.
	Changed bool
	// Request is what waits for a person, if anything does.
	Request *approval.Request
	// Similar has the near-duplicates of a new text.
	Similar []*Entry
}

// Change carries out an edit. Of an agent's it carries out what an agent may do, and asks a person for the rest.
func (k Keeper) Change(ctx context.Context, by Caller, e Edit) (result Result, err error) {
	err = k.exclusive(ctx, by, func(w *work) error {
		if result, err = w.edit(ctx, e); err != nil {
			return err
		}
		return k.Desk.Apply(ctx, w.tx, w.change.Effect)
	})
	return result, err
}

// work is one turn as the only writer.
type work struct {
	Keeper
	by     Caller
	tx     *store.Tx
	s      *index.Snapshot
	set    *Set
	change *shelf.Change
}

func (k Keeper) exclusive(ctx context.Context, by Caller, do func(*work) error) error {
	return k.Desk.Exclusive(ctx, func(tx *store.Tx) error {
		s, err := k.Desk.Index.Snapshot(ctx)
		if err != nil {
			return err
		}
		set, err := shelf.Read[*Memory](ctx, tx, k.Shelf, s, by.Reader)
		if err != nil {
			return err
		}
		return do(&work{k, by, tx, s, set, shelf.Begin(k.Desk.Repo)})
	})
}

func (w *work) edit(ctx context.Context, e Edit) (r Result, err error) {
	if e.ID == "" {
		return w.add(ctx, e)
	}
	old, err := Find(w.set, e.ID)
	if err != nil {
		return r, err
	}
	p, err := e.resolve(w.s, old.Record)
	if err != nil {
		return r, err
	}
	p.ID, p.Revision, r.Entry = old.ID(), old.Revision, old
	m, place := p.apply(old, time.Now())
	if stale := Stale(w.s, m); p.Status == Active && stale != nil && old.Record.Status != Archived {
		return r, fmt.Errorf("memory:%s cannot be confirmed, as %s; update its scope or its tests, or archive it", p.ID, strings.Join(stale, "; "))
	} else if m == old.Record && place == old.Place && !p.Delete { // as when a call is made again
		return r, nil
	} else if named := strings.ToLower(strings.TrimSpace(e.Revision)); named != "" && named != old.Revision {
		return r, fmt.Errorf("memory:%s %w revision %s, and is at revision %s; read it again, and make the change on that", p.ID, ErrRevised, named, old.Revision)
	} else if err := w.check(p, m); err != nil {
		return r, err
	}
	if m.Words() != old.Record.Words() {
		if r.Similar = Similar(w.set, m); w.by.Reader == shelf.Person && m.Origin == ByAgent {
			p.Origin = ByPerson
		}
	}
	if w.by.Reader == shelf.Agent && (!isOwn(old.Record, old.Place) || !p.Delete && !isOwn(m, place)) {
		r.Request, err = w.ask("Change a memory", []patch{p})
		return r, err
	}
	r.Changed = true
	r.Entry, err = w.store(ctx, old, p)
	return r, err
}

// isOwn reports whether a memory is one that an agent may write with nobody's leave: a short one of its own, on this machine, with no pin.
func isOwn(m *Memory, place shelf.Place) bool {
	return place == shelf.Local && m.Origin == ByAgent && m.Visibility != shelf.Pinned && len(m.Words()) <= MaxOwnText
}

func (w *work) add(ctx context.Context, e Edit) (r Result, err error) {
	p, err := e.resolve(w.s, nil)
	if err != nil {
		return r, err
	} else if e.Delete {
		return r, errors.New("id is empty; name the memory to delete")
	}
	p.ID, p.Origin, p.Workstream = w.by.Key, ByAgent, cmp.Or(p.Workstream, &w.by.Workstream)
	switch {
	case w.by.Reader == shelf.Person:
		p.Origin, p.Place = ByPerson, cmp.Or(p.Place, shelf.Shared)
	case w.by.Run != "":
		p.Source = "run:" + w.by.Run
	case w.by.Session != "":
		p.Source = "session:" + w.by.Session
	}
	m, place := p.apply(nil, time.Now())
	if err := w.check(p, m); err != nil {
		return r, err
	}
	r.Entry, r.Similar = w.set.Get(p.ID), Similar(w.set, m)
	if same := slices.IndexFunc(r.Similar, func(e *Entry) bool { return isCopy(m, e.Record) }); r.Entry == nil && same >= 0 {
		return w.edit(ctx, Edit{ID: r.Similar[same].ID(), Place: e.Place, Visibility: e.Visibility})
	}
	rest := patch{ID: p.ID, Place: p.Place, Visibility: p.Visibility}
	switch {
	case w.by.Reader == shelf.Person:
	case len(m.Words()) <= MaxOwnText:
		p.Place, p.Visibility = "", ""
	case place != shelf.Shared:
		return r, fmt.Errorf("the text has %d bytes, and a note has at most %d; shorten it, save it as an artifact, or ask with share for a doc", len(m.Words()), MaxOwnText)
	default:
		r.Request, err = w.ask("Add a memory", []patch{p})
		return r, err
	}
	if r.Changed = true; r.Entry == nil {
		if r.Entry, err = w.store(ctx, nil, p); err != nil {
			return r, err
		}
	}
	if w.by.Reader == shelf.Agent && !isOwn(m, place) {
		rest.Revision = r.Entry.Revision
		r.Request, err = w.ask("Change a memory", []patch{rest})
	}
	return r, err
}

// isCopy reports whether a new memory adds nothing to one that there is.
func isCopy(m, other *Memory) bool {
	return strings.EqualFold(phrase.Flat(m.Words()), phrase.Flat(other.Words())) &&
		m.EffectiveKind() == other.EffectiveKind() && slices.Equal(m.Scope(), other.Scope()) && slices.Equal(m.Tests, other.Tests) && !other.Visibility.Hides()
}

// check refuses a patch that would make m.
func (w *work) check(p patch, m *Memory) error {
	if m.Visibility.Hides() && w.by.Reader == shelf.Agent {
		return fmt.Errorf("%w: only a person hides a memory, with `corbel visibility`", ErrRefused)
	}
	text := strings.TrimSpace(p.Title + "\n" + p.Text)
	if p.Place == shelf.Shared || p.Visibility != "" && w.by.Reader == shelf.Person { // it may have been hidden so far
		text = m.Words()
	}
	if clean := w.s.Gate.Redact(text); clean != text && !m.Visibility.Hides() {
		return fmt.Errorf("%w: the text holds a secret; leave out what is marked: %s", ErrRefused, clean)
	}
	return nil
}

// store adds a patch to the change, with its event. The event has none of the memory's words, as that may be hidden later.
func (w *work) store(ctx context.Context, old *Entry, p patch) (*Entry, error) {
	e, err := p.put(ctx, w.change, old, time.Now())
	if err != nil || cmp.Or(e, old).Place == shelf.Hidden {
		return e, err
	}
	event := timeline.Event{Kind: timeline.Note, Actor: timeline.Agent, Session: w.by.Session, Run: w.by.Run, Summary: "changed a memory", Target: "memory:" + p.ID}
	if w.by.Reader == shelf.Person {
		event.Actor = timeline.Person
	}
	if old == nil {
		event.Summary = "saved a memory"
	} else if p.Delete {
		event.Summary, event.Target = "deleted a memory", ""
	}
	records, err := timeline.Records(w.tx, w.s, event)
	maps.Copy(w.change.Records, records)
	return e, err
}

// put adds the patch to a change. The entry is nil if it deletes.
func (p patch) put(ctx context.Context, c *shelf.Change, old *Entry, at time.Time) (*Entry, error) {
	if p.Delete {
		return nil, shelf.Delete(ctx, c, old)
	}
	m, place := p.apply(old, at)
	return shelf.Put(ctx, c, old, m, place)
}
