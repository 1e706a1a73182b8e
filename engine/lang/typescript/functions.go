package typescript

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// frame is what the walk knows of the function that it is in.
type frame struct {
	// within is the symbol that the function is, or is inside.
	within lang.SymbolID
	// expected is the type of the result, and result what the first few returns give.
	expected, result lang.ExprID
	returns          int
}

// maxReturns is how many return statements tell the result of a function that declares none.
const maxReturns = 4

func (w *walker) returns(expr lang.ExprID) {
	if expr != lang.Unknown && w.frame.returns < maxReturns {
		w.frame.result = w.Union(w.frame.result, expr)
		w.frame.returns++
	}
}

// function walks a function or a signature and returns its type. self is its "this", unless it is an arrow.
func (w *walker) function(n syntax.Node, expected, self lang.ExprID) lang.ExprID {
	defer w.Close(w.Open())
	outer, id := w.frame, lang.SymbolID(0)
	if w.From != outer.within && w.From != 0 && w.x.facts.Symbol(w.From).Kind <= lang.Method {
		id = w.From
	}
	if n.Kind() != "arrow_function" {
		w.Bind("this", self)
	}
	if name := n.Field("name").Text(); n.Kind() == "function_expression" && name != "" && (id == 0 || w.x.facts.Symbol(id).Name != name) {
		w.Bind(name, lang.Unknown)
	}
	w.frame = frame{within: w.From}
	w.typeParameters(n, id)
	params := w.parameters(n, expected)
	declared := w.typeOf(cmp.Or(n.Field("return_type"), n.Field("type")))
	w.frame.expected = cmp.Or(declared, w.Call(expected))
	if body := n.Field("body"); body.Kind() == "statement_block" {
		w.block(body)
	} else {
		w.returns(w.expr(body, w.frame.expected))
	}
	result := cmp.Or(declared, w.frame.result)
	if w.frame = outer; self != lang.Unknown && result == self {
		result = w.OwnClass(self)
	}
	if n.Child("get").OK() {
		return result
	} else if n.Child("set").OK() {
		return lang.Unknown
	}
	return w.Func("", result, params...)
}

// parameters binds those of a function and returns their declared types.
func (w *walker) parameters(function syntax.Node, expected lang.ExprID) (types []lang.ExprID) {
	if only := function.Field("parameter"); only.OK() {
		w.bind(only, w.Param(expected, 0))
	}
	for p := range function.Field("parameters").Named() {
		pattern, declared := p, lang.Unknown
		value := w.Param(expected, len(types))
		if kind := p.Kind(); kind == "required_parameter" || kind == "optional_parameter" {
			w.decorators(p)
			pattern, declared = cmp.Or(p.Field("pattern"), p.Field("name")), w.typeOf(p.Field("type"))
			fallback := w.expr(p.Field("value"), declared)
			value = cmp.Or(declared, w.Either(value, fallback))
			if field := w.x.symbolAt(w.class.id, pattern.Text(), p); field != 0 && w.x.facts.Symbol(field).Kind == lang.Field {
				w.setType(field, value)
			}
		}
		if pattern.Kind() == "rest_pattern" {
			value, declared = cmp.Or(declared, w.arrayOf()), w.Member(declared, lang.Element)
		}
		if w.bind(pattern, value); pattern.Kind() != "this" {
			types = append(types, declared)
		}
	}
	return types
}

func (w *walker) decorators(n syntax.Node) {
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			w.expr(child, lang.Unknown)
		}
	}
}
