// Package php reads PHP source and resolves its names and includes.
//
// The extractor makes every name fully qualified, so an import's Spec is one of:
//
//	App\Cart                   a class, interface, trait or enum
//	App\Model\                 a namespace, imported to be a prefix
//	function App\total         a function, and likewise const
//	function [App\]total       one that is in the namespace, or else global
//	include {__DIR__}/a.php    a file; braces hold constants
//	define ROOT {__DIR__}/..   a constant that includes may build on
package php

import (
	"path"

	grammar "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// The words that start a Spec. The first three tell the sort of a name.
const (
	aClass    = ""
	aFunction = "function "
	aConstant = "const "
	anInclude = "include "
	aDefine   = "define "
)

var parser = syntax.NewGrammar(grammar.LanguagePHP())

// Language is PHP.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "php" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".php", ".phtml"} }

// Scoping implements lang.Scoped. Names in code go through imports, so the
// namespace only serves the types that doc comments name.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{
		CallsDown: true,
		Namespace: func(name string, facts *lang.Facts) string {
			if facts.Package == "" {
				return ""
			}
			return path.Dir(name) + " " + facts.Package
		},
		Constructor: "__construct",
		Prelude:     prelude(),
	}
}

// Extract implements lang.Language.
func (Language) Extract(_, src string) (*lang.Facts, error) {
	tree, err := parser.Parse(src)
	if err != nil {
		return nil, err
	}
	facts := &lang.Facts{Gap: tree.Gap}
	e := extractor{Builder: lang.NewBuilder(facts), facts: facts, imported: map[string]int{}, vars: variables{}}
	e.program(tree.Root())
	return facts, nil
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver { return newResolver(tree) }

type extractor struct {
	*lang.Builder
	facts *lang.Facts

	// namespace is empty or ends in a backslash. module is its symbol, in a file that has several.
	namespace string
	module    lang.SymbolID
	// aliases holds the namespace's use clauses, and imported the position of each Spec.
	aliases  map[string]*alias
	imported map[string]int

	class class
	vars  variables
	// templates are the type parameters that doc comments declare around the walk.
	templates map[string]lang.ExprID
	result    lang.ExprID // of the function's first return that says anything
}

// variables are those of one function. PHP has no block scope, and a function sees none of the file's.
type variables map[string]lang.ExprID

func (e *extractor) program(root syntax.Node) {
	namespaces := 0
	for child := range root.Named() {
		if child.Kind() == "namespace_definition" {
			namespaces++
		}
	}
	if first := root.Child("php_tag").Next(); first.IsComment() && !documents(first) {
		e.facts.Doc = lang.FileDoc(first.Text())
	}
	e.aliases = map[string]*alias{}
	for child := range root.Children() {
		if child.Kind() == "namespace_definition" {
			e.enterNamespace(child, namespaces > 1)
			child = child.Field("body")
		}
		if e.expr(child); e.module != 0 && child.IsNamed() {
			module := e.facts.Symbol(e.module)
			module.EndLine = max(module.EndLine, child.EndLine())
		}
	}
	e.markPrefixes()
}

// documents reports whether a comment belongs to the declaration under it.
func documents(comment syntax.Node) bool {
	switch next := comment.Next(); next.Kind() {
	case "class_declaration", "interface_declaration", "trait_declaration", "enum_declaration", "function_definition", "const_declaration":
		return next.CommentAbove() != ""
	}
	return false
}

func (e *extractor) enterNamespace(n syntax.Node, oneOfSeveral bool) {
	e.markPrefixes()
	name := n.Field("name").Text()
	e.namespace, e.module, e.aliases = "", 0, map[string]*alias{}
	switch {
	case name == "":
	case oneOfSeveral:
		e.namespace = name + `\`
		e.module = e.facts.Add(lang.Symbol{
			Name: name, Kind: lang.Module, Line: n.Line(), EndLine: n.EndLine(), Signature: lang.Signature("namespace " + name), Exported: true,
		})
	default:
		e.namespace, e.facts.Package = name+`\`, name
	}
	e.From = e.module
}
