package typescript

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// typeOf walks a type and returns what it stands for.
func (w *walker) typeOf(n syntax.Node) lang.ExprID {
	switch n.Kind() {
	case "":
		return lang.Unknown
	case "type_identifier", "nested_type_identifier", "generic_type":
		return w.supertype(lang.Uses, n)
	case "predefined_type", "literal_type":
		switch n.Text() {
		case "any", "unknown", "object", "never", "null", "undefined":
			return lang.Unknown
		}
		return w.Outside()
	case "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation", "parenthesized_type",
		"readonly_type", "optional_type", "flow_maybe_type", "constraint", "default_type":
		return w.typeOf(n.Nth(0))
	case "union_type":
		return w.Union(w.typeOf(n.Nth(0)), w.typeOf(n.Nth(1)))
	case "intersection_type":
		return w.Either(w.typeOf(n.Nth(0)), w.typeOf(n.Nth(1)))
	case "array_type":
		return w.arrayOf(w.typeOf(n.Nth(0)))
	case "tuple_type":
		var items []lang.ExprID
		for item := range n.Named() {
			items = append(items, w.typeOf(cmp.Or(item.Field("type"), item)))
		}
		return w.tuple(items)
	case "rest_type":
		return w.Member(w.typeOf(n.Nth(0)), lang.Element)
	case "object_type", "interface_body":
		return w.objectType(n)
	case "function_type", "constructor_type":
		return w.function(n, lang.Unknown, lang.Unknown)
	case "lookup_type":
		return w.lookUp(w.typeOf(n.Nth(0)), n.Nth(1))
	case "type_query":
		return w.expr(n.Nth(0), lang.Unknown)
	case "member_expression", "call_expression": // import("x").T
		return w.expr(n, lang.Unknown)
	case "this_type":
		return w.class.self
	case "conditional_type":
		defer w.Close(w.Open())
		w.typeOf(n.Field("left"))
		w.typeOf(n.Field("right"))
		return w.Either(w.typeOf(n.Field("consequence")), w.typeOf(n.Field("alternative")))
	case "infer_type":
		w.Bind(n.Nth(0).Text(), w.typeOf(n.Nth(1)))
		return lang.Unknown
	}
	for part := range n.Named() {
		w.typeOf(part)
	}
	return w.Outside()
}

// supertype is typeOf for a place where a named type is used in a certain way.
func (w *walker) supertype(kind lang.RefKind, n syntax.Node) lang.ExprID {
	if n.Kind() != "generic_type" {
		return w.named(kind, n)
	}
	name, args := n.Field("name"), w.typeArguments(n)
	if len(args) == 1 && name.Text() == "ReturnType" {
		return w.Call(args[0])
	}
	return w.Apply(w.named(kind, name), args...)
}

func (w *walker) typeArguments(n syntax.Node) (args []lang.ExprID) {
	for arg := range n.Field("type_arguments").Named() {
		args = append(args, w.typeOf(arg))
	}
	return args
}

// lookUp returns the type T[index].
func (w *walker) lookUp(of lang.ExprID, index syntax.Node) lang.ExprID {
	if index.Kind() == "literal_type" {
		return w.UseMember(lang.Uses, of, unquote(index.Text()), w.x.line(index))
	}
	w.typeOf(index)
	return w.Member(of, lang.Element)
}

// typeParameters binds those of a declaration, whose symbol is owner if it has one.
func (w *walker) typeParameters(n syntax.Node, owner lang.SymbolID) {
	position := 0
	for p := range n.Field("type_parameters").Named() {
		name := p.Field("name").Text()
		w.Bind(name, lang.Unknown) // the constraint may name it
		bound := w.Either(w.typeOf(p.Field("constraint")), w.typeOf(p.Field("value")))
		if owner != 0 {
			bound = w.TypeParam(w.Symbol(owner), position, bound)
		}
		w.Bind(name, bound)
		position++
	}
}

// namedType walks an interface or an alias, and returns what it has besides its symbols.
func (w *walker) namedType(n syntax.Node) lang.ExprID {
	defer w.Close(w.Open())
	owner := lang.SymbolID(0)
	if w.From != 0 && w.From != w.frame.within && w.x.facts.Symbol(w.From).Kind.IsType() {
		owner = w.From
	}
	w.typeParameters(n, owner)
	supers := lang.Unknown
	for name := range n.Child("extends_type_clause").Named() {
		supers = w.Either(supers, w.supertype(lang.Extends, name))
	}
	return w.Either(w.typeOf(cmp.Or(n.Field("body"), n.Field("value"))), supers)
}

// objectType returns a record of those members of a type that are no symbols.
func (w *walker) objectType(body syntax.Node) lang.ExprID {
	record := w.Outside()
	for n := range body.Named() {
		switch key := n.Field("name"); n.Kind() {
		case "property_signature", "method_signature":
			name := w.key(key)
			content, isSymbol := w.declare(name, key, func() lang.ExprID {
				if n.Kind() == "method_signature" {
					return w.function(n, lang.Unknown, lang.Unknown)
				}
				return w.typeOf(n.Field("type"))
			})
			if !isSymbol && content != w.Outside() {
				record = w.Field(name, content, record)
			}
		case "call_signature", "construct_signature":
			record = w.Either(record, w.function(n, lang.Unknown, lang.Unknown))
		case "index_signature":
			record = w.indexSignature(n, record)
		}
	}
	return record
}

func (w *walker) indexSignature(n syntax.Node, rest lang.ExprID) lang.ExprID {
	defer w.Close(w.Open())
	clause := n.Child("mapped_type_clause")
	keys := cmp.Or(clause.Field("type"), n.Field("index_type"))
	w.Bind(clause.Field("name").Text(), w.Outside())
	element := w.typeOf(n.Field("type"))
	if keys.Kind() == "index_type_query" && n.Field("type").Nth(0).Kind() == "lookup_type" { // {[K in keyof T]: T[K]}
		return w.typeOf(keys.Nth(0))
	}
	w.typeOf(keys)
	return w.Field(lang.Element, element, rest)
}
