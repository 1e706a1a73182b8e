package typescript

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// expr walks a value, records what it refers to, and returns what it stands for.
// expected is the type that the place calls for, from which a callback's parameters get theirs.
func (w *walker) expr(n syntax.Node, expected lang.ExprID) lang.ExprID {
	switch n.Kind() {
	case "", "null", "undefined", "jsx_closing_element", "jsx_text":
		return lang.Unknown
	case "string", "number", "true", "false", "regex":
		return w.Outside()
	case "identifier", "shorthand_property_identifier", "member_expression", "this", "super":
		return w.named(lang.Uses, n)
	case "call_expression":
		return w.call(n)
	case "new_expression":
		class := w.Apply(w.named(lang.Calls, n.Field("constructor")), w.typeArguments(n)...)
		w.arguments(n.Field("arguments"), w.Member(class, "constructor"))
		return class
	case "arrow_function", "function_expression", "generator_function":
		return w.function(n, expected, lang.Unknown)
	case "class":
		return w.classType(n)
	case "object":
		return w.object(n, expected)
	case "array":
		return w.array(n, expected)
	case "subscript_expression":
		return w.indexed(w.expr(n.Field("object"), lang.Unknown), n.Field("index"))
	case "assignment_expression":
		return w.assign(n)
	case "binary_expression":
		return w.binary(n, expected)
	case "ternary_expression":
		condition := n.Field("condition")
		w.expr(condition, lang.Unknown)
		return w.Union(w.where(condition, true, n.Field("consequence"), expected), w.where(condition, false, n.Field("alternative"), expected))
	case "as_expression", "satisfies_expression":
		asserted := w.typeOf(n.Nth(1))
		return w.Either(asserted, w.expr(n.Nth(0), cmp.Or(asserted, expected)))
	case "type_assertion":
		return cmp.Or(w.typeOf(n.Nth(0).Nth(0)), w.expr(n.Nth(1), lang.Unknown))
	case "instantiation_expression":
		return w.Apply(w.expr(n.Nth(0), lang.Unknown), w.typeArguments(n)...)
	case "parenthesized_expression", "non_null_expression", "await_expression", "jsx_expression":
		return w.expr(n.Nth(0), expected) // a promise stands for what it resolves to
	case "jsx_opening_element", "jsx_self_closing_element":
		w.element(n)
	case "decorator":
		w.named(lang.Calls, n.Nth(0))
	case "yield_expression":
		w.expr(n.Nth(0), lang.Unknown)
		return lang.Unknown
	default:
		w.statements(n)
	}
	return w.Outside()
}

// named is expr for a place where the outermost name is used in a certain way.
func (w *walker) named(kind lang.RefKind, n syntax.Node) lang.ExprID {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier", "type_identifier":
		return w.name(kind, n.Text(), n)
	case "this", "super":
		expr, _ := w.Local(n.Kind())
		if kind == lang.Calls {
			w.Ref(kind, expr, w.x.line(n))
		}
		return expr
	case "member_expression", "nested_identifier", "nested_type_identifier":
		object, property := n.Nth(0), cmp.Or(n.Field("property"), n.Field("name"))
		if text := object.Text(); text == "exports" || text == "module.exports" {
			if _, hidden := w.Local(text); !hidden {
				own := w.NameIn(0, property.Text())
				w.Ref(kind, own, w.x.line(property))
				return own
			}
		}
		return w.UseMember(kind, w.named(lang.Uses, object), property.Text(), w.x.line(property))
	case "parenthesized_expression", "non_null_expression", "await_expression": // the grammar reads await f<T>() as (await f)<T>()
		return w.named(kind, n.Nth(0))
	case "sequence_expression": // compilers write (0, module.f)()
		if n.Nth(0).Kind() == "number" && !n.Nth(2).OK() {
			return w.named(kind, n.Nth(1))
		}
	}
	return w.expr(n, lang.Unknown)
}

func (w *walker) name(kind lang.RefKind, name string, at syntax.Node) lang.ExprID {
	expr, isLocal := w.Local(name)
	if isLocal {
		w.UseAlias(kind, name, expr, w.x.line(at))
		return expr
	}
	expr = w.NameIn(w.namespace, name)
	w.Ref(kind, expr, w.x.line(at))
	return expr
}

// key returns the name of a property. One that is computed could be any.
func (w *walker) key(n syntax.Node) string {
	if n.Kind() == "computed_property_name" {
		w.expr(n.Nth(0), lang.Unknown)
		return lang.Element
	}
	return unquote(n.Text())
}

func (w *walker) indexed(x lang.ExprID, index syntax.Node) lang.ExprID {
	if kind := index.Kind(); kind == "string" || kind == "number" {
		name := unquote(index.Text())
		return w.Either(w.UseMember(lang.Uses, x, name, w.x.line(index)), w.Member(x, lang.Element))
	}
	w.expr(index, lang.Unknown)
	return w.Member(x, lang.Element)
}

func (w *walker) binary(n syntax.Node, expected lang.ExprID) lang.ExprID {
	left, right := n.Field("left"), n.Field("right")
	first := w.expr(left, expected)
	switch n.Field("operator").Kind() {
	case "&&":
		return w.where(left, true, right, expected)
	case "||", "??":
		return w.Union(first, w.where(left, false, right, expected))
	}
	w.expr(right, lang.Unknown)
	return w.Outside()
}

// where walks a value that is worked out only if a condition has an outcome.
func (w *walker) where(condition syntax.Node, outcome bool, n syntax.Node, expected lang.ExprID) lang.ExprID {
	defer w.Close(w.Open())
	w.narrow(condition, outcome)
	return w.expr(n, expected)
}
