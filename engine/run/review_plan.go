package run

import (
	"context"
	"fmt"

	"corbel/engine/approval"
	"corbel/engine/guard"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

func asAsked(*index.Snapshot, asked, []approval.Item) error { return nil }

func (w *work) askPlan(r *Run, subject Subject) error {
	a, items := asked{Subject: subject}, []approval.Item{{Summary: "follow this plan", Why: r.Plan}}
	if len(subject.Nodes) > 0 {
		items[0].Summary += ", on " + phrase.List(subject.Nodes)
	}
	paths := subject.scope(w.s)
	if r.Boundary.Firm {
		paths = union(r.Boundary.Paths, beyond(r.Boundary.Paths, paths))
	}
	if paths != nil {
		a.Each = lists.Strings(paths)
		items = append(items, approval.Item{Summary: "refuse edits outside " + phrase.List(paths) + " and their tests", Needs: []int{1}})
	}
	return w.ask(r, planReview, "Plan of run "+r.ID, a, items...)
}

func decidePlan(w *work, r *Run, d *decision) error {
	if !d.accepted(0) {
		r.State = NeedsReplan
		return nil
	}
	r.take(w, d.Subject)
	if r.State, r.ReviewPlan, r.PlanApproved = Coding, false, true; d.Each != nil && d.accepted(1) {
		r.Boundary = guard.Boundary{Firm: true}
		for _, p := range d.Each {
			r.Boundary.Paths = append(r.Boundary.Paths, plan.Pattern(p))
		}
	}
	return nil
}

func (w *work) askBoundary(r *Run, more Subject, why string) error {
	a := asked{Subject: more}
	var items []approval.Item
	for _, p := range beyond(r.Boundary.Paths, more.scope(w.s)) {
		a.Each, items = append(a.Each, string(p)), append(items, approval.Item{Summary: "let it also edit " + string(p)})
	}
	items[0].Why = why
	return w.ask(r, widerBoundary, "A wider boundary for run "+r.ID, a, items...)
}

func decideBoundary(w *work, r *Run, d *decision) error {
	for i, p := range d.Each {
		if d.accepted(i) && r.Boundary.Firm {
			r.Boundary.Paths = union(r.Boundary.Paths, []plan.Pattern{plan.Pattern(p)})
		}
	}
	if r.Boundary.Firm && len(beyond(r.Boundary.Paths, d.Subject.scope(w.s))) > 0 {
		r.take(w, r.Subject)
		return nil
	}
	r.take(w, Subject{union(r.Nodes, d.Subject.Nodes), union(r.Paths, d.Subject.Paths)})
	if r.State != Debugging && r.State != Verifying {
		r.State = Coding
	}
	return nil
}

// Confine returns what gives a run a person's boundary, or with no paths takes it away, and says that in a line.
// The id "" stands for the run that has the turn, or else the only one.
func Confine(ctx context.Context, tx *store.Tx, s *index.Snapshot, id string, subject Subject) (string, approval.Effect, error) {
	w, err := begin(ctx, tx, s, timeline.Person, "")
	if err != nil {
		return "", approval.Effect{}, err
	}
	r, err := w.current(id)
	if err != nil {
		return "", approval.Effect{}, err
	}
	summary := "let run " + r.ID + " edit anywhere"
	if r.Boundary.Paths = subject.scope(s); r.Boundary.Paths != nil {
		summary = fmt.Sprintf("refuse the edits of run %s outside %s and their tests", r.ID, phrase.List(r.Boundary.Paths))
	}
	w.changed[r.ID], r.Boundary.Firm = r, r.Boundary.Paths != nil
	r.take(w, r.Subject)
	records, err := w.result()
	return summary, approval.Effect{Records: records}, err
}
