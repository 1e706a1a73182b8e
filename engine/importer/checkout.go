package importer

import (
	"slices"

	"corbel/engine/bundle"
	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

// checkout is what is here already, in the form of a bundle. A flow is gathered when it is first asked for.
type checkout struct {
	s       *index.Snapshot
	flowIDs []string
	flows   map[string]*bundle.Bundle
	nodes   map[string]*bundle.Node
}

func newCheckout(s *index.Snapshot) *checkout {
	return &checkout{s, bundle.Flows(s), map[string]*bundle.Bundle{}, map[string]*bundle.Node{}}
}

// flow returns a flow and its nodes, or nil.
func (c *checkout) flow(id string) (*bundle.Flow, []bundle.Node) {
	if !slices.Contains(c.flowIDs, id) {
		return nil, nil
	}
	b := c.flows[id]
	if b == nil {
		b = bundle.Whole(c.s, id)
		c.flows[id] = b
		for i := range b.Nodes {
			c.nodes[b.Nodes[i].ID] = &b.Nodes[i]
		}
	}
	return &b.Flows[0], b.Nodes
}

// flowOf returns the flow in which an id is taken, or "".
func (c *checkout) flowOf(id string) string {
	if p := plan.Of(c.s); p.Nodes.Get(id) != nil {
		return p.FlowOf(p.Nodes.Get(id))
	} else if graph.Derived(c.s).Node(id) != nil {
		return plan.Structure
	} else if n := lens.Find(c.s, id); n != nil {
		return n.Flow.ID
	}
	return ""
}

// node returns the node with an id, or nil.
func (c *checkout) node(id string) *bundle.Node {
	c.flow(c.flowOf(id))
	return c.nodes[id]
}

// joins reports whether an edge leads from one node to another.
func (c *checkout) joins(from string, to plan.Ref) bool {
	n := c.node(from)
	return n != nil && slices.ContainsFunc(n.Edges, func(e bundle.Edge) bool { return e.To == to })
}

// hasCode reports whether a derived node rests on anything. The root of an empty repository does not.
func (c *checkout) hasCode(id string) bool {
	return id != graph.RootID || graph.Derived(c.s).Root.Size.Code > 0
}
