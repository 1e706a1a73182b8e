package rust

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// maxExpansions bounds how often the same text is parsed, for macros inside macros.
const maxExpansions = 6

// macroRules declares a macro. Its rules are not code yet, but a module that they declare is still part of the crate.
func (e *extractor) macroRules(n syntax.Node) {
	name := n.Field("name")
	if id := e.declare(n, lang.Macro, identifier(name), name.Next()); id != 0 {
		for above := n.Previous(); above.IsComment() || above.Kind() == "attribute_item"; above = above.Previous() {
			if strings.HasPrefix(above.Text(), "#[macro_export") {
				e.facts.Symbol(id).Exported = true
			}
		}
	} else {
		e.Bind(identifier(name)+"!", lang.Unknown)
	}
	for token := range n.Descendants() {
		if name := token.Next(); token.Kind() == "mod" && name.Kind() == "identifier" && name.Next().Kind() == ";" {
			e.addImport(spec{form: modFile, path: identifier(name), scope: e.module.scope, at: e.module.dir}, e.line(token), lang.Implicit|lang.Declares)
		}
	}
}

// invocation walks a macro's arguments as what they look like: items, or else expressions.
func (e *extractor) invocation(n syntax.Node) lang.ExprID {
	path, arguments := pathText(n.Field("macro")), n.Child("token_tree")
	name := lastSegment(path)
	e.invoke(path, e.line(n))
	switch {
	case name == "include":
		if at := arguments.Nth(0).Child("string_content").Text(); at != "" {
			i := e.addImport(spec{form: includeFile, scope: e.module.scope, at: "./" + at}, e.line(n), 0)
			e.facts.Imports[i].Names = []lang.Binding{{Name: "*"}}
		}
	case strings.HasPrefix(name, "quote") || strings.HasPrefix(name, "parse_quote") || name == "stringify" || name == "cfg":
		// These hold code for somewhere else.
	case (!e.inBlock || strings.HasPrefix(name, "cfg_")) && e.expansions < maxExpansions && e.wrapped(arguments):
	case name == "ready" || name == "try":
		return e.Member(e.tokens(arguments), lang.Element)
	case name == "pin" || name == "dbg":
		return e.tokens(arguments)
	case name == "vec":
		return e.standard("Vec", e.tokens(arguments))
	default:
		if e.tokens(arguments); name == "format" {
			return e.Outside()
		}
	}
	return lang.Unknown
}

// invoke records the call of a macro.
func (e *extractor) invoke(path string, line int32) {
	switch path {
	case "", "assert", "assert_eq", "assert_ne", "cfg", "concat", "debug_assert", "debug_assert_eq", "env", "eprint", "eprintln", "format", "format_args",
		"include", "include_bytes", "include_str", "matches", "panic", "print", "println", "stringify", "todo", "unimplemented", "unreachable", "vec", "write", "writeln":
		return
	}
	if _, local := e.Local(path + "!"); !local {
		expr, _ := e.writtenOut(e.expand(path)+"!", line)
		e.Ref(lang.Calls, expr, line)
	}
}

// wrapped walks a macro's arguments if they are items, or branches of items as in cfg_if!, and reports whether they were.
func (e *extractor) wrapped(arguments syntax.Node) bool {
	items, branches := e.inBlock, false
	for token := range arguments.Children() {
		switch token.Kind() {
		case "mod", "use", "fn", "struct", "enum", "union", "trait", "impl", "type", "const", "static":
			items = true
		case "if", "=>":
			branches = true
		case "!":
			items = items || token.Next().Kind() == "token_tree" && token.Next().Child("{").OK() || token.Previous().Text() == "macro_rules"
		}
	}
	text := arguments.Text()
	switch {
	case branches && (e.inBlock || !items):
		found := false
		for token := range arguments.Children() {
			found = token.Child("{").OK() && e.wrapped(token) || found
		}
		return found
	case !items || len(text) < 2 || text[0] >= 0x80 || text[len(text)-1] >= 0x80:
		return false
	}
	tree, err := parser.Parse(text[1 : len(text)-1])
	if err != nil {
		return false
	}
	offset := e.offset
	e.offset, e.expansions = e.line(arguments)-1, e.expansions+1
	if e.inBlock {
		e.statements(tree.Root())
	} else {
		e.items(tree.Root())
	}
	e.offset, e.expansions = offset, e.expansions-1
	return true
}
