// Package impact follows references backwards: from what changes to what depends on it.
package impact

import (
	"context"
	"path"
	"slices"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lang/link"
	"corbel/engine/xref"
)

// Symbol is a symbol of a snapshot or, with ID 0, the code of a file outside its symbols.
type Symbol = link.Symbol

// Relation is the way that one symbol depends on another. It reads as a verb between them.
type Relation string

// The relations.
const (
	Calls      Relation = "calls"
	Uses       Relation = "uses"
	Extends    Relation = "extends"
	Implements Relation = "implements"
	Overrides  Relation = "overrides"
	Imports    Relation = "imports"
	// MayRun leads from a method of an interface or a base type to one that stands in for it.
	MayRun Relation = "may run"
	// Has leads from a type to a method that nothing names, and that a library or the language may call.
	Has Relation = "has"
)

var relations = [...]Relation{lang.Uses: Uses, lang.Calls: Calls, lang.Extends: Extends, lang.Implements: Implements}

// Link says that From depends on To.
type Link struct {
	From, To Symbol
	Relation Relation
	// Line is in From's file.
	Line  int32
	Guess bool
}

// LinkOf converts an edge of the linker.
func LinkOf(e link.Edge) Link { return Link{e.From, e.To, relations[e.Kind], e.Line, e.Guess} }

// sources find the links that lead to any of a batch of symbols.
var sources = []func(*Graph, []Symbol) []Link{references, dispatches, imports, runtimeLinks}

// Graph finds and remembers who uses what in one snapshot. It is for one goroutine.
type Graph struct {
	*index.Snapshot
	linker *link.Linker
	users  map[Symbol][]Link
}

// New returns the graph of a snapshot, having done no work yet.
func New(s *index.Snapshot) *Graph { return &Graph{s, xref.Of(s), map[Symbol][]Link{}} }

// Declaration returns a symbol's facts. Its ID must not be 0.
func (g *Graph) Declaration(s Symbol) *lang.Symbol { return g.Files[s.File].Facts.Symbol(s.ID) }

// Users returns the links that lead to any of symbols.
func (g *Graph) Users(ctx context.Context, symbols ...Symbol) (links []Link, err error) {
	if err := g.expand(ctx, symbols); err != nil {
		return nil, err
	}
	for _, s := range symbols {
		links = append(links, g.users[s]...)
	}
	return links, nil
}

// batchSize is how many symbols are looked up between two checks of the deadline.
const batchSize = 2000

// expand fills in users for symbols. One pass over the files serves a whole batch.
func (g *Graph) expand(ctx context.Context, symbols []Symbol) error {
	var fresh []Symbol
	for _, s := range symbols {
		if _, known := g.users[s]; !known {
			g.users[s], fresh = nil, append(fresh, s)
		}
	}
	for batch := range slices.Chunk(fresh, batchSize) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for _, source := range sources {
			for _, l := range source(g, batch) {
				g.users[l.To] = append(g.users[l.To], l)
			}
		}
		for _, s := range batch {
			if s.ID == 0 || g.users[s] != nil || g.Declaration(s).Kind != lang.Method {
				continue
			}
			if owner, ok := g.Owner(s); ok {
				g.users[s] = []Link{{owner, s, Has, g.Declaration(owner).Line, true}}
			}
		}
	}
	return nil
}

func references(g *Graph, batch []Symbol) (links []Link) {
	for _, edge := range g.linker.To(slices.DeleteFunc(slices.Clone(batch), func(s Symbol) bool { return s.ID == 0 })...) {
		links = append(links, LinkOf(edge))
	}
	return links
}

func dispatches(g *Graph, batch []Symbol) (links []Link) {
	for _, s := range batch {
		if s.ID != 0 && g.Declaration(s).Kind == lang.Method {
			for _, super := range g.linker.Overridden(s) {
				if !g.IsTest(s) || g.IsTest(super) { // code that ships never runs a test's stand-in
					links = append(links, Link{super, s, MayRun, g.Declaration(super).Line, false})
				}
			}
		}
	}
	return links
}

func imports(g *Graph, batch []Symbol) (links []Link) {
	for _, s := range batch {
		if s.ID != 0 {
			continue
		}
		name := g.Files[s.File].Path
		for _, importer := range g.Importers(index.ID(s.File)) {
			for imp, to := range g.Imports(importer) {
				if to.Status == lang.ToFile && to.Target == name || to.Status == lang.ToDir && to.Target == path.Dir(name) {
					links = append(links, Link{From: Symbol{File: int(importer)}, To: s, Relation: Imports, Line: imp.Line})
					break
				}
			}
		}
	}
	return links
}

// IsTest reports whether a symbol is in a test file, or in a module of tests inside another file.
func (g *Graph) IsTest(s Symbol) bool {
	for ; s.ID != 0; s.ID = g.Declaration(s).Parent {
		if d := g.Declaration(s); d.Kind == lang.Module && (d.Name == "tests" || d.Name == "test") {
			return true
		}
	}
	return g.Files[s.File].Role == index.Test
}
