package rust

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// tokens walks the arguments of a macro such as assert!, which the grammar leaves
// as tokens. It finds the chains of names, fields and calls, and returns the first.
func (e *extractor) tokens(list syntax.Node) (result lang.ExprID) {
	defer e.Close(e.Open())
	for token := list.Nth(0); token.OK(); {
		switch before := token.Previous().Kind(); {
		case token.Kind() == "token_tree":
			e.tokens(token)
			_, token = e.chain(lang.Unknown, token.Next())
		case before == "'" || before == "#" || before == "$":
			token = token.Next()
		case before == "|" && opensClosure(token.Previous()):
			token = e.shadow(token, "|").Next()
		case before == "let" || before == "for":
			token = e.shadow(token, "=")
		case startsPath(token):
			var value lang.ExprID
			value, token = e.chain(e.tokenPath(token))
			result = cmp.Or(result, value)
		case token.Kind() == "string_literal" || token.Kind() == "integer_literal":
			_, token = e.chain(e.Outside(), token.Next())
		default:
			token = token.Next()
		}
	}
	return result
}

func opensClosure(bar syntax.Node) bool {
	before := bar.Previous()
	return !before.IsNamed() && before.Kind() != "?" || before.Text() == "move"
}

// shadow hides the names of a pattern that starts at token, and returns the token that ends it.
func (e *extractor) shadow(token syntax.Node, end string) syntax.Node {
	for ; token.OK() && token.Kind() != end && token.Text() != "in"; token = token.Next() {
		if token.Kind() == "token_tree" {
			e.shadow(token.Nth(0), end)
		} else if token.Kind() == "identifier" && !capitalised(token.Text()) && token.Next().Kind() != "::" {
			name, declared := identifier(token), lang.Unknown
			if token.Next().Kind() == ":" {
				declared, token = e.tokenType(token.Next())
			}
			e.Bind(name, declared)
		}
	}
	if end == "=" && token.Text() == "in" {
		return token.Next()
	}
	return token
}

// tokenType reads the name of the type after a colon, and returns the last token that it took.
func (e *extractor) tokenType(colon syntax.Node) (t lang.ExprID, last syntax.Node) {
	for last = colon; last.Next().Text() == "&" || last.Next().Text() == "mut"; {
		last = last.Next()
	}
	if !startsPath(last.Next()) && last.Next().Kind() != "identifier" {
		return lang.Unknown, last
	}
	t, next := e.tokenPath(last.Next())
	for last = last.Next(); last.Next() != next && last.Next().OK(); {
		last = last.Next()
	}
	return t, last
}

// startsPath leaves out the names of fields and of named arguments.
func startsPath(token syntax.Node) bool {
	switch token.Kind() {
	case "identifier", "self", "crate", "super":
		before, after := token.Previous().Kind(), token.Next().Kind()
		return before != "::" && before != "." && before != "fn" && after != ":" && after != "="
	}
	return false
}

func isCall(token syntax.Node) bool {
	return token.Kind() == "token_tree" && strings.HasPrefix(token.Text(), "(")
}

func usage(next syntax.Node) lang.RefKind {
	if isCall(next) {
		return lang.Calls
	}
	return lang.Uses
}

// tokenPath reads the path that starts at token, and returns the token after it.
func (e *extractor) tokenPath(token syntax.Node) (value lang.ExprID, next syntax.Node) {
	continues := func() bool {
		name := token.Next().Next()
		return token.Next().Kind() == "::" && (name.IsNamed() && name.Kind() != "token_tree" || name.Kind() == "default")
	}
	path := identifier(token)
	for !capitalised(identifier(token)) && continues() {
		token = token.Next().Next()
		path = joinPath(path, identifier(token))
	}
	switch next = token.Next(); {
	case next.Kind() == "!" && next.Next().Kind() == "token_tree":
		e.invoke(path, e.line(token))
		return lang.Unknown, next
	case next.Kind() == "::" && !capitalised(identifier(token)) && next.Next().Kind() != "<":
		return lang.Unknown, next
	case path == identifier(token):
		value = e.name(usage(next), path, e.line(token))
	default:
		value = e.inModule(usage(next), path, e.line(token))
	}
	for continues() {
		token = token.Next().Next()
		value = e.associated(usage(token.Next()), value, identifier(token), e.line(token))
	}
	return value, token.Next()
}

// chain applies to value the calls, fields and indexes that start at token, and returns the token after them.
func (e *extractor) chain(value lang.ExprID, token syntax.Node) (lang.ExprID, syntax.Node) {
	for ; ; token = token.Next() {
		switch name := token.Next(); {
		case isCall(token):
			e.tokens(token)
			value = e.Call(value)
		case token.Kind() == "?":
			value = e.Member(value, lang.Element)
		case token.Kind() == "token_tree" && strings.HasPrefix(token.Text(), "["):
			e.tokens(token)
			value = e.Member(value, lang.Element)
		case token.Kind() == "." && name.Kind() == "await":
			token = name
		case token.Kind() == "." && (name.Kind() == "identifier" || name.Kind() == "integer_literal"):
			value, token = e.member(usage(name.Next()), value, identifier(name), e.line(name)), name
		default:
			return value, token
		}
	}
}
