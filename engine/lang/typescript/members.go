package typescript

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// members records what the body of a class, an interface or an object type declares.
func (x *extractor) members(body syntax.Node, owner lang.SymbolID) {
	if owner == 0 {
		return
	}
	for n := range body.Named() {
		key := n.Field("name")
		if !key.OK() {
			key = n.Field("property")
		}
		name := unquote(key.Text())
		in := scope{parent: owner, outer: n, exported: isVisible(n, name)}
		switch n.Kind() {
		case "method_definition", "method_signature", "abstract_method_signature":
			x.add(in, name, lang.Method, n.Field("body"))
			if name == "constructor" && n.Field("body").OK() {
				x.parameterProperties(n.Field("parameters"), owner)
			}
		case "public_field_definition", "field_definition", "property_signature":
			x.value(in, name, lang.Field, n.Field("value"))
		}
	}
}

// isVisible reports whether code in another file may use a member. Protected ones count, for subclasses.
func isVisible(member syntax.Node, name string) bool {
	return !strings.HasPrefix(name, "#") && member.Child("accessibility_modifier").Text() != "private"
}

// parameterProperties records the fields that a constructor declares, as in constructor(private x: T).
func (x *extractor) parameterProperties(parameters syntax.Node, class lang.SymbolID) {
	for p := range parameters.Named() {
		if p.Child("accessibility_modifier").OK() || p.Child("readonly").OK() {
			name := p.Field("pattern").Text()
			x.add(scope{parent: class, outer: p, exported: isVisible(p, name)}, name, lang.Field, p.Field("value"))
		}
	}
}

func (x *extractor) enumMembers(body syntax.Node, enum lang.SymbolID) {
	for n := range body.Named() {
		key := n
		if n.Kind() == "enum_assignment" {
			key = n.Field("name")
		}
		if enum != 0 && n.Kind() != "ERROR" {
			x.add(scope{parent: enum, outer: n, exported: true}, unquote(key.Text()), lang.Constant, syntax.Node{})
		}
	}
}

// objectMethods records the functions of an object literal. Its data is left out.
func (x *extractor) objectMethods(object syntax.Node, owner lang.SymbolID) {
	x.objects[object] = owner
	for n := range object.Named() {
		in := scope{parent: owner, outer: n, exported: true}
		if n.Kind() == "method_definition" {
			x.add(in, unquote(n.Field("name").Text()), lang.Method, n.Field("body"))
		} else if value := unwrap(n.Field("value")); isFunction(value) {
			x.add(in, unquote(n.Field("key").Text()), lang.Method, value.Field("body"))
		}
	}
}
