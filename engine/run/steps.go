package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/rule"
	"corbel/engine/store"
	"corbel/engine/todo"
)

// Limits on what is kept.
const (
	maxUnfinished  = 50
	maxCheckpoints = 50
	usualRounds    = 8
	// keepDays is how long after its end a run can be rolled back.
	keepDays = 30
)

// Order is what an agent says of the work that it starts or plans.
type Order struct {
	Task, Plan string
	// Todo is the id of a todo to start, which then gives the task, the plan and the workstream.
	Todo, Workstream string
	// NewTodo is a todo to make and start in one step.
	NewTodo *todo.Fields
	// Why tells a person what a wider boundary is for.
	Why string
	Subject
	// Files are those of the pack that it is given.
	Files []string
	// ReviewPlan and ReviewCode ask for a review that the settings do not.
	ReviewPlan, ReviewCode bool
}

// Start begins a run with the id by.Key. It is queued if another is writing. For a todo that has an unfinished run, it resumes that.
func (k Keeper) Start(ctx context.Context, by Caller, order Order) (r *Run, err error) {
	err = k.update(ctx, by.Session, func(w *work) (err error) {
		if r, err = w.get(by.Key); err == nil {
			return nil
		} else if r = w.onTodo(order.Todo); r != nil {
			if err := w.mayGoOn(r, by); err != nil {
				return err
			}
			return k.resume(w, r, by, order.Files)
		}
		if r, err = w.newRun(by.Key, order); err != nil {
			return err
		}
		w.runs = append(w.runs, r)
		if err := k.open(w, r, by, order); err != nil || order.Plan == "" {
			return err
		}
		return w.plan(r, Order{Plan: order.Plan})
	})
	return r, err
}

func (w *work) newRun(id string, order Order) (*Run, error) {
	if len(w.runs) >= maxUnfinished {
		return nil, fmt.Errorf("%d runs are unfinished here; cancel some of those that status lists", len(w.runs))
	}
	settings := w.s.Settings.Runs
	return &Run{
		ID: id, Task: w.s.Gate.Redact(order.Task), Workstream: order.Workstream, Subject: order.Subject, State: Planning, Started: time.Now().UTC(),
		ReviewPlan: settings.ReviewPlan || order.ReviewPlan, ReviewCode: settings.ReviewCode || order.ReviewCode,
		MaxRounds: cmp.Or(max(0, settings.MaxRounds), usualRounds), Pack: Pack{Records: map[string]string{}},
	}, nil
}

// open gives a new run its todo, its first session and its base.
func (k Keeper) open(w *work, r *Run, by Caller, order Order) (err error) {
	if order.Todo != "" || order.NewTodo != nil {
		if err := k.startTodo(w, r, by, order); err != nil {
			return err
		}
	} else if err := k.startRepair(w, r, by); err != nil {
		return err
	}
	if err := w.bind(r, by); err != nil {
		return err
	}
	if err := w.unpinOld(); err != nil {
		return err
	}
	if r.Base.Tree, r.Base.Unpinned, err = w.freeze(); err != nil {
		return err
	}
	if r.Base.Commit, r.Turn.Branch = w.head, w.branch; !r.Boundary.Firm {
		r.Boundary.Paths = r.scope(w.s)
	}
	r.repack(w.s, order.Files)
	for _, v := range rule.Check(w.s).Violations {
		r.Pack.Violations = append(r.Pack.Violations, v.ID)
	}
	w.tell(r, "started: %s", r.Task)
	if err := errors.Join(w.pin(r, "base", r.Base.Tree), w.wake(r)); err != nil || r.Turn.Writing {
		return err
	}
	r.Base.Left = r.Base.Tree
	return w.pin(r, "left", r.Base.Left)
}

