package php

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// expr walks any node, and returns what it stands for if it is an expression.
func (e *extractor) expr(n syntax.Node) lang.ExprID {
	if !n.IsNamed() {
		return lang.Unknown
	}
	switch n.Kind() {
	case "variable_name":
		return e.vars[n.Text()]
	case "string", "nowdoc", "integer", "float", "boolean":
		return e.Outside()
	case "name", "qualified_name", "relative_name":
		if field := n.FieldName(); field != "name" && n.Parent().Kind() != "ERROR" {
			return e.named(lang.Uses, aConstant, n)
		}
	case "member_call_expression", "nullsafe_member_call_expression":
		return e.method(e.expr(n.Field("object")), n)
	case "scoped_call_expression":
		return e.method(e.scope(n.Field("scope")), n)
	case "member_access_expression", "nullsafe_member_access_expression":
		return e.member(lang.Uses, e.expr(n.Field("object")), "$", n.Field("name"))
	case "scoped_property_access_expression":
		return e.UseMember(lang.Uses, e.scope(n.Field("scope")), n.Field("name").Text(), n.Field("name").Line())
	case "class_constant_access_expression":
		owner := e.scope(n.Nth(0))
		if strings.EqualFold(n.Nth(1).Text(), "class") {
			return owner
		}
		return e.member(lang.Uses, owner, "", n.Nth(1))
	case "function_call_expression":
		return e.call(n)
	case "object_creation_expression":
		return e.construct(n)
	case "subscript_expression":
		return e.subscript(n)
	case "array_creation_expression":
		return e.array(n)
	case "encapsed_string", "heredoc", "cast_expression":
		e.children(n)
		return e.Outside()
	case "parenthesized_expression", "clone_expression", "error_suppression_expression", "array_element_initializer", "argument":
		return e.children(n)
	case "assignment_expression", "reference_assignment_expression":
		return e.assign(n)
	case "binary_expression":
		return e.binary(n)
	case "conditional_expression":
		condition := e.expr(n.Field("condition"))
		if !n.Field("body").OK() {
			return e.Union(condition, e.expr(n.Field("alternative")))
		}
		return e.Union(e.where(n.Field("condition"), n.Field("body")), e.expr(n.Field("alternative")))
	case "anonymous_function", "arrow_function":
		return e.closure(n)
	case "named_type":
		return e.typeOf(n)
	case "attribute":
		e.named(lang.Uses, aClass, n.Nth(0))
		e.expr(n.Field("parameters"))
	case "include_expression", "include_once_expression", "require_expression", "require_once_expression":
		e.include(n)
	default:
		e.statement(n)
	}
	return lang.Unknown
}

// children walks what n holds, and returns the last of it.
func (e *extractor) children(n syntax.Node) (last lang.ExprID) {
	for child := range n.Named() {
		last = e.expr(child)
	}
	return last
}

// scope walks what stands where a class is expected.
func (e *extractor) scope(n syntax.Node) lang.ExprID {
	if isName(n) || n.Kind() == "relative_scope" {
		return e.named(lang.Uses, aClass, n)
	}
	return e.expr(n)
}

// member refers to a member of owner, unless its name is computed.
func (e *extractor) member(kind lang.RefKind, owner lang.ExprID, sigil string, name syntax.Node) lang.ExprID {
	if name.Kind() != "name" || name.Previous().Kind() == "{" || name.Text() == "" {
		e.expr(name)
		return lang.Unknown
	}
	return e.UseMember(kind, owner, sigil+name.Text(), name.Line())
}

// useOf tells a call from f(...), which only makes a closure.
func useOf(call syntax.Node) lang.RefKind {
	if call.Field("arguments").Nth(0).Kind() == "variadic_placeholder" {
		return lang.Uses
	}
	return lang.Calls
}

func (e *extractor) method(owner lang.ExprID, call syntax.Node) lang.ExprID {
	return e.invoke(e.member(useOf(call), owner, "", call.Field("name")), call)
}

func (e *extractor) invoke(callee lang.ExprID, call syntax.Node) lang.ExprID {
	first := e.arguments(call)
	if useOf(call) == lang.Uses {
		return callee
	}
	return e.Call(e.Given(callee, first))
}

