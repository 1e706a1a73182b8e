package typescript

import (
	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// narrow binds the locals whose class is known where a condition has an outcome.
func (w *walker) narrow(condition syntax.Node, outcome bool) {
	switch condition.Kind() {
	case "parenthesized_expression":
		w.narrow(condition.Nth(0), outcome)
	case "unary_expression":
		if condition.Child("!").OK() {
			w.narrow(condition.Nth(0), !outcome)
		}
	case "binary_expression":
		left, right := condition.Field("left"), condition.Field("right")
		switch operator := condition.Field("operator").Kind(); {
		case operator == "&&" && outcome, operator == "||" && !outcome:
			w.narrow(left, outcome)
			w.narrow(right, outcome)
		case operator == "instanceof" && outcome && left.Kind() == "identifier" && right.Kind() == "identifier":
			if before, ok := w.Local(left.Text()); ok {
				w.Bind(left.Text(), w.Either(w.expr(right, lang.Unknown), before))
			}
		}
	}
}

// bind gives each name of a pattern its part of value.
func (w *walker) bind(pattern syntax.Node, value lang.ExprID) {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern", "this":
		w.define(pattern, func() lang.ExprID { return value })
	case "assignment_pattern", "object_assignment_pattern":
		w.bind(pattern.Field("left"), w.Either(value, w.expr(pattern.Field("right"), value)))
	case "rest_pattern":
		w.bind(pattern.Nth(0), value)
	case "array_pattern":
		position := 0
		for item := range pattern.Children() {
			switch item.Kind() {
			case ",":
				position++
			case "rest_pattern":
				w.bind(item, value)
			case "[", "]":
			default:
				w.bind(item, w.Nth(value, position))
			}
		}
	case "object_pattern":
		for property := range pattern.Named() {
			key, target := property, property
			switch property.Kind() {
			case "rest_pattern":
				w.bind(property, value)
				continue
			case "pair_pattern":
				key, target = property.Field("key"), property.Field("value")
			case "object_assignment_pattern":
				key = property.Field("left")
			}
			w.bind(target, w.UseMember(lang.Uses, value, w.key(key), w.x.line(key)))
		}
	}
}

// assign walks an assignment, which may define a symbol or give a variable its first value.
func (w *walker) assign(n syntax.Node) lang.ExprID {
	target, value := n.Field("left"), n.Field("right")
	name := target.Field("property").Text()
	walk := func() lang.ExprID { return w.expr(value, lang.Unknown) }
	if exported, ok := commonJSExport(target); ok {
		if exported == "" {
			exported = defaultName(value)
		}
		expr, _ := w.declare(exported, value, walk)
		return expr
	}
	if owner := receiverOf(target); w.From == 0 && isFunction(value) && w.x.symbolAt(0, name, value) != 0 {
		expr, _ := w.declare(name, value, func() lang.ExprID { return w.function(value, lang.Unknown, w.NameIn(0, owner)) })
		return expr
	}
	expr := w.expr(value, w.expr(target, lang.Unknown))
	switch {
	case target.Kind() == "identifier":
		if known, isLocal := w.Local(target.Text()); isLocal && known == lang.Unknown {
			w.Assign(target.Text(), expr)
		} else if id := w.x.declared[declaration{w.namespace, target.Text(), lang.Variable}]; !isLocal && id != 0 {
			w.setType(id, expr)
		}
	case target.Field("object").Kind() == "this" && name != "":
		w.assignField(name, expr)
	}
	return expr
}
