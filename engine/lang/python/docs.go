package python

import (
	"strings"
	"unicode"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
	"corbel/engine/phrase"
)

// docstring returns the text of a statement that is a lone string, without the lines that underline headings.
func docstring(statement syntax.Node) string {
	if statement.Kind() != "expression_statement" {
		return ""
	}
	text, ok := literal(statement.Nth(0))
	if !ok {
		return ""
	}
	var doc strings.Builder
	for line := range strings.Lines(phrase.Cut(strings.TrimSpace(text), 4*lang.MaxDoc)) {
		if bare := strings.TrimSpace(line); len(bare) < 3 || strings.Trim(bare, "=-~^*") != "" {
			doc.WriteString(line)
		}
	}
	return lang.Doc(doc.String())
}

// untitled returns a module's docstring without a first line that is only the module's name, such as "shop.cart".
func untitled(doc string) string {
	title, rest, _ := strings.Cut(doc, "\n")
	title = strings.TrimSpace(title)
	if strings.ContainsAny(title, " :,") || strings.HasSuffix(title, ".") || strings.ContainsFunc(title, func(r rune) bool { return r > unicode.MaxASCII }) ||
		!strings.Contains(title, ".") && title != strings.ToLower(title) {
		return doc
	}
	if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, ":") { // only fields such as :copyright: follow
		return ""
	}
	return rest
}

// variableDoc returns the string below an assignment, or else the comment above it.
func variableDoc(statement syntax.Node) string {
	if doc := docstring(statement.Next()); doc != "" {
		return doc
	}
	if block := statement.Parent(); block.Kind() == "block" && !statement.Previous().OK() {
		statement = block // the grammar leaves a block's first comment outside it
	}
	comment := statement.CommentAbove()
	if strings.HasPrefix(comment, "#!") {
		return ""
	}
	return lang.FileDoc(strings.ReplaceAll(comment, "#:", "#"))
}
