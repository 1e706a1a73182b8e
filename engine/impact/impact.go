package impact

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/target"
)

// MaxDepth is the most steps that a search for dependents or tests takes.
const MaxDepth = 10

// Seeds returns the symbols that a change to a target would change.
func (g *Graph) Seeds(t target.Target) (seeds []Symbol) {
	switch t.Kind {
	case target.Symbol:
		for _, id := range t.Symbols {
			seeds = append(seeds, Symbol{File: int(t.File), ID: id})
		}
		return g.WithMembers(seeds...)
	case target.Lines:
		for line := t.First; line <= t.Last; line++ {
			if s := (Symbol{File: int(t.File), ID: target.SymbolAt(g.Files[t.File].Facts, line)}); s.ID != 0 && !slices.Contains(seeds, s) {
				seeds = append(seeds, s)
			}
		}
		if seeds != nil {
			return seeds
		}
	}
	for _, id := range t.Files(g.Snapshot) {
		seeds = append(seeds, g.Whole(id)...)
	}
	return seeds
}

// Dependent is a file that depends on the seeds.
type Dependent struct {
	File index.ID
	// Hits has the nearest and surest first.
	Hits []*Hit
}

// Reach is what depends on some seeds. Each list has the nearest files first.
type Reach struct {
	// Code is what lies within the depth asked for, apart from tests.
	Code []Dependent
	// Tests lie within TestDepth steps.
	Tests     []Dependent
	TestDepth int
	// Deeper says that Code would grow with a greater depth.
	Deeper bool
	// PackageImporters counts the files that import a seed's package, and use none of the seeds.
	PackageImporters int
}

// Dependents finds the code within depth steps of seeds. It looks further for
// tests, and along weaker links, until it has wantTests of them.
func (g *Graph) Dependents(ctx context.Context, seeds []Symbol, depth, wantTests int) (*Reach, error) {
	partial, idle := g.partialPackages(seeds), map[int]bool{}
	w := g.newWalk(seeds, func(l Link, from *Hit) bool {
		if l.Relation == Imports && from == nil && partial[l.To.File] {
			idle[l.From.File] = true
			return false
		}
		// A file's importers matter if the whole file changes, not if one of its statements is hit.
		return l.Relation != Has && (l.Relation != Imports || from == nil || from.Relation == Imports && !g.IsPackage(l.To.File))
	})
	var hits []*Hit
	for extra := g.Standins(seeds); w.depth < depth && len(w.frontier) > 0; extra = nil {
		found, err := w.step(ctx, extra)
		if err != nil {
			return nil, err
		}
		hits = append(hits, found...)
	}
	for _, hit := range hits {
		delete(idle, hit.From.File)
	}
	r := &Reach{Code: g.byFile(hits, false), Tests: g.byFile(hits, true), TestDepth: depth, PackageImporters: len(idle)}
	r.Deeper = slices.ContainsFunc(w.frontier, func(s Symbol) bool { return !g.IsTest(s) })
	return r, g.moreTests(ctx, r, seeds, wantTests)
}

// moreTests adds to r the tests that lie further away, or behind weaker links.
func (g *Graph) moreTests(ctx context.Context, r *Reach, seeds []Symbol, want int) error {
	known := map[index.ID]bool{}
	for _, d := range r.Tests {
		known[d.File] = true
	}
	w := g.newWalk(seeds, g.leadsToTests)
	for len(r.Tests) < want && w.depth < MaxDepth && len(w.frontier) > 0 {
		hits, err := w.step(ctx, nil)
		if err != nil {
			return err
		}
		for _, d := range g.byFile(hits, true) {
			if !known[d.File] {
				known[d.File], r.Tests = true, append(r.Tests, d)
			}
		}
	}
	r.TestDepth = max(r.TestDepth, w.depth)
	return nil
}

// leadsToTests leaves out the imports of packages, which say little about any one file.
func (g *Graph) leadsToTests(l Link, _ *Hit) bool {
	return l.Relation != Imports || !g.IsPackage(l.To.File)
}

// IsPackage reports whether a file is imported only with the others of its folder.
func (g *Graph) IsPackage(file int) bool {
	return slices.Contains(g.Targets(path.Dir(g.Files[file].Path)), index.ID(file))
}

