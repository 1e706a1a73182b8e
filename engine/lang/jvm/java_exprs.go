package jvm

import (
	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

func (j java) children(node syntax.Node) {
	for child := range node.Named() {
		j.walk(child)
	}
}

// walk records what a node refers to and, for a value or a type, returns what it stands for.
func (j java) walk(node syntax.Node) lang.ExprID {
	switch node.Kind() {
	case "", "null_literal":
	case "identifier":
		if local, ok := j.Local(node.Text()); ok {
			return local
		}
		return j.Bare(lang.Uses, node.Text(), lang.Unknown, node.Line())
	case "type_identifier", "scoped_type_identifier", "generic_type", "annotated_type", "wildcard":
		return j.typeOf(lang.Uses, node)
	case "array_type":
		t := j.walk(node.Field("element"))
		for token := range node.Field("dimensions").Children() {
			if token.Kind() == "[" {
				t = j.Array(t)
			}
		}
		return t
	case "this":
		return j.Self
	case "super":
		return j.Super
	case "method_invocation":
		return j.invocation(node)
	case "field_access":
		object, field := j.qualifier(node.Field("object")), node.Field("field")
		if field.Kind() == "this" {
			return object
		}
		return j.MemberOr(lang.Uses, object, field.Text(), j.qualified(node, field.Text(), field.Line()), field.Line())
	case "object_creation_expression":
		return j.creation(node)
	case "method_reference":
		j.reference(node)
	case "explicit_constructor_invocation":
		j.constructorCall(node)
	case "array_access":
		array := j.walk(node.Field("array"))
		j.walk(node.Field("index"))
		return j.Member(array, lang.Element)
	case "array_creation_expression":
		return j.Array(j.typed(node))
	case "parenthesized_expression":
		return j.walk(node.Nth(0))
	case "cast_expression":
		return j.typed(node)
	case "assignment_expression":
		left := j.walk(node.Field("left"))
		j.expect(node.Field("right"), left)
		return left
	case "ternary_expression":
		j.walk(node.Field("condition"))
		return j.Either(j.walk(node.Field("consequence")), j.walk(node.Field("alternative")))
	case "lambda_expression":
		j.lambda(node, lang.Unknown)
	case "string_literal", "integral_type", "floating_point_type", "boolean_type", "void_type":
		return j.Outside()
	case "binary_expression", "class_literal":
		j.children(node)
		return j.Outside()
	default:
		j.statement(node)
	}
	return lang.Unknown
}

// typed walks a node's children and returns the type among them.
func (j java) typed(node syntax.Node) (t lang.ExprID) {
	for child := range node.Named() {
		if x := j.walk(child); child.FieldName() == "type" {
			t = j.Either(t, x)
		}
	}
	return t
}

// statement walks a node that stands for nothing.
func (j java) statement(node syntax.Node) {
	switch node.Kind() {
	case "import_declaration", "break_statement", "continue_statement", "requires_module_directive", "exports_module_directive", "opens_module_directive":
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
		j.typeDeclaration(node)
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration", "annotation_type_element_declaration":
		j.method(node)
	case "enum_constant":
		j.enumConstant(node)
	case "field_declaration", "constant_declaration", "local_variable_declaration":
		j.variables(node)
	case "block", "for_statement", "catch_clause", "try_with_resources_statement", "switch_block", "switch_rule":
		defer j.Close(j.Open())
		j.children(node)
	case "enhanced_for_statement":
		defer j.Close(j.Open())
		j.bind(node, j.Member(j.walk(node.Field("value")), lang.Element))
		j.walk(node.Field("body"))
	case "resource":
		if !node.Field("name").OK() {
			j.children(node)
			return
		}
		j.bind(node, j.walk(node.Field("value")))
	case "catch_formal_parameter":
		t := lang.Unknown
		for caught := range node.Child("catch_type").Named() {
			t = j.Either(t, j.walk(caught))
		}
		j.Bind(node.Field("name").Text(), t)
	case "instanceof_expression":
		j.walk(node.Field("left"))
		j.walk(node.Field("pattern"))
		j.Bind(node.Field("name").Text(), j.walk(node.Field("right")))
	case "type_pattern", "record_pattern_component":
		j.Bind(node.Nth(1).Text(), j.walk(node.Nth(0)))
	case "record_pattern":
		j.typeOf(lang.Uses, node.Nth(0))
		j.walk(node.Nth(1))
	case "marker_annotation", "annotation":
		annotation := j.typeOf(lang.Uses, node.Field("name"))
		for argument := range node.Field("arguments").Named() {
			if key := argument.Field("key"); key.OK() {
				j.UseMember(lang.Uses, annotation, key.Text(), key.Line())
				argument = argument.Field("value")
			}
			j.walk(argument)
		}
	case "uses_module_directive", "provides_module_directive":
		for name := range node.Named() {
			j.typeOf(lang.Uses, name)
		}
	case "package_declaration", "module_declaration", "labeled_statement":
		for child := range node.Named() {
			if kind := child.Kind(); kind != "identifier" && kind != "scoped_identifier" {
				j.walk(child)
			}
		}
	default:
		j.children(node)
	}
}

// bind binds the name of a declaration to its type, or for "var" to value.
func (j java) bind(node syntax.Node, value lang.ExprID) {
	j.walk(node.Child("modifiers"))
	if t := j.walk(node.Field("type")); t != lang.Unknown {
		value = t
	}
	j.Bind(node.Field("name").Text(), value)
}

// qualifier walks what stands before a dot, where a bare name can be a type.
func (j java) qualifier(node syntax.Node) lang.ExprID {
	if name := node.Text(); node.Kind() == "identifier" && nominal.Capitalised(name) && j.foreign(name) {
		if local, ok := j.LocalType(name); ok {
			return local
		}
		return j.Bare(lang.Uses, name, j.Mention(name, name, node.Line()), node.Line())
	}
	return j.walk(node)
}

func (j java) invocation(node syntax.Node) lang.ExprID {
	name, callee := node.Field("name"), lang.Unknown
	if object := node.Field("object"); object.OK() {
		callee = j.UseMember(lang.Calls, j.qualifier(object), name.Text(), name.Line())
	} else if _, local := j.Local(name.Text() + callMark); !local {
		callee = j.Bare(lang.Calls, name.Text(), lang.Unknown, name.Line())
	}
	var types []lang.ExprID
	for t := range node.Field("type_arguments").Named() {
		types = append(types, j.walk(t))
	}
	j.arguments(node, callee)
	return j.Call(j.Apply(callee, types...))
}

func (j java) arguments(call syntax.Node, callee lang.ExprID) {
	i := 0
	for argument := range call.Field("arguments").Named() {
		if argument.Kind() == "lambda_expression" {
			j.lambda(argument, j.Param(callee, i))
		} else {
			j.walk(argument)
		}
		i++
	}
}

func (j java) creation(node syntax.Node) lang.ExprID {
	name := node.Field("type")
	if outer := node.Nth(0); node.Child(".").OK() { // outer.new Inner()
		t := j.UseMember(lang.Calls, j.walk(outer), dotted(name), name.Line())
		j.arguments(node, lang.Unknown)
		j.anonymous(node.Child("class_body"), t)
		return t
	}
	kind, body := lang.Calls, node.Child("class_body")
	if body.OK() {
		kind = lang.Extends
	}
	t := j.typeOf(kind, name)
	j.arguments(node, lang.Unknown)
	j.anonymous(body, t)
	return t
}

// constructorCall walks this(...) or super(...).
func (j java) constructorCall(node syntax.Node) {
	j.walk(node.Field("object"))
	if node.Field("constructor").Kind() == "this" {
		j.Ref(lang.Calls, j.Self, node.Line())
	} else {
		class := node.Parent().Parent().Parent().Parent()
		for super := range class.Field("superclass").Named() {
			if super.Kind() == "generic_type" {
				super = super.Nth(0)
			}
			j.namedType(lang.Calls, dotted(super), node.Line())
		}
	}
	j.arguments(node, lang.Unknown)
}

// reference walks Type::method, which counts as a call.
func (j java) reference(node syntax.Node) {
	target, name := node.Nth(0), node.Child("::")
	for name.Next().OK() {
		name = name.Next()
	}
	switch kind := target.Kind(); {
	case name.Kind() != "new":
		j.UseMember(lang.Calls, j.qualifier(target), name.Text(), name.Line())
	case kind == "field_access":
		j.Ref(lang.Calls, j.walk(target), name.Line())
	default:
		j.typeOf(lang.Calls, target)
	}
}

// expect walks a value whose type is known, which tells a lambda the types of its parameters.
func (j java) expect(node syntax.Node, t lang.ExprID) lang.ExprID {
	if node.Kind() != "lambda_expression" {
		return j.walk(node)
	}
	j.lambda(node, t)
	return t
}

func (j java) lambda(node syntax.Node, t lang.ExprID) {
	defer j.Close(j.Open())
	switch parameters := node.Field("parameters"); parameters.Kind() {
	case "formal_parameters":
		j.parameters(parameters)
	case "inferred_parameters":
		i := 0
		for name := range parameters.Named() {
			j.Bind(name.Text(), j.Param(t, i))
			i++
		}
	default:
		j.Bind(parameters.Text(), j.Param(t, 0))
	}
	j.walk(node.Field("body"))
}
