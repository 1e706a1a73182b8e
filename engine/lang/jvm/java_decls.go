package jvm

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// typeDeclaration walks a class, an interface, an enum or a record.
func (j java) typeDeclaration(node syntax.Node) {
	name := node.Field("name").Text()
	if j.SymbolAt(node) == 0 {
		j.BindType(name, j.Outside()) // a local class has no symbol to lead to
	}
	id, leave := j.Enter(node)
	defer leave()
	// The header does not see the type's own members.
	owner := j.Owner
	if id != 0 {
		j.Owner = j.Facts.Symbol(id).Parent
	}
	j.typeParameters(node, id)
	supers := j.supertypes(node, id)
	j.Owner = owner
	j.Super = j.Either(supers, j.Outside())
	if id == 0 {
		j.Receive(j.Super)
	}
	j.walk(node.Child("modifiers"))
	j.walk(node.Field("permits"))
	j.parameters(node.Field("parameters"))
	j.members(node.Field("body"), id)
	switch node.Kind() {
	case "enum_declaration":
		supers = j.Field("valueOf", j.Func("", j.Self), j.Field("values", j.Func("", j.Array(j.Self)), j.Super))
	case "interface_declaration":
		supers = j.Either(supers, j.onlyMethod(node.Field("body")))
	}
	j.SetType(id, supers)
}

func (j java) supertypes(node syntax.Node, id lang.SymbolID) (supers lang.ExprID) {
	add := func(kind lang.RefKind, list syntax.Node) {
		for t := range list.Named() {
			super := j.typeOf(kind, t)
			j.Inherit(id, super)
			supers = j.Either(supers, super)
		}
	}
	add(lang.Extends, node.Field("superclass"))
	add(lang.Extends, node.Child("extends_interfaces").Nth(0))
	add(lang.Implements, node.Field("interfaces").Nth(0))
	return supers
}

// onlyMethod returns the type of an interface's one abstract method, which a lambda implements.
func (j java) onlyMethod(body syntax.Node) (only lang.ExprID) {
	for node := range body.Named() {
		if id := j.SymbolAt(node); id != 0 && node.Kind() == "method_declaration" && !node.Field("body").OK() {
			if only != lang.Unknown {
				return lang.Unknown
			}
			only = j.Facts.Symbol(id).Type
		}
	}
	return only
}

// members walks a type's body. The members of a type that is no symbol are locals.
func (j java) members(body syntax.Node, id lang.SymbolID) {
	if id == 0 {
		for node := range body.Named() {
			if node.Kind() == "method_declaration" {
				j.Bind(node.Field("name").Text()+callMark, lang.Unknown)
			}
		}
	}
	j.children(body)
}

// anonymous walks the body of an anonymous class or of an enum constant.
func (j java) anonymous(body syntax.Node, super lang.ExprID) {
	if body.OK() {
		_, leave := j.Enter(body)
		defer leave()
		j.Super = super
		j.Receive(super)
		j.members(body, 0)
	}
}

func (j java) enumConstant(node syntax.Node) {
	id, leave := j.Enter(node)
	defer leave()
	j.SetType(id, j.Self)
	j.walk(node.Child("modifiers"))
	j.walk(node.Field("arguments"))
	j.anonymous(node.Field("body"), j.Self)
}

func (j java) typeParameters(node syntax.Node, id lang.SymbolID) {
	list := node.Child("type_parameters")
	for parameter := range list.Named() { // a bound may name any of them
		j.BindType(parameter.Child("type_identifier").Text(), lang.Unknown)
	}
	i := 0
	for parameter := range list.Named() {
		bound := lang.Unknown
		for t := range parameter.Child("type_bound").Named() {
			bound = j.Either(bound, j.walk(t))
		}
		j.BindType(parameter.Child("type_identifier").Text(), j.TypeParam(j.Symbol(id), i, bound))
		i++
	}
}

func (j java) method(node syntax.Node) {
	id, leave := j.Enter(node)
	defer leave()
	j.typeParameters(node, id)
	result := lang.Unknown
	var params []lang.ExprID
	for child := range node.Named() {
		switch child.FieldName() {
		case "name", "type_parameters":
		case "type":
			result = j.walk(child)
		case "parameters":
			params = j.parameters(child)
		default:
			j.walk(child)
		}
	}
	j.SetType(id, j.Func("", result, params...))
}

// parameters binds a list of parameters, or types a record's components, and returns their types.
func (j java) parameters(list syntax.Node) (types []lang.ExprID) {
	for parameter := range list.Named() {
		if parameter.Kind() == "receiver_parameter" {
			continue
		}
		name, t := parameterName(parameter), lang.Unknown
		for child := range parameter.Named() {
			if child != name && child != name.Parent() {
				t = j.Either(t, j.walk(child))
			}
		}
		if parameter.Kind() == "spread_parameter" || parameter.Field("dimensions").OK() {
			t = j.Array(t)
		}
		if id := j.SymbolAt(parameter); id != 0 {
			j.SetType(id, t)
		} else {
			j.Bind(name.Text(), t)
		}
		types = append(types, t)
	}
	return types
}

// variables walks a declaration of fields or of local variables.
func (j java) variables(node syntax.Node) {
	from := j.From
	for declarator := range node.Named() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		id := j.SymbolAt(declarator)
		if id != 0 {
			j.From = id
		}
		if declarator == node.Field("declarator") {
			j.walk(node.Child("modifiers"))
		}
		t := j.walk(node.Field("type"))
		if declarator.Field("dimensions").OK() {
			t = j.Array(t)
		}
		if value := j.expect(declarator.Field("value"), t); t == lang.Unknown {
			t = value
		}
		if j.SetType(id, t); id == 0 {
			j.Bind(declarator.Field("name").Text(), t)
		}
	}
	j.From = from
}

// typeOf walks a type whose outermost name is used in a certain way.
func (j java) typeOf(kind lang.RefKind, node syntax.Node) lang.ExprID {
	switch node.Kind() {
	case "type_identifier", "identifier", "scoped_identifier", "scoped_type_identifier":
		if node.Text() == "var" {
			return lang.Unknown
		}
		if strings.Contains(node.Text(), "<") { // Outer<T>.Inner
			j.walk(node.Nth(0))
		}
		return j.namedType(kind, dotted(node), node.EndLine())
	case "generic_type":
		generic := j.typeOf(kind, node.Nth(0))
		var args []lang.ExprID
		for arg := range node.Child("type_arguments").Named() {
			args = append(args, j.walk(arg))
		}
		return j.Apply(generic, args...)
	case "annotated_type", "wildcard":
		t := lang.Unknown
		for child := range node.Named() {
			if child.Kind() != "super" {
				t = j.typeOf(kind, child)
			}
		}
		return t
	}
	return j.walk(node)
}
