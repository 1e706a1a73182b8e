package typescript

import (
	"iter"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// importCall records a call of import or require with a literal argument.
func (x *extractor) importCall(call syntax.Node) {
	callee := call.Field("function").Text()
	if callee != "import" && callee != "require" {
		return
	}
	spec := x.literal(call.Field("arguments").Nth(0))
	switch {
	case callee == "import" && inType(call):
		x.addImport(call, spec, lang.TypeOnly, nil)
	case callee == "import":
		var names []lang.Binding
		if call.Parent().Kind() == "await_expression" {
			names = bindings(call.Parent())
		}
		x.addImport(call, spec, lang.Dynamic, names)
	default:
		x.require(call, spec)
	}
}

func (x *extractor) require(call syntax.Node, spec string) {
	flags := lang.CommonJS
	for outer := call.Parent(); outer.OK(); outer = outer.Parent() {
		if x.declaresRequire(outer) {
			return
		}
		if isFunction(outer) {
			flags |= lang.Dynamic
		}
	}
	names := bindings(call)
	if assignment := call.Parent(); assignment.Kind() == "assignment_expression" {
		if name, ok := commonJSExport(assignment.Field("left")); ok {
			flags |= lang.Reexport
			if names = []lang.Binding{{As: name}}; name == "" {
				names = []lang.Binding{{Name: "*"}, {Name: "default", As: "default"}}
			}
		}
	}
	x.addImport(call, spec, flags, names)
}

// inType reports whether an import() stands in a type.
func inType(n syntax.Node) bool {
	for n.Parent().Kind() == "member_expression" {
		n = n.Parent()
	}
	switch kind := n.Parent().Kind(); kind {
	case "as_expression", "satisfies_expression":
		return n != n.Parent().Nth(0)
	case "constraint":
		return true
	default:
		return strings.HasPrefix(kind, "type_") || strings.HasSuffix(kind, "_type")
	}
}

// bindings returns the names that a declaration takes from the module that value yields.
func bindings(value syntax.Node) []lang.Binding {
	member := ""
	for value.Parent().Kind() == "parenthesized_expression" {
		value = value.Parent()
	}
	if value.Parent().Kind() == "member_expression" {
		value = value.Parent()
		member = value.Field("property").Text()
	}
	if value.Parent().Kind() != "variable_declarator" {
		return nil
	}
	target := value.Parent().Field("name")
	if target.Kind() == "identifier" {
		return []lang.Binding{{Name: member, As: target.Text()}}
	}
	if member != "" || target.Kind() != "object_pattern" {
		return nil
	}
	var names []lang.Binding
	for p := range target.Named() {
		if p.Kind() == "object_assignment_pattern" {
			p = p.Field("left")
		}
		if p.Kind() == "shorthand_property_identifier_pattern" {
			names = append(names, lang.Binding{Name: p.Text(), As: p.Text()})
		} else if as := p.Field("value"); as.Kind() == "identifier" {
			names = append(names, lang.Binding{Name: unquote(p.Field("key").Text()), As: as.Text()})
		}
	}
	return names
}

// declaresRequire reports whether n is a scope with a require of its own making.
func (x *extractor) declaresRequire(n syntax.Node) bool {
	hides, known := x.hidesRequire[n]
	if !known {
		if x.hidesRequire == nil {
			x.hidesRequire = map[syntax.Node]bool{}
		}
		hides = bindsRequire(n.Field("parameters")) || bindsRequire(n.Field("parameter"))
		for child := range n.Named() {
			hides = hides || isOwnRequire(child) || isOwnRequire(child.Field("declaration"))
		}
		x.hidesRequire[n] = hides
	}
	return hides
}

func isOwnRequire(statement syntax.Node) bool {
	switch statement.Kind() {
	case "function_declaration":
		return bindsRequire(statement.Field("name"))
	case "lexical_declaration", "variable_declaration":
		for d := range statement.Named() {
			// What createRequire returns is Node's own require.
			if bindsRequire(d.Field("name")) && !strings.Contains(d.Field("value").Text(), "createRequire") {
				return true
			}
		}
	}
	return false
}

func bindsRequire(pattern syntax.Node) bool {
	for name := range boundNames(pattern) {
		if name.Text() == "require" {
			return true
		}
	}
	return false
}

// boundNames yields the identifiers that a pattern or a parameter list declares.
func boundNames(pattern syntax.Node) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) { yieldBound(pattern, yield) }
}

func yieldBound(n syntax.Node, yield func(syntax.Node) bool) bool {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		return yield(n)
	case "pair_pattern":
		return yieldBound(n.Field("value"), yield)
	case "assignment_pattern", "object_assignment_pattern":
		return yieldBound(n.Field("left"), yield)
	case "required_parameter", "optional_parameter":
		return yieldBound(n.Field("pattern"), yield)
	case "object_pattern", "array_pattern", "rest_pattern", "formal_parameters":
		for child := range n.Named() {
			if !yieldBound(child, yield) {
				return false
			}
		}
	}
	return true
}

func isFunction(n syntax.Node) bool {
	switch n.Kind() {
	case "arrow_function", "function_expression", "generator_function", "function_declaration", "generator_function_declaration", "method_definition":
		return true
	}
	return false
}
