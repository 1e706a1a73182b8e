package rust

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// typeOf walks a type, records what it refers to, and returns what it stands for. References are seen through.
func (e *extractor) typeOf(n syntax.Node) (result lang.ExprID) {
	switch n.Kind() {
	case "type_identifier", "scoped_type_identifier", "generic_type", "generic_type_with_turbofish":
		return e.named(lang.Uses, n)
	case "reference_type", "pointer_type", "type_binding", "higher_ranked_trait_bound":
		return e.typeOf(n.Field("type"))
	case "abstract_type", "dynamic_type":
		return e.typeOf(n.Field("trait"))
	case "bracketed_type":
		return e.typeOf(n.Nth(0))
	case "qualified_type":
		return e.Either(e.typeOf(n.Field("type")), e.typeOf(n.Field("alias")))
	case "bounded_type", "trait_bounds":
		for bound := range n.Named() {
			result = e.Either(result, e.typeOf(bound))
		}
	case "tuple_type":
		return e.Tuple(e.typesOf(n)...)
	case "array_type":
		e.expr(n.Field("length"))
		return e.standard("Vec", e.typeOf(n.Field("element")))
	case "function_type":
		return e.Func("", e.result(n), e.typesOf(n.Field("parameters"))...)
	case "primitive_type", "unit_type", "never_type":
		return e.Outside()
	}
	return result
}

func (e *extractor) typesOf(list syntax.Node) (all []lang.ExprID) {
	for n := range list.Named() {
		if n.Kind() != "lifetime" {
			all = append(all, e.typeOf(n))
		}
	}
	return all
}

func (e *extractor) result(function syntax.Node) lang.ExprID {
	if n := function.Field("return_type"); n.OK() {
		return e.typeOf(n)
	}
	return e.Outside()
}

// standard is one of the prelude's collections, of item.
func (e *extractor) standard(name string, item lang.ExprID) lang.ExprID {
	return e.Apply(e.NameIn(0, name), item)
}

// position returns the place of a name among type arguments, or -1.
func position(arguments syntax.Node, name string) int {
	i := 0
	for n := range arguments.Named() {
		if n.Text() == name {
			return i
		}
		if n.Kind() != "lifetime" {
			i++
		}
	}
	return -1
}

// generics binds an item's type parameters as those of owner. place gives each one's position there, if not its own.
func (e *extractor) generics(item syntax.Node, owner lang.ExprID, place func(string) int) {
	params := item.Field("type_parameters")
	for param := range params.Named() { // a bound may name any of them
		if name := param.Field("name"); name.OK() {
			e.Bind(name.Text(), lang.Unknown)
		}
	}
	i := 0
	for param := range params.Named() {
		if param.Kind() != "type_parameter" && param.Kind() != "const_parameter" {
			continue
		}
		name, at := param.Field("name").Text(), i
		if i++; place != nil {
			at = place(name)
		}
		e.Bind(name, e.TypeParam(owner, at, e.typeOf(param.Field("bounds"))))
	}
	for predicate := range item.Child("where_clause").Named() {
		name, bounds := predicate.Field("left").Text(), e.typeOf(predicate.Field("bounds"))
		if known, ok := e.Local(name); ok {
			e.Bind(name, e.Either(known, bounds))
		}
	}
}

// named walks a path, in a type or in an expression, whose last name is used in a certain way.
func (e *extractor) named(kind lang.RefKind, n syntax.Node) lang.ExprID {
	switch n.Kind() {
	case "identifier", "type_identifier", "self":
		return e.name(kind, identifier(n), e.line(n))
	case "scoped_identifier", "scoped_type_identifier":
		name, prefix := n.Field("name"), n.Field("path")
		if isModule(prefix) {
			return e.inModule(kind, pathText(prefix)+"::"+identifier(name), e.line(name))
		}
		return e.associated(kind, e.named(lang.Uses, prefix), identifier(name), e.line(name))
	case "generic_type", "generic_type_with_turbofish":
		return e.Apply(e.named(kind, n.Field("type")), e.typesOf(n.Field("type_arguments"))...)
	case "generic_function":
		return e.Apply(e.named(kind, n.Field("function")), e.typesOf(n.Field("type_arguments"))...)
	case "field_expression":
		return e.member(kind, e.expr(n.Field("value")), identifier(n.Field("field")), e.line(n.Field("field")))
	case "bracketed_type", "higher_ranked_trait_bound", "function_type":
		return e.typeOf(n)
	}
	return e.expr(n)
}

// isModule goes by the convention that only modules and crates have lower-case names among what can start a path.
func isModule(prefix syntax.Node) bool {
	switch prefix.Kind() {
	case "", "crate", "self", "super":
		return true
	case "identifier":
		return !capitalised(identifier(prefix))
	case "scoped_identifier":
		return !capitalised(identifier(prefix.Field("name"))) && isModule(prefix.Field("path"))
	}
	return false
}

// name is a bare name.
func (e *extractor) name(kind lang.RefKind, name string, line int32) lang.ExprID {
	expr, local := e.Local(name)
	if !local {
		expr = e.NameIn(e.module.symbol, name)
	}
	if !local || e.isImport(expr, name) {
		e.Ref(kind, expr, line)
	}
	return expr
}

// inModule is an item named by its module, as in io::Error.
func (e *extractor) inModule(kind lang.RefKind, path string, line int32) lang.ExprID {
	switch head, _, _ := strings.Cut(path, "::"); head {
	case "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize":
		return e.Outside()
	}
	expr, _ := e.writtenOut(e.expand(path), line)
	e.Ref(kind, expr, line)
	return expr
}

// associated is owner::name, for a type.
func (e *extractor) associated(kind lang.RefKind, owner lang.ExprID, name string, line int32) lang.ExprID {
	switch {
	case kind != lang.Calls:
		return e.UseMember(kind, owner, name, line)
	case name == "default" || name == "from": // often derived, and then declared nowhere
		e.UseMethod(owner, name, line)
		return e.Func("", owner)
	}
	return e.UseMethod(owner, name, line)
}

// member is x.name, for a value.
func (e *extractor) member(kind lang.RefKind, x lang.ExprID, name string, line int32) lang.ExprID {
	if kind != lang.Calls {
		return e.UseMember(kind, x, name, line)
	}
	method := e.UseMethod(x, name, line)
	if name == "clone" || name == "to_owned" {
		return e.Func("", x)
	}
	return method
}
