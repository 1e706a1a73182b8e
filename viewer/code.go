package viewer

import (
	"cmp"
	"fmt"
	"slices"

	"corbel/engine/diagram"
	"corbel/engine/graph"
	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/target"
	"corbel/engine/xref"
)

const (
	// maxSource is the most lines shown of a file or a symbol.
	maxSource = 2000
	// maxLinks is the most callers, callees or dependents that are listed.
	maxLinks = 200
	// impactDepth is how many steps away dependents are looked for, and impactTests how many tests.
	impactDepth, impactTests = 3, 10
)

// place is a line of a file. Name is the symbol around it, and Target what asks for that symbol or file.
type place struct {
	Path   string `json:"path"`
	Line   int32  `json:"line"`
	Name   string `json:"name"`
	Target string `json:"target,omitempty"`
}

func placeOf(s *index.Snapshot, symbol impact.Symbol) place {
	file := s.Files[symbol.File]
	if symbol.ID == 0 {
		return place{file.Path, 1, "", file.Path}
	}
	name := file.Facts.QualifiedName(symbol.ID)
	return place{file.Path, file.Facts.Symbol(symbol.ID).Line, name, file.Path + ":" + name}
}

// use is one end of a link, as the other sees it.
type use struct {
	place
	Relation impact.Relation `json:"relation"`
	Guess    bool            `json:"guess,omitempty"`
}

func (c *call) user(l impact.Link) use {
	at := placeOf(c.Snapshot, l.From)
	at.Line = max(1, l.Line)
	return use{at, l.Relation, l.Guess}
}

func (c *call) used(l impact.Link) use { return use{placeOf(c.Snapshot, l.To), l.Relation, l.Guess} }

type outlined struct {
	place
	Kind   string `json:"kind"`
	Member bool   `json:"member,omitempty"`
}

type codeAnswer struct {
	place
	Kind string `json:"kind"`
	Doc  string `json:"doc"`
	// Owner is the node that has the file.
	Owner   diagram.Ref `json:"owner"`
	Outline []outlined  `json:"outline"`
	Source  excerpt     `json:"source"`
	// Lines counts those of the whole, of which Source may have only some.
	Lines  int             `json:"lines"`
	UsedBy lists.Part[use] `json:"usedBy"`
	Uses   lists.Part[use] `json:"uses"`
	// Blind is set if what uses it may be more than is known.
	Blind string `json:"blind,omitempty"`
}

// code answers for a file or a symbol.
func (c *call) code() (any, error) {
	t, err := target.Find(c.Snapshot, c.arg("target"), c.Repo.Root)
	if err != nil {
		return nil, err
	}
	if t.Kind != target.File && t.Kind != target.Lines && t.Kind != target.Symbol {
		return nil, fmt.Errorf("%s is no file and no symbol", t.Name(c.Snapshot))
	}
	file, self, owner := c.Files[t.File], impact.Symbol{File: int(t.File)}, graph.Of(c.Snapshot).Owner(t.File)
	a := codeAnswer{Kind: "file", Doc: file.Facts.Doc, Owner: diagram.Ref{ID: owner.ID, Name: owner.Name}, Lines: int(file.Lines), Blind: c.blindSpots()}
	g := impact.New(c.Snapshot)
	if t.Kind == target.Symbol {
		// Of overloads, the longest is the one with the body.
		self.ID = slices.MaxFunc(t.Symbols, func(a, b lang.SymbolID) int { return span(file.Facts.Symbol(a)) - span(file.Facts.Symbol(b)) })
		d := g.Declaration(self)
		a.Kind, a.Doc, a.Lines = d.Kind.String(), d.Doc, span(d)
		err = c.addCalls(&a, g, self)
	} else {
		c.addImports(&a, t.File)
	}
	a.place = placeOf(c.Snapshot, self)
	first := int(a.Line)
	if t.Kind == target.Lines && t.First > maxSource {
		first = int(t.First) - maxSource/2
	}
	a.Source = c.excerpt(c.Snapshot, file.Path, first, first+min(a.Lines, maxSource)-1)
	if t.Kind == target.Lines {
		a.Source.Mark, a.Target = int(t.First), t.Name(c.Snapshot)
	}
	symbols := slices.DeleteFunc(g.Whole(t.File), func(s impact.Symbol) bool { return s.ID == 0 || g.Declaration(s).Kind == lang.Field })
	a.Outline = lists.Map(lists.First(symbols, maxFiles), func(s impact.Symbol) outlined {
		return outlined{placeOf(c.Snapshot, s), g.Declaration(s).Kind.String(), g.Declaration(s).Parent != 0}
	})
	return a, err
}

