package export

import (
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"corbel/engine/lang/markdown"
	"corbel/engine/lists"
	"corbel/engine/phrase"
)

// paragraphs returns the doc's blocks and the lines of its code, or else the purpose.
func (e *Entry) paragraphs() (texts []string) {
	root, data, err := markdown.Parse(e.Doc)
	if err != nil || e.Doc == "" {
		return []string{e.Purpose}
	}
	var add func(ast.Node)
	add = func(parent ast.Node) {
		for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
			switch n.Kind() {
			case ast.KindList, ast.KindListItem, ast.KindBlockquote:
				start := len(texts)
				if add(n); n.Kind() == ast.KindListItem && start < len(texts) {
					texts[start] = "• " + texts[start]
				}
			case ast.KindCodeBlock, ast.KindFencedCodeBlock, ast.KindHTMLBlock:
				texts = append(texts, strings.Split(string(n.Lines().Value(data)), "\n")...)
			default:
				texts = append(texts, inlineText(n, data))
			}
		}
	}
	add(root)
	return lists.Map(texts, phrase.Flat)
}

// inlineText drops Markdown's marks, and keeps what looks like HTML, such as List<T>.
func inlineText(n ast.Node, source []byte) string {
	switch n := n.(type) {
	case *ast.Text:
		return TextOf(n, source)
	case *ast.RawHTML:
		return string(n.Segments.Value(source))
	case *ast.AutoLink:
		return string(n.Label(source))
	}
	var all strings.Builder
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		if all.WriteString(inlineText(child, source)); child.Type() == ast.TypeBlock && child.NextSibling() != nil { // a table's row or cell
			all.WriteString(" | ")
		}
	}
	return all.String()
}

// TextOf returns a piece of a doc's text as it is to be read.
func TextOf(n *ast.Text, source []byte) string {
	text := string(n.Value(source))
	if !n.IsRaw() {
		text = strings.Map(printable, html.UnescapeString(string(util.UnescapePunctuations(n.Value(source)))))
	}
	if n.SoftLineBreak() || n.HardLineBreak() {
		text += " "
	}
	return text
}
