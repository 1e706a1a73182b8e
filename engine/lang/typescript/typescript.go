// Package typescript reads TypeScript, JavaScript and the scripts of Vue and
// Svelte components, and resolves their imports with nothing installed or built.
package typescript

import (
	"cmp"
	"slices"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// Language is TypeScript and JavaScript, which import one another.
type Language struct{}

// Name implements lang.Language.
func (Language) Name() string { return "typescript" }

// Extensions implements lang.Language.
func (Language) Extensions() []string {
	return []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"}
}

// Extract implements lang.Language.
func (Language) Extract(ext, src string) (*lang.Facts, error) {
	x := &extractor{facts: &lang.Facts{}, declared: map[declaration]lang.SymbolID{}, exported: map[string]bool{}}
	for _, s := range scripts(ext, src) {
		parts, gap, err := parse(s)
		if err != nil {
			return nil, err
		}
		x.facts.Gap = cmp.Or(x.facts.Gap, gap)
		for i, p := range parts {
			x.part = p
			if i == 0 {
				x.facts.Doc = cmp.Or(x.facts.Doc, p.fileDoc())
			}
			if p.root.Kind() == "ERROR" {
				x.unfinished(p.root, scope{outer: p.root})
			}
			x.statements(p.root, scope{})
			x.imports()
		}
	}
	x.markExported()
	slices.SortStableFunc(x.facts.Imports, func(a, b lang.Import) int { return cmp.Compare(a.Line, b.Line) })
	return x.facts, nil
}

// extractor gathers the facts of one file, one part at a time.
type extractor struct {
	part
	facts *lang.Facts
	// declared finds the symbol that an overload or a second accessor repeats.
	declared map[declaration]lang.SymbolID
	// exported holds the top-level names that are exported apart from their declaration.
	exported map[string]bool
	// hidesRequire remembers which scopes declare a require of their own.
	hidesRequire map[syntax.Node]bool
}
