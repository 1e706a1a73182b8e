package graph

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync/atomic"

	"corbel/engine/index"
	"corbel/engine/names"
	"corbel/engine/plan"
)

// Of returns a snapshot's map: the derived one, with the declared nodes of the
// structure laid over it. An ordinary edit does not rebuild it.
func Of(s *index.Snapshot) *Map { return overlaid(s) }

var (
	lastOverlay = index.PerShape(func(*index.Snapshot) *atomic.Pointer[Map] { return new(atomic.Pointer[Map]) })
	overlaid    = index.PerSnapshot(func(s *index.Snapshot) *Map {
		p := plan.Of(s)
		if len(p.Nodes.Sound) == 0 && p.Flows.Get(plan.Structure) == nil {
			return Derived(s)
		}
		m := lastOverlay(s).Load()
		if m == nil || m.plan != p {
			m = layOver(s, p)
			lastOverlay(s).Store(m)
		}
		return m
	})
)

// overlay holds what is needed only while declared nodes are laid over a map.
type overlay struct {
	*Map
	s    *index.Snapshot
	base *Map
	// declared is in order of id.
	declared []*Node
	// claims has, for each file, the nodes whose scopes name it, the most exact first.
	claims [][]claim
	// homes has the parent that a new node gets if it names none.
	homes map[*Node]*Node
}

func layOver(s *index.Snapshot, p *plan.Plan) *Map {
	base := Derived(s)
	o := &overlay{Map: &Map{byID: map[string]*Node{}, byDir: map[string]*Node{}, plan: p}, s: s, base: base, homes: map[*Node]*Node{}}
	for _, n := range base.nodes {
		o.byID[n.ID] = &Node{ID: n.ID, Name: n.Name, Kind: n.Kind, Dir: n.Dir, Peripheral: n.Peripheral, basis: n.basis, speaksFor: n.speaksFor}
		if n.Parent != nil {
			o.byID[n.ID].Parent = o.byID[n.Parent.ID]
		}
	}
	o.Root = o.byID[RootID]
	o.declare()
	o.claim()
	o.takeOver()
	o.placeNew()
	o.assign()
	return o.finish()
}

// declare gives each record of the structure its node, and the parent that it names.
func (o *overlay) declare() {
	for _, record := range o.plan.Nodes.Sound {
		if o.plan.FlowOf(record) != plan.Structure {
			continue
		}
		n := cmp.Or(o.byID[record.ID], &Node{ID: record.ID, Name: record.ID, Kind: Declared, Dir: "."})
		n.Record, n.Name = record, cmp.Or(record.Title, n.Name)
		o.byID[n.ID], o.declared = n, append(o.declared, n)
	}
	// The derived parents go first, or two nodes could not swap places.
	for _, n := range o.declared {
		if o.byID[string(n.Record.Parent)] != nil {
			o.homes[n], n.Parent = n.Parent, nil
		}
	}
	for _, n := range o.declared {
		switch name := string(n.Record.Parent); {
		case name == "":
		case o.byID[name] == nil:
			reason := fmt.Sprintf("no node %q in the structure to be its parent", name) + names.Hint(name, maps.Keys(o.byID))
			o.Problems = append(o.Problems, n.Record.At("parent", reason))
		case n == o.Root || o.byID[name].isUnder(n):
			o.Problems = append(o.Problems, n.Record.At("parent", name+" lies under this node, so it cannot be its parent"))
		default:
			n.Parent = o.byID[name]
		}
	}
}

// isUnder is Covers for a tree that is still being made.
func (n *Node) isUnder(other *Node) bool {
	for n != nil && n != other {
		n = n.Parent
	}
	return n != nil
}

// scoped returns the nearest node, from n up, that says which files it owns.
func (n *Node) scoped() *Node {
	for n != nil && (n.Record == nil || len(n.Record.Scope) == 0) {
		n = n.Parent
	}
	return n
}

// takeOver puts each derived node under the declared one whose scope names all its
// files. A new node that gets just one takes its place, and answers to its id too.
func (o *overlay) takeOver() {
	taken := map[*Node][]*Node{}
	for _, derived := range o.base.nodes[1:] {
		n := o.byID[derived.ID]
		if n.Record != nil {
			continue
		}
		files, _ := derived.Covered()
		if taker := o.commonClaimant(files); taker != nil && taker != n.scoped() && !taker.isUnder(n) {
			home := cmp.Or(o.homes[taker], n.Parent)
			for home != nil && !n.isUnder(home) {
				home = home.Parent
			}
			o.homes[taker] = home
			n.Parent, taken[taker] = taker, append(taken[taker], n)
		}
	}
	heirs := map[*Node]*Node{}
	for taker, nodes := range taken {
		if n := nodes[0]; len(nodes) == 1 && taker.Kind == Declared {
			taker.Dir, taker.Peripheral, taker.speaksFor = n.Dir, n.Peripheral, n.speaksFor
			heirs[n] = taker
		}
	}
	for id, n := range o.byID {
		n.Parent, o.homes[n] = cmp.Or(heirs[n.Parent], n.Parent), cmp.Or(heirs[o.homes[n]], o.homes[n])
		o.byID[id] = cmp.Or(heirs[n], n)
	}
}

// placeNew gives a parent to each node that still has none: the node around its files, or where they will be.
func (o *overlay) placeNew() {
	for _, n := range o.declared {
		if n.Parent != nil || n == o.Root {
			continue
		}
		var around *Node
		for _, pattern := range n.Record.Scope {
			for _, id := range pattern.Files(o.s) {
				around = enclosing(around, o.base.Owner(id))
			}
			for dir, _ := pattern.Base(); around == nil && dir != "."; dir = path.Dir(dir) {
				around = o.base.At(o.s, dir)
			}
		}
		home := cmp.Or(o.homes[n], o.byID[cmp.Or(around, o.base.Root).ID])
		if n.Parent = o.Root; !home.isUnder(n) {
			n.Parent = home
		}
	}
}

func (o *overlay) finish() *Map {
	m, isCode := o.Map, make([]bool, len(o.s.Files))
	for _, n := range o.base.nodes {
		for _, id := range n.code {
			isCode[id] = true
		}
	}
	for id, n := range m.byID {
		if n.ID == id && n.Parent != nil {
			n.Parent.adopt(n)
		}
	}
	m.listFiles(o.s, isCode)
	m.number(m.Root)
	maps.DeleteFunc(m.byID, func(_ string, n *Node) bool { return n.end == 0 })
	for dir, n := range o.base.byDir {
		if n := m.byID[n.ID]; n != nil && n.Size != (Size{}) {
			m.byDir[dir] = n
		}
	}
	for _, n := range o.declared {
		named := slices.DeleteFunc(slices.Clone(n.Record.Scope), func(p plan.Pattern) bool { return p.Symbol() == "" })
		n.Shares = slices.DeleteFunc(plan.Files(o.s, append(named, n.Record.Shares...)...), func(id index.ID) bool { return m.owners[id] == n })
	}
	m.links = linksOf(o.s, m.owners)
	return m
}