// unpinOld lets git collect the trees of the runs that ended long ago.
func (w *work) unpinOld() error {
	closed, err := store.Scan[*Run](w.tx, closedKey(w.repo, ""))
	for _, r := range closed {
		if r.Base.Tree != "" && r.Request == "" && time.Since(r.Ended) > keepDays*24*time.Hour {
			r.Base, r.Undo, w.changed[r.ID] = Base{}, nil, r
			err = errors.Join(err, w.repo.Unpin(w.ctx, pinsOf(r.ID)))
		}
	}
	return err
}

// step makes a change to the unfinished run of an id or, for "", of the caller.
func (k Keeper) step(ctx context.Context, by Caller, id string, change func(*work, *Run) error) (r *Run, err error) {
	err = k.update(ctx, by.Session, func(w *work) (err error) {
		if r, err = w.engage(id); err != nil {
			return err
		}
		return change(w, r)
	})
	return r, err
}

// Plan records a run's plan, and adds to its nodes and paths. Where a person has a say in either, it asks them.
func (k Keeper) Plan(ctx context.Context, by Caller, id string, order Order) (*Run, error) {
	return k.step(ctx, by, id, func(w *work, r *Run) error { return w.plan(r, order) })
}

func (w *work) plan(r *Run, order Order) error {
	text := cmp.Or(w.s.Gate.Redact(order.Plan), r.Plan)
	subject := Subject{union(r.Nodes, order.Nodes), union(r.Paths, order.Paths)}
	// An approved plan is not rewritten unseen.
	r.ReviewPlan = r.ReviewPlan || order.ReviewPlan || r.PlanApproved && text != r.Plan
	r.ReviewCode = r.ReviewCode || order.ReviewCode
	if r.ReviewPlan && text == "" {
		return errors.New("a person reviews this run's plan, so give it in plan")
	}
	if r.Plan = text; r.ReviewPlan {
		r.State, r.PlanApproved = AwaitingPlanReview, false
		w.tell(r, "asked for a review of its plan")
		return w.askPlan(r, subject)
	}
	if r.Boundary.Firm && len(beyond(r.Boundary.Paths, order.scope(w.s))) > 0 {
		w.tell(r, "asked for a wider boundary")
		return w.askBoundary(r, order.Subject, w.s.Gate.Redact(order.Why))
	}
	if r.take(w, subject); r.State == Planning || r.State == NeedsReplan && !r.needsRepack() {
		r.State = Coding
	}
	w.tell(r, "planned: %s", cmp.Or(order.Plan, phrase.List(order.Nodes)+" "+phrase.List(order.Paths)))
	return nil
}

// take makes a subject the run's own. The nodes that it adds count as told.
func (r *Run) take(w *work, subject Subject) {
	if r.Subject = subject; !r.Boundary.Firm {
		r.Boundary.Paths = r.scope(w.s)
	}
	for _, n := range declared(w.s, r.Nodes) {
		if _, told := r.Pack.Records[n.Path]; !told {
			r.Pack.Records[n.Path], r.Pack.Bearing = r.bearing(w.s)[n.Path], append(r.Pack.Bearing, n.Path)
		}
	}
}

// Checkpoint notes where a run stands, and records reasons by the ids of its Criteria.
func (k Keeper) Checkpoint(ctx context.Context, by Caller, id, note string, reasons map[string]string) (*Run, error) {
	return k.step(ctx, by, id, func(w *work, r *Run) error {
		for name, reason := range reasons {
			if err := r.reason(w, name, strings.TrimSpace(reason)); err != nil {
				return err
			}
		}
		if note = w.s.Gate.Redact(note); note != "" && note != r.lastNote() {
			r.Checkpoints = append(r.Checkpoints[max(0, len(r.Checkpoints)+1-maxCheckpoints):], Checkpoint{time.Now().UTC(), note})
			w.tell(r, "checkpoint: %s", note)
		}
		return w.attributeAll(r)
	})
}

