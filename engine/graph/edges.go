package graph

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"corbel/engine/index"
	"corbel/engine/lang"
)

// link is an import, by a file that is not a test, of something that another node has.
type link struct {
	file     index.ID
	target   string
	from, to *Node
}

func linksOf(s *index.Snapshot, owners []*Node) func() []link {
	bare := s.Declaring(s.Declared) // the map outlasts s, and must not hold on to all that is derived from it
	return sync.OnceValue(func() []link { return findLinks(bare, owners) })
}

func findLinks(s *index.Snapshot, owners []*Node) []link {
	var links []link
	// A package's files may be spread over several groups.
	covering := map[string]*Node{}
	for id, file := range s.Files {
		if file.Role.ServesTests() {
			continue
		}
		for _, edge := range s.Edges(index.ID(id)) {
			if covering[edge.To] == nil {
				for _, member := range s.Targets(edge.To) {
					covering[edge.To] = enclosing(covering[edge.To], owners[member])
				}
			}
			if from, to := owners[id], covering[edge.To]; to != nil && from != to {
				links = append(links, link{index.ID(id), edge.To, from, to})
			}
		}
	}
	return links
}

// Edge says that the files of one node import those of another. Tests make no edges.
type Edge struct {
	From, To *Node
	links    []*link
}

// Count is the number of imports behind the edge, one for each importing file and target.
func (e Edge) Count() int { return len(e.links) }

// Evidence returns up to limit of the imports behind the edge, in order of file,
// with their lines in s, which must be a snapshot that the map is of.
func (e Edge) Evidence(s *index.Snapshot, limit int) []index.Edge {
	var evidence []index.Edge
	for _, l := range e.links[:min(limit, len(e.links))] {
		edges := s.Edges(l.file)
		evidence = append(evidence, edges[slices.IndexFunc(edges, func(e index.Edge) bool { return e.To == l.target })])
	}
	return evidence
}

// Edges returns the edges of the level under n, the strongest first. An end
// inside n is one of its children, or n itself for what it owns. An end outside
// is the highest node that does not cover n or, failing that, the ancestor of n
// that owns the file.
func (m *Map) Edges(n *Node) []Edge {
	return m.merge(n, func(l *link) (from, to *Node) { return seenFrom(n, l.from), seenFrom(n, l.to) })
}

// Dependencies is Edges in short: those inside n, and those that leave and enter n as a whole.
func (m *Map) Dependencies(n *Node) (inside, uses, usedBy []Edge) {
	for _, edge := range m.merge(n, func(l *link) (from, to *Node) {
		switch {
		case !n.Covers(l.to):
			return n, seenFrom(n, l.to)
		case !n.Covers(l.from):
			return seenFrom(n, l.from), n
		}
		return seenFrom(n, l.from), seenFrom(n, l.to)
	}) {
		switch {
		case !n.Covers(edge.To):
			uses = append(uses, edge)
		case !n.Covers(edge.From):
			usedBy = append(usedBy, edge)
		default:
			inside = append(inside, edge)
		}
	}
	return inside, uses, usedBy
}

// Regroup returns the edges that the imports make when ends gives each its two nodes, from
// those that own its files. An import is left out if both are the same, or nil.
func (m *Map) Regroup(ends func(from, to *Node) (*Node, *Node)) []Edge {
	return m.merge(m.Root, func(l *link) (from, to *Node) { return ends(l.from, l.to) })
}

// Blind says why n may have more edges than are known: how many of its files
// of code were not parsed, and how many of its imports are unresolved.
func (n *Node) Blind(s *index.Snapshot) (unparsed, unresolved int) {
	unparsed = n.Size.Code
	for under := range n.All() {
		for _, id := range under.code {
			if s.Files[id].Parsed() {
				unparsed--
			}
			for _, to := range s.Imports(id) {
				if to.Status == lang.Unresolved {
					unresolved++
				}
			}
		}
	}
	return unparsed, unresolved
}

// merge makes edges of the links that touch n, by the ends that they are given.
func (m *Map) merge(n *Node, endsOf func(*link) (from, to *Node)) []Edge {
	var edges []Edge
	position := map[[2]*Node]int{}
	links := m.links()
	for i := range links {
		l := &links[i]
		if !n.Covers(l.from) && !n.Covers(l.to) {
			continue
		}
		var ends [2]*Node
		if ends[0], ends[1] = endsOf(l); ends[0] == ends[1] {
			continue
		}
		if _, ok := position[ends]; !ok {
			position[ends], edges = len(edges), append(edges, Edge{From: ends[0], To: ends[1]})
		}
		edges[position[ends]].links = append(edges[position[ends]].links, l)
	}
	slices.SortFunc(edges, func(x, y Edge) int {
		return cmp.Or(y.Count()-x.Count(), strings.Compare(x.From.ID, y.From.ID), strings.Compare(x.To.ID, y.To.ID))
	})
	return edges
}

// seenFrom returns the node that stands for other in the level under n.
func seenFrom(n, other *Node) *Node {
	for !other.Covers(n) && !other.Parent.Covers(n) {
		other = other.Parent
	}
	return other
}
