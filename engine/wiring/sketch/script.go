package sketch

import (
	"slices"
	"strings"

	"corbel/engine/lang/syntax"
	"corbel/engine/lang/typescript"
)

// script reads JavaScript or TypeScript that starts some lines down its file.
type script struct{ above int32 }

func readScript(ext, source string) (top []*Node) {
	for root, above := range typescript.Trees(ext, source) {
		top = append(top, all(root, script{above}.read)...)
	}
	return effects(top)
}

func (s script) line(n syntax.Node) int32 { return s.above + n.Line() }

func (s script) read(n syntax.Node) *Node {
	field := func(name string) *Node { return s.read(n.Field(name)) }
	switch n.Kind() {
	case "", "import_statement", "interface_declaration", "type_alias_declaration", "number":
		return nil
	case "identifier", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return named(Name, n.Text(), s.line(n))
	case "this":
		return named(Name, Self, s.line(n))
	case "string", "template_string":
		return pieces(n, s.line(n), s.read)
	case "member_expression":
		return named(Member, n.Field("property").Text(), s.line(n.Field("property")), field("object"))
	case "nested_type_identifier":
		return named(Member, n.Field("name").Text(), s.line(n), field("module"))
	case "subscript_expression":
		if key := field("index"); key.Is(Literal) {
			return named(Member, key.Text, key.Line, field("object"))
		}
	case "parenthesized_expression", "await_expression", "non_null_expression", "as_expression", "satisfies_expression", "spread_element",
		"type_annotation", "generic_type", "instantiation_expression", "decorator":
		return s.read(n.Nth(0))
	case "binary_expression":
		switch n.Field("operator").Kind() {
		case "+":
			return node(Join, field("left"), field("right"))
		case "||", "??":
			return node(Either, field("left"), field("right"))
		}
	case "ternary_expression":
		return node(Either, run(Other, field("condition")), field("consequence"), field("alternative"))
	case "call_expression", "new_expression":
		return s.call(n)
	case "array":
		return node(List, all(n, s.read)...)
	case "object", "object_pattern", "enum_body":
		return node(Table, all(n, s.property)...)
	case "assignment_pattern", "object_assignment_pattern":
		return field("left")
	case "arrow_function", "function_expression", "generator_function", "method_definition":
		return s.function(n)
	case "function_declaration", "generator_function_declaration":
		return declare(n.Field("name").Text(), s.function(n))
	case "class":
		return s.class(n)
	case "class_declaration", "abstract_class_declaration":
		return declare(n.Field("name").Text(), s.class(n))
	case "enum_declaration":
		return declare(n.Field("name").Text(), field("body"))
	case "variable_declarator":
		return node(Declare, field("name"), either(field("value"), typed(field("type"))))
	case "assignment_expression":
		return s.assignment(n)
	case "augmented_assignment_expression":
		if n.Field("operator").Kind() == "+=" {
			return node(Assign, field("left"), node(Join, field("left"), field("right")))
		}
	case "export_statement":
		return s.export(n)
	case "return_statement":
		return node(Return, s.read(n.Nth(0)))
	case "for_in_statement":
		return node(Each, field("left"), field("right"), field("body"))
	case "statement_block":
		return run(Block, all(n, s.read)...)
	}
	return run(Other, all(n, s.read)...)
}

func (s script) call(n syntax.Node) *Node {
	list := n.Field("arguments")
	args, callee := all(list, s.read), n.Nth(0)
	if text := callee.Text(); (text == "require" || text == "import") && len(args) > 0 && args[0].Is(Literal) {
		return named(Load, args[0].Text, s.line(n))
	}
	if !list.OK() {
		list = n
	}
	return named(Call, "", s.line(list), append([]*Node{s.read(callee)}, args...)...)
}

func nameOf(key syntax.Node) string { return strings.Trim(key.Text(), `"'`) }

