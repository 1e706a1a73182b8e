package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/timeline"
)

// lensAnswer shows a whole lens, or one of its nodes.
type lensAnswer struct {
	Flow    string       `json:"flow"`
	Name    string       `json:"name"`
	Derived bool         `json:"derived"`
	About   string       `json:"about,omitempty"`
	Groups  []plan.Group `json:"groups,omitempty"`
	// Node is set if the answer is about one. Nodes and Edges are then those under it and those that touch it.
	Node  *lensDetail           `json:"node,omitempty"`
	Nodes lists.Part[lensNode]  `json:"nodes"`
	Edges lists.Part[lens.Edge] `json:"edges"`
	// Planned and Drift are set where something is declared or proposed.
	Planned []plannedNode `json:"planned,omitempty"`
	Drift   driftPart     `json:"drift,omitzero"`
}

type lensNode struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Kind   string `json:"kind,omitempty"`
	Parent string `json:"parent,omitempty"`
	marks
	// About is derived, and Doc is the opening of the text in the node's record.
	About string `json:"about,omitempty"`
	Doc   string `json:"doc,omitempty"`
	// Size counts the files that it covers.
	Size       int                       `json:"size"`
	Confidence float64                   `json:"confidence,omitempty"`
	Evidence   lists.Part[lens.Evidence] `json:"evidence"`
	Missing    []plan.Pattern            `json:"missing,omitempty"`

	depth int
}

type lensDetail struct {
	lensNode
	Files  lists.Part[string] `json:"files"`
	Detail *nodeDetail        `json:"detail"`
	Events []timeline.Event   `json:"events,omitempty"`
}

// showLens answers map for a flow other than the structure, or for a node of one. It returns nil for any other call.
func (c *call) showLens(ctx context.Context, flow, node string, limit int) (*lensAnswer, error) {
	flow, _ = cutKind("flow", flow)
	node = bareNode(node)
	if id, ok := cutKind("flow", node); ok {
		flow, node = id, ""
	}
	if n := lens.Find(c.Snapshot, node); n != nil && (flow == "" || flow == n.Flow.ID) {
		return c.describeLens(ctx, n.Flow, n, limit)
	}
	if flow == "" && node != "" && graph.Of(c.Snapshot).Node(node) == nil && !c.IsDir(node) && c.File(node) == nil && lens.Get(c.Snapshot, node) != nil {
		flow, node = node, ""
	}
	if flow == "" || flow == plan.Structure {
		return nil, nil
	}
	f := lens.Get(c.Snapshot, flow)
	switch flows := c.flowList(); {
	case f == nil && lens.CanDerive(flow):
		return nil, fmt.Errorf("nothing in the repository is evidence for the lens %s; the flows are %s", flow, flows)
	case f == nil:
		return nil, fmt.Errorf("no flow %q; the flows are %s", flow, flows)
	case node == "":
		return c.describeLens(ctx, f, nil, limit)
	}
	if i := slices.IndexFunc(f.Nodes, func(n *lens.Node) bool { return strings.EqualFold(n.Name, node) }); i >= 0 {
		return c.describeLens(ctx, f, f.Nodes[i], limit)
	}
	return nil, fmt.Errorf("no node %q in the flow %s; leave out node to list them", node, flow)
}

// flowList names the flows, for an error.
func (c *call) flowList() string {
	return phrase.List(append([]string{plan.Structure}, lens.IDs(c.Snapshot)...))
}

// inspectFlow returns nil for a target that names no flow.
func (c *call) inspectFlow(ctx context.Context, target string, limit int) (answer, error) {
	id, ok := cutKind("flow", target)
	if !ok {
		return nil, nil
	} else if id == "" || id == plan.Structure {
		return c.describeNode(ctx, graph.Of(c.Snapshot).Root, 1, max(limit, usualMapLimit), false)
	}
	return c.showLens(ctx, id, "", max(limit, usualMapLimit))
}

// describeLens lists what lies under a node or, for nil, all of a flow.
func (c *call) describeLens(ctx context.Context, f *lens.Flow, under *lens.Node, limit int) (*lensAnswer, error) {
	a := &lensAnswer{Flow: f.ID, Name: oneLine(c.screen(f.Name)), Derived: f.Derived, Groups: f.Groups}
	st, err := c.standing(ctx)
	if err != nil {
		return nil, err
	}
	st = cmp.Or(st, &standing{})
	within := func(id string) bool { return f.Node(id) != nil && (under == nil || under.Covers(f.Node(id))) }
	if st.drift != nil {
		a.Drift = c.driftPart(st.drift.Only(c.Snapshot, within), limit)
	}
	for _, n := range st.Planned {
		if n.InFlow == f.ID && (under == nil || within(n.Under)) {
			a.Planned = append(a.Planned, plannedNode{n.ID, oneLine(c.screen(n.Name())), cmp.Or(n.Under, f.ID), n.Request})
		}
	}
	top, shown := f.Top, 2
	if under != nil {
		top, shown = under.Children, 5
		a.Node = &lensDetail{c.lensNode(under, st, limit), c.ownPaths(under.Files, limit), c.nodeDetail(under.ID, under.Record, st, limit), c.recentEvents(ctx, under.ID, limit)}
	} else {
		a.About = c.screen(f.About)
	}
	order := func(n *lens.Node) int {
		return slices.IndexFunc(f.Groups, func(g plan.Group) bool { return strings.EqualFold(g.ID, n.Group) })
	}
	var nodes []lensNode
	var visit func([]*lens.Node, int)
	visit = func(level []*lens.Node, depth int) {
		for _, n := range slices.SortedStableFunc(slices.Values(level), func(a, b *lens.Node) int { return order(a) - order(b) }) {
			entry := c.lensNode(n, st, 1)
			entry.depth = depth
			nodes = append(nodes, entry)
			visit(n.Children, depth+1)
		}
	}
	visit(top, 0)
	// The upper levels get the room first.
	kept := lists.First(slices.SortedStableFunc(slices.Values(nodes), func(a, b lensNode) int { return a.depth - b.depth }), 2*limit)
	a.Nodes = lists.Part[lensNode]{Total: len(nodes), Items: lists.First(slices.DeleteFunc(nodes, func(n lensNode) bool {
		return !slices.ContainsFunc(kept, func(k lensNode) bool { return k.ID == n.ID })
	}), len(kept))}
	var edges []lens.Edge
	for _, e := range f.Edges() {
		if under == nil || under.Covers(f.Node(e.From)) || under.Covers(f.Node(e.To)) {
			edge := *e
			edge.Label, edge.Evidence = oneLine(c.screen(e.Label)), lists.First(e.Evidence, max(shown, shown*limit/usualMapLimit))
			edges = append(edges, edge)
		}
	}
	a.Edges = lists.PartOf(edges, limit)
	return a, nil
}

func (c *call) lensNode(n *lens.Node, st *standing, evidence int) lensNode {
	out := lensNode{
		ID: n.ID, Name: oneLine(c.screen(n.Name)), Kind: oneLine(n.Kind), marks: marksOf(n.Record), About: phrase.Cut(c.screen(n.About), briefWidth),
		Size: len(n.Covered()), Confidence: n.Confidence, Evidence: lists.PartOf(n.Evidence, evidence), Missing: n.Missing,
	}
	out.DeclaredKind, out.Group = "", oneLine(n.Group)
	out.add(st.signals[n.ID])
	if n.Parent != nil {
		out.Parent = n.Parent.ID
	}
	if n.Record != nil {
		opening, _, _ := strings.Cut(c.screen(n.Record.Text), "\n\n")
		out.Doc = oneLine(opening)
	}
	return out
}
