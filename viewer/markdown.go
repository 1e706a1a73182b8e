package viewer

import (
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"corbel/engine/export"
	"corbel/engine/phrase"
)

// maxProse is the most bytes shown of a doc or a note, and maxNesting the depth below which its markup is left out.
const maxProse, maxNesting = 32 << 10, 16

// prose is parsed Markdown. The page builds elements from it, so no text ever becomes HTML.
type prose struct {
	// Tag is empty for plain text.
	Tag      string  `json:"tag,omitempty"`
	Text     string  `json:"text,omitempty"`
	Href     string  `json:"href,omitempty"`
	Children []prose `json:"children,omitempty"`
}

// markdown has no parser for HTML, which therefore stays text.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 1), util.Prioritized(parser.NewThematicBreakParser(), 2),
			util.Prioritized(parser.NewListParser(), 3), util.Prioritized(parser.NewListItemParser(), 4),
			util.Prioritized(parser.NewCodeBlockParser(), 5), util.Prioritized(parser.NewATXHeadingParser(), 6),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 7), util.Prioritized(parser.NewBlockquoteParser(), 8),
			util.Prioritized(parser.NewParagraphParser(), 9)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewAutoLinkParser(), 3), util.Prioritized(parser.NewEmphasisParser(), 4)),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
	)
})

var tags = map[ast.NodeKind]string{
	ast.KindParagraph: "p", ast.KindHeading: "h4", ast.KindBlockquote: "blockquote", ast.KindListItem: "li", ast.KindThematicBreak: "hr",
	ast.KindCodeSpan: "code", table.KindTable: "table", table.KindTableHeader: "tr", table.KindTableRow: "tr", table.KindTableCell: "td",
}

func (c *call) prose(doc string) []prose { return proseOf(c.screen(doc)) }

func proseOf(screened string) []prose {
	source := []byte(phrase.Cut(screened, maxProse))
	return proseUnder(markdown().Parse(text.NewReader(source)), source, 0)
}

func proseUnder(parent ast.Node, source []byte, depth int) []prose {
	out := []prose{}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		p, children := prose{Tag: tags[n.Kind()]}, proseUnder(n, source, depth+1)
		switch n := n.(type) {
		case *ast.Text:
			p.Text = export.TextOf(n, source)
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			p.Tag, p.Text = "pre", string(n.Lines().Value(source))
		case *ast.List:
			p.Tag = map[bool]string{true: "ol", false: "ul"}[n.IsOrdered()]
		case *ast.Emphasis:
			p.Tag = map[bool]string{true: "strong", false: "em"}[n.Level > 1]
		case *ast.Link:
			p.Tag, p.Href = "a", string(n.Destination)
		case *ast.Image: // a link to it, as the page loads nothing from elsewhere
			p.Tag, p.Href = "a", string(n.Destination)
		case *ast.AutoLink:
			p.Tag, p.Href, p.Text = "a", string(n.URL(source)), string(n.Label(source))
		}
		if p.Tag == "" || depth >= maxNesting {
			out = append(append(out, prose{Text: p.Text}), children...)
		} else {
			p.Children = children
			out = append(out, p)
		}
	}
	return out
}
