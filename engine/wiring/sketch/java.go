package sketch

import (
	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"corbel/engine/lang/syntax"
)

var javaGrammar = syntax.NewGrammar(grammar.Language())

func readJava(_, source string) []*Node {
	tree, err := javaGrammar.Parse(source)
	if err != nil {
		return nil
	}
	return effects(all(tree.Root(), java))
}

func java(n syntax.Node) *Node {
	field := func(name string) *Node { return java(n.Field(name)) }
	switch n.Kind() {
	case "", "import_declaration", "package_declaration":
		return nil
	case "identifier", "type_identifier":
		return named(Name, n.Text(), n.Line())
	case "this":
		return named(Name, Self, n.Line())
	case "string_literal":
		return pieces(n, n.Line(), java)
	case "field_access":
		return named(Member, n.Field("field").Text(), n.Line(), field("object"))
	case "scoped_identifier", "scoped_type_identifier":
		return named(Member, n.Nth(1).Text(), n.Line(), java(n.Nth(0)))
	case "parenthesized_expression", "generic_type":
		return java(n.Nth(0))
	case "binary_expression":
		if n.Field("operator").Kind() == "+" {
			return node(Join, field("left"), field("right"))
		}
	case "method_invocation":
		callee := field("name")
		if n.Field("object").OK() {
			callee = named(Member, n.Field("name").Text(), n.Field("name").Line(), field("object"))
		}
		return named(Call, "", n.Field("name").Line(), append([]*Node{callee}, all(n.Field("arguments"), java)...)...)
	case "object_creation_expression", "annotation", "marker_annotation":
		return named(Call, "", n.Line(), append([]*Node{either(field("type"), field("name"))}, all(n.Field("arguments"), java)...)...)
	case "element_value_pair":
		return keyed(n.Field("key").Text(), field("value"))
	case "element_value_array_initializer", "array_initializer":
		return node(List, all(n, java)...)
	case "variable_declarator":
		return node(Declare, field("name"), either(field("value"), typed(java(n.Parent().Field("type")))))
	case "assignment_expression":
		if n.Field("operator").Kind() == "=" {
			return node(Assign, field("left"), field("right"))
		}
	case "return_statement":
		return node(Return, java(n.Nth(0)))
	case "lambda_expression":
		return headed(Func, "", n.Line(), Head{}, field("body"))
	case "method_declaration", "constructor_declaration":
		head := Head{Decorators: annotations(n), Params: all(n.Field("parameters"), func(p syntax.Node) *Node {
			return declare(p.Field("name").Text(), typed(java(p.Field("type"))))
		})}
		name := n.Field("name")
		// A method does not hide a field of its name, nor a constructor its class.
		return declare(name.Text()+"()", headed(Func, name.Text(), name.Line(), head, all(n.Field("body"), java)...))
	case "class_declaration", "interface_declaration", "record_declaration", "enum_declaration":
		head, name := Head{Decorators: annotations(n)}, n.Field("name")
		head.Params = append(all(n.Field("superclass"), java), all(n.Field("interfaces").Nth(0), java)...)
		return declare(name.Text(), headed(Class, name.Text(), name.Line(), head, all(n.Field("body"), java)...))
	case "modifiers":
		return nil
	}
	return run(Other, all(n, java)...)
}

func annotations(declaration syntax.Node) []*Node { return all(declaration.Child("modifiers"), java) }
