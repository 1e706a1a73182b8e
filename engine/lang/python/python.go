// Package python reads Python source, with its calls, and resolves its imports.
package python

import (
	"path"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

var parser = syntax.NewGrammar(grammar.Language())

// Language is Python, with its stub files.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "python" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".py", ".pyi"} }

// Scoping implements lang.Scoped.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{
		ImportsAreMembers: true, WildcardsTakeExported: true, CallsDown: true,
		Submodule: submodule, Ambient: fixtureFiles, Constructor: "__init__", Prelude: prelude(),
	}
}

// submodule returns the files that a package's attribute may load, or the package around a module.
func submodule(file, name string) []string {
	dir, base := path.Split(file)
	isPackage := base == "__init__.py" || base == "__init__.pyi"
	switch {
	case name == lang.Outer && isPackage:
		dir = path.Join(dir, "..")
	case name == lang.Outer:
	case isPackage:
		dir += name
		return []string{dir + "/__init__.py", dir + ".py", dir + "/__init__.pyi", dir + ".pyi"}
	default:
		return nil
	}
	return []string{path.Join(dir, "__init__.py"), path.Join(dir, "__init__.pyi")}
}

// Extract implements lang.Language.
func (Language) Extract(_, src string) (*lang.Facts, error) {
	tree, err := parser.Parse(src)
	if err != nil {
		return nil, err
	}
	root := tree.Root()
	facts := &lang.Facts{Gap: tree.Gap, Doc: lang.FileDoc(untitled(docstring(root.Nth(0))))}
	firstImport := addImports(facts, root)
	symbols := addSymbols(facts, root)
	markExported(facts, root)
	addBody(facts, root, symbols, firstImport)
	return facts, nil
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver { return newResolver(tree) }
