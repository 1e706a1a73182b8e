// Package rust reads Rust source, and resolves its paths in the module trees of a repository's crates.
package rust

import (
	_ "embed"
	"path"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

var parser = syntax.NewGrammar(grammar.Language())

//go:embed prelude.rs.txt
var prelude string

// Language is Rust.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "rust" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".rs"} }

// Scoping implements lang.Scoped. A module sees what the modules around it import, so imports are members.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{ImportsAreMembers: true, Main: namesake, Prelude: prelude}
}

// namesake is for "mod spawn; pub use spawn::spawn;", after which one import brings both the module and the function.
func namesake(file string) string {
	return path.Base(strings.TrimSuffix(strings.TrimSuffix(file, "/mod.rs"), ".rs"))
}

// Extract implements lang.Language. Conditions are ignored: the code under every cfg counts.
func (Language) Extract(_, src string) (*lang.Facts, error) {
	tree, err := parser.Parse(src)
	if err != nil {
		return nil, err
	}
	facts := &lang.Facts{Gap: tree.Gap, Doc: lang.FileDoc(innerDoc(tree.Root()))}
	e := extractor{Builder: lang.NewBuilder(facts), facts: facts, written: map[string]int{}}
	e.items(tree.Root())
	return facts, nil
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver { return newResolver(tree) }

type extractor struct {
	*lang.Builder
	facts *lang.Facts
	// module is the inline module that the walk is in.
	module inline
	// inBlock is set inside a block of code, whose items are not symbols.
	inBlock bool
	// offset is the number of lines before the text being walked, and
	// expansions the number of macro invocations around it.
	offset     int32
	expansions int
	// written gives the import of each path that is written out in code.
	written map[string]int
}

// inline describes a module that has its body in the file. The zero value is the file itself.
type inline struct {
	symbol lang.SymbolID
	// scope is its path from the file's module, and dir the folder of its own modules' files, as for spec.at.
	scope, dir string
}

func (e *extractor) line(n syntax.Node) int32 { return e.offset + n.Line() }

// identifier drops the mark of a raw identifier.
func identifier(n syntax.Node) string { return strings.TrimPrefix(n.Text(), "r#") }

func capitalised(name string) bool {
	name = strings.TrimLeft(name, "_")
	return name != "" && 'A' <= name[0] && name[0] <= 'Z'
}
