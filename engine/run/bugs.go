package run

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/evidence"
	"corbel/engine/incident"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/todo"
)

// todos returns the ids of all that the run has claimed.
func (r *Run) todos() []string {
	if r.Todo == "" {
		return r.Bugs
	}
	return []string{r.Todo}
}

// startRepair claims the bugs that a run's task names, if it does, and gives the run their nodes.
func (k Keeper) startRepair(w *work, r *Run, by Caller) error {
	ids, isRepair := incident.Named(r.Task)
	if !isRepair {
		return nil
	}
	set, err := shelf.Read[*todo.Todo](w.ctx, w.tx, k.Shelf, w.s, shelf.Agent)
	if err != nil {
		return err
	}
	bugs, err := incident.Gather(w.tx, w.s, set, ids)
	if err != nil {
		return err
	}
	d := w.draft(set, by)
	for _, bug := range bugs {
		if err := d.Start(bug.Entry, r.ID); err != nil {
			return err
		}
		r.Bugs = append(r.Bugs, bug.ID())
	}
	r.Task, r.Nodes = incident.Task(r.Bugs...), union(r.Nodes, incident.Nodes(w.s, bugs))
	return w.keep(d)
}

// bugsAmong returns those of some todos that are bugs, and that an agent may see.
func bugsAmong(tx *store.Tx, s *index.Snapshot, ids ...string) (bugs []incident.Bug, _ error) {
	for _, id := range ids {
		e, err := todo.One(tx, s, id)
		if err != nil {
			return nil, err
		}
		if e != nil && e.Record.Kind == todo.Bug {
			bug, err := incident.Examine(tx, s, e)
			if err != nil {
				return nil, err
			}
			bugs = append(bugs, bug)
		}
	}
	return bugs, nil
}

// withBugs gives a run the words of its bugs, and drops the ids of those that have been hidden or deleted.
func (r *Run) withBugs(tx *store.Tx, s *index.Snapshot) {
	if r.Caused = nil; r.State != Failed {
		r.Opened = ""
	} else if r.Opened != "" {
		if e, _ := todo.One(tx, s, r.Opened); e == nil {
			r.Opened = ""
		}
	}
	if r.Bugs == nil {
		return
	}
	bugs, _ := bugsAmong(tx, s, r.Bugs...) // one that cannot be read is as one that has gone
	if r.Task, r.Bugs = unknownTask, nil; bugs != nil {
		r.Task, r.Details = incident.Brief(s, bugs)
	}
	for _, bug := range bugs {
		r.Bugs = append(r.Bugs, bug.ID())
	}
}

// openBug follows the failure of a run, unless a person gave it up or it was itself the repair of a bug.
func (w *work) openBug(r *Run) error {
	if r.Opened = ""; r.State == Succeeded {
		return w.closeCaused(r)
	} else if r.State != Failed || r.Failure.Family == "user-action" {
		return nil
	}
	outside := r.Failure.Family == "provider" || r.Failure.Family == "harness" || r.Failure.Code == "missing-program"
	if bugs, err := bugsAmong(w.tx, w.s, r.todos()...); err != nil || bugs != nil && !outside {
		return err
	}
	var log []string
	if r.Verdict != nil && !outside {
		for _, f := range r.Verdict.Findings {
			if f.Action != "" && len(log) < 10 {
				log = append(log, f.String())
			}
		}
	}
	log = append(log, r.Failure.Detail)
	if proof, err := evidence.LastFailure(w.tx, w.s, r.Started); err != nil {
		return err
	} else if proof != nil && !outside {
		log = append(log, fmt.Sprintf("$ %s", evidence.Check{Command: proof.Command}), proof.Output)
	}
	id, effect, err := incident.Open(w.ctx, w.tx, w.s, incident.Cause{
		Source: "run:" + r.ID, Summary: r.Failure.Family + "/" + r.Failure.Code, Log: strings.Join(log, "\n"), Outside: outside,
	})
	if err == nil { // a bug that cannot be written must not keep a run from ending
		r.Opened, w.writes = id, append(w.writes, effect.Writes...)
		if maps.Copy(w.records, effect.Records); id != "" {
			r.Caused = append(r.Caused, id)
		}
	}
	return nil
}

// closeCaused follows the success of a run that was retried. It leaves open a bug whose cause others have met too.
func (w *work) closeCaused(r *Run) error {
	caused := r.Caused
	r.Caused = nil
	return w.eachTodo(union(caused, nil), Caller{Session: w.session}, func(d *todo.Draft, id string) error {
		known, err := incident.Of(w.tx, id)
		own := len(lists.Keep(caused, func(other string) bool { return other == id }))
		if err != nil || known.Count > own && !known.Outside {
			return err
		}
		return d.End(id, r.ID, true)
	})
}

// offerLessons asks a person whether the bugs that a run has repaired become known issues.
// For a run on one todo, it does so only if corbel opened that.
func (w *work) offerLessons(r *Run) (err error) {
	bugs, err := bugsAmong(w.tx, w.s, r.todos()...)
	if err != nil || len(r.Outcome.Files) == 0 {
		return err
	}
	var lessons []memory.Edit
	for _, bug := range slices.DeleteFunc(bugs, func(bug incident.Bug) bool { return r.Todo != "" && !bug.Ours }) {
		lesson := incident.Lesson(w.s, bug, r.Outcome.Files, cmp.Or(r.Plan, bug.Record.Plan()))
		lesson.ID = mark([]string{r.ID, bug.ID()})[:8]
		lessons = append(lessons, lesson)
	}
	by := memory.Caller{Key: r.ID + "/lessons", Run: r.ID}
	r.Outcome.Lessons, err = memory.Offer(w.tx, w.s, by, "Remember what run "+r.ID+" repaired, as a known issue", lessons, w.records)
	return err
}
