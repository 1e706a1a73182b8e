package graph

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/phrase"
)

// mainParts says what is in a node, for want of a doc that says what it is for.
func (n *Node) mainParts(s *index.Snapshot) string {
	const shown = 5
	lead, parts := "Holds ", n.partNames(s)
	if n.basis != "" && n.basis != basisRest {
		lead = n.basis + ": "
	}
	switch {
	case n.Size.Code == 0 || n.Peripheral && (n.Parent.Parent == nil || area(n.Trail()[1].ID) == docs):
		parts = n.topEntries(s)
	case n.Size.Code <= 2 && len(n.Children) == 0 && n.Kind != Group:
		if symbols := n.mainSymbols(s); len(symbols) > 0 {
			lead, parts = "Defines ", symbols
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return lead + phrase.Some(parts, shown)
}

// partNames lists a node's children and then its code, the largest first. It
// looks into a group whose name would say nothing.
func (n *Node) partNames(s *index.Snapshot) (names []string) {
	var others []string
	for _, child := range n.Children {
		if child.Kind == Group && !child.Peripheral && !strings.HasPrefix(child.basis, basisFamily) {
			others = append(others, child.partNames(s)...)
		} else {
			names = append(names, child.Name)
		}
	}
	code := slices.Clone(n.code)
	slices.SortStableFunc(code, func(x, y index.ID) int { return int(writtenLines(s.Files[y]) - writtenLines(s.Files[x])) })
	for _, id := range code {
		others = append(others, path.Base(s.Files[id].Path))
	}
	return append(names, others...)
}

func writtenLines(file *index.File) int32 {
	if file.Role == index.Generated {
		return 0
	}
	return file.Lines
}

// topEntries lists the folders and files under n.Dir that hold what n covers, the
// largest first. It looks into a folder that also has source of other nodes.
func (n *Node) topEntries(s *index.Snapshot) []string {
	covered := slices.Concat(n.Covered())
	slices.Sort(covered)
	known := map[string]bool{}
	shared := func(dir string) bool {
		if _, ok := known[dir]; !ok {
			known[dir] = false
			for id, file := range s.Under(dir) {
				if !lists.InSorted(covered, id) && file.Role == index.Source {
					known[dir] = true
					break
				}
			}
		}
		return known[dir]
	}
	sizes := map[string]int{}
	for _, id := range covered {
		entry, size := s.Files[id].Path, 1
		if strings.HasPrefix(path.Base(entry), ".") {
			size = 0
		}
		for dir := path.Dir(entry); dir != n.Dir && dir != "."; dir = path.Dir(dir) {
			if !shared(dir) {
				entry, size = dir+"/", 2
			}
		}
		sizes[strings.TrimPrefix(entry, n.Dir+"/")] += size
	}
	return slices.SortedFunc(maps.Keys(sizes), func(x, y string) int { return cmp.Or(sizes[y]-sizes[x], strings.Compare(x, y)) })
}

// mainSymbols lists the types and functions that a node's own code exports, the longest first.
func (n *Node) mainSymbols(s *index.Snapshot) (names []string) {
	var symbols []lang.Symbol
	for _, id := range n.code {
		for _, symbol := range s.Files[id].Facts.Symbols {
			if symbol.Exported && symbol.Parent == 0 && !slices.Contains([]lang.Kind{lang.Method, lang.Variable, lang.Constant}, symbol.Kind) {
				symbols = append(symbols, symbol)
			}
		}
	}
	slices.SortStableFunc(symbols, func(x, y lang.Symbol) int { return int(y.EndLine - y.Line - x.EndLine + x.Line) })
	for _, symbol := range symbols {
		names = lists.AppendNew(names, symbol.Name)
	}
	return names
}
