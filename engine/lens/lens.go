// Package lens shows the code through flows other than its structure: those that
// the plan declares, such as features, and five that follow from the inventory and the
// wiring. Unlike in the structure, a file may be in any number of a lens's nodes.
//
// A lens is made when it is first asked for, and its edges later still.
package lens

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"corbel/engine/drift"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// Flow is one lens over one snapshot. Callers must not change it or its nodes.
type Flow struct {
	ID, Name string
	// About is the text of its record, or says what a derived lens shows.
	About   string
	Derived bool
	// Record is nil if the flow has no file.
	Record *plan.Flow
	Groups []plan.Group
	// Top has the nodes without a parent, and Nodes all of them.
	Top, Nodes []*Node
	// Problems are the parents, groups and derived nodes that records name, and that do not exist.
	Problems []plan.Problem

	s    *index.Snapshot
	byID map[string]*Node
	// found are the edges that were derived with the nodes.
	found []*Edge
	edges func() []*Edge
}

// Node is one thing that a lens shows.
type Node struct {
	ID, Name string
	// Kind is a word such as feature or data-store. Shape and Group are as in a record.
	Kind, Shape, Group string
	// About says what was derived. The doc of a declared node is in its Record.
	About    string
	Flow     *Flow
	Parent   *Node
	Children []*Node
	// Files is in order, and leaves out what only its children have.
	Files []index.ID
	// Evidence is what a derived node rests on. Confidence is set if that only suggests it.
	Evidence   []Evidence
	Confidence float64
	// Record is nil unless the node is declared. Missing then has the patterns of its scope and entry points that name nothing.
	Record  *plan.Node
	Missing []plan.Pattern
}

// State says how well an edge is known.
type State string

// The states of an edge.
const (
	// Observed is in the code, and nobody has declared it.
	Observed State = "observed"
	// Confirmed is declared, and has evidence.
	Confirmed = State(drift.Confirmed)
	// Absent is declared, and the code should show it but does not.
	Absent = State(drift.Absent)
	// Inferred has no evidence that proves it.
	Inferred = State(drift.Inferred)
)

// Edge is a relation from a node of a lens to any node.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label,omitempty"`
	State State  `json:"state"`
	// Confidence is set, from 0 to 1, for an edge that is inferred.
	Confidence float64 `json:"confidence,omitempty"`
	// Count is the number of lines behind the edge. Evidence has them all or, for a declared edge, the first.
	Count    int        `json:"count"`
	Evidence []Evidence `json:"evidence,omitempty"`
}

// Edges returns the flow's edges: the derived, the declared, and those observed between declared siblings.
func (f *Flow) Edges() []*Edge { return f.edges() }

// Node returns the flow's node with an id, or nil.
func (f *Flow) Node(id string) *Node { return f.byID[id] }

// Covers reports whether other, which may be nil, is n or lies under it.
func (n *Node) Covers(other *Node) bool {
	for other != nil && other != n {
		other = other.Parent
	}
	return other != nil
}

// Covered returns, in order, the files of n and of the nodes under it.
func (n *Node) Covered() []index.ID {
	files := slices.Clone(n.Files)
	for _, child := range n.Children {
		files = append(files, child.Covered()...)
	}
	return sorted(files)
}

// Has reports whether n covers a file.
func (n *Node) Has(file index.ID) bool {
	return lists.InSorted(n.Files, file) || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Has(file) })
}

func sorted(files []index.ID) []index.ID {
	slices.Sort(files)
	return slices.Compact(files)
}

// Declared lists, in order, the ids of the lenses that have a file or a declared node.
func Declared(s *index.Snapshot) []string { return slices.Clone(declared(s)) }

var declared = index.PerSnapshot(findDeclared)

func findDeclared(s *index.Snapshot) (ids []string) {
	p := plan.Of(s)
	for _, f := range p.Flows.Sound {
		ids = append(ids, f.ID)
	}
	for _, n := range p.Nodes.Sound {
		ids = append(ids, p.FlowOf(n))
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == plan.Structure })
}

// IDs lists the lenses that there are, the declared first. It makes none of them.
func IDs(s *index.Snapshot) []string {
	ids := Declared(s)
	for _, d := range derivers {
		if !slices.Contains(ids, d.id) && d.applies(s) {
			ids = append(ids, d.id)
		}
	}
	return ids
}

var made = index.PerSnapshot(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

// Get returns the lens with an id, or nil if nothing declares it and there is no evidence for it.
func Get(s *index.Snapshot, id string) *Flow {
	d := deriverOf(id)
	if !slices.Contains(Declared(s), id) && (d == nil || !d.applies(s)) {
		return nil
	}
	once, _ := made(s).LoadOrStore(id, sync.OnceValue(func() *Flow {
		f := &Flow{ID: id, Name: id, s: s, byID: map[string]*Node{}}
		if d != nil {
			f.Name, f.About, f.Derived = d.name, d.about, true
			if d.applies(s) { // a record may declare a lens that the code gives nothing for
				d.derive(f)
			}
		}
		f.declare()
		f.edges = sync.OnceValue(f.relate)
		return f
	}))
	return once.(func() *Flow)()
}

// Find returns the node of any lens that has an id, or nil. It makes at most one lens.
func Find(s *index.Snapshot, id string) *Node {
	flow, _, derived := strings.Cut(id, separator)
	if record := plan.Of(s).Nodes.Get(id); record != nil {
		flow = plan.Of(s).FlowOf(record)
	} else if !derived {
		return nil
	}
	if f := Get(s, flow); f != nil {
		return f.Node(id)
	}
	return nil
}

// Holding returns the declared nodes of all lenses whose own files include one, by lens.
// It costs nothing where the plan declares no lens.
func Holding(s *index.Snapshot, file index.ID) (nodes []*Node) {
	for _, id := range Declared(s) {
		for _, n := range Get(s, id).Nodes {
			if n.Record != nil && lists.InSorted(n.Files, file) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// Problems lists the mistakes in the records of all lenses that only their flow shows.
func Problems(s *index.Snapshot) (problems []plan.Problem) {
	for _, id := range Declared(s) {
		problems = append(problems, Get(s, id).Problems...)
	}
	slices.SortStableFunc(problems, func(a, b plan.Problem) int { return cmp.Compare(a.Path, b.Path) })
	return problems
}