// partialPackages returns the files among seeds whose package has files that are not.
func (g *Graph) partialPackages(seeds []Symbol) map[int]bool {
	partial := map[int]bool{}
	for _, s := range seeds {
		if s.ID == 0 {
			partial[s.File] = false
		}
	}
	for file := range partial {
		partial[file] = g.IsPackage(file) && slices.ContainsFunc(g.Targets(path.Dir(g.Files[file].Path)), func(id index.ID) bool {
			_, seed := partial[int(id)]
			return !seed
		})
	}
	return partial
}

// byFile groups the hits in tests, or the others. A file's import is left out where the file has a closer use to show.
func (g *Graph) byFile(hits []*Hit, tests bool) (files []Dependent) {
	at := map[int]int{}
	hits = slices.DeleteFunc(slices.Clone(hits), func(h *Hit) bool { return g.IsTest(h.From) != tests })
	slices.SortStableFunc(hits, compareHits)
	for _, hit := range hits {
		i, ok := at[hit.From.File]
		if !ok {
			i, at[hit.From.File] = len(files), len(files)
			files = append(files, Dependent{File: index.ID(hit.From.File)})
		}
		if !ok || hit.Relation != Imports {
			files[i].Hits = append(files[i].Hits, hit)
		}
	}
	slices.SortStableFunc(files, func(a, b Dependent) int {
		return cmp.Or(compareHits(a.Hits[0], b.Hits[0]), g.closeness(b)-g.closeness(a), len(b.Hits)-len(a.Hits), cmp.Compare(a.File, b.File))
	})
	return files
}

// compareHits orders by distance. A chain of bare imports says less than any chain of uses.
func compareHits(a, b *Hit) int {
	rank := func(h *Hit) int {
		switch {
		case h.Relation == Imports && h.Depth > 1:
			return 3 * (MaxDepth + h.Depth)
		case h.Doubtful:
			return 3*h.Depth + 2
		case h.Relation == Imports:
			return 3*h.Depth + 1
		}
		return 3 * h.Depth
	}
	return rank(a) - rank(b)
}

// closeness counts 2 for a test named after the seed's file, and 1 for being in its folder.
func (g *Graph) closeness(d Dependent) (n int) {
	chain := d.Hits[0].Chain()
	seed, name := g.Files[chain[len(chain)-1].To.File].Path, g.Files[d.File].Path
	if bare, _, _ := strings.Cut(path.Base(seed), "."); bare != "" && g.Files[d.File].Role == index.Test && strings.Contains(path.Base(name), bare) {
		n = 2
	}
	if path.Dir(name) == path.Dir(seed) {
		n++
	}
	return n
}

// Path returns a shortest chain by which one of from depends on one of to, or nil.
// It prefers a chain of uses to one of bare imports.
func (g *Graph) Path(ctx context.Context, from, to []Symbol) ([]Link, error) {
	sought := map[Symbol]bool{}
	for _, s := range from {
		sought[s] = true
	}
	w := g.newWalk(to, func(l Link, _ *Hit) bool { return l.Relation != Has })
	for len(w.frontier) > 0 {
		hits, err := w.step(ctx, nil)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(hits, func(h *Hit) bool { return sought[h.From] }); i >= 0 {
			return hits[i].Chain(), nil
		}
	}
	return nil, nil
}

// Untested returns those of symbols that no test reaches, by any chain of any length.
func (g *Graph) Untested(ctx context.Context, symbols []Symbol) (untested []Symbol, err error) {
	tested := map[Symbol]bool{}
	for pending := slices.Clone(symbols); len(pending) > 0; {
		var unknown []Symbol
		pending = slices.DeleteFunc(pending, func(s Symbol) bool {
			var frontier []Symbol
			tested[s], frontier = g.searchKnown(s, tested)
			unknown = append(unknown, frontier...)
			return len(frontier) == 0
		})
		if err := g.expand(ctx, unknown); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(symbols), func(s Symbol) bool { return tested[s] }), nil
}

// searchKnown looks for a test above s among the links found so far. Failing that,
// it returns the symbols whose users are not known yet.
func (g *Graph) searchKnown(s Symbol, tested map[Symbol]bool) (found bool, frontier []Symbol) {
	seen := map[Symbol]bool{s: true}
	for queue := []Symbol{s}; len(queue) > 0; queue = queue[1:] {
		if tested[queue[0]] || g.IsTest(queue[0]) {
			return true, nil
		}
		users, known := g.users[queue[0]]
		if !known {
			frontier = append(frontier, queue[0])
		}
		for _, l := range users {
			if !seen[l.From] && g.leadsToTests(l, nil) {
				seen[l.From], queue = true, append(queue, l.From)
			}
		}
	}
	return false, frontier
}
