package csharp

import (
	"cmp"
	"strings"

	"corbel/engine/lang/syntax"
)

// identifier is a simple name without its type arguments, and without the @ that lets a keyword be one.
func identifier(node syntax.Node) string {
	if node.Kind() == "generic_name" {
		node = node.Nth(0)
	}
	return strings.TrimLeft(node.Text(), "@"+filler)
}

func lastName(node syntax.Node) string { return identifier(cmp.Or(node.Field("name"), node)) }

// arity spells the number of type parameters or arguments in a list, as in <,>.
func arity(list syntax.Node) string {
	if !list.OK() {
		return ""
	}
	spelt := "<"
	for child := range list.Children() {
		if child.Kind() == "," {
			spelt += ","
		}
	}
	return spelt + ">"
}

// dotted spells a name with arities for its type arguments. It is empty if node is no name.
func dotted(node syntax.Node) string {
	switch node.Kind() {
	case "identifier", "generic_name":
		return identifier(node) + arity(node.Child("type_argument_list"))
	case "alias_qualified_name":
		return rootMark + dotted(node.Field("name"))
	case "qualified_name", "member_access_expression":
		if qualifier := dotted(node.Nth(0)); qualifier != "" {
			return qualifier + "." + dotted(node.Field("name"))
		}
	}
	return ""
}
