// Package ruby reads Ruby. It resolves requires along the load paths of gems and
// applications, and constants to the files that define them.
package ruby

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

var parser = syntax.NewGrammar(grammar.Language())

// The Scope of a require says where its path starts, if not on the load path.
// That of a constant lists the modules around it by their dotted names, outermost first.
const (
	fromFile = "__dir__"
	fromRoot = "Rails.root"
	// loadPath is the Scope of a folder, relative to the file, that is added to the load path.
	loadPath = "$LOAD_PATH"
)

// Language is Ruby.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "ruby" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".rb", ".rake", ".ru", ".gemspec"} }

// Scoping implements lang.Scoped. A top-level method is seen only by the files that require its own.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{Namespace: reopening, FilePrivate: true, CallsDown: true, Constructor: "initialize", Prelude: prelude}
}

// reopening is the key of the files that can reopen one another's classes: those of one gem or application.
func reopening(file string, _ *lang.Facts) string {
	parts := strings.Split(file, "/")
	for i, part := range parts {
		switch part {
		case "app", "config", "lib", "spec", "test":
			return strings.Join(parts[:i], "/")
		}
	}
	return ""
}

// Extract implements lang.Language.
func (Language) Extract(_, src string) (*lang.Facts, error) {
	tree, err := parser.Parse(src)
	if err != nil {
		return nil, err
	}
	r := &extractor{
		Writer: nominal.NewWriter(tree), fields: map[member]lang.ExprID{}, methods: map[member][]lang.SymbolID{},
		made: map[syntax.Node][]lang.SymbolID{}, paths: map[string]string{},
	}
	r.declareAll(tree.Root(), &section{})
	r.children(tree.Root())
	for id, s := range r.Facts.Symbols {
		if s.Kind == lang.Field && s.Type == lang.Unknown {
			r.SetType(lang.SymbolID(id+1), r.Func("", r.fields[member{s.Parent, "@" + s.Name}]))
		}
	}
	return r.Facts, nil
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver { return newResolver(tree) }

type extractor struct {
	*nominal.Writer
	// fields holds what was first assigned to each instance variable.
	fields  map[member]lang.ExprID
	methods map[member][]lang.SymbolID
	// made holds the symbols that a call such as attr_reader declares.
	made map[syntax.Node][]lang.SymbolID
	// paths holds the local variables that are paths.
	paths map[string]string
	// frame tells the local variables of the method or class around the walk from those outside it.
	frame string
	// method is the name of the method around the walk.
	method string
}

// member is a name inside a class or module.
type member struct {
	owner lang.SymbolID
	name  string
}
