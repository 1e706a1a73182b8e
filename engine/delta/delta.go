// Package delta compares the graphs of two revisions: what they declare, and what their code gives.
package delta

import (
	"cmp"
	"maps"
	"slices"

	"corbel/engine/change"
	"corbel/engine/graph"
	"corbel/engine/index"
)

// Graph is how the graph differs between the two ends of a set of changes.
type Graph struct {
	Flows, Nodes, Rules []Record
	Edges               []Edge
	Derived             []Derived
	Observed            []Observed
}

// Of compares the two ends of a set.
func Of(set *change.Set) *Graph {
	g := &Graph{Edges: edges(set.Base, set.Head)}
	g.Flows, g.Nodes, g.Rules = records(set.Base, set.Head)
	heirs := heirsOf(set)
	g.Derived, g.Observed = derived(set, heirs), observed(set, heirs)
	return g
}

// Derived is a node of the map that came, went or moved with the code, and has no record.
type Derived struct {
	ID  string     `json:"id"`
	How change.How `json:"how"`
	// Was is the id that a moved node had, if that has changed. Parent is the one at the end that has the node.
	Was    string `json:"was,omitempty"`
	Parent string `json:"parent"`
	Files  int    `json:"files"`
}

// heirsOf gives, by its id, the new node that most of the files of a vanished or emptied one have moved to.
func heirsOf(set *change.Set) map[string]string {
	base, head := graph.Of(set.Base), graph.Of(set.Head)
	votes := map[[2]*graph.Node]int{}
	for _, f := range set.Files {
		if f.How != change.Moved {
			continue
		}
		from, to := base.At(set.Base, f.Old.Path), head.At(set.Head, f.New.Path)
		for ; isEmpty(head.Node(from.ID)) && isEmpty(base.Node(to.ID)) && from.Parent != nil && to.Parent != nil; from, to = from.Parent, to.Parent {
			votes[[2]*graph.Node{from, to}]++
		}
	}
	heirs := map[string]string{}
	for pair, n := range votes {
		if size := pair[0].Size; 2*n > size.Files+size.Tests+size.Fixtures {
			heirs[pair[0].ID] = pair[1].ID
		}
	}
	return heirs
}

// isEmpty is true for no node, and for a declared one whose scope has not caught up with the code.
func isEmpty(n *graph.Node) bool { return n == nil || n.Size == graph.Size{} }

func derived(set *change.Set, heirs map[string]string) (nodes []Derived) {
	base, head := graph.Of(set.Base), graph.Of(set.Head)
	inherited := map[string]bool{}
	for _, old := range base.Nodes()[1:] {
		now := head.Node(cmp.Or(heirs[old.ID], old.ID))
		switch {
		case old.Record != nil && heirs[old.ID] == "" || now != nil && now.Record != nil:
		case now == nil:
			nodes = append(nodes, Derived{old.ID, change.Removed, "", old.Parent.ID, old.Size.Files})
		case now.ID != old.ID:
			nodes, inherited[now.ID] = append(nodes, Derived{now.ID, change.Moved, old.ID, now.Parent.ID, now.Size.Files}), true
		case now.Parent != head.Node(cmp.Or(heirs[old.Parent.ID], old.Parent.ID)):
			nodes = append(nodes, Derived{now.ID, change.Moved, "", now.Parent.ID, now.Size.Files})
		}
	}
	for _, n := range head.Nodes()[1:] {
		if n.Record == nil && base.Node(n.ID) == nil && !inherited[n.ID] {
			nodes = append(nodes, Derived{n.ID, change.Added, "", n.Parent.ID, n.Size.Files})
		}
	}
	slices.SortStableFunc(nodes, func(a, b Derived) int { return cmp.Compare(a.ID, b.ID) })
	return nodes
}

// Observed is an edge between the owners of files that only one end has.
type Observed struct {
	From string     `json:"from"`
	To   string     `json:"to"`
	How  change.How `json:"how"`
	// Path and Line give the first of Count imports, at the end that has them.
	Count int    `json:"count"`
	Path  string `json:"path"`
	Line  int32  `json:"line"`
}

// observed sees both ends through the map of the later, so that a node that is merely drawn anew changes no edge.
func observed(set *change.Set, heirs map[string]string) (edges []Observed) {
	base, head := graph.Of(set.Base), graph.Of(set.Head)
	owners := map[string]string{}
	owner := func(name string) string {
		if owners[name] == "" {
			if n := head.At(set.Head, name); n != nil {
				owners[name] = n.ID
			} else if n := base.At(set.Base, name); n != nil {
				owners[name] = cmp.Or(head.Node(cmp.Or(heirs[n.ID], n.ID)), n).ID
			}
		}
		return owners[name]
	}
	was, now := importsBy(set.Base, owner, change.Removed), importsBy(set.Head, owner, change.Added)
	for ends := range was {
		if _, both := now[ends]; both {
			delete(was, ends)
			delete(now, ends)
		}
	}
	maps.Copy(now, was)
	for _, e := range now {
		edges = append(edges, *e)
	}
	slices.SortFunc(edges, func(a, b Observed) int {
		return cmp.Or(cmp.Compare(a.How, b.How), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return edges
}

func importsBy(s *index.Snapshot, owner func(path string) string, how change.How) map[[2]string]*Observed {
	edges := map[[2]string]*Observed{}
	for id, file := range s.Files {
		if file.Role.ServesTests() {
			continue
		}
		for _, imp := range s.Edges(index.ID(id)) {
			ends := [2]string{owner(file.Path), owner(imp.To)}
			if ends[0] == ends[1] || ends[1] == "" {
				continue
			}
			if edges[ends] == nil {
				edges[ends] = &Observed{From: ends[0], To: ends[1], How: how, Path: file.Path, Line: imp.Line}
			}
			edges[ends].Count++
		}
	}
	return edges
}
