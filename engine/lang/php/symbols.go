package php

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// class is what is known of the class that the walk is in. An anonymous one has no id.
type class struct {
	id                         lang.SymbolID
	parent, interfaces, traits lang.ExprID
	// assigned has the first known value that its methods give each property.
	assigned variables
}

// declare adds a symbol for the declaration n, whose signature ends at end.
// It adds none, and returns 0, for what lacks a name or is in an anonymous class.
func (e *extractor) declare(n, end syntax.Node, name string, kind lang.Kind) lang.SymbolID {
	parent := e.module
	if kind == lang.Method || kind == lang.Field || kind == lang.Constant && strings.HasSuffix(n.Parent().Kind(), "declaration_list") {
		if parent = e.class.id; parent == 0 {
			return 0
		}
	}
	if name == "" {
		return 0
	}
	head := n.TextBefore(end)
	if attributes := n.Field("attributes"); attributes.OK() {
		head = head[min(len(head), len(n.TextBefore(attributes.Next()))):]
	}
	return e.facts.Add(lang.Symbol{
		Name: name, Kind: kind, Parent: parent, Line: n.Line(), EndLine: n.EndLine(),
		Signature: lang.Signature(strings.TrimSuffix(head, ";")), Doc: lang.Doc(n.CommentAbove()),
		Exported: !strings.EqualFold(n.Child("visibility_modifier").Text(), "private"),
	})
}

// within walks the inside of a symbol, which may be 0, and gives it the type that walk returns.
func (e *extractor) within(id lang.SymbolID, walk func() lang.ExprID) lang.ExprID {
	from := e.From
	e.From = cmp.Or(id, from)
	expr := walk()
	e.From = from
	e.SetType(id, expr)
	return expr
}

// classLike walks a class, interface, trait or enum, and returns its supertypes.
func (e *extractor) classLike(n syntax.Node, kind lang.Kind) lang.ExprID {
	outer := e.class
	defer func() { e.class = outer }()
	e.expr(n.Child("arguments"))
	e.class = class{id: e.declare(n, n.Field("body"), n.Field("name").Text(), kind), assigned: variables{}}
	doc := n.CommentAbove()
	defer e.declareTemplates(doc, e.class.id)()
	return e.within(e.class.id, func() lang.ExprID {
		e.expr(n.Field("attributes"))
		for name := range n.Child("base_clause").Named() {
			e.class.parent = e.Either(e.class.parent, e.named(e.inherits(lang.Extends), aClass, name))
		}
		for name := range n.Child("class_interface_clause").Named() {
			e.class.interfaces = e.Either(e.class.interfaces, e.named(e.inherits(lang.Implements), aClass, name))
		}
		e.class.parent = e.Either(e.tagged(doc, "@extends", ""), e.class.parent)
		e.class.interfaces = e.Either(e.tagged(doc, "@implements", ""), e.class.interfaces)
		e.expr(n.Field("body"))
		for i := int(e.class.id); i > 0 && i < len(e.facts.Symbols); i++ {
			if s := &e.facts.Symbols[i]; s.Parent == e.class.id && s.Kind == lang.Field && e.isVague(s.Type) {
				s.Type = cmp.Or(e.class.assigned[s.Name], s.Type)
			}
		}
		return e.Either(e.Either(e.class.traits, e.Either(e.class.parent, e.class.interfaces)), e.magicMembers(doc))
	})
}

// inherits keeps the function around an anonymous class from counting as a subtype.
func (e *extractor) inherits(kind lang.RefKind) lang.RefKind {
	if e.class.id == 0 {
		return lang.Uses
	}
	return kind
}

// useTraits walks "use A, B { A::run insteadof B; run as start; }".
func (e *extractor) useTraits(n syntax.Node) {
	for name := range n.Named() {
		if isName(name) {
			e.class.traits = e.Either(e.class.traits, e.named(e.inherits(lang.Extends), aClass, name))
		}
	}
	for rule := range n.Child("use_list").Named() {
		owner, method := e.class.traits, rule.Nth(0)
		if method.Kind() == "class_constant_access_expression" {
			owner, method = e.scope(method.Nth(0)), method.Nth(1)
		}
		as := method
		for part := range rule.Named() {
			if part.Kind() == "name" && rule.Kind() == "use_as_clause" {
				as = part
			}
		}
		chosen := e.UseMember(lang.Uses, owner, method.Text(), method.Line())
		e.class.traits = e.Either(e.Field(as.Text(), chosen, lang.Unknown), e.class.traits)
	}
}

// members walks a declaration of properties or constants. A property's name keeps
// its $, as a method may have the same name.
func (e *extractor) members(n syntax.Node, kind lang.Kind) {
	hooks, attributes, written, doc := n.Child("property_hook_list"), n.Field("attributes"), n.Field("type"), n.CommentAbove()
	var id lang.SymbolID
	for element := range n.Named() {
		name := element.Nth(0).Text()
		if !strings.HasSuffix(element.Kind(), "_element") || name == "" {
			continue
		}
		if id == 0 {
			id = e.declare(n, hooks, name, kind)
		} else { // the names of one declaration share all else
			next := *e.facts.Symbol(id)
			next.Name = name
			id = e.facts.Add(next)
		}
		e.within(id, func() lang.ExprID {
			e.expr(attributes)
			declared := e.Either(e.tagged(doc, "@var", name), e.typeOf(written))
			value := e.expr(element.Nth(1))
			for hook := range hooks.Named() {
				e.function(hook, e.fresh())
			}
			if kind == lang.Constant {
				return cmp.Or(declared, value)
			}
			return declared
		})
	}
}

func (e *extractor) enumCase(n syntax.Node) {
	e.within(e.declare(n, syntax.Node{}, n.Field("name").Text(), lang.Constant), func() lang.ExprID {
		e.children(n)
		return e.Symbol(e.class.id)
	})
}
