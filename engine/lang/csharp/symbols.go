package csharp

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

// declareAll adds the usings and symbols in a file, a namespace or a type's body.
func (c *extractor) declareAll(body syntax.Node, parent lang.SymbolID) {
	for node := range body.Named() {
		switch node.Kind() {
		case "using_directive":
			c.using(node)
		case "namespace_declaration", "file_scoped_namespace_declaration":
			c.namespace(node, func(body syntax.Node) { c.declareAll(body, parent) })
		case "class_declaration", "struct_declaration", "record_declaration":
			c.declareType(node, lang.Class, parent)
		case "interface_declaration":
			c.declareType(node, lang.Interface, parent)
		case "enum_declaration":
			c.declareType(node, lang.Enum, parent)
		case "delegate_declaration":
			c.declareType(node, lang.Type, parent)
		case "method_declaration", "constructor_declaration", "destructor_declaration", "operator_declaration", "conversion_operator_declaration":
			c.declareMethod(node, parent)
		case "property_declaration", "event_declaration", "indexer_declaration":
			name := cmp.Or(identifier(node.Field("name")), indexer)
			c.Declare(node, c.symbol(node, name, cmp.Or(node.Field("accessors"), node.Field("value")), lang.Field, parent), "")
		case "enum_member_declaration":
			c.Declare(node, c.symbol(node, identifier(node.Field("name")), syntax.Node{}, lang.Constant, parent), "")
		case "field_declaration", "event_field_declaration":
			c.declareFields(node, parent)
		case "preproc_if", "preproc_elif", "preproc_else", "ERROR":
			c.declareAll(node, parent)
		}
	}
}

// namespace visits the body of a namespace. One without a body lasts to the end of the file.
func (c *extractor) namespace(node syntax.Node, visit func(syntax.Node)) {
	outer := c.Scope
	c.Scope = nominal.Join(outer, dotted(node.Field("name")))
	if body := node.Field("body"); body.OK() {
		visit(body)
		c.Scope = outer
	}
}

func (c *extractor) using(node syntax.Node) {
	imp, alias := lang.Import{Spec: dotted(usingTarget(node)), Line: node.Line()}, node.Field("name")
	switch {
	case imp.Spec == "": // an alias of a tuple or an array
		return
	case alias.OK():
		imp.Names = []lang.Binding{{Name: lastName(usingTarget(node)), As: identifier(alias)}}
	case node.Child("static").OK():
		imp.Names = []lang.Binding{{Name: "*"}}
	}
	if c.AddImport(imp); node.Child("global").OK() {
		c.Facts.Imports[len(c.Facts.Imports)-1].Scope = rootMark
	}
}

func usingTarget(using syntax.Node) syntax.Node { return cmp.Or(using.Nth(1), using.Nth(0)) }

// symbol describes a declaration whose signature ends before body.
func (c *extractor) symbol(node syntax.Node, name string, body syntax.Node, kind lang.Kind, parent lang.SymbolID) lang.Symbol {
	head, first := node.TextBefore(body), node.Nth(0)
	for ; first.Kind() == "attribute_list" || first.IsComment() || strings.HasPrefix(first.Kind(), "preproc"); first = first.Next() {
		head = node.TextBefore(body)[min(len(node.TextBefore(first.Next())), len(node.TextBefore(body))):]
	}
	open := parent != 0 && (c.Facts.Symbol(parent).Kind == lang.Interface || c.Facts.Symbol(parent).Kind == lang.Enum)
	return lang.Symbol{
		Name: name, Kind: kind, Parent: parent, Line: node.Line(), EndLine: node.EndLine(),
		Signature: lang.Signature(strings.ReplaceAll(strings.TrimRight(head, "; \t\n"), filler, "")), Doc: doc(node.CommentAbove()),
		Exported: has(node, "public") || !has(node, "private") && (open || has(node, "protected")),
	}
}

func (c *extractor) declareType(node syntax.Node, kind lang.Kind, parent lang.SymbolID) {
	s, suffix := c.symbol(node, identifier(node.Field("name")), node.Field("body"), kind, parent), arity(node.Child("type_parameter_list"))
	id := c.Declare(node, s, suffix)
	if id == 0 {
		return
	}
	if id == 1 {
		c.Facts.Package = c.Scope
	}
	if !has(node, "file") {
		c.Publish(id, parent, c.Scope, s.Name+suffix)
	}
	if node.Kind() == "record_declaration" {
		for parameter := range node.Child("parameter_list").Named() {
			s := c.symbol(parameter, identifier(parameter.Field("name")), parameter.Child("="), lang.Field, id)
			s.Exported = true
			c.Declare(parameter, s, "")
		}
	}
	c.declareAll(node.Field("body"), id)
}

// declareMethod adds a method. An extension method is a Function, and is published in its namespace and its class.
func (c *extractor) declareMethod(node syntax.Node, parent lang.SymbolID) {
	name := identifier(node.Field("name"))
	switch node.Kind() {
	case "destructor_declaration":
		name = "~" + name
	case "operator_declaration":
		name = "operator " + node.Field("operator").Text()
	case "conversion_operator_declaration":
		name = "operator " + lang.Signature(node.Field("type").Text())
	}
	s := c.symbol(node, name, cmp.Or(node.Child("constructor_initializer"), node.Field("body")), lang.Method, parent)
	if isExtension(node) {
		s.Kind = lang.Function
	}
	if id := c.Declare(node, s, ""); id != 0 && s.Kind == lang.Function {
		c.Publish(id, 0, c.Scope, extensionMark+name)
		c.Publish(id, parent, c.Scope, extensionMark+name)
	}
}

func isExtension(method syntax.Node) bool { return has(method.Field("parameters").Nth(0), "this") }

func (c *extractor) declareFields(node syntax.Node, parent lang.SymbolID) {
	kind, variables := lang.Field, node.Child("variable_declaration")
	if has(node, "const") {
		kind = lang.Constant
	}
	s := c.symbol(node, "", variables.Child("variable_declarator"), kind, parent)
	head := s.Signature
	for declarator := range variables.Named() {
		if declarator.Kind() == "variable_declarator" {
			s.Name = identifier(declarator.Field("name"))
			s.Signature = lang.Signature(head + " " + s.Name)
			c.Declare(declarator, s, "")
		}
	}
}

// has reports whether a declaration has a modifier.
func has(node syntax.Node, modifier string) bool {
	for child := range node.Children() {
		if child.Kind() == "modifier" && child.Text() == modifier {
			return true
		}
	}
	return false
}
