package graph

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/index"
)

// listFiles gives each node its files and its size.
func (m *Map) listFiles(s *index.Snapshot, isCode []bool) {
	for id, file := range s.Files {
		n := m.owners[id]
		if file.Role.ServesTests() {
			n.Tests = append(n.Tests, index.ID(id))
		} else {
			n.Files = append(n.Files, index.ID(id))
		}
		if isCode[id] {
			n.code = append(n.code, index.ID(id))
		}
		for ; n != nil; n = n.Parent {
			n.Size.add(file, isCode[id])
		}
	}
}

func (s *Size) add(file *index.File, isCode bool) {
	switch {
	case file.Role == index.Test:
		s.Tests++
	case file.Role == index.Fixture:
		s.Fixtures++
	case isCode:
		s.Code++
		fallthrough
	default:
		s.Files++
	}
}

// number drops empty nodes, sorts and names the others, and lists them in m.nodes.
func (m *Map) number(n *Node) {
	n.first, m.nodes = len(m.nodes), append(m.nodes, n)
	n.Children = slices.DeleteFunc(n.Children, (*Node).isVoid)
	slices.SortFunc(n.Children, func(x, y *Node) int {
		return cmp.Or(x.rank()-y.rank(), y.weight()-x.weight(), strings.Compare(x.ID, y.ID), strings.Compare(x.Dir, y.Dir))
	})
	if m.plan == nil {
		qualifyNames(n)
	}
	for _, child := range n.Children {
		child.Peripheral = child.Peripheral || n.Peripheral
		m.number(child)
	}
	n.end = len(m.nodes)
}

// isVoid reports whether n has no files, and neither it nor a node under it is declared.
func (n *Node) isVoid() bool {
	return n.Size == Size{} && n.Record == nil && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.isVoid() })
}

// weight is what siblings are ordered by: the product's code, and all files of the periphery.
func (n *Node) weight() int {
	if n.Peripheral {
		return n.Size.Files
	}
	return n.Size.Code
}

// rank puts the product before the periphery, and what is left over after what was chosen.
func (n *Node) rank() int {
	switch {
	case n.Peripheral:
		return 3 + max(0, slices.Index(periphery, area(n.ID)))
	case n.basis == basisRest:
		return 2
	case n.basis == basisShared:
		return 1
	}
	return 0
}

// qualifyNames tells apart siblings of one name by their folders.
func qualifyNames(parent *Node) {
	uses := map[string]int{}
	for _, n := range parent.Children {
		uses[n.Name]++
	}
	for _, n := range parent.Children {
		switch dir := strings.TrimPrefix(n.Dir, parent.Dir+"/"); {
		case uses[n.Name] == 1:
		case n.Kind != Group:
			n.Name = dir
		case n.Dir != ".":
			n.Name += " in " + dir
		case !n.Peripheral:
			n.Name += " at the top"
		}
	}
}
