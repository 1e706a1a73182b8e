package markdown

import (
	"bytes"
	"fmt"
	"iter"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Parsing time grows faster than the length of a paragraph or the depth of a list, so both are bounded.
const (
	// maxParagraph is the most bytes that are read of a paragraph or a table. A longer line is passed over.
	maxParagraph = 32 << 10
	// maxMargin is the farthest column at which a list item or a quotation can start.
	maxMargin = 200
)

// blockParser finds the blocks, and leaves their text as it is.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), paragraphTransformers())
})

var fullParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		paragraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)))
})

func paragraphTransformers(more ...util.PrioritizedValue) parser.Option {
	return parser.WithParagraphTransformers(append(append(more, util.Prioritized(shortener{}, 0)), parser.DefaultParagraphTransformers()...)...)
}

// shortener drops the lines of a paragraph that lie past maxParagraph.
type shortener struct{}

func (shortener) Transform(paragraph *ast.Paragraph, _ text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	for i := 1; i < lines.Len(); i++ {
		if lines.At(i).Stop-lines.At(0).Start > maxParagraph {
			lines.SetSliced(0, i)
		}
	}
}

// Parse returns a document's tree, with tables, and the bytes that its nodes refer to.
func Parse(src string) (ast.Node, []byte, error) {
	data, err := prepare(src)
	if err != nil {
		return nil, nil, err
	}
	return fullParser().Parse(text.NewReader(data)), data, nil
}

// prepare empties the lines that are not to be parsed, and keeps the numbers of the others.
func prepare(src string) ([]byte, error) {
	data, front := make([]byte, 0, len(src)), len(frontMatter(src))
	at, number := 0, 0
	for line := range strings.Lines(src) {
		switch number++; {
		case at < front || len(line) > maxParagraph:
			data = append(data, '\n')
		case len(line) > maxMargin && margin(line) > maxMargin:
			return nil, fmt.Errorf("lists or quotations are nested too deeply at line %d", number)
		default:
			data = append(data, line...)
		}
		at += len(line)
	}
	return data, nil
}

// frontMatter returns the YAML or TOML that a document starts with, with its fences.
func frontMatter(src string) string {
	fence, body, _ := strings.Cut(src, "\n")
	if fence = strings.TrimRight(fence, " \t"); fence != "---" && fence != "+++" || strings.HasPrefix(body, "\n") {
		return ""
	}
	end := len(src) - len(body)
	for line := range strings.Lines(body) {
		if end += len(line); strings.TrimRight(line, " \t\n") == fence {
			return src[:end]
		}
	}
	return ""
}

// margin returns the offset of the last marker of a list item or a quotation that a line starts with.
func margin(line string) (offset int) {
	for rest := line; ; rest = rest[1:] {
		rest = strings.TrimLeft(rest, " \t0123456789")
		if len(rest) < 2 || rest[0] != '>' && (!strings.ContainsAny(rest[:1], "-+*.)") || rest[1] != ' ' && rest[1] != '\t') {
			return offset
		}
		offset = len(line) - len(rest)
	}
}

// Text returns the text under n, without pictures and HTML, and if asked without links.
func Text(n ast.Node, data []byte, withLinks bool) string {
	var out []byte
	for n, entering := range walk(n, func(n ast.Node) bool { return n.Kind() == ast.KindImage || n.Kind() == ast.KindLink && !withLinks }) {
		if t, ok := n.(*ast.Text); ok && entering {
			value := t.Value(data)
			if !t.IsRaw() {
				value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
			}
			if out = append(out, value...); t.SoftLineBreak() || t.HardLineBreak() {
				out = append(out, ' ')
			}
		} else if link, ok := n.(*ast.AutoLink); ok && entering && withLinks {
			out = append(out, link.Label(data)...)
		} else if n.Type() == ast.TypeBlock {
			out = append(out, ' ')
		}
	}
	return strings.TrimSpace(string(out))
}

// walk yields root and each node under it on entering and on leaving, apart from the subtrees to skip.
func walk(root ast.Node, skip func(ast.Node) bool) iter.Seq2[ast.Node, bool] {
	return func(yield func(ast.Node, bool) bool) {
		_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the walker gives no error
			switch {
			case skip(n):
				return ast.WalkSkipChildren, nil
			case !yield(n, entering):
				return ast.WalkStop, nil
			}
			return ast.WalkContinue, nil
		})
	}
}

// lineCounter turns offsets, which mostly rise, into line numbers.
type lineCounter struct {
	data           []byte
	offset, breaks int
}

func (c *lineCounter) at(offset int) int32 {
	if offset >= c.offset {
		c.breaks += bytes.Count(c.data[c.offset:offset], []byte{'\n'})
	} else {
		c.breaks -= bytes.Count(c.data[offset:c.offset], []byte{'\n'})
	}
	c.offset = offset
	return int32(c.breaks + 1)
}
