package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/prose"
	"corbel/engine/search"
	"corbel/engine/target"
	"corbel/engine/timeline"
)

var searchTool = Tool{
	Name:    "search",
	Summary: "Find a symbol, a file, a node, a doc's section or a piece of text",
	Description: "Find by name or literal text, in any language: declarations with signatures, then files, nodes, rules, notes, memory, doc sections and " +
		"lines. Takes a name, its start, Type.method, a glob or an error message; no regex. " +
		"For a task in prose, use context.",
	Example:    `{"query": "Invoice", "kind": "symbols"}`,
	Positional: "query",
	ReadOnly:   true,
	handler:    handle(lookFor),
}

type searchInput struct {
	Query string `json:"query" jsonschema_description:"A name or one line of text, in any case."`
	Kind  string `json:"kind,omitempty" jsonschema:"enum=all,enum=symbols,enum=files,enum=nodes,enum=flows,enum=rules,enum=notes,enum=todos,enum=memory,enum=events,enum=sections,enum=text" jsonschema_description:"Default all."`
	Path  string `json:"path,omitempty" jsonschema_description:"Only this file, folder, glob or node."`
	Limit int    `json:"limit,omitempty" jsonschema_description:"Most per kind. Default 10 (30 for one kind), up to 200."`
	Where
}

type searchAnswer struct {
	Query    string                   `json:"query"`
	Kind     string                   `json:"kind"`
	Symbols  lists.Part[symbolHit]    `json:"symbols"`
	Files    lists.Part[fileHit]      `json:"files"`
	Nodes    lists.Part[mapNode]      `json:"nodes"`
	Records  lists.Part[recordHit]    `json:"records"`
	Sections lists.Part[sectionHit]   `json:"sections"`
	Text     textHits                 `json:"text"`
	Events   timeline.Page            `json:"events,omitzero"`
	Memory   *lists.Part[memory.Card] `json:"memory,omitempty"`
	Todos    lists.Part[todoBrief]    `json:"todos,omitzero"`
	// Near is set where semantic search was asked.
	Near *nearHits `json:"near,omitempty"`
	// Searched counts the files in scope, and Unread those of them whose text is not indexed.
	Searched int      `json:"searched"`
	Unread   int      `json:"unread"`
	Nearest  []string `json:"nearest,omitempty"`
}

type symbolHit struct {
	Path      string `json:"path"`
	Line      int32  `json:"line"`
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Signature string `json:"signature"`
}

type sectionHit struct {
	Path    string `json:"path"`
	Line    int32  `json:"line"`
	EndLine int32  `json:"end_line"`
	// Title is the heading, after those above it.
	Title string `json:"title"`
}

type fileHit struct {
	Path    string `json:"path"`
	Lines   int32  `json:"lines"`
	Skipped string `json:"skipped,omitempty"`
}

type textHits struct {
	Matched string    `json:"matched"`
	More    bool      `json:"more"`
	Items   []lineHit `json:"items"`

	files int
}

type lineHit struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

func (in *searchInput) check() (err error) {
	in.Query, in.Kind = strings.TrimSpace(in.Query), cmp.Or(in.Kind, "all")
	usual := 30
	switch {
	case in.Query == "":
		return errors.New("query is empty; give a name or some text to look for")
	case len(in.Query) > search.MaxQuery || strings.Contains(in.Query, "\n"):
		return fmt.Errorf("query must be one line of at most %d bytes; give longer text to context", search.MaxQuery)
	case in.Kind == "all":
		usual = 10
	case !slices.Contains([]string{"symbols", "files", "nodes", "flows", "rules", "notes", "todos", "memory", "events", "sections", "text"}, in.Kind):
		return fmt.Errorf("no kind %q; the kinds are all, symbols, files, nodes, flows, rules, notes, todos, memory, events, sections and text", in.Kind)
	}
	in.Limit, err = bounded("limit", in.Limit, usual, 1, 200)
	return err
}

