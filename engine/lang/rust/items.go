package rust

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

func (e *extractor) items(list syntax.Node) {
	for n := range list.Named() {
		e.item(n)
	}
}

// item walks n if it is an item, and reports whether it was.
func (e *extractor) item(n syntax.Node) bool {
	switch n.Kind() {
	case "use_declaration":
		if !e.inBlock { // a block takes its own first
			e.useTree(n.Field("argument"), "", reexport(n))
		}
	case "extern_crate_declaration":
		e.externCrate(n)
	case "mod_item":
		e.mod(n)
	case "foreign_mod_item":
		e.items(n.Field("body"))
	case "function_item", "function_signature_item":
		kind := lang.Function
		if e.From != e.module.symbol {
			kind = lang.Method
		}
		e.define(n, kind, n.Field("body"), e.function)
	case "struct_item", "union_item":
		e.define(n, lang.Class, n.Child("field_declaration_list"), e.structure)
	case "enum_item":
		e.define(n, lang.Enum, n.Field("body"), e.variants)
	case "trait_item":
		e.define(n, lang.Interface, n.Field("body"), e.trait)
	case "type_item", "associated_type":
		e.define(n, lang.Type, syntax.Node{}, e.typed)
	case "const_item":
		e.define(n, lang.Constant, n.Child("="), e.typed)
	case "static_item":
		e.define(n, lang.Variable, n.Child("="), e.typed)
	case "impl_item":
		e.impl(n)
	case "macro_definition":
		e.macroRules(n)
	case "macro_invocation", "expression_statement", "ERROR":
		if e.inBlock {
			return false
		}
		if n.Kind() == "macro_invocation" {
			e.invocation(n)
		} else {
			e.items(n)
		}
	case "attribute_item", "inner_attribute_item":
	default:
		return false
	}
	return true
}

func public(item syntax.Node) bool {
	visibility := item.Child("visibility_modifier")
	return visibility.OK() && !visibility.Child("self").OK()
}

// declare adds the symbol of an item whose signature ends at body. It gives 0 for one that is no symbol.
func (e *extractor) declare(n syntax.Node, kind lang.Kind, name string, body syntax.Node) lang.SymbolID {
	if e.inBlock || name == "" || name == "_" {
		return 0
	}
	s := lang.Symbol{
		Name: name, Kind: kind, Parent: e.From, Line: e.line(n), EndLine: e.offset + n.EndLine(), Doc: outerDoc(n),
		Signature: lang.Signature(strings.TrimRight(n.TextBefore(body), ";, \n")), Exported: public(n),
	}
	if e.From != 0 { // variants, and the items of a trait or of its impl, are as visible as their parent
		parent := e.facts.Symbol(e.From)
		s.Exported = s.Exported || parent.Exported && parent.Kind != lang.Class && parent.Kind != lang.Module
	}
	return e.facts.Add(s)
}

// define declares a named item, and walks it with its type parameters bound. walk gives the symbol's Type.
func (e *extractor) define(n syntax.Node, kind lang.Kind, body syntax.Node, walk func(syntax.Node, lang.SymbolID) lang.ExprID) {
	defer e.Close(e.Open())
	outer, id := e.From, e.declare(n, kind, identifier(n.Field("name")), body)
	if id != 0 {
		e.From = id
	}
	if kind.IsType() && kind != lang.Type {
		e.Bind("Self", e.Symbol(id))
	}
	e.generics(n, e.Symbol(id), nil)
	e.SetType(id, walk(n, id))
	e.From = outer
}

func (e *extractor) typed(n syntax.Node, _ lang.SymbolID) lang.ExprID {
	defer e.expr(n.Field("value"))
	return e.Either(e.typeOf(n.Field("type")), e.typeOf(n.Field("bounds")))
}

