package csharp

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

// children walks a node's children, and returns the type among them or else what the first stands for.
func (c *extractor) children(node syntax.Node) (result lang.ExprID) {
	for child := range node.Named() {
		if child.FieldName() == "type" {
			result = c.typeOf(lang.Uses, child)
		} else {
			result = cmp.Or(result, c.walk(child))
		}
	}
	return result
}

// walk records what a node refers to and, for a value, returns what it stands for.
func (c *extractor) walk(node syntax.Node) lang.ExprID {
	switch node.Kind() {
	case "", "null_literal":
	case "identifier", "generic_name", "alias_qualified_name", "qualified_name", "member_access_expression", "conditional_access_expression":
		return c.value(lang.Uses, node, "")
	case "this":
		return c.Self
	case "base":
		return c.Super
	case "invocation_expression":
		return c.invocation(node)
	case "object_creation_expression":
		return c.creation(node, c.typeOf(lang.Calls, node.Field("type")))
	case "implicit_object_creation_expression":
		return c.creation(node, lang.Unknown)
	case "anonymous_object_creation_expression":
		return c.anonymous(node)
	case "with_expression":
		t := c.walk(node.Nth(0))
		for change := node.Nth(1); change.OK(); change = change.Next() {
			c.initialise(t, change)
		}
		return t
	case "element_access_expression":
		x := c.walk(node.Field("expression"))
		c.walk(node.Field("subscript"))
		return c.indexed(x)
	case "await_expression":
		return c.Member(c.walk(node.Nth(0)), "Result")
	case "argument":
		return c.walk(cmp.Or(node.Child(":").Next(), node.Nth(0), node.Child("this")))
	case "as_expression", "is_expression":
		c.walk(node.Field("left"))
		return c.typeOf(lang.Uses, node.Field("right"))
	case "assignment_expression":
		left := c.walk(node.Field("left"))
		c.lambdaOr(node.Field("right"), left)
		return left
	case "conditional_expression":
		c.walk(node.Field("condition"))
		return c.Either(c.walk(node.Field("consequence")), c.walk(node.Field("alternative")))
	case "binary_expression":
		left, right := c.walk(node.Field("left")), c.walk(node.Field("right"))
		if node.Child("??").OK() {
			return c.Either(left, right)
		}
	case "cast_expression":
		c.walk(node.Field("value"))
		return c.typeOf(lang.Uses, node.Field("type"))
	case "parenthesized_expression", "postfix_unary_expression", "array_creation_expression", "default_expression", "ref_expression":
		return c.children(node)
	case "lambda_expression", "anonymous_method_expression":
		return c.lambdaOr(node, lang.Unknown)
	case "predefined_type", "string_literal", "verbatim_string_literal", "raw_string_literal", "integer_literal":
		return c.Outside()
	case "interpolated_string_expression", "typeof_expression":
		c.children(node)
		return c.Outside()
	default:
		c.statement(node)
	}
	return lang.Unknown
}

func (c *extractor) indexed(x lang.ExprID) lang.ExprID {
	return c.Either(c.Member(x, indexer), c.Member(x, lang.Element))
}

// typeOrValue walks a name that can be a type although nothing is selected from it.
func (c *extractor) typeOrValue(node syntax.Node) { c.value(lang.Uses, node, anyMember) }

// value records and returns a name or a member. next is what is selected from it, if it may be a type.
func (c *extractor) value(kind lang.RefKind, node syntax.Node, next string) lang.ExprID {
	var x lang.ExprID
	last := node.Field("name")
	switch node.Kind() {
	case "identifier", "generic_name":
		return c.Apply(c.name(kind, node, next), c.typeArguments(node)...)
	case "alias_qualified_name", "qualified_name":
		return c.typeOf(lang.Uses, node)
	case "member_access_expression":
		x = c.value(lang.Uses, node.Field("expression"), identifier(last))
	case "conditional_access_expression":
		if x, last = c.walk(node.Field("condition")), node.Child("member_binding_expression").Field("name"); !last.OK() {
			c.walk(node.Child("element_binding_expression"))
			return c.indexed(x)
		}
	default:
		return c.walk(node)
	}
	name, elsewhere := identifier(last), lang.Unknown
	if kind == lang.Calls && !standardNames()[name] {
		elsewhere = c.Mention(extensionMark+name, name, last.Line())
	} else if next != "" && c.startsElsewhere(node) { // the qualifier may be a namespace
		elsewhere = c.Mention(dotted(node)+valueMark+next, name, last.Line())
	}
	return c.Apply(c.MemberOr(kind, x, name, elsewhere, last.Line()), c.typeArguments(last)...)
}

