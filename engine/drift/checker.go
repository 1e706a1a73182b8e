// Package drift compares the plan with the code: it gives each declared edge its state,
// reports where the two have come apart, and works out the change that joins them again.
package drift

import (
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/plan"
)

// Checker compares one snapshot's plan with its code.
type Checker struct {
	Snapshot *index.Snapshot
	// Derived may be nil.
	Derived Lenses
}

// Lenses knows the flows and nodes that are derived apart from the structure, and so have no record.
type Lenses interface {
	HasFlow(s *index.Snapshot, id string) bool
	// Files returns, in order, the files of a node, and whether there is such a node.
	Files(s *index.Snapshot, id string) ([]index.ID, bool)
}

// Files returns, in order, the files that a node of any flow and those under it stand for.
// Tests count only for a node that has nothing else. The caller may change the result.
func (c Checker) Files(id string) (files []index.ID, exists bool) {
	s, p := c.Snapshot, plan.Of(c.Snapshot)
	if n := graph.Of(s).Node(id); n != nil && (p.Nodes.Get(id) == nil || n.Record != nil) {
		files = slices.Concat(n.Covered())
		for under := range n.All() {
			if under.Record != nil {
				files = append(files, plan.Files(s, slices.DeleteFunc(slices.Clone(under.Record.Scope), func(p plan.Pattern) bool { return p.Symbol() == "" })...)...)
			}
		}
		return c.withoutTests(files), true
	}
	if c.Derived != nil {
		files, exists = c.Derived.Files(s, id)
		files = slices.Clone(files)
	}
	for queue, seen := []string{id}, map[string]bool{id: true}; len(queue) > 0; queue = queue[1:] {
		for _, n := range p.Nodes.Sound {
			if n.ID == queue[0] {
				files = append(files, plan.Files(s, n.Scope...)...)
			} else if string(n.Parent) == queue[0] && !seen[n.ID] {
				queue, seen[n.ID] = append(queue, n.ID), true
			}
		}
	}
	return c.withoutTests(files), exists || p.Nodes.Get(id) != nil
}

func (c Checker) withoutTests(files []index.ID) []index.ID {
	slices.Sort(files)
	files = slices.Compact(files)
	if product := slices.DeleteFunc(slices.Clone(files), func(id index.ID) bool {
		return c.Snapshot.Files[id].Role.ServesTests()
	}); len(product) > 0 {
		return product
	}
	return files
}

// exists counts a node whose file is broken, as that is reported by itself.
func (c Checker) exists(id string) bool {
	if recorded(plan.Of(c.Snapshot).Nodes, id) || graph.Of(c.Snapshot).Node(id) != nil {
		return true
	}
	if c.Derived == nil {
		return false
	}
	_, ok := c.Derived.Files(c.Snapshot, id)
	return ok
}

func recorded[R interface {
	plan.Record
	comparable
}](set plan.Set[R], id string) bool {
	var none R
	return set.Get(id) != none || slices.ContainsFunc(set.Broken, func(r R) bool { return r.Head().ID == id })
}

func (c Checker) planned(id string) bool {
	n := plan.Of(c.Snapshot).Nodes.Get(id)
	return n != nil && n.Stage == plan.PlanApproved
}
