package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/privacy"
	"corbel/engine/rule"
)

// maxEvidence is how many of the lines behind an edge of a lens are cited.
const maxEvidence = 3

// Flows lists the ids of a snapshot's flows, the structure first.
func Flows(s *index.Snapshot) []string {
	return append([]string{plan.Structure}, slices.Sorted(slices.Values(lens.IDs(s)))...)
}

// Of returns some flows, and the rules that speak of nothing else. All of it has passed the privacy gate.
func Of(s *index.Snapshot, flows ...string) *Bundle {
	b := Whole(s, flows...)
	if len(b.Flows) < len(Flows(s)) {
		b.dropLooseEnds()
	}
	b.Rewrite(func(text string) string { return privacy.Shown(s.Gate.Screen(text)) })
	return b
}

// Whole returns some flows with all their edges, and all rules. It has not passed the gate, and shares lists with the plan.
func Whole(s *index.Snapshot, flows ...string) *Bundle {
	b := New()
	for _, id := range flows {
		if id == plan.Structure {
			b.addStructure(s)
		} else if f := lens.Get(s, id); f != nil {
			b.addLens(s, f)
		}
	}
	for _, r := range plan.Of(s).Rules.Sound {
		b.Rules = append(b.Rules, Rule{r.ID, r.Title, r.Text, *r})
	}
	return b
}

// dropLooseEnds takes out the rules and the edges that name what the bundle lacks.
func (b *Bundle) dropLooseEnds() {
	has := map[string]bool{}
	for _, n := range b.Nodes {
		has[n.ID] = true
	}
	for i := range b.Nodes {
		b.Nodes[i].Edges = slices.DeleteFunc(b.Nodes[i].Edges, func(e Edge) bool { return !has[string(e.To)] })
	}
	b.Rules = slices.DeleteFunc(b.Rules, func(r Rule) bool {
		return slices.ContainsFunc(rule.Nodes(&r.Rule), func(id string) bool { return !has[id] }) ||
			r.Flow != "" && !slices.ContainsFunc(b.Flows, func(f Flow) bool { return f.ID == string(r.Flow) })
	})
}

func (b *Bundle) addStructure(s *index.Snapshot) {
	flow := Flow{ID: plan.Structure, Title: "Structure"}
	if r := plan.Of(s).Flows.Get(plan.Structure); r != nil {
		flow = Flow{r.ID, cmp.Or(r.Title, flow.Title), r.Text, true, *r}
	}
	m, nodes := graph.Of(s), map[string]*Node{}
	derived := lists.Keep(m.Nodes(), func(n *graph.Node) bool { return n.Record == nil })
	for _, r := range graph.Declare(s, derived...) {
		nodes[r.ID] = &Node{ID: r.ID, Title: r.Title, Node: *r}
	}
	for _, n := range m.Nodes() {
		if n.Record != nil {
			nodes[n.ID] = declared(n.Record, n.Name)
		}
		if nodes[n.ID].Text == "" {
			nodes[n.ID].Text = n.Purpose(s).Text
		}
		if n.Parent != nil {
			nodes[n.ID].Parent = plan.Ref(n.Parent.ID)
		}
	}
	for _, e := range m.Regroup(func(from, to *graph.Node) (*graph.Node, *graph.Node) { return from, to }) {
		nodes[e.From.ID].observe(plan.Edge{To: plan.Ref(e.To.ID)})
	}
	b.add(flow, nodes)
}

func (b *Bundle) addLens(s *index.Snapshot, f *lens.Flow) {
	nodes := map[string]*Node{}
	for _, n := range f.Nodes {
		node := &Node{ID: n.ID, Title: n.Name}
		if n.Record != nil {
			node = declared(n.Record, n.Name)
		} else {
			node.Scope = graph.ScopeFor(s, n.Files, n.Files)
		}
		node.Text, node.Kind, node.Shape, node.Group = cmp.Or(node.Text, n.About), n.Kind, n.Shape, plan.Ref(n.Group)
		if node.Parent = ""; n.Parent != nil {
			node.Parent = plan.Ref(n.Parent.ID)
		}
		nodes[n.ID] = node
	}
	for _, e := range f.Edges() {
		edge := plan.Edge{To: plan.Ref(e.To), Label: e.Label, Kind: plan.Concept, Confidence: e.Confidence}
		for _, at := range lists.First(e.Evidence, maxEvidence) {
			if p := plan.Pattern(""); p.UnmarshalText(fmt.Appendf(nil, "%s:%d", at.Path, max(1, at.Line))) == nil {
				edge.Evidence = append(edge.Evidence, p)
			}
		}
		nodes[e.From].observe(edge)
	}
	b.add(Flow{f.ID, f.Name, f.About, f.Record != nil, plan.Flow{Groups: f.Groups}}, nodes)
}

func declared(r *plan.Node, name string) *Node {
	n := &Node{ID: r.ID, Title: name, Text: r.Text, Declared: true, Node: *r}
	for _, e := range r.Edges {
		n.Edges = append(n.Edges, Edge{e, true})
	}
	if n.Node.Edges = nil; n.Stage == plan.Approved {
		n.Stage = ""
	}
	if r.Withheld { // these are only placeholders
		n.Attachments, n.Criteria = nil, nil
	}
	return n
}

// observe adds an edge, unless one leads to its target already.
func (n *Node) observe(e plan.Edge) {
	if string(e.To) != n.ID && !slices.ContainsFunc(n.Edges, func(other Edge) bool { return other.To == e.To }) {
		n.Edges = append(n.Edges, Edge{Edge: e})
	}
}

// add sorts a flow's nodes and edges by id, as the map's own order follows the size of the code.
func (b *Bundle) add(flow Flow, nodes map[string]*Node) {
	first := len(b.Nodes)
	for _, n := range nodes {
		n.Flow = plan.Ref(flow.ID)
		slices.SortFunc(n.Edges, func(x, y Edge) int { return cmp.Or(cmp.Compare(x.To, y.To), cmp.Compare(x.Kind, y.Kind)) })
		b.Nodes = append(b.Nodes, *n)
	}
	slices.SortFunc(b.Nodes[first:], func(x, y Node) int { return strings.Compare(x.ID, y.ID) })
	b.Flows = append(b.Flows, flow)
}
