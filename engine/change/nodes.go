package change

import (
	"cmp"
	"slices"

	"corbel/engine/graph"
)

// Lines counts the lines that a file has gained and lost.
func (f *File) Lines() (added, removed int) {
	for _, h := range f.hunks {
		added, removed = added+h.ReplEnd-h.ReplStart, removed+h.End-h.Start
	}
	return added, removed
}

// Part is the changes to the files that one node owns.
type Part struct {
	Node           *graph.Node
	Files          []*File
	Added, Removed int
}

// ByNode groups the files by their owners, with the most changed lines first. A removed file goes to the node that had it.
func (s *Set) ByNode() (parts []*Part) {
	head, byID := graph.Of(s.Head), map[string]*Part{}
	for _, f := range s.Files {
		n := head.At(s.Head, f.Path())
		if f.New == nil {
			n = graph.Of(s.Base).At(s.Base, f.Path())
			n = cmp.Or(head.Node(n.ID), n)
		}
		if byID[n.ID] == nil {
			byID[n.ID] = &Part{Node: n}
			parts = append(parts, byID[n.ID])
		}
		part := byID[n.ID]
		added, removed := f.Lines()
		part.Files, part.Added, part.Removed = append(part.Files, f), part.Added+added, part.Removed+removed
	}
	slices.SortStableFunc(parts, func(a, b *Part) int { return b.Added + b.Removed - a.Added - a.Removed })
	return parts
}
