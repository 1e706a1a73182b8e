// Package diagram turns one level of any flow into cards and edges, and places them on a plane.
// It draws nothing itself, so every renderer shows the same picture.
package diagram

import (
	"cmp"
	"fmt"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

// Tree is a flow of one snapshot, in a form that is the same for the structure and for a lens.
type Tree struct {
	Flow   string
	Root   *Node
	Groups []plan.Group

	s    *index.Snapshot
	lens *lens.Flow
	byID map[string]*Node
}

// Node is a node of a Tree. The root of a lens stands for the flow, and has no id.
type Node struct {
	ID, Name, Kind string
	Parent         *Node
	Children       []*Node
	// Record is nil unless the node is declared.
	Record *plan.Node
	// One of these is set, except in the root of a lens.
	Structure *graph.Node
	Lens      *lens.Node

	tree *Tree
}

// structureOf is kept, as Find asks for it once for each note, edge or change that a page names.
var structureOf = index.PerSnapshot(func(s *index.Snapshot) *Tree {
	t := &Tree{Flow: plan.Structure, s: s, byID: map[string]*Node{}}
	if record := plan.Of(s).Flows.Get(plan.Structure); record != nil {
		t.Groups = record.Groups
	}
	t.Root = t.addStructure(graph.Of(s).Root, nil)
	return t
})

// TreeOf returns a flow by its id, where "" is the structure. Callers must not change it.
func TreeOf(s *index.Snapshot, flow string) (*Tree, error) {
	if flow == "" || flow == plan.Structure {
		return structureOf(s), nil
	}
	t := &Tree{Flow: flow, s: s, byID: map[string]*Node{}}
	if t.lens = lens.Get(s, flow); t.lens == nil {
		return nil, fmt.Errorf("there is no flow %q here", flow)
	}
	t.Groups, t.Root = t.lens.Groups, t.add(&Node{Name: t.lens.Name, Kind: "flow"})
	for _, n := range t.lens.Top {
		t.addLens(n, t.Root)
	}
	return t, nil
}

// Find returns the node of any flow that has an id, or nil.
func Find(s *index.Snapshot, id string) *Node {
	flow := plan.Structure
	if n := lens.Find(s, id); n != nil {
		flow = n.Flow.ID
	}
	t, err := TreeOf(s, flow)
	if err != nil {
		return nil
	}
	return t.byID[id]
}

// Node returns the node with an id, the root for "", or nil.
func (t *Tree) Node(id string) *Node {
	if id == "" {
		return t.Root
	}
	return t.byID[id]
}

func (t *Tree) add(n *Node) *Node {
	if n.tree, t.byID[n.ID] = t, n; n.Parent != nil {
		n.Parent.Children = append(n.Parent.Children, n)
	}
	if n.Record != nil {
		n.Kind = cmp.Or(n.Record.Kind, n.Kind)
	}
	return n
}

func (t *Tree) addStructure(from *graph.Node, parent *Node) *Node {
	n := t.add(&Node{ID: from.ID, Name: from.Name, Kind: string(from.Kind), Parent: parent, Record: from.Record, Structure: from})
	for _, child := range from.Children {
		t.addStructure(child, n)
	}
	return n
}

func (t *Tree) addLens(from *lens.Node, parent *Node) {
	n := t.add(&Node{ID: from.ID, Name: from.Name, Kind: from.Kind, Parent: parent, Record: from.Record, Lens: from})
	for _, child := range from.Children {
		t.addLens(child, n)
	}
}

// Flow returns the id of the node's flow.
func (n *Node) Flow() string { return n.tree.Flow }

// Covers reports whether other, which may be nil, is n or lies under it.
func (n *Node) Covers(other *Node) bool {
	for other != nil && other != n {
		other = other.Parent
	}
	return other != nil
}

// Purpose says in a line what the node is for.
func (n *Node) Purpose() string {
	switch {
	case n.Structure != nil:
		return n.Structure.Purpose(n.tree.s).Text
	case n.Lens == nil:
		return lang.Summary(n.tree.lens.About)
	case n.Record != nil && n.Record.Text != "":
		return lang.Summary(n.Record.Text)
	}
	return n.Lens.About
}

// Files returns, in order, the files and tests of the node and of those under it.
func (n *Node) Files() []index.ID {
	switch {
	case n.Structure != nil:
		files, tests := n.Structure.Covered()
		return slices.Sorted(slices.Values(append(files, tests...)))
	case n.Lens != nil:
		return n.Lens.Covered()
	}
	return nil
}

// Ref names a node for a link.
type Ref struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// Ref names the node.
func (n *Node) Ref() Ref { return Ref{n.ID, n.Name} }

// Trail lists the nodes from the root down to n.
func (n *Node) Trail() []Ref {
	if n.Parent == nil {
		return []Ref{n.Ref()}
	}
	return append(n.Parent.Trail(), n.Ref())
}

// standIn returns the node that stands for other in the level under n: a child of n,
// n itself, or the highest node outside that does not cover n.
func (n *Node) standIn(other *Node) *Node {
	for !other.Covers(n) && !other.Parent.Covers(n) {
		other = other.Parent
	}
	return other
}
