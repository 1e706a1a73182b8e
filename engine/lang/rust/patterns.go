package rust

import (
	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// pattern binds the names of a pattern that is matched against value.
func (e *extractor) pattern(n syntax.Node, value lang.ExprID) {
	switch n.Kind() {
	case "identifier":
		if name := identifier(n); capitalised(name) { // a constant, or a variant
			e.name(lang.Uses, name, e.line(n))
		} else {
			e.Bind(name, value)
		}
	case "scoped_identifier":
		e.named(lang.Uses, n)
	case "tuple_pattern":
		e.positions(n, func(i int) lang.ExprID { return e.Nth(value, i) })
	case "tuple_struct_pattern":
		switch name := n.Field("type"); name.Text() {
		case "Some", "Ok", "Poll::Ready":
			e.positions(n, func(int) lang.ExprID { return e.Member(value, lang.Element) })
		case "Err":
			e.positions(n, func(int) lang.ExprID { return e.Member(value, "__error") })
		default:
			shape := e.named(lang.Uses, name)
			if name.Kind() == "scoped_identifier" && !isModule(name.Field("path")) {
				if variant := identifier(name.Field("name")); value != lang.Unknown { // the value knows the enum's type arguments
					shape = e.First(variant, e.Member(value, variant), shape)
				}
				e.positions(n, func(i int) lang.ExprID { return e.Param(shape, i) })
			} else { // a struct, or an imported variant
				e.positions(n, func(i int) lang.ExprID { return e.Either(e.Param(shape, i), e.Nth(shape, i)) })
			}
		}
	case "struct_pattern":
		shape := e.named(lang.Uses, n.Field("type"))
		for field := range n.Named() {
			if field.Kind() != "field_pattern" {
				continue
			}
			name := identifier(field.Field("name"))
			if member := e.UseMember(lang.Uses, shape, name, e.line(field)); field.Field("pattern").OK() {
				e.pattern(field.Field("pattern"), member)
			} else {
				e.Bind(name, member)
			}
		}
	case "slice_pattern":
		value = e.Member(value, lang.Element)
		fallthrough
	case "ref_pattern", "mut_pattern", "reference_pattern", "or_pattern", "captured_pattern":
		for part := range n.Named() {
			e.pattern(part, value)
		}
	}
}

// positions matches the items of a tuple. Those after ".." have no known position.
func (e *extractor) positions(tuple syntax.Node, item func(int) lang.ExprID) {
	i, counted := 0, true
	for part := range tuple.Children() {
		switch {
		case part.Kind() == ",":
			i++
		case part.Kind() == "remaining_field_pattern":
			counted = false
		case !part.IsNamed() || part.FieldName() == "type":
		case counted:
			e.pattern(part, item(i))
		default:
			e.pattern(part, lang.Unknown)
		}
	}
}