// startsElsewhere reports whether node is a dotted name whose first part this file does not declare.
func (c *extractor) startsElsewhere(node syntax.Node) bool {
	for node.Kind() == "member_access_expression" {
		node = node.Field("expression")
	}
	name := dotted(node)
	_, local := c.Local(name)
	return name != "" && !local && !c.OwnMember(name) && c.OwnType(name) == 0
}

// name records and returns a name that stands alone.
func (c *extractor) name(kind lang.RefKind, node syntax.Node, next string) lang.ExprID {
	name := identifier(node)
	if local, ok := c.Local(name); ok || name == "_" || name == "" {
		return local
	}
	if local, ok := c.LocalType(name); ok {
		return local
	}
	spec := dotted(node)
	if own := c.OwnType(spec); own != 0 && kind != lang.Calls && !c.OwnMember(name) {
		c.Ref(kind, c.Symbol(own), node.Line())
		return c.Symbol(own)
	}
	if next == "" {
		spec = name
	}
	elsewhere := lang.Unknown
	if !c.OwnMember(name) && (c.partial || next != "" || nominal.Capitalised(name)) {
		elsewhere = c.Mention(spec+valueMark+next, name, node.Line())
	}
	return c.Bare(kind, name, elsewhere, node.Line())
}

func (c *extractor) invocation(node syntax.Node) lang.ExprID {
	function, arguments := node.Field("function"), node.Field("arguments")
	if function.Text() == "nameof" {
		c.typeOrValue(arguments.Nth(0).Nth(0))
		return c.Outside()
	}
	callee := c.value(lang.Calls, function, "")
	return c.Call(c.Given(callee, c.arguments(arguments, callee)...))
}

func (c *extractor) arguments(list syntax.Node, callee lang.ExprID) (args []lang.ExprID) {
	for argument := range list.Named() {
		var arg lang.ExprID
		switch value := argument.Nth(0); {
		case value.Kind() == "lambda_expression":
			arg = c.lambdaOr(value, c.Param(c.Given(callee, args...), len(args)))
		case value.Kind() == "declaration_expression": // out var x
			c.bind(value, c.Param(callee, len(args)))
		default:
			arg = c.walk(argument)
		}
		args = append(args, arg)
	}
	return args
}

func (c *extractor) creation(node syntax.Node, t lang.ExprID) lang.ExprID {
	c.arguments(node.Child("argument_list"), lang.Unknown)
	for part := range node.Child("initializer_expression").Named() {
		c.initialise(t, part)
	}
	return t
}

// initialise walks "Name = value", where Name is a member of t, or else any value.
func (c *extractor) initialise(t lang.ExprID, node syntax.Node) {
	name := node.Nth(0)
	if kind := node.Kind(); kind != "assignment_expression" && kind != "with_initializer" || name.Kind() != "identifier" {
		c.walk(node)
		return
	}
	member, value := c.UseMember(lang.Uses, t, identifier(name), name.Line()), node.Child("=").Next()
	if value.Kind() != "initializer_expression" {
		c.lambdaOr(value, member)
		return
	}
	for part := range value.Named() {
		c.initialise(member, part)
	}
}

func (c *extractor) anonymous(node syntax.Node) lang.ExprID {
	record := c.Outside()
	for value := range node.Named() {
		if value.Next().Kind() == "=" {
			continue
		}
		name := value
		if value.Previous().Kind() == "=" {
			name = value.Previous().Previous()
		}
		if x := c.walk(value); dotted(name) != "" {
			record = c.Field(lastName(name), x, record)
		}
	}
	return record
}

// expect walks a value whose type is declared, which is the type that new() makes.
func (c *extractor) expect(node syntax.Node, t lang.ExprID) lang.ExprID {
	if node.Kind() == "implicit_object_creation_expression" {
		c.Ref(lang.Calls, t, node.Line())
		return c.creation(node, t)
	}
	return c.lambdaOr(node, t)
}

// lambdaOr walks a lambda of type t, or else any value.
func (c *extractor) lambdaOr(node syntax.Node, t lang.ExprID) lang.ExprID {
	if kind := node.Kind(); kind != "lambda_expression" && kind != "anonymous_method_expression" {
		return c.walk(node)
	}
	defer func(block int, result lang.ExprID) { c.result = result; c.Close(block) }(c.Open(), c.result)
	c.result = c.typeOf(lang.Uses, node.Field("type"))
	list, i := node.Field("parameters"), 0
	if list.Kind() == "implicit_parameter" {
		c.Bind(identifier(list), c.Param(t, 0))
	}
	for parameter := range list.Named() {
		c.attributes(parameter)
		c.Bind(identifier(parameter.Field("name")), cmp.Or(c.typeOf(lang.Uses, parameter.Field("type")), c.Param(t, i)))
		i++
	}
	return c.Func("", c.walk(cmp.Or(node.Field("body"), node.Child("block"))))
}
