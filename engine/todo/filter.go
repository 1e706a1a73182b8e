package todo

import (
	"cmp"
	"errors"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// The statuses that only a Filter takes. anyOpen spells out what it keeps with none.
const (
	anyStatus Status = "all"
	anyOpen   Status = "open"
)

// Filter chooses among todos.
type Filter struct {
	s              *index.Snapshot
	kind, priority string
	status         Status
	workstream     Workstream
	nodes          []string
}

// NewFilter returns one for the todos that have the kind, the priority, the status and the workstream
// that are given, and lie in or under one of the nodes. With no status it keeps the open ones.
func NewFilter(s *index.Snapshot, f Fields) (Filter, error) {
	kind, badKind := shelf.Keyword("kind", f.Kind, Kinds)
	status, badStatus := shelf.Keyword("status", f.Status, append(slices.Clip(Statuses), anyOpen, anyStatus))
	if status == anyOpen {
		status = ""
	}
	priority, badPriority := shelf.Keyword("priority", f.Priority, Priorities)
	filter := Filter{s: s, kind: kind, priority: priority, status: status, workstream: WorkstreamOf(f.Workstream)}
	if err := errors.Join(badKind, badStatus, badPriority, f.check()); err != nil {
		return filter, err
	}
	for _, name := range f.Nodes {
		id, err := findNode(s, nodeID(name))
		if err != nil {
			return filter, err
		}
		filter.nodes = append(filter.nodes, id)
	}
	return filter, nil
}

// Keep returns the todos that pass, in their order.
func (f Filter) Keep(entries []*Entry) (kept []*Entry) {
	for _, e := range entries {
		switch t := e.Record; {
		case f.status == "" && !t.State().Open(), f.status != "" && f.status != anyStatus && f.status != t.State():
		case f.kind != "" && f.kind != cmp.Or(t.Kind, Task), f.priority != "" && f.priority != cmp.Or(t.Priority, Normal):
		case f.workstream != "" && f.workstream != cmp.Or(t.Workstream, None):
		case f.nodes != nil && !slices.ContainsFunc(t.Nodes, f.covers):
		default:
			kept = append(kept, e)
		}
	}
	return kept
}

func (f Filter) covers(ref plan.Ref) bool {
	for n := graph.Of(f.s).Node(string(ref)); n != nil; n = n.Parent {
		if slices.Contains(f.nodes, n.ID) {
			return true
		}
	}
	for n := lens.Find(f.s, string(ref)); n != nil; n = n.Parent {
		if slices.Contains(f.nodes, n.ID) {
			return true
		}
	}
	return slices.Contains(f.nodes, string(ref))
}
