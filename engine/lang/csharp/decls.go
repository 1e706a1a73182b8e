package csharp

import (
	"cmp"
	"strconv"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

// typeDeclaration walks a class, a struct, a record, an interface or an enum.
func (c *extractor) typeDeclaration(node syntax.Node) {
	id, leave := c.Enter(node)
	defer func(partial bool, base lang.ExprID) { c.partial, c.base = partial, base; leave() }(c.partial, c.base)
	c.partial, c.base = c.partial || has(node, "partial"), lang.Unknown
	c.attributes(node)
	c.typeParameters(node, id)
	c.parameters(node.Child("parameter_list"))
	owner, supers := c.Owner, lang.Unknown
	if id != 0 { // the header does not see the type's own members
		c.Owner = c.Facts.Symbol(id).Parent
	}
	for base := range node.Child("base_list").Named() {
		if c.walk(base.Child("argument_list")); base.Kind() == "argument_list" {
			c.walk(base)
			continue
		}
		if base.Kind() == "primary_constructor_base_type" {
			base = base.Field("type")
		}
		// The syntax does not tell a class from an interface, but the custom for names does.
		kind, name := lang.Extends, lastName(base)
		if node.Kind() != "interface_declaration" && (supers != lang.Unknown || strings.HasPrefix(name, "I") && nominal.Capitalised(name[1:])) {
			kind = lang.Implements
		}
		super := c.typeOf(kind, base)
		if c.Inherit(id, super); kind == lang.Extends {
			c.base = super
		}
		supers = c.Either(supers, super)
	}
	c.Owner, c.Super = owner, cmp.Or(supers, c.Outside())
	c.SetType(id, supers)
	c.children(node.Field("body"))
}

func (c *extractor) attributes(node syntax.Node) {
	for list := range node.Named() {
		if list.Kind() == "attribute_list" {
			c.children(list)
		}
	}
}

func (c *extractor) attribute(node syntax.Node) {
	name := node.Field("name")
	t := c.Symbol(cmp.Or(c.OwnType(dotted(name)+"Attribute"), c.OwnType(dotted(name))))
	if t == lang.Unknown {
		t = c.Mention(attributeMark+dotted(name), lastName(name), name.Line())
	}
	c.Ref(lang.Uses, t, name.Line())
	c.typeArguments(name)
	for argument := range node.Child("attribute_argument_list").Named() {
		c.initialise(t, cmp.Or(argument.Nth(1), argument.Nth(0)))
	}
}

func (c *extractor) typeParameters(node syntax.Node, id lang.SymbolID) {
	list := node.Child("type_parameter_list")
	if !list.OK() {
		return
	}
	for parameter := range list.Named() { // a constraint may name any of them
		c.BindType(identifier(parameter.Field("name")), lang.Unknown)
	}
	bounds := map[string]lang.ExprID{}
	for clause := range node.Named() {
		if name := identifier(clause.Nth(0)); clause.Kind() == "type_parameter_constraints_clause" {
			for constraint := range clause.Named() {
				bounds[name] = c.Either(bounds[name], c.typeOf(lang.Uses, constraint.Field("type")))
			}
		}
	}
	i := 0
	for parameter := range list.Named() {
		name := identifier(parameter.Field("name"))
		c.BindType(name, c.TypeParam(c.Symbol(id), i, bounds[name]))
		i++
	}
}

// function walks a method of any sort, a local function or a delegate, and returns its type.
func (c *extractor) function(node syntax.Node) lang.ExprID {
	id, leave := c.Enter(node)
	defer func(result lang.ExprID) { c.result = result; leave() }(c.result)
	c.attributes(node)
	c.typeParameters(node, id)
	c.result = c.typeOf(lang.Uses, cmp.Or(node.Field("returns"), node.Field("type")))
	c.typeOf(lang.Uses, node.Child("explicit_interface_specifier").Nth(0))
	params := c.parameters(node.Field("parameters"))
	if isExtension(node) && len(params) > 0 {
		params = params[1:]
	}
	t := c.Func("", c.result, params...)
	c.SetType(id, t)
	if initializer := node.Child("constructor_initializer"); initializer.Child("this").OK() {
		c.Ref(lang.Calls, c.Self, initializer.Line())
	} else if initializer.OK() {
		c.Ref(lang.Calls, c.base, initializer.Line())
	}
	c.walk(node.Child("constructor_initializer"))
	c.walk(node.Field("body"))
	return t
}

// parameters binds a list of parameters, or types a record's, and returns their types.
func (c *extractor) parameters(list syntax.Node) (types []lang.ExprID) {
	for parameter := range list.Named() {
		if parameter.FieldName() == "name" {
			parameter = list // the grammar has no node for a params array
		} else if parameter.Kind() != "parameter" {
			continue
		}
		c.attributes(parameter)
		t := c.typeOf(lang.Uses, parameter.Field("type"))
		c.walk(parameter.Child("=").Next())
		if id := c.SymbolAt(parameter); id != 0 {
			c.SetType(id, t)
		} else {
			c.Bind(identifier(parameter.Field("name")), t)
		}
		types = append(types, t)
	}
	return types
}

// property walks a property, an indexer, an event or a member of an enum.
func (c *extractor) property(node syntax.Node) {
	id, leave := c.Enter(node)
	defer func(result lang.ExprID) { c.result = result; leave() }(c.result)
	c.attributes(node)
	c.typeOf(lang.Uses, node.Child("explicit_interface_specifier").Nth(0))
	if c.result = c.Self; node.Field("type").OK() {
		c.result = c.typeOf(lang.Uses, node.Field("type"))
	}
	c.SetType(id, c.result)
	c.parameters(node.Field("parameters"))
	c.Bind("value", c.result)
	c.Bind("field", c.result)
	for accessor := range node.Field("accessors").Named() {
		c.attributes(accessor)
		c.walk(accessor.Field("body"))
	}
	c.expect(node.Field("value"), c.result)
}

// variables walks a declaration of fields or of local variables.
func (c *extractor) variables(node syntax.Node) {
	from := c.From
	for declarator := range node.Named() {
		if declarator.Kind() != "variable_declarator" {
			continue
		}
		id := c.SymbolAt(declarator)
		if id != 0 {
			c.From = id
			c.attributes(node.Parent())
		}
		t := c.typeOf(lang.Uses, node.Field("type"))
		t = cmp.Or(t, c.expect(declarator.Child("=").Next(), t))
		if c.SetType(id, t); id == 0 {
			c.bind(declarator.Nth(0), t)
		}
	}
	c.From = from
}

// bind binds a name, or the names that take a tuple apart.
func (c *extractor) bind(target syntax.Node, t lang.ExprID) {
	switch target.Kind() {
	case "identifier":
		c.Bind(identifier(target), t)
	case "argument":
		c.bind(target.Nth(0), t)
	case "declaration_expression":
		c.bind(target.Field("name"), cmp.Or(c.typeOf(lang.Uses, target.Field("type")), t))
	default:
		i := 0
		for part := range target.Named() {
			c.bind(part, c.Member(t, item(i)))
			i++
		}
	}
}

// item names the member of a tuple at a position.
func item(i int) string { return "Item" + strconv.Itoa(i+1) }

// typeOf walks a type whose outermost name is used in a certain way.
func (c *extractor) typeOf(kind lang.RefKind, node syntax.Node) lang.ExprID {
	switch node.Kind() {
	case "identifier", "generic_name", "qualified_name", "alias_qualified_name":
		return c.namedType(kind, node)
	case "nullable_type", "pointer_type", "ref_type", "scoped_type":
		return c.typeOf(kind, node.Field("type"))
	case "array_type":
		c.walk(node.Field("rank"))
		return c.Apply(c.Mention("System.Array<>", "Array", node.Line()), c.typeOf(lang.Uses, node.Field("type")))
	case "tuple_type":
		tuple, i := c.Outside(), 0
		for element := range node.Named() {
			t := c.typeOf(lang.Uses, element.Field("type"))
			if tuple = c.Field(item(i), t, tuple); element.Field("name").OK() {
				tuple = c.Field(identifier(element.Field("name")), t, tuple)
			}
			i++
		}
		return tuple
	case "predefined_type":
		return c.Outside()
	}
	return lang.Unknown
}

func (c *extractor) namedType(kind lang.RefKind, node syntax.Node) lang.ExprID {
	spec, name := dotted(node), lastName(node)
	head, rest, _ := strings.Cut(spec, ".")
	if local, ok := c.LocalType(head); ok || spec == "dynamic" {
		return local
	}
	var t lang.ExprID
	if own := c.OwnType(head); own != 0 {
		t = c.Symbol(own)
		for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
			t = c.Member(t, strings.TrimRight(part, "<,>"))
		}
	} else {
		t = c.Mention(spec, name, node.Line())
	}
	c.Ref(kind, t, node.Line())
	args := c.typeArguments(node)
	switch last := len(args) - 1; { // the standard delegates come in many arities, which a prelude cannot declare
	case last < 0:
		return t
	case name == "Func":
		return c.Func("", args[last], args[:last]...)
	case name == "Action" || name == "Predicate":
		return c.Func("", c.Outside(), args...)
	case name == "Expression":
		return args[0]
	}
	return c.Apply(t, args...)
}

// typeArguments walks all the type arguments in a name, and returns those of its last part.
func (c *extractor) typeArguments(name syntax.Node) (types []lang.ExprID) {
	if qualifier := name.Field("qualifier"); qualifier.OK() {
		c.typeArguments(qualifier)
	}
	for t := range cmp.Or(name.Field("name"), name).Child("type_argument_list").Named() {
		types = append(types, c.typeOf(lang.Uses, t))
	}
	return types
}
