package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/todo"
)

// SetVisibility says in a line what giving a record a visibility does, and returns that. all must be a person's reading.
// A todo that stops being hidden is shared, and a memory is local.
func (all Records) SetVisibility(ctx context.Context, tx *store.Tx, s *index.Snapshot, name string, to shelf.Visibility) (string, approval.Effect, error) {
	was, err := all.Find(name)
	if err != nil || was.Visibility == to && to.Hides() == (was.Place == shelf.Hidden) {
		return "", approval.Effect{}, err
	}
	if was.Visibility.Hides() && !to.Hides() && s.Gate.Redact(was.Words) != was.Words {
		return "", approval.Effect{}, fmt.Errorf("%s holds a secret; take that out of %s first", was.Name, was.Path)
	}
	stored := to
	if to == shelf.Eligible { // a default is not written out
		stored = ""
	}
	var effect approval.Effect
	t, m, _ := all.entries(name)
	if t != nil {
		draft := todo.Begin(ctx, tx, s, all.todos, todo.Actor{Person: true})
		if err = draft.SetVisibility(t, stored); err == nil {
			effect, err = draft.Effect()
		}
	} else {
		change, changed, place := shelf.Begin(s.Repo), *m.Record, m.Place
		if changed.Visibility = stored; place == shelf.Hidden {
			place = shelf.Local
		}
		_, err = shelf.Put(ctx, change, m, &changed, place)
		effect = change.Effect
	}
	effect.Shown = shown(was) + approval.Diff(effect.Writes...)
	summary := fmt.Sprintf("make %s %s", was.Name, to)
	switch {
	case to.Hides() && was.Place == shelf.Shared:
		summary += ", and move it out of the checkout; commits that have it keep it, and so does an agent that was sent it"
	case to.Hides() && was.Place == shelf.Local:
		summary += ", and move it out of the clone; an agent that was sent it keeps it"
	case !to.Hides() && was.Visibility.Hides():
		summary += ", so that agents can read it"
	}
	if t != nil && to.Hides() && !was.Visibility.Hides() {
		summary += all.keptWorkstream(t)
	}
	return summary, effect, err
}

// keptWorkstream warns of the visible memories that name a workstream which only this todo shows. They may have taken it from the todo's run.
func (all Records) keptWorkstream(t *todo.Entry) string {
	name := t.Record.Workstream
	if name == "" || slices.ContainsFunc(all.todos.Entries, func(e *todo.Entry) bool { return e != t && e.Place != shelf.Hidden && e.Record.Workstream == name }) {
		return ""
	}
	var names []string
	for _, e := range all.memories.Entries {
		if e.Place != shelf.Hidden && strings.EqualFold(e.Record.Workstream, string(name)) {
			names = append(names, "memory:"+e.ID())
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("; its workstream, %s, is still named by %s", name, phrase.Some(names, 5))
}

// shown is a record as a person sees it before they decide. It binds the decision to the revision.
func shown(r Record) string {
	return fmt.Sprintf("%s (%s, revision %s)\n%s\n", r.Name, r.Visibility, r.Revision, phrase.Quote(r.Words))
}

// AddHidden is SetVisibility for a new todo or memory, which is so never where an agent could read it.
func AddHidden(ctx context.Context, s *index.Snapshot, kind, id, text string, to shelf.Visibility) (string, approval.Effect, error) {
	h, change, now := plan.Header{ID: id}, shelf.Begin(s.Repo), time.Now().UTC().Format(time.RFC3339)
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	h.Title, h.Text = plan.SplitTitle(text)
	var err error
	switch {
	case !to.Hides():
		err = errors.New("new is for a hidden record; add others with `corbel todo add` or `corbel memory add`")
	case text == "":
		err = errors.New("new takes todo or memory, and then the text")
	case kind == "todo":
		if h.Title == "" {
			h.Title, h.Text = plan.SplitTitle("# " + text)
		}
		_, err = shelf.Put(ctx, change, nil, &todo.Todo{Header: h, Status: todo.Ready, Created: now, Visibility: to}, shelf.Hidden)
	case kind == "memory":
		_, err = shelf.Put(ctx, change, nil, &memory.Memory{Header: h, Created: now, Visibility: to}, shelf.Hidden)
	default:
		err = fmt.Errorf("new takes todo or memory, not %q", kind)
	}
	change.Shown = phrase.Quote(text) + "\n"
	return fmt.Sprintf("keep a new %s as %s, outside the clone", kind, to), change.Effect, err
}
