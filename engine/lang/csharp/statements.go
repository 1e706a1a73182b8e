package csharp

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// statement walks a node that stands for nothing.
func (c *extractor) statement(node syntax.Node) {
	switch node.Kind() {
	case "modifier", "extern_alias_directive", "goto_statement", "preproc_pragma":
	case "using_directive":
		if target := usingTarget(node); dotted(target) == "" {
			c.BindType(identifier(node.Field("name")), c.typeOf(lang.Uses, target))
		} else {
			c.typeArguments(target)
		}
	case "namespace_declaration", "file_scoped_namespace_declaration":
		c.namespace(node, func(body syntax.Node) { c.children(body) })
	case "class_declaration", "struct_declaration", "record_declaration", "interface_declaration", "enum_declaration":
		c.typeDeclaration(node)
	case "method_declaration", "constructor_declaration", "destructor_declaration", "operator_declaration", "conversion_operator_declaration", "delegate_declaration":
		c.function(node)
	case "local_function_statement":
		c.Assign(identifier(node.Field("name")), c.function(node))
	case "property_declaration", "event_declaration", "indexer_declaration", "enum_member_declaration":
		c.property(node)
	case "field_declaration", "event_field_declaration":
		c.variables(node.Child("variable_declaration"))
	case "variable_declaration":
		c.variables(node)
	case "attribute":
		c.attribute(node)
	case "block", "for_statement", "using_statement", "catch_clause", "switch_body", "switch_expression_arm":
		c.block(node)
	case "foreach_statement":
		defer c.Close(c.Open())
		element := c.Member(c.walk(node.Field("right")), lang.Element)
		c.bind(node.Field("left"), cmp.Or(c.typeOf(lang.Uses, node.Field("type")), element))
		c.walk(node.Field("body"))
	case "return_statement", "arrow_expression_clause":
		c.expect(node.Nth(0), c.result)
	case "catch_declaration", "declaration_expression", "declaration_pattern", "var_pattern", "recursive_pattern":
		c.pattern(node)
	case "constant_pattern": // the grammar cannot tell a type from a constant
		c.typeOrValue(node.Nth(0))
	case "query_expression":
		c.query(node)
	case "preproc_if", "preproc_elif", "labeled_statement":
		for child := node.Nth(1); child.OK(); child = child.Next() {
			c.walk(child)
		}
	default:
		c.children(node)
	}
}

// block walks a scope, whose local functions can be called before they are declared.
func (c *extractor) block(node syntax.Node) {
	defer c.Close(c.Open())
	for child := range node.Named() {
		if child.Kind() == "global_statement" {
			child = child.Nth(0)
		}
		if child.Kind() == "local_function_statement" {
			c.Bind(identifier(child.Field("name")), lang.Unknown)
		}
	}
	c.children(node)
}

// pattern walks what may have a type, properties and a name to bind.
func (c *extractor) pattern(node syntax.Node) {
	t := c.typeOf(lang.Uses, node.Field("type"))
	for clause := range node.Named() {
		if clause.Kind() != "property_pattern_clause" && clause.Kind() != "positional_pattern_clause" {
			continue
		}
		for sub := range clause.Named() {
			if name := sub.Nth(0); name.Kind() == "identifier" {
				c.UseMember(lang.Uses, t, identifier(name), name.Line())
			}
			c.walk(cmp.Or(sub.Nth(1), sub.Nth(0)))
		}
	}
	c.bind(node.Field("name"), t)
	c.bind(node.Child("parenthesized_variable_designation"), t)
}

func (c *extractor) query(node syntax.Node) {
	defer c.Close(c.Open())
	for clause := range node.Named() {
		switch clause.Kind() {
		case "from_clause", "join_clause":
			source := clause.Child("in").Next()
			c.bind(clause.Child("in").Previous(), cmp.Or(c.typeOf(lang.Uses, clause.Field("type")), c.Member(c.walk(source), lang.Element)))
			c.walk(clause.Child("on").Next())
			c.walk(clause.Child("equals").Next())
			c.bind(clause.Child("join_into_clause").Nth(0), lang.Unknown)
		case "let_clause":
			c.bind(clause.Nth(0), c.walk(clause.Nth(1)))
		case "identifier":
			c.bind(clause, lang.Unknown)
		default:
			c.children(clause)
		}
	}
}
