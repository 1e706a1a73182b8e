package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"corbel/engine/drift"
	"corbel/engine/graph"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// levelPlan is what the plan adds to a level of the map.
type levelPlan struct {
	Groups  []plan.Group  `json:"groups,omitempty"`
	Planned []plannedNode `json:"planned,omitempty"`
	// Declared has the edges that leave the node or one of its children, and those that lead to it.
	Declared lists.Part[drift.Edge] `json:"declared_edges"`
	Drift    driftPart              `json:"drift"`
	Gap      string                 `json:"gap,omitempty"`
}

type plannedNode struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Parent  string `json:"parent"`
	Request string `json:"request"`
}

// describeNode is describeLevel with the plan. With full set it adds all that the node's record says.
func (c *call) describeNode(ctx context.Context, n *graph.Node, depth, limit int, full bool) (*mapAnswer, error) {
	a, m := c.describeLevel(n, depth, limit), graph.Of(c.Snapshot)
	if full {
		a.Events = c.recentEvents(ctx, n.ID, limit)
	}
	st, err := c.standing(ctx)
	if st == nil || err != nil {
		return a, err
	}
	a.signal(st.signals)
	covers := func(id string) bool { return m.Node(id) != nil && n.Covers(m.Node(id)) }
	a.Plan = &levelPlan{Gap: st.gap, Drift: c.driftPart(st.drift.Only(c.Snapshot, covers), limit)}
	problems := slices.Concat(plan.Of(c.Snapshot).Problems, st.drift.Dangling)
	if n == m.Root {
		a.Plan.Drift = c.driftPart(st.drift, limit)
	} else {
		problems = c.problemsOf(problems, covers)
	}
	a.Plan.Drift.Problems = lists.PartOf(problems, limit)
	for _, group := range cmp.Or(plan.Of(c.Snapshot).Flows.Get(plan.Structure), &plan.Flow{}).Groups {
		if slices.ContainsFunc(a.Children, func(child mapNode) bool { return strings.EqualFold(child.Group, group.ID) }) {
			a.Plan.Groups = append(a.Plan.Groups, plan.Group{ID: oneLine(group.ID), Name: oneLine(c.screen(group.Name)), Color: group.Color})
		}
	}
	for _, planned := range st.Planned {
		if planned.InFlow == plan.Structure && (n == m.Root || covers(planned.Under) || slices.ContainsFunc(a.Plan.Planned, func(p plannedNode) bool { return p.ID == planned.Under })) {
			a.Plan.Planned = append(a.Plan.Planned, plannedNode{planned.ID, oneLine(c.screen(planned.Name())), planned.Under, planned.Request})
		}
	}
	var edges []drift.Edge
	for _, from := range plan.Of(c.Snapshot).Nodes.Sound {
		at := m.Node(from.ID)
		for _, e := range from.Edges {
			if at != nil && (at == n || at.Parent == n) || m.Node(string(e.To)) == n {
				edges = append(edges, lens.Checker(c.Snapshot).Edge(from.ID, e))
			}
		}
	}
	a.Plan.Declared = c.declaredEdges(edges, limit)
	if full {
		a.Detail = c.nodeDetail(n.ID, n.Record, st, limit)
		a.Detail.Roles = c.filesByRole(n, limit)
	}
	return a, nil
}

// problemsOf keeps the problems that lie in the records, sound or broken, of some nodes.
func (c *call) problemsOf(problems []plan.Problem, chosen func(id string) bool) []plan.Problem {
	nodes, paths := plan.Of(c.Snapshot).Nodes, map[string]bool{}
	for _, n := range slices.Concat(nodes.Sound, nodes.Broken) {
		paths[n.Path] = chosen(n.ID)
	}
	return slices.DeleteFunc(problems, func(problem plan.Problem) bool { return !paths[problem.Path] })
}

func (c *call) declaredEdges(edges []drift.Edge, limit int) lists.Part[drift.Edge] {
	out := lists.PartOf(edges, limit)
	for i, e := range out.Items {
		out.Items[i].To, out.Items[i].Label = oneLine(e.To), oneLine(c.screen(e.Label))
	}
	return out
}

func (l *levelPlan) write(p *page) {
	writeSection(p, "Groups:", l.Groups, func(p *page, g plan.Group) { p.line("  %s %q", g.ID, cmp.Or(g.Name, g.ID)) })
	writePlanned(p, l.Planned)
	writeDeclared(p, l.Declared)
	if l.Drift.write(p); l.Gap != "" {
		p.heading("Note: %s.", l.Gap)
	}
}

func writePlanned(p *page, nodes []plannedNode) {
	writeSection(p, "Planned, in proposals that wait:", nodes, func(p *page, n plannedNode) {
		p.line("  %s %q under %s, in request %s", n.ID, n.Name, n.Parent, n.Request)
	})
}

func writeDeclared(p *page, edges lists.Part[drift.Edge]) {
	writePart(p, "Declared edges:", edges, raiseLimit, func(p *page, e drift.Edge) {
		if e.Label == "" {
			p.line("  %s", e)
		} else {
			p.line("  %s: %q", e, e.Label)
		}
	})
}
