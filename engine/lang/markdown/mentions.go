package markdown

import (
	"bytes"
	"net/url"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// Mention is a place where a document may name something in its repository.
type Mention struct {
	// Text is the content of a code span or, for a link, the path that it leads to.
	Text   string
	Line   int32
	IsLink bool
}

// Mentions lists a document's code spans and its links that name no host, in
// order. It gives none for a document that Extract refuses.
func Mentions(src string) (mentions []Mention) {
	document, data, err := Parse(src)
	if err != nil {
		return nil
	}
	lines := lineCounter{data: data}
	// Code in the label of a link to another site is that site's.
	isForeign := func(n ast.Node) bool {
		link, ok := n.(*ast.Link)
		return n.Kind() == ast.KindImage || ok && localTarget(link) == nil && !bytes.Contains(link.Destination, []byte("/blob/"))
	}
	for n, entering := range walk(document, isForeign) {
		if !entering {
			continue
		}
		if link, ok := n.(*ast.Link); ok {
			if target := localTarget(link); target != nil && target.Path != "" {
				mentions = append(mentions, Mention{target.Path, lines.at(startOf(n)), true})
			}
		} else if n.Kind() == ast.KindCodeSpan {
			mentions = append(mentions, Mention{Text(n, data, true), lines.at(startOf(n)), false})
		}
	}
	return mentions
}

// localTarget returns a link's destination, or nil if that is on another site.
func localTarget(link *ast.Link) *url.URL {
	target, err := url.Parse(string(util.UnescapePunctuations(link.Destination)))
	if err != nil || target.Scheme != "" || target.Host != "" {
		return nil
	}
	return target
}

// startOf returns the offset of an inline node's first text or, if it has none, of its block.
func startOf(n ast.Node) int {
	for inner := n; inner != nil; inner = inner.FirstChild() {
		if t, ok := inner.(*ast.Text); ok {
			return t.Segment.Start
		}
	}
	for n.Type() != ast.TypeBlock {
		n = n.Parent()
	}
	return n.Lines().At(0).Start
}
