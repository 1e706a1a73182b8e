package php

import (
	"cmp"
	"maps"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// statement walks a node that has no value.
func (e *extractor) statement(n syntax.Node) {
	switch n.Kind() {
	case "comment":
		e.annotate(n)
	case "compound_statement", "colon_block":
		for child := range n.Children() { // with the comments
			e.expr(child)
		}
	case "namespace_use_declaration":
		e.use(n)
	case "class_declaration":
		e.classLike(n, lang.Class)
	case "interface_declaration", "trait_declaration":
		e.classLike(n, lang.Interface)
	case "enum_declaration":
		e.classLike(n, lang.Enum)
	case "use_declaration":
		e.useTraits(n)
	case "property_declaration":
		e.members(n, lang.Field)
	case "const_declaration":
		e.members(n, lang.Constant)
	case "enum_case":
		e.enumCase(n)
	case "function_definition":
		e.namedFunction(n, lang.Function)
	case "method_declaration":
		e.namedFunction(n, lang.Method)
	case "return_statement":
		if value := e.children(n); e.isVague(e.result) || e.result == e.Outside() {
			e.result = value
		}
	case "if_statement", "else_if_clause", "while_statement":
		e.conditional(n)
	case "foreach_statement":
		e.foreach(n)
	case "catch_clause":
		e.bind(n.Field("name"), e.typeOf(n.Field("type")))
		e.expr(n.Field("body"))
	case "goto_statement", "named_label_statement", "namespace_name", "declare_directive":
	default:
		e.children(n)
	}
}

// annotate applies a comment such as /** @var Cart $cart */.
func (e *extractor) annotate(comment syntax.Node) {
	_, after, _ := strings.Cut(comment.Text(), "@var")
	if at := strings.IndexByte(after, '$'); at >= 0 {
		name, _ := cutOutside(after[at:], " \t\n*")
		e.vars[name] = cmp.Or(e.tagged(comment.Text(), "@var", name), e.vars[name])
	}
}

// bind gives a value to a variable, a property of $this, or the variables of a list.
func (e *extractor) bind(target syntax.Node, value lang.ExprID) {
	switch target.Kind() {
	case "variable_name":
		e.vars[target.Text()] = value
	case "subscript_expression":
		e.expr(target)
		if name := target.Nth(0); name.Kind() == "variable_name" && e.isVague(e.vars[name.Text()]) {
			e.vars[name.Text()] = e.listOf(value)
		}
	case "by_ref":
		e.bind(target.Nth(0), value)
	case "pair":
		e.bind(target.Nth(0), lang.Unknown)
		e.bind(target.Nth(1), value)
	case "list_literal":
		for item := range target.Named() {
			e.bind(item, lang.Unknown)
		}
	default:
		e.expr(target)
		if target.Field("object").Text() == "$this" && e.class.id != 0 {
			name := "$" + target.Field("name").Text()
			if e.isVague(e.class.assigned[name]) {
				e.class.assigned[name] = value
			}
		}
	}
}

func (e *extractor) assign(n syntax.Node) lang.ExprID {
	left, right := n.Field("left"), n.Field("right")
	value := cmp.Or(e.tagged(n.Parent().CommentAbove(), "@var", left.Text()), e.expr(right))
	if right.Kind() == "null" && value == lang.Unknown {
		return e.expr(left)
	}
	e.bind(left, value)
	return value
}

func (e *extractor) foreach(n syntax.Node) {
	target := n.Nth(1)
	item := e.elementOf(e.expr(n.Nth(0)))
	if _, after, _ := strings.Cut(n.CommentAbove(), "@var"); strings.Contains(after, target.Text()) {
		item = cmp.Or(e.tagged(n.CommentAbove(), "@var", target.Text()), item)
	}
	e.bind(target, item)
	e.expr(n.Field("body"))
}

func (e *extractor) conditional(n syntax.Node) {
	condition, body := n.Field("condition"), n.Field("body")
	e.expr(condition)
	e.where(condition, body)
	for child := range n.Named() {
		if child != condition && child != body {
			e.expr(child)
		}
	}
	if test := condition.Nth(0); test.Field("operator").Kind() == "!" && leaves(body) {
		e.narrow(test.Field("argument"))
	}
}

// leaves reports whether the code after a block is never reached from it.
func leaves(block syntax.Node) bool {
	last := block
	if block.Kind() == "compound_statement" {
		last = block.Last()
	}
	switch last.Kind() {
	case "return_statement", "continue_statement", "break_statement":
		return true
	}
	return last.Nth(0).Kind() == "throw_expression"
}

// where walks code that runs only if a condition holds.
func (e *extractor) where(condition, code syntax.Node) lang.ExprID {
	defer maps.Copy(e.vars, e.narrow(condition))
	return e.expr(code)
}

// maxTests is how many of the tests joined by && are searched for instanceof.
const maxTests = 8

// narrow gives variables the classes that a true condition shows, and returns their former values.
func (e *extractor) narrow(condition syntax.Node) (former variables) {
	for range maxTests {
		for condition.Kind() == "parenthesized_expression" {
			condition = condition.Nth(0)
		}
		test, rest := condition, syntax.Node{}
		if test.Field("operator").Kind() == "&&" {
			test, rest = condition.Field("right"), condition.Field("left")
		}
		if name := test.Field("left"); test.Field("operator").Kind() == "instanceof" && name.Kind() == "variable_name" && isName(test.Field("right")) {
			if former == nil {
				former = variables{}
			}
			if _, seen := former[name.Text()]; !seen {
				former[name.Text()] = e.vars[name.Text()]
			}
			e.vars[name.Text()] = e.Either(e.scope(test.Field("right")), e.vars[name.Text()])
		}
		if condition = rest; !rest.OK() {
			break
		}
	}
	return former
}
