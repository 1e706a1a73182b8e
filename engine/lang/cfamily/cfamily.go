// Package cfamily reads C and C++, and finds included files as the project's build would.
//
// It works on tokens and has no grammar. Before preprocessing, C is not in any grammar:
// macros stand for attributes, types and whole statements, and #if cuts through
// declarations. Matching brackets and reading the heads of declarations survives both.
package cfamily

import (
	_ "embed"
	"slices"

	"corbel/engine/lang"
)

//go:embed prelude.hpp.txt
var prelude string

var (
	sourceExtensions = []string{".cpp", ".cc", ".cxx", ".c++", ".cu", ".c"}
	headerExtensions = []string{".h", ".hpp", ".hh", ".hxx", ".h++", ".cuh", ".inl", ".ipp", ".tpp", ".tcc"}
	extensions       = slices.Concat(sourceExtensions, headerExtensions)
)

// Language is C and C++.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "c" }

// Extensions implements lang.Language.
func (Language) Extensions() []string { return extensions }

// Scoping implements lang.Scoped.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{
		Namespace: func(string, *lang.Facts) string { return "" },
		Includes:  true, FilePrivate: true, ImplicitSelf: true, Prelude: prelude,
	}
}

// Extract implements lang.Language. The code under every condition counts, but for #if 0.
func (Language) Extract(ext, src string) (*lang.Facts, error) {
	text := preprocess(src)
	facts := &lang.Facts{Imports: text.includes, Doc: text.fileDoc()}
	e := extractor{Builder: lang.NewBuilder(facts), facts: facts, source: text, header: slices.Contains(headerExtensions, ext)}
	e.cpp = ext != ".c" && (ext != ".h" || looksLikeCpp(text.tokens))
	e.tokens, facts.Gap = nest(text.tokens, e.cpp)
	if text.unclosed > 0 {
		facts.Gap = syntaxError(text.unclosed)
	}
	const looksPerByte = 100
	e.fuel = looksPerByte * (len(src) + 1000)
	e.declarations(0)
	if e.macrosBefore(int32(len(src))); e.fuel <= 0 {
		facts.Gap = "too much of it does not read as code"
	}
	return facts, nil
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver { return newResolver(tree) }

// extractor walks tokens by position. They are well nested and end in closing
// brackets, so every walk stops at the closing bracket of the group that it is in.
type extractor struct {
	*lang.Builder
	*source
	facts       *lang.Facts
	cpp, header bool
	place
	// fuel bounds the looks at tokens, so that text which is not code cannot be read over and over.
	fuel int
	// template is the position of the "<" of the declaration being read, or 0.
	template int
	// defined holds the names of the structs that have a body in this file, once asked for.
	defined map[string]bool
}

// place is where in a file the walk is.
type place struct {
	// owner is the parent of what is declared here, and namespace the innermost one around it.
	owner, namespace lang.SymbolID
	// scope is where a look-up of a name starts.
	scope lang.SymbolID
	// hidden is set where other files cannot use what is declared.
	hidden bool
	// inCode is set in a function or a macro, where declarations are not symbols.
	inCode bool
	// self is what "this" stands for, and fixture the class whose members a test sees.
	self, fixture lang.ExprID
}

func (e *extractor) text(i int) string { return e.tokens[i].text }

func (e *extractor) is(i int, c class) bool {
	e.fuel--
	return e.tokens[i].class == c
}

// more reports whether a walk goes on at i: the group has not ended, and there is fuel.
func (e *extractor) more(i int) bool { return !e.is(i, closer) && e.fuel > 0 }

// after returns the position that follows the token at i, or the whole group if it opens one.
func (e *extractor) after(i int) int { return max(i, int(e.tokens[i].pair)) + 1 }

// until returns the first position from i that holds one of two texts, or else the end of the group.
func (e *extractor) until(i int, a, b string) int {
	for !e.is(i, closer) && e.text(i) != a && e.text(i) != b {
		i = e.after(i)
	}
	return i
}
