package sketch

import (
	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"corbel/engine/lang/syntax"
)

var pythonGrammar = syntax.NewGrammar(grammar.Language())

func readPython(_, source string) []*Node {
	tree, err := pythonGrammar.Parse(source)
	if err != nil {
		return nil
	}
	return effects(all(tree.Root(), python))
}

func python(n syntax.Node) *Node {
	field := func(name string) *Node { return python(n.Field(name)) }
	switch n.Kind() {
	case "", "import_statement", "import_from_statement":
		return nil
	case "identifier", "true":
		return named(Name, n.Text(), n.Line())
	case "string":
		return pieces(n, n.Line(), python)
	case "concatenated_string":
		return node(Join, all(n, python)...)
	case "attribute":
		return named(Member, n.Field("attribute").Text(), n.Field("attribute").Line(), field("object"))
	case "parenthesized_expression", "await", "type", "decorator", "list_splat", "as_pattern_target":
		return python(n.Nth(0))
	case "binary_operator":
		switch n.Field("operator").Kind() {
		case "+":
			return node(Join, field("left"), field("right"))
		case "%":
			return named(Call, "", n.Line(), named(Member, "formatted", n.Line(), field("left")), field("right"))
		}
	case "boolean_operator":
		return node(Either, field("left"), field("right"))
	case "conditional_expression":
		return node(Either, python(n.Nth(0)), run(Other, python(n.Nth(1))), python(n.Nth(2)))
	case "call":
		return named(Call, "", n.Field("arguments").Line(), append([]*Node{field("function")}, all(n.Field("arguments"), python)...)...)
	case "keyword_argument":
		return keyed(n.Field("name").Text(), field("value"))
	case "list", "tuple", "set":
		return node(List, all(n, python)...)
	case "assignment":
		return node(bindingOf(n), field("left"), either(field("right"), typed(field("type"))))
	case "augmented_assignment":
		if n.Field("operator").Kind() == "+=" {
			return node(bindingOf(n), field("left"), node(Join, field("left"), field("right")))
		}
	case "as_pattern":
		return node(Declare, field("alias"), python(n.Nth(0)))
	case "return_statement":
		return node(Return, python(n.Nth(0)))
	case "for_statement":
		return node(Each, field("left"), field("right"), field("body"))
	case "lambda":
		return headed(Func, "", n.Line(), Head{Params: all(n.Field("parameters"), pythonParam)}, node(Return, field("body")))
	case "function_definition", "class_definition":
		return declare(n.Field("name").Text(), pythonDefinition(n))
	case "decorated_definition":
		return field("definition")
	}
	return run(Other, all(n, python)...)
}

// bindingOf tells a variable, which an assignment always declares, from an attribute.
func bindingOf(assignment syntax.Node) Op {
	if assignment.Field("left").Kind() == "attribute" {
		return Assign
	}
	return Declare
}

func pythonParam(p syntax.Node) *Node {
	name := p
	if p.Kind() != "identifier" {
		name = p.Nth(0)
	}
	return node(Declare, python(name), either(typed(python(p.Field("type"))), python(p.Field("value"))))
}

func pythonDefinition(n syntax.Node) *Node {
	var head Head
	outer := n
	if n.Parent().Kind() == "decorated_definition" {
		outer = n.Parent()
		for decorator := range outer.Named() {
			if decorator != n {
				head.Decorators = append(head.Decorators, python(decorator))
			}
		}
	}
	name, body := n.Field("name").Text(), all(n.Field("body"), python)
	if n.Kind() == "class_definition" {
		head.Params = all(n.Field("superclasses"), python)
		return headed(Class, name, n.Line(), head, body...)
	}
	head.Params = all(n.Field("parameters"), pythonParam)
	if first := n.Field("parameters").Nth(0).Text(); (first == "self" || first == "cls") && outer.Parent().Parent().Kind() == "class_definition" {
		head.Params, body = head.Params[1:], append([]*Node{declare(first, named(Name, Self, 0))}, body...)
	}
	return headed(Func, name, n.Line(), head, body...)
}
