package typescript

import (
	"regexp"
	"sync"
)

// A respelling overwrites the first group of a pattern with a filler.
type respelling struct {
	pattern *regexp.Regexp
	filler  byte
}

// respellings cover valid syntax that the grammars reject.
var respellings = sync.OnceValue(func() []respelling {
	return []respelling{
		{regexp.MustCompile(`export (type) \*`), ' '},
		{regexp.MustCompile(`import (defer) \*`), ' '},
		// Attributes of a re-export.
		{regexp.MustCompile(`from ["'][^"'\n]*["'] ((?:with|assert) \{[^}\n]*\})`), ' '},
		// Variance of a type parameter.
		{regexp.MustCompile(`[<,]\s*(in out|in|out) [A-Z_]`), ' '},
		// A generic call signature that only a line break parts from the member before it.
		{regexp.MustCompile(`(?m)^[ \t]+(?:\)|<|\(|\w+\??[:(]).*[\w>\]]\n(?:\s*/\*(?:[^*]|\*+[^*/])*\*+/\n)?\s*([ \t])<[A-Z].*(?:>\(.*)?$`), ';'},
		// An ampersand in JSX text, as in "R&D" or in a link's query.
		{regexp.MustCompile(`[\w;](&)\w`), '_'},
	}
})

// typeImport matches the start of an import type where the grammar takes none: as
// the last type argument of a call, or before type arguments or array brackets.
var typeImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(import\(\s*["'][^"'\n]*["']\s*\))(?:\s*>\(|(?:\.[\w$]+)+(?:<|\[\]))`)
})

// respell rewrites what the grammars reject as something that they accept,
// keeping every offset and line break.
func respell(src string) string {
	text := []byte(src)
	for _, r := range respellings() {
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
