package run

import (
	"fmt"
	"slices"

	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// Criterion is an acceptance criterion of one of a run's nodes.
type Criterion struct {
	// ID is the node's id and the criterion's number, as in "refunds#2".
	ID string `json:"id"`
	evidence.Criterion
}

// Criteria lists those of the run's nodes, with the reasons that it has recorded.
func (r *Run) Criteria(s *index.Snapshot) (all []Criterion) {
	for _, n := range declared(s, r.Nodes) {
		for i, c := range n.Criteria {
			all = append(all, Criterion{fmt.Sprint(n.ID, "#", i+1), evidence.Criterion{Node: n.ID, Text: c.Text, Check: c.Check, Reason: r.Reasons[n.ID][c.Text]}})
		}
	}
	return all
}

// criteria returns those of a run's nodes, and those with a check of the built nodes whose files have changed. r may be nil.
func criteria(r *Run, changes *change.Set) (all []evidence.Criterion) {
	var named []*plan.Node
	s := changes.Head
	if r != nil {
		named = declared(s, r.Nodes)
	}
	for _, n := range plan.Of(s).Nodes.Sound {
		isNamed := slices.Contains(named, n)
		if n.Criteria == nil || !isNamed && (n.Stage == plan.PlanApproved || !touches(changes, n)) {
			continue
		}
		for _, c := range n.Criteria {
			if c.Check != "" {
				all = append(all, evidence.Criterion{Node: n.ID, Text: c.Text, Check: c.Check})
			}
		}
	}
	return all
}

// touches reports whether code of a node, or of one under it, has changed.
func touches(changes *change.Set, n *plan.Node) bool {
	s := changes.Head
	files, _ := lens.Checker(s).Files(n.ID)
	return slices.ContainsFunc(changes.Files, func(f *change.File) bool {
		if f.New == nil {
			return evidence.IsCode(f.Old) && plan.Match(n.Scope, f.Old.Path)
		}
		id, _ := s.ID(f.New.Path)
		return lists.InSorted(files, id) && evidence.IsCode(f.New)
	})
}