func (r *Run) reason(w *work, id, reason string) error {
	all := r.Criteria(w.s)
	i := slices.IndexFunc(all, func(c Criterion) bool { return strings.EqualFold(c.ID, strings.TrimSpace(id)) })
	switch {
	case i < 0:
		return fmt.Errorf("run %s has no criterion %q; inspect run:%[1]s lists them, as NODE#NUMBER", r.ID, id)
	case all[i].Check != "":
		return fmt.Errorf("%s has a check, which must pass; a reason does not stand in for it", all[i].ID)
	case reason == "":
		return fmt.Errorf("the reason for %s is empty; say how you know that it holds", all[i].ID)
	}
	if r.Reasons == nil {
		r.Reasons = map[string]map[string]string{}
	}
	if r.Reasons[all[i].Node] == nil {
		r.Reasons[all[i].Node] = map[string]string{}
	}
	r.Reasons[all[i].Node][all[i].Text] = w.s.Gate.Redact(reason)
	return nil
}

// Resume binds a run to the caller, on the present branch. files are those of the fresh pack that it is given.
func (k Keeper) Resume(ctx context.Context, by Caller, id string, files []string) (r *Run, err error) {
	err = k.update(ctx, by.Session, func(w *work) (err error) {
		if r, err = w.unfinished(id, w.session); err != nil {
			return err
		}
		return k.resume(w, r, by, files)
	})
	return r, err
}

func (k Keeper) resume(w *work, r *Run, by Caller, files []string) error {
	if r.Goal.untaken() {
		r.Goal.Taken, r.Started = true, time.Now().UTC()
		return k.open(w, r, by, Order{Todo: r.Todo, Files: files})
	}
	if err := w.resumeTodos(r, by); err != nil {
		return err
	}
	if err := w.bind(r, by); err != nil {
		return err
	}
	moved := r.Turn.Branch != w.branch
	if moved {
		if err := w.moveTo(r); err != nil {
			return err
		}
	}
	if r.take(w, r.Subject); r.needsRepack() {
		r.State = Coding
	}
	r.repack(w.s, files)
	w.tell(r, "resumed")
	if err := w.wake(r); err != nil || !moved {
		return err
	}
	return w.attributeAll(r)
}

var failureCode = lazy.Regexp(`^[a-z0-9]+(-[a-z0-9]+)*$`)

// End gives a run up, as Cancelled or Failed. Its edits stay. For a goal, it asks a person.
func (k Keeper) End(ctx context.Context, by Caller, id string, state State, why Failure) (r *Run, err error) {
	if !slices.Contains(families, why.Family) || !failureCode().MatchString(why.Code) || len(why.Code) > 60 {
		return nil, fmt.Errorf("a failure is FAMILY/CODE, such as dependency/missing-package; the families are %s", phrase.List(families))
	}
	err = k.update(ctx, by.Session, func(w *work) (err error) {
		if r, err = w.unfinished(id, w.session); r != nil && r.State == state {
			return nil
		} else if err != nil {
			return err
		}
		if r == w.of(by.Session) && r.Base.Own == nil {
			if err := errors.Join(w.wake(r), w.attributeAll(r)); err != nil {
				return err
			}
		}
		if why.Detail = w.s.Gate.Redact(why.Detail); r.Goal != nil {
			return w.askToEnd(r, state, why)
		}
		return w.end(r, state, &why)
	})
	return r, err
}

// end gives a run its final state.
func (w *work) end(r *Run, state State, why *Failure) error {
	if err := errors.Join(w.leave(r), w.withdraw(r)); err != nil {
		return err
	}
	r.State, r.Failure, r.Ended = state, why, time.Now().UTC()
	if r.Turn.Sessions, r.Turn.Ended, r.Hold, r.Why = nil, nil, "", ""; why == nil {
		w.tell(r, "%s: %s", state, r.Task)
	} else {
		w.tell(r, "%s (%s/%s): %s", state, why.Family, why.Code, cmp.Or(why.Detail, r.Task))
	}
	return errors.Join(w.endTodos(r), w.openBug(r))
}
