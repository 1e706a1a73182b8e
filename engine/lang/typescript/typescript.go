// Package typescript reads TypeScript, JavaScript and the scripts of Vue and
// Svelte components, and resolves their imports with nothing installed or built.
package typescript

import (
	"cmp"
	"slices"
	"sort"
	"strings"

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

// Scoping implements lang.Scoped.
func (Language) Scoping() lang.Scoping {
	return lang.Scoping{FilePrivate: true, Global: isGlobal, Provided: providedByNuxt, Constructor: "constructor", Prelude: prelude}
}

// isGlobal holds for what stands under "declare global", or in a declaration file that is no module.
func isGlobal(path string, facts *lang.Facts, id lang.SymbolID) bool {
	if parent := facts.Symbol(id).Parent; parent != 0 {
		return facts.Symbol(parent).Kind == lang.Module && facts.Symbol(parent).Name == "global"
	}
	return strings.HasSuffix(path, ".d.ts") && len(facts.Exports) == 0 &&
		!slices.ContainsFunc(facts.Imports, func(imp lang.Import) bool { return len(imp.Names) > 0 }) &&
		!slices.ContainsFunc(facts.Symbols, func(s lang.Symbol) bool { return s.Exported && s.Parent == 0 && s.Kind != lang.Module })
}

// Extract implements lang.Language.
func (Language) Extract(ext, src string) (*lang.Facts, error) {
	x := &extractor{facts: &lang.Facts{}, declared: map[declaration]lang.SymbolID{}, exported: map[string]bool{}}
	w := &walker{Builder: lang.NewBuilder(x.facts), x: x}
	for _, s := range scripts(ext, src) {
		if s.markup != nil {
			if err := w.markup(s); err != nil {
				return nil, err
			}
			continue
		}
		parts, gap, err := parse(s)
		if err != nil {
			return nil, err
		}
		x.facts.Gap = cmp.Or(x.facts.Gap, gap)
		for i, p := range parts {
			x.enter(p)
			if i == 0 {
				x.facts.Doc = cmp.Or(x.facts.Doc, p.fileDoc())
			}
			if p.root.Kind() == "ERROR" {
				x.unfinished(p.root, scope{outer: p.root})
			}
			x.statements(p.root, scope{})
			x.imports()
			w.statements(p.root)
		}
	}
	x.markExported()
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
	// places, objects and importAt tell the walker which symbols and imports the part's nodes gave.
	places   map[member][]place
	objects  map[syntax.Node]lang.SymbolID
	importAt map[syntax.Node]int
	// hidesRequire remembers which scopes declare a require of their own.
	hidesRequire map[syntax.Node]bool
}

func (x *extractor) enter(p part) {
	x.part, x.places, x.objects, x.importAt = p, map[member][]place{}, map[syntax.Node]lang.SymbolID{}, map[syntax.Node]int{}
}

type member struct {
	parent lang.SymbolID
	name   string
}

// place is the bytes of a part that declare a symbol.
type place struct {
	id         lang.SymbolID
	start, end int
}

// symbolAt returns the symbol of a name in parent whose declaration holds n, or 0.
func (x *extractor) symbolAt(parent lang.SymbolID, name string, n syntax.Node) lang.SymbolID {
	places := x.places[member{parent, name}]
	at, _ := n.Span()
	if i := sort.Search(len(places), func(i int) bool { return places[i].end > at }); i < len(places) && places[i].start <= at {
		return places[i].id
	}
	return 0
}