func span(d *lang.Symbol) int { return int(d.EndLine-d.Line) + 1 }

func (c *call) blindSpots() string {
	if gaps := c.Gaps(); len(gaps.Unresolved)+len(gaps.Partial) > 0 {
		return fmt.Sprintf("This may be incomplete. Unresolved imports: %d. Files read in part: %d.", len(gaps.Unresolved), len(gaps.Partial))
	}
	return ""
}

func (c *call) addCalls(a *codeAnswer, g *impact.Graph, self impact.Symbol) error {
	users, err := g.Users(c.ctx, self)
	users = slices.DeleteFunc(append(users, g.Standins([]impact.Symbol{self})...), func(l impact.Link) bool { return l.Relation == impact.Has })
	isTest := func(l impact.Link) int { return map[bool]int{true: 1}[g.IsTest(l.From)] }
	slices.SortStableFunc(users, func(a, b impact.Link) int {
		return cmp.Or(isTest(a)-isTest(b), a.From.File-b.From.File, int(a.Line-b.Line))
	})
	inside, seen := g.WithMembers(self), map[impact.Symbol]bool{}
	var uses []impact.Link
	for _, edge := range xref.Of(c.Snapshot).From(self.File) {
		if !seen[edge.To] && slices.Contains(inside, edge.From) && !slices.Contains(inside, edge.To) && (edge.To.ID == 0 || g.Declaration(edge.To).Kind != lang.Field) {
			seen[edge.To], uses = true, append(uses, impact.LinkOf(edge))
		}
	}
	a.UsedBy, a.Uses = lists.MapPart(users, maxLinks, c.user), lists.MapPart(uses, maxLinks, c.used)
	return err
}

func (c *call) addImports(a *codeAnswer, id index.ID) {
	a.UsedBy = lists.MapPart(c.Importers(id), maxLinks, func(from index.ID) use {
		return c.user(impact.Link{From: impact.Symbol{File: int(from)}, Relation: impact.Imports})
	})
	a.Uses = lists.MapPart(c.Edges(id), maxLinks, func(e index.Edge) use {
		at := place{Path: e.To, Line: 1}
		if files := c.Targets(e.To); len(files) > 0 {
			at.Target = c.Files[files[0]].Path
		}
		return use{place: at, Relation: impact.Imports}
	})
}

func (c *call) seeds(g *impact.Graph, argument string) ([]impact.Symbol, error) {
	t, err := target.Find(c.Snapshot, c.arg(argument), c.Repo.Root)
	if err != nil {
		return nil, err
	}
	return g.Seeds(t), nil
}

// chain lists what a series of links passes through: its start, and then each target with the way that it is reached.
func (c *call) chain(links []impact.Link) []use {
	if len(links) == 0 {
		return []use{}
	}
	return append([]use{{place: c.user(links[0]).place}}, lists.Map(links, c.used)...)
}

func (c *call) impact() (any, error) {
	g := impact.New(c.Snapshot)
	seeds, err := c.seeds(g, "target")
	if err != nil {
		return nil, err
	}
	reach, err := g.Dependents(c.ctx, seeds, impactDepth, impactTests)
	if err != nil {
		return nil, err
	}
	explain := func(d impact.Dependent) []use { return c.chain(d.Hits[0].Chain()) }
	return map[string]any{
		"code": lists.MapPart(reach.Code, maxLinks, explain), "tests": lists.MapPart(reach.Tests, maxLinks, explain),
		"depth": impactDepth, "deeper": reach.Deeper, "blind": c.blindSpots(),
	}, nil
}

// path answers with a shortest chain between two things, in whichever direction there is one.
func (c *call) path() (any, error) {
	g := impact.New(c.Snapshot)
	from, err := c.seeds(g, "target")
	if err != nil {
		return nil, err
	}
	to, err := c.seeds(g, "to")
	if err != nil {
		return nil, err
	}
	links, err := g.Path(c.ctx, from, to)
	if links == nil && err == nil {
		links, err = g.Path(c.ctx, to, from)
	}
	return map[string]any{"chain": c.chain(links), "blind": c.blindSpots()}, err
}
