package change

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
)

// Part is the changes to the files of one node.
type Part struct {
	ID, Name string
	// Record is nil unless the node is declared.
	Record         *plan.Node
	Files          []*File
	Added, Removed int
}

// Grouping is a set of changes as one flow sees them.
type Grouping struct {
	Flow string
	// Parts has the most changed lines first.
	Parts []*Part
	// Unmapped has the files that no node of a lens holds or, in the structure, that lack the scope which the plan asks for.
	Unmapped []*File
	// Shared has, for a file of several nodes, the ids of them all.
	Shared map[*File][]string
}

// Group sorts the files into the nodes of a flow. "" and "node" stand for the structure, and a flow's id may lack its last "s".
// In the structure a file is listed under its owner alone, and in a lens under each node that holds it.
// A file that has gone belongs to the nodes that had it.
func (s *Set) Group(flow string) (*Grouping, error) {
	flow, err := s.flowOf(strings.ToLower(strings.TrimSpace(flow)))
	if err != nil {
		return nil, err
	}
	g, byID := &Grouping{Flow: flow, Shared: map[*File][]string{}}, map[string]*Part{}
	for _, f := range s.Files {
		var nodes []Part
		var sharers []string
		if flow == plan.Structure {
			nodes, sharers = s.owner(f)
		} else {
			nodes = s.holders(f, flow)
		}
		if nodes == nil {
			g.Unmapped = append(g.Unmapped, f)
		}
		var ids []string
		added, removed := f.Lines()
		for _, n := range nodes {
			if byID[n.ID] == nil {
				byID[n.ID], g.Parts = &n, append(g.Parts, &n)
			}
			part := byID[n.ID]
			part.Files, part.Added, part.Removed, ids = append(part.Files, f), part.Added+added, part.Removed+removed, append(ids, n.ID)
		}
		if ids = append(ids, sharers...); len(ids) > 1 {
			g.Shared[f] = ids
		}
	}
	slices.SortStableFunc(g.Parts, func(a, b *Part) int { return b.Added + b.Removed - a.Added - a.Removed })
	return g, nil
}

func (s *Set) flowOf(name string) (string, error) {
	if slices.Contains([]string{"", "node", "nodes", plan.Structure}, name) {
		return plan.Structure, nil
	}
	known := lens.IDs(s.Head)
	for _, id := range []string{name, name + "s"} {
		if slices.Contains(known, id) {
			return id, nil
		}
	}
	return "", fmt.Errorf("no flow %q; group by one of %s, or first propose that flow with its nodes", name, strings.Join(slices.Concat([]string{"node"}, known), ", "))
}

// owner returns the node that owns a file, unless the plan lacks one, and the ids of those that share it.
func (s *Set) owner(f *File) (nodes []Part, sharers []string) {
	at, head := s.Head, graph.Of(s.Head)
	if f.New == nil {
		at = s.Base
	}
	id, _ := at.ID(f.Path())
	m := graph.Of(at)
	if slices.Contains(m.Unowned, id) {
		return nil, nil
	}
	owner := cmp.Or(head.Node(m.Owner(id).ID), m.Owner(id))
	for _, n := range m.Nodes() {
		if lists.InSorted(n.Shares, id) && n.ID != owner.ID {
			sharers = append(sharers, n.ID)
		}
	}
	return []Part{{ID: owner.ID, Name: owner.Name, Record: owner.Record}}, sharers
}

// holders returns the lowest nodes of a lens that hold a file. Those of its old path count if it has gone, or has moved out of all.
func (s *Set) holders(f *File, flow string) (nodes []Part) {
	var found []*lens.Node
	if f.New != nil {
		found = holding(s.Head, flow, f.New.Path)
	}
	if found == nil && (f.How == Removed || f.How == Moved) {
		found = holding(s.Base, flow, f.Old.Path)
	}
	for _, n := range found {
		if !slices.ContainsFunc(found, func(other *lens.Node) bool { return other != n && n.Covers(other) }) {
			n = cmp.Or(lens.Get(s.Head, flow).Node(n.ID), n)
			nodes = append(nodes, Part{ID: n.ID, Name: n.Name, Record: n.Record})
		}
	}
	return nodes
}

func holding(s *index.Snapshot, flow, path string) (nodes []*lens.Node) {
	id, _ := s.ID(path)
	if f := lens.Get(s, flow); f != nil {
		for _, n := range f.Nodes {
			if lists.InSorted(n.Files, id) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}
