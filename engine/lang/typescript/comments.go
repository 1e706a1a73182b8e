package typescript

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// docAbove returns the doc comment of a declaration, looking past decorators and directives to tools.
func docAbove(n syntax.Node) string {
	for {
		above := n.Previous()
		if above.Kind() != "decorator" && (!above.IsComment() || !isDirective(above.Text())) {
			break
		}
		n = above
	}
	comment := n.CommentAbove()
	if comment != "" && n.Parent().Kind() == "program" && n == firstStatement(n.Parent()) {
		if describesFile(comment) {
			return ""
		}
		return lang.FileDoc(comment)
	}
	return lang.Doc(comment)
}

func isDirective(comment string) bool {
	text := strings.TrimLeft(comment, "/* ")
	for _, prefix := range [...]string{"eslint-", "oxlint-", "@ts-", "prettier-ignore", "biome-ignore", "istanbul ", "<reference", "@vitest-", "@jest-", "#region", "#__", "@__"} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// fileDoc returns the first comment above all code that is about the file, and
// not a licence, a directive or the doc comment of the first declaration.
func (p part) fileDoc() string {
	var first syntax.Node
	for n := range p.root.Children() {
		if n.Kind() == "hash_bang_line" || isPrologue(n) {
			continue
		}
		if !n.IsComment() {
			break
		}
		if !first.OK() {
			first = n
		}
		next := n.Next()
		adjoins := next.OK() && next.Line() <= n.EndLine()+1
		if adjoins && isProseLine(n) && isProseLine(next) {
			continue
		}
		start, _ := first.Span()
		_, end := n.Span()
		comment := p.src[start:end]
		first = syntax.Node{}
		if isDirective(comment) || adjoins && takesDoc(next) && !describesFile(comment) {
			continue
		}
		if doc := lang.FileDoc(comment); doc != "" {
			for _, tag := range fileTags {
				doc = strings.TrimSuffix(strings.TrimPrefix(doc, tag), tag)
			}
			return strings.TrimSpace(doc)
		}
	}
	return ""
}

func isProseLine(n syntax.Node) bool {
	return strings.HasPrefix(n.Text(), "//") && !isDirective(n.Text())
}

var fileTags = [...]string{"@fileoverview", "@file", "@packageDocumentation", "@module"}

func describesFile(comment string) bool {
	for _, tag := range fileTags {
		if strings.Contains(comment, tag) {
			return true
		}
	}
	return false
}

// takesDoc reports whether a comment directly above n is about n.
func takesDoc(n syntax.Node) bool {
	if n.IsComment() {
		return isDirective(n.Text()) && takesDoc(n.Next())
	}
	return n.Kind() != "import_statement" && !isPrologue(n) && !n.Field("source").OK() && !isModule(n.Nth(0).Field("value"))
}

// isPrologue reports whether n is a statement such as "use strict".
func isPrologue(n syntax.Node) bool {
	return n.Kind() == "expression_statement" && n.Nth(0).Kind() == "string"
}

func firstStatement(root syntax.Node) syntax.Node {
	if first := root.Nth(0); first.Kind() != "hash_bang_line" {
		return first
	}
	return root.Nth(1)
}
