package jvm

import (
	"strconv"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// A function's type has two parameters besides its own, at positions that those rarely reach.
const (
	// lastSlot repeats the last parameter, which a trailing lambda is for.
	lastSlot = 30
	// receiverSlot holds the receiver of a type such as Builder.() -> Unit.
	receiverSlot = 31
)

func (k kotlin) funcType(receiver, result lang.ExprID, params []lang.ExprID) lang.ExprID {
	var slots [receiverSlot + 1]lang.ExprID
	if copy(slots[:lastSlot], params) > 0 {
		slots[lastSlot] = params[len(params)-1]
	}
	slots[receiverSlot] = receiver
	return k.Func("", result, slots[:]...)
}

// class walks a class, an interface or an object, with a name or without.
func (k kotlin) class(node syntax.Node) lang.ExprID {
	if k.SymbolAt(node) == 0 {
		name := identifier(node.Child("identifier"))
		k.BindType(name, k.Outside()) // a local class has no symbol to lead to
		k.Bind(name+callMark, k.Outside())
	}
	id, leave := k.enter(node)
	defer leave()
	k.typeParameters(node, id)
	params := k.parameters(classParameters(node))
	owner := k.Owner
	if id != 0 { // the header does not see the type's own members
		k.Owner = k.Facts.Symbol(id).Parent
	}
	supers := k.supertypes(node, id)
	k.Owner, k.Super = owner, k.Either(supers, k.Outside())
	if id == 0 {
		k.Receive(k.Super)
	}
	k.members(bodyOf(node), id)

	// What follows are members that are no supertype's.
	if companion := k.SymbolAt(bodyOf(node).Child("companion_object")); companion != 0 {
		supers = k.Either(supers, k.Field("", lang.Unknown, k.Symbol(companion)))
	}
	switch {
	case has(node, "enum"):
		all := k.Array(k.Self)
		supers = k.Either(supers, k.Field("valueOf", k.Func("", k.Self), k.Field("values", k.Func("", all), k.Field("entries", all, k.Outside()))))
	case has(node, "data"):
		made := k.Field("copy", k.Func("", k.Self), k.Outside())
		for i, t := range params {
			made = k.Field(component(i), k.Func("", t), made)
		}
		supers = k.Either(supers, made)
	case node.Child("fun").OK():
		if only := k.SymbolAt(bodyOf(node).Child("function_declaration")); only != 0 {
			supers = k.Either(supers, k.Facts.Symbol(only).Type)
		}
	}
	k.SetType(id, supers)
	return k.Super
}

func component(i int) string { return "component" + strconv.Itoa(i+1) }

func (k kotlin) supertypes(node syntax.Node, id lang.SymbolID) (supers lang.ExprID) {
	for specifier := range node.Child("delegation_specifiers").Named() {
		kind, t, more := lang.Implements, specifier.Nth(0), syntax.Node{}
		if node.Child("interface").OK() || t.Kind() == "constructor_invocation" {
			kind = lang.Extends
		}
		if !isType(t) {
			t, more = t.Nth(0), t.Nth(1)
		}
		super := k.typeOf(kind, t)
		k.Inherit(id, super)
		k.walk(more)
		supers = k.Either(supers, super)
	}
	return supers
}

// members walks a type's body. The members of a type that is no symbol are locals.
func (k kotlin) members(body syntax.Node, id lang.SymbolID) {
	if id == 0 {
		for node := range body.Named() {
			if node.Kind() == "function_declaration" {
				k.Bind(identifier(node.Field("name"))+callMark, lang.Unknown)
			}
		}
	}
	k.children(body)
}

func (k kotlin) enumEntry(node syntax.Node) {
	id, leave := k.enter(node)
	defer leave()
	k.SetType(id, k.Self)
	k.walk(node.Child("value_arguments"))
	k.Super = k.Self
	k.members(node.Child("class_body"), 0)
}

func (k kotlin) typeAlias(node syntax.Node) {
	id, leave := k.enter(node)
	defer leave()
	k.typeParameters(node, id)
	k.SetType(id, k.walk(after(node, "=")))
}

func (k kotlin) typeParameters(node syntax.Node, id lang.SymbolID) {
	list := node.Child("type_parameters")
	for parameter := range list.Named() { // a bound may name any of them
		k.BindType(identifier(parameter.Child("identifier")), lang.Unknown)
	}
	bounds := map[string]lang.ExprID{}
	for constraint := range node.Child("type_constraints").Named() {
		name := identifier(constraint.Nth(0))
		bounds[name] = k.Either(bounds[name], k.walk(constraint.Nth(1)))
	}
	i := 0
	for parameter := range list.Named() {
		name := identifier(parameter.Child("identifier"))
		k.BindType(name, k.TypeParam(k.Symbol(id), i, k.Either(bounds[name], k.walk(after(parameter, ":")))))
		i++
	}
}

// receiver makes the receiver of an extension what "this" stands for.
func (k kotlin) receiver(node syntax.Node, name string) {
	if t := receiverOf(node); t.OK() {
		k.Receive(k.walk(t))
		k.Bind("this@"+name, k.Self)
	}
}

// function walks a function or a constructor, and returns its type.
func (k kotlin) function(node syntax.Node) lang.ExprID {
	name := identifier(node.Field("name"))
	local := k.SymbolAt(node) == 0 && name != ""
	if local {
		k.Bind(name+callMark, lang.Unknown)
	}
	id, leave := k.enter(node)
	k.typeParameters(node, id)
	k.receiver(node, name)
	params := k.parameters(node.Child("function_value_parameters"))
	if call := node.Child("constructor_delegation_call"); call.OK() {
		if call.Child("this").OK() {
			k.Ref(lang.Calls, k.Self, call.Line())
		}
		k.walk(call.Child("value_arguments"))
	}
	k.walk(node.Child("block"))
	t := k.funcType(lang.Unknown, k.result(node), params)
	k.SetType(id, t)
	if leave(); local {
		k.Assign(name+callMark, t)
	}
	return t
}

// result walks the body of a function or an accessor, and returns what it gives.
func (k kotlin) result(node syntax.Node) lang.ExprID {
	t, body := lang.Unknown, node.Child("function_body")
	if declared := after(node, ":"); isType(declared) {
		t = k.walk(declared)
	}
	if value := k.expect(body.Nth(0), t); t == lang.Unknown && body.Child("=").OK() {
		return value
	}
	return t
}

// parameters binds a list of parameters, or types the properties among them, and returns their types.
func (k kotlin) parameters(list syntax.Node) (types []lang.ExprID) {
	for node := range list.Named() {
		if kind := node.Kind(); kind != "parameter" && kind != "class_parameter" {
			if kind != "parameter_modifiers" && len(types) > 0 {
				k.expect(node, types[len(types)-1])
			}
			continue
		}
		id, leave := k.enter(node)
		t := k.walk(after(node, ":"))
		k.expect(after(node, "="), t)
		leave()
		if has(node, "vararg") || node.Previous().Text() == "vararg" {
			t = k.Array(t)
		}
		if k.SetType(id, t); id == 0 {
			k.Bind(identifier(node.Child("identifier")), t)
		}
		types = append(types, t)
	}
	return types
}

// property walks a property or a local variable.
func (k kotlin) property(node syntax.Node) {
	variable := node.Child("variable_declaration")
	name := identifier(variable.Nth(0))
	id, leave := k.enter(node)
	k.typeParameters(node, id)
	k.receiver(node, name)
	t := k.walk(after(variable, ":"))
	value := k.expect(after(node, "="), t)
	if delegate := node.Child("property_delegate"); delegate.OK() {
		value = k.Member(k.walk(delegate.Nth(0)), "value")
	}
	if t == lang.Unknown {
		t = value
	}
	k.Bind("field", t)
	if got := k.result(node.Child("getter")); t == lang.Unknown {
		t = got
	}
	k.Bind(identifier(node.Child("setter").Child("identifier")), t)
	k.walk(node.Child("setter").Child("function_body"))
	k.SetType(id, t)
	if leave(); id == 0 {
		k.Bind(name, t)
		k.bind(node.Child("multi_variable_declaration"), t)
	}
}

// bind binds a variable, or several that take a value apart, to its type or else to value.
func (k kotlin) bind(node syntax.Node, value lang.ExprID) {
	if node.Kind() == "variable_declaration" {
		if t := k.walk(after(node, ":")); t != lang.Unknown {
			value = t
		}
		k.Bind(identifier(node.Nth(0)), value)
		return
	}
	i := 0
	for variable := range node.Named() {
		k.bind(variable, k.Call(k.Member(value, component(i))))
		i++
	}
}

// typeOf walks a type whose outermost name is used in a certain way.
func (k kotlin) typeOf(kind lang.RefKind, node syntax.Node) (t lang.ExprID) {
	switch node.Kind() {
	case "user_type":
		return k.Apply(k.namedType(kind, dotted(node), node.Line()), k.typeArguments(node)...)
	case "function_type":
		var params []lang.ExprID
		for param := range node.Child("function_type_parameters").Named() {
			params = append(params, k.typeOf(lang.Uses, param))
		}
		return k.funcType(k.walk(receiverOf(node)), k.walk(after(node, "->")), params)
	}
	for child := range node.Named() {
		if isType(child) {
			t = k.Either(t, k.typeOf(kind, child))
		}
	}
	return t
}

func (k kotlin) typeArguments(node syntax.Node) (types []lang.ExprID) {
	for projection := range node.Child("type_arguments").Named() {
		types = append(types, k.typeOf(lang.Uses, projection))
	}
	return types
}
