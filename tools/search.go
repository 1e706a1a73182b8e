package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/search"
)

var searchTool = Tool{
	Name:    "search",
	Summary: "Find a symbol, a file, a node or a piece of text",
	Description: "Find where something is, by name or by literal text: declarations with their signatures, then files, nodes and matching lines, " +
		"in every language. Takes a name, its start, Type.method, a glob or an error message; not a regular expression. " +
		"For a task in prose, use context.",
	Example:    `{"query": "Invoice", "kind": "symbols"}`,
	Positional: "query",
	ReadOnly:   true,
	handler:    handle(lookFor),
}

type searchInput struct {
	Query string `json:"query" jsonschema_description:"A name or one line of text. Letter case does not matter."`
	Kind  string `json:"kind,omitempty" jsonschema:"enum=all,enum=symbols,enum=files,enum=nodes,enum=text" jsonschema_description:"What to look among. Default all."`
	Path  string `json:"path,omitempty" jsonschema_description:"Only this file, folder or glob."`
	Limit int    `json:"limit,omitempty" jsonschema_description:"Most hits of each kind. Default 10, or 30 for one kind; at most 200."`
	Where
}

type searchAnswer struct {
	Query   string          `json:"query"`
	Kind    string          `json:"kind"`
	Symbols part[symbolHit] `json:"symbols"`
	Files   part[fileHit]   `json:"files"`
	Text    textHits        `json:"text"`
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

// hitWidth is the most bytes shown of a matching line or a signature.
const hitWidth = 160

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
	case !slices.Contains([]string{"symbols", "files", "nodes", "text"}, in.Kind):
		return fmt.Errorf("no kind %q; the kinds are all, symbols, files, nodes and text", in.Kind)
	}
	in.Limit, err = bounded("limit", in.Limit, usual, 1, 200)
	return err
}

