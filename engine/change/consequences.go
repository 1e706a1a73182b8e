package change

import (
	"context"
	"slices"
	"strings"

	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lang/link"
	"corbel/engine/lists"
	"corbel/engine/xref"
)

// maxCallLines is the most lines that are taken for one call.
const maxCallLines = 60

// Seeds returns what changed in Head.
func (s *Set) Seeds() (seeds []impact.Symbol) {
	for _, f := range s.Files {
		if f.New == nil {
			continue
		}
		for _, symbol := range f.Symbols {
			if symbol.How != Removed {
				seeds = append(seeds, symbol.New)
			}
		}
		if id, _ := s.Head.ID(f.New.Path); f.Outside || f.How != Edited || !f.New.Parsed() {
			seeds = append(seeds, impact.Symbol{File: int(id)})
		}
		seeds = lists.AppendNew(seeds, f.rebound...)
	}
	return seeds
}

// Untested returns the changes to the product's code that no test reaches. g is the graph of Head.
func (s *Set) Untested(ctx context.Context, g *impact.Graph) ([]impact.Symbol, error) {
	var changed []impact.Symbol
	for _, f := range s.Files {
		if f.New == nil || f.New.Role != index.Source || !f.New.Parsed() {
			continue
		}
		for _, symbol := range f.Symbols {
			if symbol.How == Removed || symbol.How == Moved {
				continue
			}
			if kind := g.Declaration(symbol.New).Kind; kind != lang.Field && kind != lang.Module && kind != lang.Extension {
				changed = append(changed, symbol.New)
			}
		}
		if id, _ := s.Head.ID(f.New.Path); f.Outside && len(f.Symbols) == 0 && !g.IsPackage(int(id)) {
			changed = append(changed, impact.Symbol{File: int(id)})
		}
	}
	return g.Untested(ctx, changed)
}

// Stale is a use that stayed as it was while its target changed its signature, moved or went.
type Stale struct {
	// Link is in Base. For a file that moved or went, its To has ID 0.
	impact.Link
	// Path and Line give the use in Head.
	Path string
	Line int32
	// Symbol is what happened to the target.
	Symbol Symbol
}

// Stale returns the uses that the change may have forgotten.
func (s *Set) Stale(ctx context.Context) (stale []Stale, err error) {
	targets := map[impact.Symbol]Symbol{}
	var gone, resigned []impact.Symbol
	for _, f := range s.Files {
		if f.How == Removed || f.How == Moved {
			id, _ := s.Base.ID(f.Old.Path)
			top := impact.Symbol{File: int(id)}
			targets[top], gone = Symbol{Name: f.Old.Path, How: f.How, Old: top}, append(gone, top)
		}
		for _, symbol := range f.Symbols {
			switch targets[symbol.Old] = symbol; symbol.How {
			case Signature:
				resigned = append(resigned, symbol.Old)
			case Removed, Moved:
				gone = append(gone, symbol.Old)
			}
		}
	}
	g := impact.New(s.Base)
	links, err := g.Users(ctx, slices.Concat(resigned, gone)...)
	if err != nil {
		return nil, err
	}
	edges := map[index.ID][]link.Edge{}
	for _, l := range append(g.Standins(resigned), links...) {
		use := Stale{Link: l, Path: s.Base.Files[l.From.File].Path, Line: l.Line, Symbol: targets[l.To]}
		kept := l.Relation != impact.Has && (l.Relation != impact.MayRun || use.Symbol.How == Signature)
		if f := s.byOldPath[use.Path]; f != nil && kept {
			use.Line, kept = f.follow(l.Line, closingLine(f.oldLines, l.Line))
			use.Path = f.Path()
		}
		if kept && (use.Symbol.How == Signature || !s.stillLinks(use, edges)) {
			stale = append(stale, use)
		}
	}
	return stale, nil
}

// closingLine returns the line on which the brackets opened on a line close.
func closingLine(lines []string, line int32) int32 {
	open := 0
	for at := line; int(at) <= len(lines) && at < line+maxCallLines; at++ {
		if open += strings.Count(lines[at-1], "(") - strings.Count(lines[at-1], ")"); open <= 0 {
			return at
		}
	}
	return line
}

// stillLinks reports whether a use of something that moved or went has found a target in Head.
func (s *Set) stillLinks(use Stale, edges map[index.ID][]link.Edge) bool {
	id, _ := s.Head.ID(use.Path)
	if use.To.ID == 0 {
		for imp, to := range s.Head.Imports(id) {
			if imp.Line == use.Line && !to.Internal() {
				return false
			}
		}
		return true
	}
	if _, known := edges[id]; !known {
		edges[id] = xref.Of(s.Head).From(int(id))
	}
	name := s.Base.Files[use.To.File].Facts.Symbol(use.To.ID).Name
	// Of the mentions of a thing in one symbol only the first has an edge, and that may have moved.
	return slices.ContainsFunc(edges[id], func(e link.Edge) bool {
		return (e.Line == use.Line || use.Relation == impact.Uses) && e.Guess == use.Guess && s.Head.Files[e.To.File].Facts.Symbol(e.To.ID).Name == name
	})
}
