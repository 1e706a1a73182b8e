package index

import (
	"iter"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// Imports yields a file's imports with their outcomes, in source order.
func (s *Snapshot) Imports(id ID) iter.Seq2[lang.Import, lang.Resolution] {
	return func(yield func(lang.Import, lang.Resolution) bool) {
		for i, to := range s.resolved[id] {
			if !yield(s.Files[id].Facts.Imports[i], to) {
				return
			}
		}
	}
}

// Resolutions returns the outcome of each of a file's imports. The caller must not change them.
func (s *Snapshot) Resolutions(id ID) []lang.Resolution { return s.resolved[id] }

// Edge says that a file imports something else in the repository.
type Edge struct {
	From ID
	// To is a file or, for a language that imports whole packages, a folder.
	To string
	// Line is that of the first import that leads there.
	Line int32
	// Qualified is set if no import statement leads there, only a path written out in code.
	Qualified bool
}

// Edges returns one edge for each thing in the repository that a file imports, in source order.
func (s *Snapshot) Edges(id ID) []Edge {
	var edges []Edge
	for imp, to := range s.Imports(id) {
		if !to.Internal() || to.Target == s.Files[id].Path {
			continue
		}
		edge := Edge{id, to.Target, imp.Line, imp.Flags&lang.Qualified != 0}
		if i := slices.IndexFunc(edges, func(e Edge) bool { return e.To == to.Target }); i < 0 {
			edges = append(edges, edge)
		} else if edges[i].Qualified && !edge.Qualified {
			edges[i] = edge
		}
	}
	return edges
}

// Targets returns the files that an import of a file or a package's folder loads.
func (s *Snapshot) Targets(to string) []ID {
	if id, ok := s.ID(to); ok {
		return []ID{id}
	}
	return importGraph(s).members[to]
}

// Importers returns the files that import a file or its package, in order.
func (s *Snapshot) Importers(id ID) []ID { return importGraph(s).importers[id] }

type graph struct {
	importers [][]ID
	// members lists the files of each folder that is imported as a package.
	members map[string][]ID
}

var importGraph = PerShape(func(s *Snapshot) graph {
	g := graph{importers: make([][]ID, len(s.Files)), members: map[string][]ID{}}
	ofDir := map[string][]ID{}
	for from, imports := range s.resolved {
		for _, to := range imports {
			if to.Status == lang.ToDir {
				ofDir[to.Target] = appendUnlessLast(ofDir[to.Target], ID(from))
			} else if id, ok := s.ID(to.Target); ok && to.Status == lang.ToFile && id != ID(from) {
				g.importers[id] = appendUnlessLast(g.importers[id], ID(from))
			}
		}
	}
	for id, file := range s.Files {
		dir := file.Dir()
		if importers := ofDir[dir]; importers != nil && file.Language == s.Files[importers[0]].Language && !file.onlyTests() {
			g.members[dir], g.importers[id] = append(g.members[dir], ID(id)), importers
		}
	}
	return g
})

// onlyTests reports whether a file is left out of its package when that is imported.
func (f *File) onlyTests() bool { return strings.Contains(path.Base(f.Path), "_test.") }

func appendUnlessLast(ids []ID, id ID) []ID {
	if len(ids) > 0 && ids[len(ids)-1] == id {
		return ids
	}
	return append(ids, id)
}