func lookFor(ctx context.Context, c *call, in searchInput) (*searchAnswer, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	scope, err := c.searchScope(in.Path)
	if err != nil {
		return nil, err
	}
	wants := func(kind string) bool { return in.Kind == "all" || in.Kind == kind }
	a := &searchAnswer{Query: in.Query, Kind: in.Kind, Searched: len(scope.Files), Text: textHits{Items: []lineHit{}}}
	var symbols []search.Symbol
	var files []*index.File
	if wants("symbols") {
		symbols = scope.Symbols(in.Query)
	}
	if wants("files") {
		files = scope.Paths(in.Query)
	}
	a.Symbols = hitsOf(symbols, in.Limit, c.symbolHit)
	a.Files = hitsOf(files, in.Limit, func(f *index.File) fileHit { return fileHit{f.Path, f.Lines, f.Skipped} })
	if wants("text") {
		text, err := scope.Text(ctx, in.Query, in.Limit+len(a.Symbols.Items))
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
	if a.empty() {
		a.Nearest = scope.Nearest(in.Query, 5)
	}
	return a, nil
}

// searchScope tries a path from the top of the checkout, and then from the caller's folder.
func (c *call) searchScope(where string) (search.Scope, error) {
	scope, err := search.In(c.Snapshot, where)
	if err == nil {
		return scope, nil
	}
	if !filepath.IsAbs(where) {
		where = filepath.Join(c.request.Dir, where)
	}
	if inside, relErr := filepath.Rel(c.Repo.Root, where); relErr == nil {
		if scope, retryErr := search.In(c.Snapshot, filepath.ToSlash(inside)); retryErr == nil {
			return scope, nil
		}
	}
	return scope, err
}

func hitsOf[Found, Hit any](found []Found, limit int, convert func(Found) Hit) part[Hit] {
	hits := part[Hit]{len(found), []Hit{}}
	for _, item := range first(found, limit) {
		hits.Items = append(hits.Items, convert(item))
	}
	return hits
}

func (c *call) symbolHit(found search.Symbol) symbolHit {
	s := found.File.Facts.Symbol(found.ID)
	return symbolHit{found.File.Path, s.Line, found.File.Facts.QualifiedName(found.ID), s.Kind.String(), c.screen(s.Signature)}
}

// addText keeps the lines that are not already shown as declarations.
func (a *searchAnswer) addText(text search.Text, limit int) {
	lines := slices.DeleteFunc(text.Lines, func(line search.Line) bool {
		return slices.ContainsFunc(a.Symbols.Items, func(s symbolHit) bool { return s.Path == line.File.Path && int(s.Line) == line.Number })
	})
	if len(lines) == 0 || text.Matched != a.Query && !a.empty() {
		return
	}
	a.Text.Matched, a.Text.More, a.Text.files = text.Matched, text.More || len(lines) > limit, text.Files
	for _, line := range first(lines, limit) {
		shown := strings.TrimSpace(line.Text)
		if len(shown) > hitWidth && line.Column > hitWidth/2 {
			shown = "…" + strings.ToValidUTF8(strings.TrimSpace(line.Text[min(line.Column-hitWidth/4, len(line.Text)):]), "")
		}
		a.Text.Items = append(a.Text.Items, lineHit{line.File.Path, line.Number, lang.Cut(shown, hitWidth)})
	}
}

func (a *searchAnswer) empty() bool { return a.Symbols.Total+a.Files.Total+len(a.Text.Items) == 0 }

func (a *searchAnswer) write(p *page) {
	const how = "narrow with path, or raise limit"
	if a.empty() {
		a.writeNothing(p)
	}
	if a.Symbols.Total > 0 {
		p.heading("Symbols (%d):", a.Symbols.Total)
		for _, s := range a.Symbols.Items {
			signature := lang.Cut(cmp.Or(s.Signature, s.Kind+" "+s.Name), hitWidth)
			if i := strings.LastIndexByte(s.Name, '.'); i > 0 && !strings.Contains(signature, s.Name[:i]) {
				signature += " (in " + s.Name[:i] + ")"
			}
			p.line("  %s:%d %s", s.Path, s.Line, signature)
		}
		p.cut(len(a.Symbols.Items), a.Symbols.Total, how)
	}
	if a.Files.Total > 0 {
		p.heading("Files (%d):", a.Files.Total)
		for _, file := range a.Files.Items {
			p.line("  %s (%s)", file.Path, cmp.Or(file.Skipped, count(int(file.Lines), "line")))
		}
		p.cut(len(a.Files.Items), a.Files.Total, how)
	}
	a.Text.write(p, a.Query, how)
}

func (t textHits) write(p *page, query, how string) {
	switch {
	case len(t.Items) == 0:
		return
	case t.Matched != query:
		p.heading("No line holds all of the query. These hold %q:", t.Matched)
	default:
		p.heading("Text:")
	}
	byPath := map[string][]lineHit{}
	for _, hit := range t.Items {
		byPath[hit.Path] = append(byPath[hit.Path], hit)
	}
	for _, hit := range t.Items {
		if lines := byPath[hit.Path]; lines[0] == hit {
			p.line("%s", hit.Path)
			for _, line := range lines {
				p.source(line.Line, line.Text)
			}
		}
	}
	if t.More {
		p.line("%s shown; there are more, in up to %s; %s", count(len(t.Items), "line"), count(t.files, "file"), how)
	}
}

func (a *searchAnswer) writeNothing(p *page) {
	among := map[string]string{"all": "symbols, paths, nodes and text", "files": "paths"}[a.Kind]
	p.line("Nothing matches %q among the %s of %s.", a.Query, cmp.Or(among, a.Kind), count(a.Searched, "file"))
	if a.Unread > 0 {
		p.line("The content of %s is not indexed; status says why.", count(a.Unread, "file"))
	}
	if len(a.Nearest) > 0 {
		p.line("Nearest names: %s", strings.Join(a.Nearest, ", "))
	}
}
