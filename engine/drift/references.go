package drift

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/names"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Dangling returns the references of nodes and notes to nodes, groups and flows that do not
// exist, and the problems of the map. A lens finds those of its own parents and groups, and a check those of its rule.
func (c Checker) Dangling() []plan.Problem {
	p := plan.Of(c.Snapshot)
	problems := slices.Clone(graph.Of(c.Snapshot).Problems)
	needNode := func(h *plan.Header, key string, id plan.Ref) {
		if id != "" && !c.exists(string(id)) {
			problems = append(problems, h.At(key, missing("node", id, c.nodeIDs())))
		}
	}
	for _, n := range p.Nodes.Sound {
		flow := p.FlowOf(n)
		if n.Flow != "" && !c.hasFlow(flow) {
			problems = append(problems, n.At("flow", missing("flow", n.Flow, c.flowIDs())+"; a flow is a file in "+store.Dir+"/flows"))
		}
		var groups []string
		if f := p.Flows.Get(flow); f != nil {
			for _, group := range f.Groups {
				groups = append(groups, group.ID)
			}
		}
		if flow == plan.Structure && n.Group != "" && !slices.ContainsFunc(groups, func(id string) bool { return strings.EqualFold(id, string(n.Group)) }) {
			problems = append(problems, n.At("group", missing("group", n.Group, groups)+"; groups are listed in the flow's file"))
		}
		for _, edge := range n.Edges {
			needNode(n.Head(), "edges", edge.To)
		}
	}
	for _, note := range p.Notes.Sound {
		needNode(note.Head(), "node", note.Node)
	}
	return problems
}

func (c Checker) hasFlow(id string) bool {
	return id == plan.Structure || recorded(plan.Of(c.Snapshot).Flows, id) || c.Derived != nil && c.Derived.HasFlow(c.Snapshot, id)
}

func (c Checker) flowIDs() []string {
	ids := []string{plan.Structure}
	for _, flow := range plan.Of(c.Snapshot).Flows.Sound {
		ids = append(ids, flow.ID)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func (c Checker) nodeIDs() (ids []string) {
	for _, n := range graph.Of(c.Snapshot).Nodes() {
		ids = append(ids, n.ID)
	}
	for _, n := range plan.Of(c.Snapshot).Nodes.Sound {
		ids = append(ids, n.ID)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func missing(noun string, id plan.Ref, known []string) string {
	return fmt.Sprintf("no %s %q", noun, id) + names.Hint(string(id), slices.Values(known))
}
