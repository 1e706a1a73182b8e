package python

import (
	"strings"
	"unicode"

	"corbel/engine/lang/syntax"
)

var unescape = strings.NewReplacer("\\\n", "", `\\`, `\`, `\"`, `"`, `\'`, "'", `\n`, "\n", `\t`, "\t")

// literal returns the value of a constant string expression.
func literal(n syntax.Node) (text string, ok bool) {
	switch n.Kind() {
	case "parenthesized_expression":
		return literal(n.Nth(0))
	case "concatenated_string":
		for part := range n.Named() {
			more, ok := literal(part)
			if !ok {
				return "", false
			}
			text += more
		}
		return text, true
	case "string":
		text = n.Child("string_content").Text()
		if raw := strings.ContainsAny(n.Child("string_start").Text(), "rR"); !raw && strings.Contains(text, `\`) {
			text = unescape.Replace(text)
		}
		return text, !n.Child("interpolation").OK()
	}
	return "", false
}

// literals returns the constant strings in a list or tuple, and whether it holds nothing else.
func literals(n syntax.Node) (texts []string, complete bool) {
	switch n.Kind() {
	case "list", "tuple", "expression_list":
		complete = true
		for item := range n.Named() {
			if text, ok := literal(item); ok {
				texts = append(texts, text)
			} else {
				complete = false
			}
		}
	case "binary_operator":
		left, leftComplete := literals(n.Field("left"))
		right, rightComplete := literals(n.Field("right"))
		return append(left, right...), leftComplete && rightComplete && n.Field("operator").Text() == "+"
	}
	return texts, complete
}

// argument returns what a call passes under keyword or, failing that, at a position counted from 0.
func argument(call syntax.Node, position int, keyword string) syntax.Node {
	for arg := range call.Field("arguments").Named() {
		if arg.Kind() != "keyword_argument" {
			if position--; position == -1 {
				return arg
			}
		} else if arg.Field("name").Text() == keyword {
			return arg.Field("value")
		}
	}
	return syntax.Node{}
}

// head returns a definition up to its colon, without comments.
func head(definition syntax.Node) string {
	text := definition.TextBefore(definition.Child(":"))
	if !strings.Contains(text, "#") {
		return text
	}
	var bare strings.Builder
	offset, _ := definition.Span()
	at := 0
	for n := range definition.Descendants() {
		start, end := n.Span()
		if end-offset <= len(text) && n.IsComment() {
			bare.WriteString(text[at : start-offset])
			at = end - offset
		} else if start-offset >= len(text) {
			break
		}
	}
	return bare.String() + text[at:]
}

// lastName returns "c" for "a.b.c" and for "a.c[T]".
func lastName(expression string) string {
	expression, _, _ = strings.Cut(expression, "[")
	return expression[strings.LastIndexByte(expression, '.')+1:]
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r)) {
			return false
		}
	}
	return name != ""
}
