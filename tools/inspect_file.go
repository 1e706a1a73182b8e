package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/prose"
)

// headLines is how much is shown of a file that has no outline.
const headLines = 40

type fileAnswer struct {
	Kind     string     `json:"kind"`
	Path     string     `json:"path"`
	Language string     `json:"language"`
	Role     index.Role `json:"role"`
	Lines    int32      `json:"lines"`
	Node     string     `json:"node"`
	Doc      string     `json:"doc"`
	// Nodes has every node that the file belongs to, where nodes are declared.
	Nodes []belonging `json:"nodes,omitempty"`
	// Skipped says why the file was not read, and Gap why it was read only in part.
	Skipped string                   `json:"skipped,omitempty"`
	Gap     string                   `json:"gap,omitempty"`
	Outline lists.Part[outlineEntry] `json:"outline"`
	// Source is the start of a file that has no outline.
	Source *excerpt `json:"source,omitempty"`
	// Imports are the repository's own files and packages; Outside has the others' names.
	Imports    lists.Part[place]        `json:"imports"`
	Outside    []string                 `json:"outside"`
	Unresolved []index.UnresolvedImport `json:"unresolved"`
	UsedBy     lists.Part[dependent]    `json:"used_by"`
	Tests      lists.Part[dependent]    `json:"tests"`
	// PackageImporters counts the files that import the file's package, but use nothing of the file.
	PackageImporters int        `json:"package_importers"`
	BlindSpots       blindSpots `json:"blind_spots"`
	docLinks
}

type outlineEntry struct {
	place
	EndLine   int32  `json:"end_line"`
	Kind      string `json:"kind"`
	Signature string `json:"signature"`

	depth int
}

func (c *call) inspectFile(ctx context.Context, id index.ID, limit int) (*fileAnswer, error) {
	g, file := impact.New(c.Snapshot), c.Files[id]
	a := &fileAnswer{
		Kind: "file", Path: file.Path, Language: file.Language, Role: file.Role, Lines: file.Lines, Node: c.nodeOf(id),
		Doc: c.screen(file.Facts.Doc), Skipped: file.Skipped, Gap: file.Facts.Gap, BlindSpots: c.blindSpots(),
		Outside: []string{}, Unresolved: []index.UnresolvedImport{}, Nodes: c.belongings(id),
	}
	a.docLinks = c.docLinksOf(prose.Place{File: id}, limit)
	a.Outline = c.outline(g.Whole(id)[1:], 4*limit)
	if a.Outline.Total == 0 && file.Skipped == "" && file.Lines > 0 {
		head, err := c.excerptOf(file, 1, file.Lines, headLines)
		if err != nil {
			return nil, err
		}
		a.Source = &head
	}
	c.addImports(a, id, 2*limit)
	reach, err := g.Dependents(ctx, g.Whole(id), 1, 0)
	if err != nil {
		return nil, err
	}
	a.UsedBy, a.Tests, a.PackageImporters = c.dependents(reach.Code, limit, 1), c.dependents(reach.Tests, limit, 1), reach.PackageImporters
	return a, nil
}

func (c *call) addImports(a *fileAnswer, id index.ID, limit int) {
	var inside []place
	for _, edge := range c.Edges(id) {
		inside = append(inside, place{Path: edge.To, Line: edge.Line})
	}
	a.Imports = lists.PartOf(inside, limit)
	for imp, to := range c.Imports(id) {
		switch name := cmp.Or(to.Target, imp.Spec); {
		case to.Status == lang.Unresolved:
			a.Unresolved = append(a.Unresolved, index.UnresolvedImport{Path: a.Path, Line: imp.Line, Spec: imp.Spec, Reason: to.Reason})
		case (to.Status == lang.Standard || to.Status == lang.External) && !slices.Contains(a.Outside, name):
			a.Outside = append(a.Outside, name)
		}
	}
}

// outline lists up to limit of symbols, in order. Fields are the first to be left out, then other members.
func (c *call) outline(symbols []impact.Symbol, limit int) lists.Part[outlineEntry] {
	declaration := func(s impact.Symbol) *lang.Symbol { return c.Files[s.File].Facts.Symbol(s.ID) }
	minor := func(i int) int {
		switch d := declaration(symbols[i]); {
		case d.Kind == lang.Field:
			return 3
		case d.Kind == lang.Constant || d.Kind == lang.Variable:
			return 2
		case d.Parent != 0:
			return 1
		}
		return 0
	}
	kept := make([]int, len(symbols))
	for i := range kept {
		kept[i] = i
	}
	slices.SortStableFunc(kept, func(a, b int) int { return minor(a) - minor(b) })
	kept = lists.First(kept, limit)
	slices.Sort(kept)

	out := lists.Part[outlineEntry]{Total: len(symbols), Items: []outlineEntry{}}
	depths := map[impact.Symbol]int{}
	for _, i := range kept {
		s, d := symbols[i], declaration(symbols[i])
		depths[s] = depths[impact.Symbol{File: s.File, ID: d.Parent}] + 1
		signature := phrase.Cut(c.screen(cmp.Or(d.Signature, d.Name)), lineWidth)
		out.Items = append(out.Items, outlineEntry{declarationOf(c.Snapshot, s), d.EndLine, d.Kind.String(), signature, depths[s]})
	}
	return out
}

// writeOutline gives the path only of an entry outside the file home.
func writeOutline(p *page, title, home string, outline lists.Part[outlineEntry]) {
	writePart(p, title+":", outline, raiseLimit, func(p *page, entry outlineEntry) {
		at := fmt.Sprint(entry.Line)
		if entry.EndLine > entry.Line {
			at = fmt.Sprintf("%d-%d", entry.Line, entry.EndLine)
		}
		if entry.Path != home {
			at = entry.Path + ":" + at
		}
		p.line("%s%s %s", strings.Repeat("  ", entry.depth), at, entry.Signature)
	})
}

func (a *fileAnswer) write(p *page) {
	what := strings.TrimSpace(a.Language + " " + a.Role.String())
	if a.Skipped != "" {
		p.line("%s: %s, in node %s. It is not read: %s.", a.Path, what, a.Node, a.Skipped)
	} else {
		p.line("%s: %s, %s, in node %s", a.Path, what, phrase.Count(int(a.Lines), "line"), a.Node)
	}
	if writeBelongings(p, a.Nodes); a.Gap != "" {
		p.line("Partly read: %s.", a.Gap)
	}
	if p.quote(a.Doc); a.Source != nil {
		a.Source.write(p)
	}
	writeOutline(p, "Outline", a.Path, a.Outline)
	a.writeImports(p)
	writeDependents(p, "Used by", a.UsedBy)
	writeDependents(p, "Tests that use it", a.Tests)
	writePackageImporters(p, a.PackageImporters)
	if a.UsedBy.Total+a.Tests.Total == 0 && a.Role != index.Test && a.Role != index.Doc {
		p.heading("No other file uses it.")
		a.BlindSpots.write(p)
	}
	a.writeDocLinks(p)
}

func (a *fileAnswer) writeImports(p *page) {
	if a.Imports.Total+len(a.Outside)+len(a.Unresolved) == 0 {
		return
	}
	p.heading("Imports:")
	for _, imp := range a.Imports.Items {
		p.line("  %s", imp.Path)
	}
	p.cut(len(a.Imports.Items), a.Imports.Total, raiseLimit)
	if len(a.Outside) > 0 {
		p.line("  from outside: %s", strings.Join(a.Outside, ", "))
	}
	for _, imp := range a.Unresolved {
		p.line("  unresolved at line %d: %q (%s)", imp.Line, imp.Spec, imp.Reason)
	}
}
