package proposal

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"corbel/engine/approval"
	"corbel/engine/drift"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// The states of an accepted change.
const (
	Pending     = "pending"
	Implemented = "implemented"
	// Obsolete is computed and never stored, so a change comes back with its branch.
	Obsolete = "obsolete"
)

// Planned is the stage of a node that only a waiting proposal has.
const Planned = "planned"

// Change is an accepted operation that asks for code.
type Change struct {
	// ID is the request's id and the operation's number, as in "k3f9x2ab.2".
	ID    string `json:"id"`
	State string `json:"state"`
	Node  string `json:"node"`
	// To is the other end, for a change to an edge, and Removal is set if the edge is to go.
	To      string `json:"to,omitempty"`
	Removal bool   `json:"removal,omitempty"`
	Summary string `json:"summary"`
	Why     string `json:"why,omitempty"`
	// Comment is that of the person who accepted it.
	Comment  string    `json:"comment,omitempty"`
	Accepted time.Time `json:"accepted"`
	// Run is the run that implemented it.
	Run string `json:"run,omitempty"`
}

// ChangeID returns the id of the change that the item of a request at index i would be.
func ChangeID(request string, i int) string { return fmt.Sprint(request, ".", i+1) }

func changeKey(s *index.Snapshot, id string) string { return approval.Key(s.Repo, "change", id) }

// changes returns the records of the draft's operations that the code does not yet follow.
func (d *draft) changes(r *approval.Request) map[string]any {
	records := map[string]any{}
	for i, step := range d.steps {
		op := d.ops[i]
		if !d.asksForCode(op, step) {
			continue
		}
		c := Change{
			ID: ChangeID(r.ID, i), State: Pending, Node: op.ID, Summary: label(op), Why: r.Items[i].Why,
			Comment: r.Decision.Answers[i].Comment, Accepted: r.Decision.At,
		}
		if d.imported { // it has the import's remarks, and no reason
			c.Why = ""
		}
		if op.Type == edgeType {
			c.To, c.Removal = string(edgeOf(op, step).To), op.Op == remove
		} else if op.Op != create {
			c.Summary = r.Items[i].Summary
		}
		records[changeKey(d.base, c.ID)] = c
	}
	return records
}

// edgeOf returns the edge that an operation has made, changed or deleted.
func edgeOf(op plan.Op, step *step) plan.Edge {
	has, lacks := step.after.(*plan.Node), step.before.(*plan.Node)
	if op.Op == remove {
		has, lacks = lacks, has
	}
	for _, e := range has.Edges {
		if !hasEdge(lacks.Edges, e) {
			return e
		}
	}
	return plan.Edge{}
}

// asksForCode tells a plan from a description of what is there.
func (d *draft) asksForCode(op plan.Op, step *step) bool {
	is, ok := step.after.(*plan.Node)
	if !ok {
		return false
	}
	was, _ := step.before.(*plan.Node)
	if op.Type == nodeType {
		was = cmp.Or(was, &plan.Node{})
		return is.Stage != was.Stage || len(lists.Without(criteriaOf(is), criteriaOf(was)))+len(unbuilt(d.base, lists.Without(is.Scope, was.Scope))) > 0
	}
	e := edgeOf(op, step)
	if e.To == "" {
		return false
	}
	state := lens.Checker(d.after).Edge(op.ID, e).State
	if op.Op == remove {
		return state == drift.Confirmed && kindOf(e) == plan.Code
	}
	return state == drift.Absent
}

// Changes lists a checkout's accepted changes, the oldest first.
func Changes(ctx context.Context, desk approval.Desk, s *index.Snapshot) (changes []Change, err error) {
	err = desk.View(ctx, func(tx *store.Tx) (err error) {
		changes, err = ChangesIn(tx, s)
		return err
	})
	return changes, err
}

// ChangesIn is Changes for a caller that has the records open.
func ChangesIn(tx *store.Tx, s *index.Snapshot) ([]Change, error) {
	changes, err := store.Scan[Change](tx, changeKey(s, ""))
	for i, c := range changes {
		if c.State == Pending && c.obsolete(s) {
			changes[i].State = Obsolete
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Or(a.Accepted.Compare(b.Accepted), len(a.ID)-len(b.ID)) })
	return changes, err
}

func (c Change) obsolete(s *index.Snapshot) bool {
	n := plan.Of(s).Nodes.Get(c.Node)
	if n == nil || c.To == "" {
		return n == nil
	}
	return flowOf(s, c.To) == "" || c.Removal == slices.ContainsFunc(n.Edges, func(e plan.Edge) bool { return string(e.To) == c.To })
}

// Followed reports whether the code has what a change asks for, as far as that can be seen.
func (c Change) Followed(s *index.Snapshot) bool {
	n := plan.Of(s).Nodes.Get(c.Node)
	if c.To == "" {
		files, _ := lens.Checker(s).Files(c.Node)
		return n.Scope == nil || len(files) > 0
	} else if c.Removal {
		return lens.Checker(s).Edge(c.Node, plan.Edge{To: plan.Ref(c.To)}).State != drift.Confirmed
	}
	return !slices.ContainsFunc(lens.Checker(s).Edges(n), func(e drift.Edge) bool { return e.To == c.To && e.State == drift.Absent })
}

// Implement adds to records that a verified run has implemented the change.
func (c Change) Implement(s *index.Snapshot, run string, records map[string]any) {
	c.State, c.Run = Implemented, run
	records[changeKey(s, c.ID)] = c
}
