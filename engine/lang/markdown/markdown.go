// Package markdown reads Markdown documents. Their symbols are sections, and
// they import nothing: what a document says of the code is read on demand, by Mentions.
package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"corbel/engine/lang"
)

// Language is Markdown, as CommonMark defines it.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "markdown" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".md", ".markdown", ".mdx"} }

// heading starts a section.
type heading struct {
	level int
	line  int32
	title string
}

// Extract implements lang.Language. A section runs to the next heading of its level or above.
func (Language) Extract(_, src string) (*lang.Facts, error) {
	data, err := prepare(src)
	if err != nil {
		return nil, err
	}
	headings := headingsOf(data)
	if title := frontTitle(src); title != "" && !slices.ContainsFunc(headings, func(h heading) bool { return h.level == 1 }) {
		headings = slices.Insert(headings, 0, heading{1, 1, title})
	}
	facts := &lang.Facts{Symbols: make([]lang.Symbol, 0, len(headings))}
	lastLine := int32(strings.Count(strings.TrimSuffix(src, "\n"), "\n") + 1)
	var open lang.SymbolID
	for _, h := range headings {
		for ; open != 0 && headings[open-1].level >= h.level; open = facts.Symbol(open).Parent {
			facts.Symbol(open).EndLine = h.line - 1
		}
		open = facts.Add(lang.Symbol{
			Name: h.title, Kind: lang.Section, Parent: open, Line: h.line, EndLine: lastLine,
			Signature: lang.Signature("######"[:h.level] + " " + h.title), Exported: true,
		})
	}
	return facts, nil
}

// headingsOf lists the headings that are in no list or quotation. It leaves the text between them unread.
func headingsOf(data []byte) (headings []heading) {
	context, lines := parser.NewContext(), lineCounter{data: data}
	document := blockParser().Parse(text.NewReader(data), parser.WithContext(context))
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		if h, ok := block.(*ast.Heading); ok && h.Lines().Len() > 0 {
			if title := titleOf(string(h.Lines().Value(data)), context); title != "" {
				headings = append(headings, heading{h.Level, lines.at(h.Lines().At(0).Start), title})
			}
		}
	}
	return headings
}

// titleOf takes the markup from a heading's source. The context has the document's link definitions.
func titleOf(source string, context parser.Context) string {
	if i := strings.LastIndex(source, " {#"); i > 0 && strings.HasSuffix(source, "}") {
		source = source[:i] // an anchor, as many site generators take it
	}
	if source = lang.Signature(source); !strings.ContainsAny(source, "`*_[<&\\") {
		return source
	}
	data := []byte("# " + source)
	return lang.Signature(Text(fullParser().Parse(text.NewReader(data), parser.WithContext(context)), data, true))
}

// frontTitle returns the title that a document's front matter gives on one line, or "".
func frontTitle(src string) string {
	for line := range strings.Lines(frontMatter(src)) {
		if i := strings.IndexAny(line, ":="); i > 0 && strings.TrimRight(line[:i], " ") == "title" {
			return lang.Signature(strings.Trim(line[i+1:], " \t\n\"'>|-"))
		}
	}
	return ""
}

// NewResolver implements lang.Language.
func (Language) NewResolver(lang.Tree) lang.Resolver { return &resolver{} }

// resolver has nothing to do.
type resolver struct{ lang.Manifests }

func (*resolver) Resolve(string, *lang.Facts) []lang.Resolution { return nil }
