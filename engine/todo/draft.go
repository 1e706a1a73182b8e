package todo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// ErrRefused is the cause of an error when a change is well formed, and may not be made as things stand.
var ErrRefused = errors.New("refused")

func refuse(format string, args ...any) error { return phrase.Errorf(ErrRefused, format, args...) }

// Draft gathers changes to todos and claims, inside one access to the records. It writes nothing itself.
type Draft struct {
	// Set is the todos as they were before the changes.
	Set *Set

	ctx    context.Context
	tx     *store.Tx
	s      *index.Snapshot
	by     Actor
	change *shelf.Change
	events []timeline.Event
}

// Begin returns an empty draft. set must be as the actor may see it.
func Begin(ctx context.Context, tx *store.Tx, s *index.Snapshot, set *Set, by Actor) *Draft {
	by.Name = strings.TrimSpace(by.Name)
	return &Draft{Set: set, ctx: ctx, tx: tx, s: s, by: by, change: shelf.Begin(s.Repo)}
}

// Effect returns what carries the changes out, and puts them on the timeline.
func (d *Draft) Effect() (approval.Effect, error) {
	events, err := timeline.Records(d.tx, d.s, d.events...)
	maps.Copy(d.change.Records, events)
	return d.change.Effect, err
}

// tell notes an event, which has none of the todo's words, as it may be hidden later.
func (d *Draft) tell(e *Entry, format string, args ...any) {
	if e.Record.Visibility.Hides() || e.Place == shelf.Hidden {
		return
	}
	event := timeline.Event{Kind: timeline.Todo, Actor: timeline.Agent, Session: d.by.Session, Target: "todo:" + e.ID(), Nodes: e.Record.NodeIDs(d.s), Summary: fmt.Sprintf(format, args...)}
	if d.by.Person {
		event.Actor = timeline.Person
	}
	d.events = append(d.events, event)
}

func (d *Draft) store(old *Entry, t *Todo) (*Entry, error) {
	place := shelf.Shared
	if old != nil && old.Place == shelf.Local {
		place = shelf.Local
	}
	return shelf.Put(d.ctx, d.change, old, t, place)
}

func (d *Draft) setStatus(e *Entry, status Status) (*Entry, error) {
	t := *e.Record
	t.Status = status
	return d.store(e, &t)
}

// Add makes a todo, which is ready unless its fields say otherwise. If the id is there already, as when a call is made again, it returns that todo.
func (d *Draft) Add(id string, f Fields) (*Entry, error) {
	if e := d.Set.Get(id); e != nil {
		return e, nil
	}
	t, err := d.apply(f, &Todo{Header: plan.Header{ID: id}, Status: Ready, Created: time.Now().UTC().Format(time.RFC3339)})
	switch {
	case err != nil:
		return nil, err
	case t.Title == "":
		return nil, errors.New("title is empty; say in a line what is to be done")
	case d.s.Gate.Names(plan.PathOf(t)) && !d.by.Person:
		return nil, refuse("a never-send pattern names the files of todos, so only a person adds one")
	}
	e, err := d.store(nil, t)
	if err == nil {
		d.tell(e, "added a %s", cmp.Or(t.Kind, Task))
	}
	return e, err
}

// Update changes some fields of a todo, and keeps the rest. A revision, if given, must be the todo's.
// It is needed to replace a description or a plan, so that nobody overwrites what they have not read.
func (d *Draft) Update(e *Entry, revision string, f Fields) (*Entry, error) {
	old := e.Record
	t, err := d.apply(f, old)
	if err != nil || reflect.DeepEqual(t, old) {
		return e, err
	}
	replaces := func(was, now string) bool { return was != "" && !strings.Contains(now, was) }
	switch revision = strings.ToLower(strings.TrimSpace(revision)); {
	case revision != "" && revision != e.Revision:
		return nil, refuse("todo %s has changed since revision %s; inspect todo:%[1]s, and make your change to that", t.ID, revision)
	case revision == "" && (replaces(old.Description(), t.Description()) || replaces(old.Plan(), t.Plan())):
		return nil, refuse("todo %s has a text or a plan that this would replace; inspect todo:%[1]s, and give its revision", t.ID)
	}
	moved := t.State() != old.State()
	if moved {
		if err := d.mayMove(e); err != nil {
			return nil, err
		}
	}
	now, err := d.store(e, t)
	if err != nil {
		return nil, err
	}
	if changed := differences(old, t); changed != nil {
		d.tell(now, "changed its %s", strings.Join(changed, ", "))
	}
	if !moved {
		return now, d.placed(e, now)
	}
	return now, d.moved(old.State(), now)
}

func differences(old, t *Todo) (keys []string) {
	for key, same := range map[string]bool{
		"title": old.Title == t.Title, "text": old.Description() == t.Description(), "plan": old.Plan() == t.Plan(), "kind": old.Kind == t.Kind,
		"priority": old.Priority == t.Priority, "nodes": slices.Equal(old.Nodes, t.Nodes), "blockers": slices.Equal(old.Blockers, t.Blockers), "workstream": old.Workstream == t.Workstream,
	} {
		if !same {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// mayMove keeps an agent from moving or deleting a todo that another, or a run, is at work on.
func (d *Draft) mayMove(e *Entry) error {
	switch c, claimed, err := d.claimOf(e.ID()); {
	case err != nil || !claimed || d.by.Person || c.Finished:
		return err
	case c.Run != "" && c.Checkout == d.s.Repo.Root:
		return refuse("run %s works on todo %s, which is done when verify passes, and ready again after run cancel", c.Run, e.ID())
	case !d.by.holds(c) && c.Abandoned() == "":
		return heldBy(c)
	}
	return nil
}

// moved draws the consequences of a new status.
func (d *Draft) moved(from Status, e *Entry) error {
	d.tell(e, "moved to %s", e.Record.State())
	switch to := e.Record.State(); {
	case to == InProgress && from.Open():
	case to.Open() && (from == InProgress || !from.Open()):
		d.dropClaim(e.ID())
	case !to.Open() && e.Place == shelf.Hidden: // those who cannot see it could not tell that it is closed
		return errors.Join(d.finishClaim(e), d.unblock(e))
	case !to.Open():
		return d.finishClaim(e)
	}
	return nil
}

// Delete moves a todo to the trash, and takes it off the blockers of others.
func (d *Draft) Delete(e *Entry) error {
	if err := d.mayMove(e); err != nil {
		return err
	}
	d.dropClaim(e.ID())
	d.tell(e, "deleted")
	return errors.Join(shelf.Delete(d.ctx, d.change, e), d.unblock(e))
}