func lookFor(ctx context.Context, c *call, in searchInput) (*searchAnswer, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	if in.Kind == "events" {
		a := &searchAnswer{Query: in.Query, Kind: in.Kind}
		return a, c.addEvents(ctx, a, in)
	}
	scope, err := c.searchScope(in.Path)
	if err != nil {
		return nil, err
	}
	a := &searchAnswer{Query: in.Query, Kind: in.Kind, Searched: len(scope.Files), Text: textHits{Items: []lineHit{}}}
	a.Symbols = hitsOf(in, "symbols", scope.Symbols, c.symbolHit)
	a.Files = hitsOf(in, "files", scope.Paths, func(f *index.File) fileHit { return fileHit{f.Path, f.Lines, f.Skipped} })
	a.Nodes = hitsOf(in, "nodes", scope.Nodes, func(n *graph.Node) mapNode { return c.mapNode(n, 0) })
	a.Records = recordHits(in, scope, a.Nodes.Items)
	a.Sections = hitsOf(in, "sections", scope.Sections, func(s search.Symbol) sectionHit { return c.sectionHit(s.File, s.ID) })
	if a.Todos, err = c.searchTodos(ctx, in, scope); err != nil {
		return nil, err
	}
	if a.Memory, err = c.memoryHits(ctx, in); err != nil {
		return nil, err
	}
	if in.wants("text") {
		text, err := scope.Text(ctx, in.Query, in.Limit+len(a.Symbols.Items)+len(a.Sections.Items))
		if err != nil {
			return nil, err
		}
		a.addText(text, in.Limit)
	}
	for _, file := range scope.Files {
		if file.Skipped != "" {
			a.Unread++
		}
	}
	if bare := unquoted(in.Query); a.empty() && bare != "" {
		in.Query = bare
		return lookFor(ctx, c, in)
	}
	if a.empty() && in.Kind != "memory" {
		a.Nearest = scope.Nearest(in.Query, 5)
	}
	c.addNear(ctx, a, in, scope)
	return a, c.addEvents(ctx, a, in)
}

// unquoted returns the text inside a pair of quotation marks, or "" if the query is not in any.
func unquoted(query string) string {
	mark := query[:1]
	if inside, ok := strings.CutSuffix(query[1:], mark); ok && strings.ContainsAny(mark, "\"'`") && !strings.Contains(inside, mark) {
		return strings.TrimSpace(inside)
	}
	return ""
}

// searchScope takes a path or a glob, as the caller may spell it, or a node's id.
func (c *call) searchScope(where string) (search.Scope, error) {
	for _, path := range target.Paths(c.Snapshot, where, c.request.Dir) {
		if scope := search.Under(c.Snapshot, path); len(scope.Files) > 0 {
			return scope, nil
		}
	}
	return search.In(c.Snapshot, bareNode(where))
}

func (in searchInput) wants(kind string) bool { return in.Kind == "all" || in.Kind == kind }

func hitsOf[Found, Hit any](in searchInput, kind string, find func(string) []Found, convert func(Found) Hit) lists.Part[Hit] {
	var found []Found
	if in.wants(kind) {
		found = find(in.Query)
	}
	return lists.MapPart(found, in.Limit, convert)
}

func (c *call) symbolHit(found search.Symbol) symbolHit {
	s := found.File.Facts.Symbol(found.ID)
	return symbolHit{found.File.Path, s.Line, found.File.Facts.QualifiedName(found.ID), s.Kind.String(), c.screen(s.Signature)}
}

func (c *call) sectionHit(file *index.File, id lang.SymbolID) sectionHit {
	s := file.Facts.Symbol(id)
	return sectionHit{file.Path, s.Line, s.EndLine, c.screen(prose.Title(file, id))}
}

// addText keeps the lines that are not already shown as declarations or headings.
func (a *searchAnswer) addText(text search.Text, limit int) {
	lines := slices.DeleteFunc(text.Lines, func(line search.Line) bool {
		return slices.ContainsFunc(a.Symbols.Items, func(s symbolHit) bool { return s.Path == line.File.Path && int(s.Line) == line.Number }) ||
			slices.ContainsFunc(a.Sections.Items, func(s sectionHit) bool { return s.Path == line.File.Path && int(s.Line) == line.Number })
	})
	if len(lines) == 0 || text.Matched != a.Query && !a.empty() {
		return
	}
	a.Text.Matched, a.Text.More, a.Text.files = text.Matched, text.More || len(lines) > limit, text.Files
	for _, line := range lists.First(lines, limit) {
		shown := strings.TrimSpace(line.Text)
		if len(shown) > lineWidth && line.Column > lineWidth/2 {
			shown = "…" + strings.ToValidUTF8(strings.TrimSpace(line.Text[min(line.Column-lineWidth/4, len(line.Text)):]), "")
		}
		a.Text.Items = append(a.Text.Items, lineHit{line.File.Path, line.Number, phrase.Cut(shown, lineWidth)})
	}
}

func (a *searchAnswer) empty() bool {
	return a.Memory == nil && a.Symbols.Total+a.Files.Total+a.Nodes.Total+a.Records.Total+a.Todos.Total+a.Sections.Total+len(a.Text.Items) == 0
}