// arguments walks those of a call, and returns the first.
func (e *extractor) arguments(call syntax.Node) (first lang.ExprID) {
	list := call.Field("arguments")
	for n := range list.Named() {
		if value := e.expr(n); n == list.Nth(0) {
			first = value
		}
	}
	return first
}

func (e *extractor) call(n syntax.Node) lang.ExprID {
	callee := n.Field("function")
	if !isName(callee) {
		return e.invoke(e.expr(callee), n)
	}
	switch functionName(n) {
	case "isset", "empty", "exit", "die", "eval": // constructs of the language
		e.children(n.Field("arguments"))
		return e.Outside()
	case "array_filter", "array_merge", "array_reverse", "array_slice", "array_unique", "array_values", "iterator_to_array":
		return e.arguments(n)
	case "array_pop", "array_shift":
		return e.elementOf(e.arguments(n))
	case "reset", "end", "current": // a namespace may have its own
		own := e.Call(e.named(useOf(n), aFunction, callee))
		return e.Either(own, cmp.Or(e.elementOf(e.arguments(n)), e.Anything()))
	case "define":
		e.define(n)
	case "assert":
		e.narrow(argument(n, 0))
	}
	return e.invoke(e.named(useOf(n), aFunction, callee), n)
}

func functionName(call syntax.Node) string {
	return strings.ToLower(strings.TrimPrefix(call.Field("function").Text(), `\`))
}

func argument(call syntax.Node, i int) syntax.Node { return call.Field("arguments").Nth(i).Nth(0) }

func (e *extractor) construct(n syntax.Node) (made lang.ExprID) {
	switch what := n.Nth(0); {
	case isName(what):
		made = e.Call(e.named(lang.Calls, aClass, what))
	case what.Kind() == "anonymous_class":
		made = e.classLike(what, lang.Class)
	case what.Kind() == "variable_name" && what.Text() != "$this":
		made = e.expr(what)
	default:
		e.expr(what)
	}
	e.expr(n.Child("arguments"))
	return made
}

func (e *extractor) subscript(n syntax.Node) lang.ExprID {
	collection := e.expr(n.Nth(0))
	if key := n.Nth(1); key.Kind() != "name" || n.Parent().Kind() != "encapsed_string" { // in "$a[key]", key is text
		e.expr(key)
	}
	return e.elementOf(collection)
}

// elementOf is unknown, and not outside, for a value that was cast to an array.
func (e *extractor) elementOf(collection lang.ExprID) lang.ExprID {
	if collection == lang.Unknown || collection == e.Outside() {
		return lang.Unknown
	}
	return e.Member(collection, lang.Element)
}

// array also finds the callables [$this, 'run'] and [Job::class, 'run'].
func (e *extractor) array(n syntax.Node) lang.ExprID {
	first, same := lang.Unknown, true
	for item := range n.Named() {
		value := e.expr(item)
		first = cmp.Or(first, value)
		same = same && value == first
	}
	if owner, name := n.Nth(0).Nth(0), n.Nth(1).Nth(0); !n.Nth(2).OK() && name.Nth(0).Kind() == "string_content" && !name.Nth(1).OK() {
		if owner.Text() == "$this" {
			e.UseMember(lang.Uses, e.vars["$this"], name.Nth(0).Text(), name.Line())
		} else if strings.HasSuffix(owner.Text(), "::class") && isName(owner.Nth(0)) {
			e.UseMember(lang.Uses, e.scope(owner.Nth(0)), name.Nth(0).Text(), name.Line())
		}
	}
	if !same {
		first = lang.Unknown
	}
	return e.listOf(first)
}

func (e *extractor) listOf(item lang.ExprID) lang.ExprID {
	return e.Field(lang.Element, item, lang.Unknown)
}

// isVague reports whether a type is missing, or is an array that may hold anything.
func (e *extractor) isVague(x lang.ExprID) bool {
	return x == lang.Unknown || x == e.listOf(lang.Unknown)
}

func (e *extractor) binary(n syntax.Node) lang.ExprID {
	left, right := e.expr(n.Field("left")), n.Field("right")
	switch n.Field("operator").Kind() {
	case "??":
		return e.Union(left, e.expr(right))
	case "instanceof":
		e.scope(right)
	case "&&", "and":
		e.where(n.Field("left"), right)
	default:
		e.expr(right)
	}
	return e.Outside()
}