func (e *extractor) function(n syntax.Node, _ lang.SymbolID) lang.ExprID {
	var params []lang.ExprID
	self, _ := e.Local("Self")
	e.Bind("self", self)
	for param := range n.Field("parameters").Named() {
		if pattern := param.Field("pattern"); param.Kind() == "parameter" && pattern.Kind() != "self" {
			params = append(params, e.typeOf(param.Field("type")))
			e.pattern(pattern, params[len(params)-1])
		}
	}
	result := e.result(n)
	e.block(n.Field("body"))
	return e.Func("", result, params...)
}

func (e *extractor) structure(n syntax.Node, _ lang.SymbolID) lang.ExprID {
	body := n.Field("body")
	if body.Kind() == "ordered_field_declaration_list" {
		return e.Tuple(e.positional(body)...)
	}
	for field := range body.Named() {
		if field.Kind() == "field_declaration" {
			e.define(field, lang.Field, syntax.Node{}, e.typed)
		}
	}
	return lang.Unknown
}

// positional returns the types of a tuple struct's or a tuple variant's fields.
func (e *extractor) positional(list syntax.Node) (fields []lang.ExprID) {
	for field := range list.Named() {
		if field.FieldName() == "type" {
			fields = append(fields, e.typeOf(field))
		}
	}
	return fields
}

func (e *extractor) variants(n syntax.Node, id lang.SymbolID) lang.ExprID {
	variant := func(n syntax.Node, _ lang.SymbolID) lang.ExprID {
		body, value := n.Field("body"), e.Symbol(id)
		if body.Kind() == "ordered_field_declaration_list" {
			return e.Func("", value, e.positional(body)...)
		}
		for field := range body.Named() {
			if field.Kind() == "field_declaration" {
				value = e.Field(identifier(field.Field("name")), e.typeOf(field.Field("type")), value)
			}
		}
		return value
	}
	for item := range n.Field("body").Named() {
		if item.Kind() == "enum_variant" {
			e.define(item, lang.Constant, syntax.Node{}, variant)
		}
	}
	return lang.Unknown
}

func (e *extractor) trait(n syntax.Node, _ lang.SymbolID) (supertraits lang.ExprID) {
	for bound := range n.Field("bounds").Named() {
		supertraits = e.Either(supertraits, e.named(lang.Extends, bound))
	}
	e.items(n.Field("body"))
	return supertraits
}

func (e *extractor) impl(n syntax.Node) {
	defer e.Close(e.Open())
	target, trait, body := n.Field("type"), n.Field("trait"), n.Field("body")
	base := target
	for base.Field("type").OK() || base.Kind() == "dynamic_type" { // through &, *, dyn and type arguments
		if base.Kind() == "dynamic_type" {
			base = base.Field("trait")
		} else {
			base = base.Field("type")
		}
	}
	name := strings.ReplaceAll(lang.Signature(base.Text()), "::", ".")
	// The linker finds the type by this name, so the type of crate::a::B's own methods has to be in scope as B.
	if base.Kind() == "scoped_type_identifier" && !trait.OK() {
		name = identifier(base.Field("name"))
		_, i := e.writtenOut(joinPath(pathText(base.Field("path")), name), e.line(base))
		e.facts.Imports[i].Names = []lang.Binding{{Name: name, As: name}}
	}
	outer, id := e.From, e.declare(n, lang.Extension, name, body)
	if id != 0 {
		e.From = id
	}
	e.generics(n, e.NameIn(e.module.symbol, name), func(param string) int { return position(target.Field("type_arguments"), param) })
	e.Bind("Self", e.typeOf(target))
	supertypes := lang.Unknown
	if id != 0 && trait.OK() && !n.Child("!").OK() {
		supertypes, e.facts.Symbol(id).Exported = e.named(lang.Implements, trait), true
	}
	e.items(body)
	if id != 0 {
		// A Deref's target lends its members without being a supertype.
		if next := int(id); lastSegment(trait.Text()) == "Deref" && next < len(e.facts.Symbols) && e.facts.Symbols[next].Name == "Target" {
			supertypes = e.Field("*", lang.Unknown, e.facts.Symbols[next].Type)
		}
		e.facts.Symbol(id).Type = supertypes
	}
	e.From = outer
}
