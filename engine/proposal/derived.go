package proposal

import (
	"fmt"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/names"
	"corbel/engine/plan"
)

// derived returns a record for a node or a flow that exists without a file, or nil.
func derived(s *index.Snapshot, t thing) plan.Record {
	switch t.kind {
	case nodeType:
		if n := graph.Of(s).Node(t.id); n != nil && n.Record == nil {
			return graph.Declare(s, n)[0]
		} else if n := lens.Find(s, t.id); n != nil && n.Record == nil {
			return &plan.Node{Header: plan.Header{ID: n.ID, Title: n.Name}, Flow: plan.Ref(n.Flow.ID)}
		}
	case flowType:
		if t.id == plan.Structure || lens.CanDerive(t.id) || slices.Contains(lens.Declared(s), t.id) {
			return &plan.Flow{Header: plan.Header{ID: t.id}}
		}
	}
	return nil
}

// idsOf lists the nodes, flows or rules of a snapshot, derived ones too.
func idsOf(s *index.Snapshot, kind string) (ids []string) {
	switch p := plan.Of(s); kind {
	case nodeType:
		for _, n := range graph.Of(s).Nodes() {
			ids = append(ids, n.ID)
		}
		return appendIDs(ids, p.Nodes)
	case flowType:
		return appendIDs(append(lens.IDs(s), plan.Structure), p.Flows)
	default:
		return appendIDs(nil, p.Rules)
	}
}

func appendIDs[R plan.Record](ids []string, set plan.Set[R]) []string {
	for _, record := range slices.Concat(set.Sound, set.Broken) {
		ids = append(ids, record.Head().ID)
	}
	return ids
}

// flowOf returns the flow that a node is in, or "" if there is no such node.
func flowOf(s *index.Snapshot, id string) string {
	if p := plan.Of(s); p.Nodes.Get(id) != nil {
		return p.FlowOf(p.Nodes.Get(id))
	} else if graph.Of(s).Node(id) != nil {
		return plan.Structure
	} else if n := lens.Find(s, id); n != nil {
		return n.Flow.ID
	}
	return ""
}

func exists(s *index.Snapshot, t thing) bool {
	if t.kind == flowType { // listing the flows would derive every lens
		return derived(s, t) != nil || slices.Contains(appendIDs(nil, plan.Of(s).Flows), t.id)
	}
	return t.kind == nodeType && flowOf(s, t.id) != "" || slices.Contains(idsOf(s, t.kind), t.id)
}

func unknown(s *index.Snapshot, t thing) error {
	if t.kind == nodeType {
		if n, err := graph.Of(s).Find(s, t.id); err == nil {
			return fmt.Errorf("no node %q; the id of that one is %s", t.id, n.ID)
		}
	}
	if near := names.Nearest(t.id, slices.Values(idsOf(s, t.kind)), 1); len(near) > 0 {
		return fmt.Errorf("no %s %q; %s", t.kind, t.id, names.Closest(near))
	}
	return fmt.Errorf("no %s %q; create it in this change set, or take an id from map", t.kind, t.id)
}

// Record returns a copy of a node's record, or the record that a derived node would get.
func Record(s *index.Snapshot, id string) (*plan.Node, error) {
	record, err := (&draft{base: s}).existing(thing{nodeType, id})
	if err != nil {
		return nil, err
	}
	return copyOf(record).(*plan.Node), nil
}

// parentOf returns the id of the node that a declared one lies under, or "" at the top of a lens.
func parentOf(s *index.Snapshot, record *plan.Node) string {
	if n := graph.Of(s).Node(record.ID); n != nil && n.Parent != nil {
		return n.Parent.ID
	}
	return string(record.Parent)
}