func (s script) property(n syntax.Node) *Node {
	switch n.Kind() {
	case "pair", "pair_pattern", "enum_assignment":
		return keyed(nameOf(n.Nth(0)), s.read(n.Field("value")))
	case "method_definition":
		return keyed(nameOf(n.Field("name")), s.read(n))
	case "spread_element", "rest_pattern":
		return keyed("", s.read(n))
	}
	value := s.read(n)
	return keyed(value.LastName(), value)
}

func (s script) function(n syntax.Node) *Node {
	var head Head
	var body []*Node
	if only := n.Field("parameter"); only.OK() {
		head.Params = []*Node{node(Declare, s.read(only), nil)}
	}
	for p := range n.Field("parameters").Named() {
		if !p.Field("pattern").OK() {
			head.Params = append(head.Params, node(Declare, s.read(p), s.read(p.Field("right"))))
			continue
		}
		name := p.Field("pattern")
		head.Params = append(head.Params, node(Declare, s.read(name), either(s.read(p.Field("value")), typed(s.read(p.Field("type"))))))
		if p.Child("accessibility_modifier").OK() || p.Child("readonly").OK() {
			body = append(body, node(Assign, named(Member, name.Text(), 0, named(Name, Self, 0)), s.read(name)))
		}
	}
	if code := n.Field("body"); code.Kind() == "statement_block" {
		body = append(body, all(code, s.read)...)
	} else {
		body = append(body, node(Return, s.read(code)))
	}
	line := s.line(n)
	if name := n.Field("name"); name.OK() {
		line = s.line(name)
	}
	return headed(Func, nameOf(n.Field("name")), line, head, body...)
}

func (s script) decorators(n syntax.Node) (found []*Node) {
	for child := range n.Named() {
		if child.Kind() == "decorator" {
			found = append(found, s.read(child))
		}
	}
	return found
}

func (s script) class(n syntax.Node) *Node {
	head := Head{Decorators: s.decorators(n)}
	if n.Parent().Kind() == "export_statement" {
		head.Decorators = append(head.Decorators, s.decorators(n.Parent())...)
	}
	if base := n.Child("class_heritage").Nth(0); base.Kind() == "extends_clause" {
		head.Params = []*Node{s.read(base.Nth(0))}
	} else if base.OK() {
		head.Params = []*Node{s.read(base)}
	}
	var members, above []*Node
	for member := range n.Field("body").Named() {
		name := nameOf(member.Field("name")) + nameOf(member.Field("property"))
		switch member.Kind() {
		case "decorator": // TypeScript's grammar puts them beside their method
			above = append(above, s.read(member))
			continue
		case "method_definition":
			method := s.function(member)
			method.Decorators = slices.Concat(above, s.decorators(member))
			members = append(members, declare(name, method))
		case "public_field_definition", "field_definition":
			members = append(members, declare(name, either(s.read(member.Field("value")), typed(s.read(member.Field("type"))))))
		}
		above = nil
	}
	return headed(Class, n.Field("name").Text(), s.line(n.Field("body")), head, members...)
}

func (s script) assignment(n syntax.Node) *Node {
	target, value := n.Field("left"), s.read(n.Field("right"))
	switch owner := target.Field("object").Text(); {
	case target.Text() == "module.exports":
		return declare(Default, value)
	case owner == "module.exports" || owner == "exports":
		return declare(target.Field("property").Text(), value)
	}
	return node(Assign, s.read(target), value)
}

func (s script) export(n syntax.Node) *Node {
	if n.Field("source").OK() { // the index has re-exports among the imports
		return nil
	}
	if declaration := n.Field("declaration"); declaration.OK() {
		if n.Child("default").OK() {
			return declare(Default, s.read(declaration))
		}
		return s.read(declaration)
	}
	if list := n.Child("export_clause"); list.OK() {
		return run(Other, all(list, func(item syntax.Node) *Node {
			name, alias := item.Field("name"), nameOf(item.Field("alias"))
			switch alias {
			case "":
				return nil
			case "default":
				alias = Default
			}
			return declare(alias, s.read(name))
		})...)
	}
	if value := n.Field("value"); value.OK() {
		return declare(Default, s.read(value))
	}
	return declare(Default, s.read(n.Nth(0)))
}
