package csharp

import (
	"regexp"
	"strings"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"

	"corbel/engine/lang/syntax"
)

var parser = syntax.NewGrammar(grammar.Language())

// filler is a letter that stands where the grammar wants an item of a collection, or before one that it takes for a keyword.
const filler = "\u02b9"

// parse parses src and, if the grammar refuses it, tries again without the forms
// that the grammar does not know. Every repair keeps the lines where they are.
func parse(src string) (*syntax.Tree, error) {
	tree, err := parser.Parse(src)
	for _, repair := range []func(string) string{withoutNewForms, firstBranches} {
		if err != nil || tree.Gap == "" {
			break
		}
		if repaired := repair(src); repaired != src {
			src = repaired
			tree, err = parser.Parse(src)
		}
	}
	return tree, err
}

// formPatterns match the forms that the grammar does not know.
type formPatterns struct{ empty, trailingComma, target, params *regexp.Regexp }

var newForms = sync.OnceValue(func() formPatterns {
	return formPatterns{
		empty:         regexp.MustCompile(`((?:[=(,:\[{]|=>|\?\?|\s\?|\breturn|\bis|\bnot|\bor)\s*\[)\]`),
		trailingComma: regexp.MustCompile(`([^\s\[,],)((?:\s|//[^\n]*\n)*\])`),
		target:        regexp.MustCompile(`\[((?:type|typevar|field|method|param|property|assembly|module)[\],.])`),
		params:        regexp.MustCompile(`\bparams ([\w.]+<)`),
	}
})

// withoutNewForms rewrites [], [a,], a [type] that is no attribute, and a params that is no array.
func withoutNewForms(src string) string {
	src = newForms().empty.ReplaceAllString(src, "${1}"+filler+"]")
	src = newForms().trailingComma.ReplaceAllString(src, "${1}"+filler+"${2}")
	src = newForms().target.ReplaceAllString(src, "["+filler+"${1}")
	return newForms().params.ReplaceAllString(src, "${1}")
}

// firstBranches keeps the first branch of each #if, as the grammar knows them only around whole statements.
func firstBranches(src string) string {
	var out strings.Builder
	depth, skipping := 0, 0 // skipping is the depth of the branch that is left out
	for line := range strings.Lines(src) {
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		switch directive = strings.TrimSpace(directive); {
		case !isDirective:
		case strings.HasPrefix(directive, "if"):
			depth++
		case strings.HasPrefix(directive, "el") && skipping == 0:
			skipping = depth
		case strings.HasPrefix(directive, "endif"):
			if skipping == depth {
				skipping = 0
			}
			depth--
		}
		if isDirective || skipping != 0 {
			line = "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}
