package rust

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
	"corbel/engine/phrase"
)

// innerDoc returns the //! comments of a file or of a module's body.
func innerDoc(body syntax.Node) string {
	var doc strings.Builder
	for n := range body.Children() {
		switch text := n.Text(); {
		case strings.HasPrefix(text, "/*!"):
			return text
		case strings.HasPrefix(text, "//!") && doc.Len() < 2*lang.MaxDoc:
			doc.WriteString(text)
		case n.IsNamed() && !n.IsComment() && n.Kind() != "inner_attribute_item" && n.Kind() != "shebang":
			return doc.String()
		}
	}
	return doc.String()
}

// outerDoc returns the text of an item's doc comments, which may stand among
// its attributes, or else that of a plain comment directly above it.
func outerDoc(item syntax.Node) string {
	doc, first := "", item
	for n := item.Previous(); n.IsComment() || n.Kind() == "attribute_item"; n = n.Previous() {
		switch {
		case !n.IsComment():
			first = n
		case !n.Field("outer").OK():
		case n.Kind() == "block_comment":
			return lang.Doc(n.Text())
		default:
			doc = n.Text() + phrase.Cut(doc, 2*lang.MaxDoc)
		}
	}
	if doc != "" {
		return lang.Doc(doc)
	}
	if first.Previous().Field("inner").OK() {
		return ""
	}
	return lang.FileDoc(first.CommentAbove())
}
