package php

import (
	"cmp"
	"maps"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

func (e *extractor) namedFunction(n syntax.Node, kind lang.Kind) {
	e.within(e.declare(n, n.Field("body"), n.Field("name").Text(), kind), func() lang.ExprID { return e.function(n, e.fresh()) })
}

// fresh returns the variables that a function starts with.
func (e *extractor) fresh() variables { return variables{"$this": e.Symbol(e.class.id)} }

func (e *extractor) closure(n syntax.Node) lang.ExprID {
	if n.Kind() == "arrow_function" { // it sees the variables around it, but for those that its parameters hide
		hidden := variables{}
		for param := range n.Field("parameters").Named() {
			hidden[parameterName(param)] = e.vars[parameterName(param)]
		}
		defer maps.Copy(e.vars, hidden)
		return e.function(n, e.vars)
	}
	vars := e.fresh()
	for captured := range n.Child("anonymous_function_use_clause").Named() {
		name := strings.TrimLeft(captured.Text(), "& ")
		vars[name] = e.vars[name]
	}
	return e.function(n, vars)
}

// maxDocumented is how many parameters are looked up in a doc comment.
const maxDocumented = 64

// function walks a signature and its body, and returns its type.
func (e *extractor) function(n syntax.Node, vars variables) lang.ExprID {
	outerVars, outerResult := e.vars, e.result
	defer func() { e.vars, e.result = outerVars, outerResult }()
	e.vars, e.result = vars, lang.Unknown
	doc := n.CommentAbove()
	e.expr(n.Field("attributes"))
	defer e.declareTemplates(doc, e.From)()
	var params []lang.ExprID
	for param := range n.Field("parameters").Named() {
		about := doc
		if len(params) >= maxDocumented {
			about = ""
		}
		params = append(params, e.parameter(param, about))
	}
	if !strings.Contains(doc, "template") { // only type arguments are told by them
		params = nil
	}
	declared := e.typeOf(n.Field("return_type"))
	if last := e.expr(n.Field("body")); n.Kind() == "arrow_function" {
		e.result = last
	}
	return e.Func("", e.resultOf(n, declared, e.tagged(doc, "@return", "")), params...)
}

// resultOf settles between what a function declares, documents and returns.
func (e *extractor) resultOf(n syntax.Node, declared, documented lang.ExprID) lang.ExprID {
	result, class := e.Either(documented, declared), e.Symbol(e.class.id)
	switch name := strings.ToLower(n.Field("return_type").Text()); {
	case e.result == class && class != lang.Unknown && (result == class || result == lang.Unknown):
		return e.OwnClass(class)
	case documented == lang.Unknown && name != "" && strings.Contains(" "+strings.ToLower(relations)+" ", " "+name+" "):
		return e.Either(e.result, declared) // only the body names the related model
	case !e.isVague(result):
		return result
	}
	if result = e.Either(e.result, result); n.Kind() == "method_declaration" {
		if supers := e.Either(e.class.parent, e.class.interfaces); supers != lang.Unknown { // the method may inherit its documentation
			return e.Either(cmp.Or(result, e.Anything()), e.Call(e.Member(supers, n.Field("name").Text())))
		}
	}
	return result
}

func (e *extractor) parameter(n syntax.Node, doc string) lang.ExprID {
	name := parameterName(n)
	e.expr(n.Field("attributes"))
	declared := e.typeOf(n.Field("type"))
	if n.Kind() == "variadic_parameter" {
		declared = e.listOf(declared)
	}
	declared = e.Either(e.tagged(doc, "@param", name), declared)
	e.vars[name] = declared
	e.expr(n.Field("default_value"))
	if n.Kind() == "property_promotion_parameter" {
		e.within(e.declare(n, n.Child("property_hook_list"), name, lang.Field), func() lang.ExprID { return declared })
	}
	return declared
}

func parameterName(n syntax.Node) string { return strings.TrimLeft(n.Field("name").Text(), "& ") }
