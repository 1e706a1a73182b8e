package run

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/timeline"
	"corbel/engine/todo"
)

// unknownTask stands for the task of a run whose todo cannot be read, for whatever reason.
const unknownTask = "(its task is no longer known)"

// withTodos gives runs the words of their todos. Those are not stored with a run, as a todo can be hidden later.
// So a run that has been through here must not be stored.
func (k Keeper) withTodos(ctx context.Context, runs ...*Run) error {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *Run) bool { return r == nil || r.todos() == nil && r.Caused == nil })
	if len(runs) == 0 {
		return nil
	}
	s, err := k.Desk.Index.Snapshot(ctx)
	if err != nil {
		return err
	}
	return k.Desk.View(ctx, func(tx *store.Tx) error {
		for _, r := range runs {
			if r.withBugs(tx, s); r.Todo == "" {
				continue
			}
			if e, _ := todo.One(tx, s, r.Todo); e == nil {
				r.Task, r.Todo, r.Workstream = unknownTask, "", ""
			} else {
				t := e.Record
				r.Task, r.Details, r.Plan = s.Gate.Redact(t.Name()), s.Gate.Redact(t.Details()), cmp.Or(r.Plan, s.Gate.Redact(t.Plan()))
			}
		}
		return nil
	})
}

// draft begins a change to todos. keep makes it a part of the work.
func (w *work) draft(set *todo.Set, by Caller) *todo.Draft {
	return todo.Begin(w.ctx, w.tx, w.s, set, todo.Actor{Name: by.Name, Session: by.Session, Process: by.Process, Person: w.actor == timeline.Person})
}

func (w *work) keep(d *todo.Draft) error {
	effect, err := d.Effect()
	w.writes = append(w.writes, effect.Writes...)
	maps.Copy(w.records, effect.Records)
	return err
}

// onTodo returns the unfinished run of a todo, or nil.
func (l *ledger) onTodo(id string) *Run {
	for _, r := range l.runs {
		if id != "" && r.Todo == id {
			return r
		}
	}
	return nil
}

// OnTodo returns the runs of this checkout that have worked on a todo, the latest first. Their Task only names the todo.
func (k Keeper) OnTodo(ctx context.Context, id string) (runs []*Run, err error) {
	err = k.Desk.View(ctx, func(tx *store.Tx) error {
		l, err := openLedger(ctx, tx, k.Desk.Repo)
		if err != nil {
			return err
		}
		closed, err := store.Scan[*Run](tx, closedKey(l.repo, ""))
		runs = slices.DeleteFunc(append(closed, l.runs...), func(r *Run) bool { return !slices.Contains(r.todos(), id) })
		return err
	})
	slices.SortFunc(runs, func(a, b *Run) int { return b.Started.Compare(a.Started) })
	return runs, err
}

// findTodo returns the todo that an order names or makes, in a draft.
func (k Keeper) findTodo(w *work, by Caller, order Order) (*todo.Draft, *todo.Entry, error) {
	set, err := shelf.Read[*todo.Todo](w.ctx, w.tx, k.Shelf, w.s, shelf.Agent)
	if err != nil {
		return nil, nil, err
	}
	d := w.draft(set, by)
	if order.NewTodo == nil {
		e, err := todo.Find(set, order.Todo)
		return d, e, err
	}
	fields := *order.NewTodo
	fields.Status = string(todo.InProgress)
	e, err := d.Add(mark(by.Key)[:8], fields)
	return d, e, err
}

// takeTodo makes a todo the run's own.
func (w *work) takeTodo(r *Run, t *todo.Todo) {
	r.Todo, r.Task, r.Workstream, r.Nodes = t.ID, "todo:"+t.ID, string(t.Workstream), union(r.Nodes, t.NodeIDs(w.s))
	for _, id := range t.Nodes { // one that is planned has no place on the map yet
		if plan.Of(w.s).Nodes.Get(string(id)) != nil {
			r.Nodes = union(r.Nodes, []string{string(id)})
		}
	}
	if t.Plan() != "" && !r.ReviewPlan {
		r.State = Coding
	}
}

// startTodo claims the order's todo for a run, and moves it to in progress.
func (k Keeper) startTodo(w *work, r *Run, by Caller, order Order) error {
	d, e, err := k.findTodo(w, by, order)
	if err != nil {
		return err
	}
	if err := d.Start(e, r.ID); err != nil {
		return err
	}
	w.takeTodo(r, e.Record)
	return w.keep(d)
}

// mayGoOn says why a caller who starts a todo does not get its unfinished run: it was set aside, or someone else is at work on it.
func (w *work) mayGoOn(r *Run, by Caller) error {
	if set, err := shelf.One[*todo.Todo](w.tx, w.s, r.Todo); err != nil {
		return err
	} else if e, err := todo.Find(set, r.Todo); err != nil {
		return err
	} else if err := e.Record.Workable(); err != nil {
		return err
	}
	var c todo.Claim
	if _, err := w.tx.Get(todo.ClaimKey(r.Todo), &c); err != nil || r.Hold == Paused {
		return err
	} else if by.Name != "" && by.Name == c.Holder || by.Name == "" && by.Session != "" && r == w.of(by.Session) {
		return nil
	}
	return held("todo %s is claimed by %s, whose run %s is under way; todo next offers others", r.Todo, cmp.Or(c.Holder, "another"), r.ID)
}

// resumeTodos gives the claims of a run's todos to whoever resumes the run.
func (w *work) resumeTodos(r *Run, by Caller) error {
	return w.eachTodo(r.todos(), by, func(d *todo.Draft, id string) error {
		if e := d.Set.Get(id); e != nil {
			return d.Resume(e, r.ID)
		}
		return nil
	})
}

// endTodos makes a finished run's todos done, or ready again.
func (w *work) endTodos(r *Run) error {
	if r.Goal.untaken() {
		return nil
	}
	return w.eachTodo(r.todos(), Caller{Session: w.session}, func(d *todo.Draft, id string) error { return d.End(id, r.ID, r.State == Succeeded) })
}

func (w *work) eachTodo(ids []string, by Caller, change func(d *todo.Draft, id string) error) error {
	for _, id := range ids {
		set, err := shelf.One[*todo.Todo](w.tx, w.s, id)
		if err != nil {
			return err
		}
		d := w.draft(set, by)
		if err := change(d, id); err != nil {
			return err
		}
		if err := w.keep(d); err != nil {
			return err
		}
	}
	return nil
}

// renewClaims lets the claims of a run's todos say who is at work on the run, for other worktrees to see.
func (w *work) renewClaims(r *Run) error {
	for _, id := range r.todos() {
		var c todo.Claim
		if _, changed := w.records[todo.ClaimKey(id)]; changed {
			continue
		} else if _, err := w.tx.Get(todo.ClaimKey(id), &c); err != nil {
			return err
		} else if c.Run == r.ID {
			c.Checkout, c.Seen, c.Process, c.Left = w.repo.Root, r.Turn.Seen, r.Turn.Process, len(r.Turn.Sessions) == 0
			w.records[todo.ClaimKey(id)] = c
		}
	}
	return nil
}
