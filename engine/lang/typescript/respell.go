package typescript

import (
	"regexp"
	"sync"

	"corbel/engine/lang/syntax"
	"corbel/engine/lazy"
)

// A respelling overwrites the first group of a pattern with a filler.
type respelling struct {
	pattern *regexp.Regexp
	filler  byte
	// only is the one grammar that it is safe for, or nil for any.
	only *syntax.Grammar
}

// lineAfterMember matches the indent after a member of a type that has no semicolon.
const lineAfterMember = `[\w>\]}'"]\n(?:\s*/\*(?:[^*]|\*+[^*/])*\*+/\n|\s*//.*\n)*\s*([ \t])`

// respellings cover valid syntax that the grammars reject.
var respellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{regexp.MustCompile(`export (type) \*`), ' ', nil},
		{regexp.MustCompile(`import (defer) \*`), ' ', nil},
		// Attributes of a re-export.
		{regexp.MustCompile(`from ["'][^"'\n]*["'] ((?:with|assert) \{[^}\n]*\})`), ' ', nil},
		// Variance of a type parameter.
		{regexp.MustCompile(`[<,]\s*(in out|in|out) [A-Z_]`), ' ', nil},
		// Members that read as the rest of the line before: <T>(x: T), or a name such as in2.
		{regexp.MustCompile(lineAfterMember + `<(?:[A-Z]|const |\n)`), ';', tsGrammar},
		{regexp.MustCompile(lineAfterMember + `(?:in|instanceof)(?:[\d_$]\w*)?\??:`), ';', nil},
		// An ampersand in JSX text, as in "R&D" or in a link's query.
		{regexp.MustCompile(`[\w;](&)\w`), '_', tsxGrammar},
	}
})

// typeImport matches the start of an import type where the grammar takes none: as
// the last type argument of a call, or before type arguments or array brackets.
var typeImport = lazy.Regexp(`(import\(\s*["'][^"'\n]*["']\s*\))(?:\s*>\(|(?:\.[\w$]+)+(?:<|\[\]))`)

// respell rewrites what a grammar rejects as something that it accepts,
// keeping every offset and line break.
func respell(src string, grammar *syntax.Grammar) string {
	text := []byte(src)
	for _, r := range respellings() {
		if r.only != nil && r.only != grammar {
			continue
		}
		for _, m := range r.pattern.FindAllStringSubmatchIndex(src, -1) {
			fill(text[m[2]:m[3]], r.filler)
		}
	}
	for _, m := range typeImport().FindAllStringSubmatchIndex(src, -1) {
		fill(text[m[2]:m[3]], ' ')
		copy(text[m[2]:], respelledImport)
	}
	return string(text)
}

// respelledImport is the identifier that stands for import("x") in respelled text.
const respelledImport = "$$$$$$"

func fill(text []byte, filler byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = filler
		}
	}
}
