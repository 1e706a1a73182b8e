package jvm

import (
	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

var javaParser = syntax.NewGrammar(grammar.Language())

type java struct{ file }

func extractJava(src string) (*lang.Facts, error) {
	tree, err := javaParser.Parse(src)
	if err != nil {
		return nil, err
	}
	j := java{file{nominal.NewWriter(tree)}}
	j.declareAll(tree.Root(), 0)
	j.children(tree.Root())
	return j.Facts, nil
}

// declareAll adds the imports and symbols in a file or in a type's body.
func (j java) declareAll(body syntax.Node, parent lang.SymbolID) {
	for node := range body.Named() {
		switch node.Kind() {
		case "package_declaration":
			j.Facts.Package, j.Facts.Doc = dotted(node), lang.FileDoc(node.CommentAbove())
		case "import_declaration":
			j.addImport(dotted(node), "", node.Child("asterisk").OK(), node.Line())
		case "class_declaration", "record_declaration":
			j.declareType(node, lang.Class, parent)
		case "interface_declaration", "annotation_type_declaration":
			j.declareType(node, lang.Interface, parent)
		case "enum_declaration":
			j.declareType(node, lang.Enum, parent)
		case "method_declaration", "constructor_declaration", "compact_constructor_declaration", "annotation_type_element_declaration":
			kind := lang.Method
			if parent == 0 {
				kind = lang.Function
			}
			j.Declare(node, j.symbol(node, node, node.Field("body"), kind, parent), "")
		case "enum_constant":
			s := j.symbol(node, node, node.Field("body"), lang.Constant, parent)
			s.Exported = true
			j.Declare(node, s, "")
		case "field_declaration", "constant_declaration":
			j.declareFields(node, parent)
		case "enum_body_declarations", "ERROR":
			j.declareAll(node, parent)
		}
	}
}

// symbol describes a declaration, whose name is a field of named.
func (j java) symbol(node, named, body syntax.Node, kind lang.Kind, parent lang.SymbolID) lang.Symbol {
	inInterface := parent != 0 && j.Facts.Symbol(parent).Kind == lang.Interface
	return lang.Symbol{
		Name: named.Field("name").Text(), Kind: kind, Parent: parent, Line: node.Line(), EndLine: node.EndLine(),
		Signature: signature(node, body), Doc: lang.Doc(node.CommentAbove()),
		Exported: has(node, "public") || has(node, "protected") || inInterface && !has(node, "private"),
	}
}

func (j java) declareType(node syntax.Node, kind lang.Kind, parent lang.SymbolID) {
	s := j.symbol(node, node, node.Field("body"), kind, parent)
	id := j.Declare(node, s, "")
	if id == 0 {
		return
	}
	j.Publish(id, parent, j.Facts.Package, s.Name)
	for component := range node.Field("parameters").Named() {
		s := j.symbol(component, parameterName(component).Parent(), syntax.Node{}, lang.Field, id)
		s.Exported = true
		j.Declare(component, s, "")
	}
	j.declareAll(node.Field("body"), id)
}

func (j java) declareFields(node syntax.Node, parent lang.SymbolID) {
	kind := lang.Field
	if node.Kind() == "constant_declaration" || has(node, "static") && has(node, "final") {
		kind = lang.Constant
	}
	s := j.symbol(node, node, node.Field("declarator"), kind, parent)
	head := s.Signature
	for declarator := range node.Named() {
		if declarator.Kind() == "variable_declarator" {
			s.Name = declarator.Field("name").Text()
			s.Signature = lang.Signature(head + " " + s.Name + declarator.Field("dimensions").Text())
			j.Declare(declarator, s, "")
		}
	}
}

func parameterName(parameter syntax.Node) syntax.Node {
	if parameter.Kind() == "spread_parameter" {
		parameter = parameter.Child("variable_declarator")
	}
	return parameter.Field("name")
}
