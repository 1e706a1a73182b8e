package typescript

import (
	"strconv"
	"strings"

	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"corbel/engine/lang/syntax"
)

var (
	jsGrammar  = syntax.NewGrammar(javascript.Language())
	tsGrammar  = syntax.NewGrammar(typescript.LanguageTypescript())
	tsxGrammar = syntax.NewGrammar(typescript.LanguageTSX())
)

// part is a parsed run of top-level statements. A sound file has just one.
type part struct {
	root syntax.Node
	// src is the part as written. The tree's text has the same offsets, but may be respelled.
	src string
	// above is the number of line breaks in the file before the part.
	above int32
}

// line is the line of the file that n starts on.
func (p part) line(n syntax.Node) int32 { return p.above + n.Line() }

// written returns n's source up to inner, or all of it if inner is no node.
func (p part) written(n, inner syntax.Node) string {
	start, _ := n.Span()
	return p.src[start : start+len(n.TextBefore(inner))]
}

// parse parses a script, and says why if some of it could not be read.
func parse(s script) (parts []part, gap string, err error) {
	grammar := grammarOf(s.ext)
	tree, text, err := parseLeniently(grammar, s.text)
	if err != nil {
		return nil, "", err
	}
	var cuts []int
	gap = tree.Gap
	if number, ok := strings.CutPrefix(gap, syntaxGap); ok {
		line, _ := strconv.Atoi(number)
		gap, cuts = syntaxGap+strconv.Itoa(line+int(s.above)), restarts(tree.Root(), text)
	}
	if len(cuts) == 0 {
		return []part{{tree.Root(), s.text, s.above}}, gap, nil
	}
	start, above := 0, s.above
	for _, end := range append(cuts, len(text)) {
		piece, err := grammar.Parse(text[start:end])
		if err != nil {
			return nil, "", err
		}
		parts = append(parts, part{piece.Root(), s.text[start:end], above})
		start, above = end, above+int32(strings.Count(text[start:end], "\n"))
	}
	return parts, gap, nil
}

func grammarOf(ext string) *syntax.Grammar {
	switch ext {
	case ".ts", ".mts", ".cts":
		return tsGrammar
	case ".tsx":
		return tsxGrammar
	}
	return jsGrammar
}

// parseLeniently tries again where the grammar falls short of the language. It
// returns the tree with the text that it was parsed from.
func parseLeniently(grammar *syntax.Grammar, src string) (*syntax.Tree, string, error) {
	tree, err := grammar.Parse(src)
	if err != nil || !strings.HasPrefix(tree.Gap, "syntax error") {
		return tree, src, err
	}
	second := grammar
	if grammar == jsGrammar {
		// JavaScript with Flow's annotations mostly reads as TSX.
		second = tsxGrammar
	}
	if text := respell(src, second); text != src || second != grammar {
		if again, err := second.Parse(text); err == nil && (again.Gap == "" || second == grammar) {
			return again, text, nil
		}
	}
	return tree, src, nil
}

// syntaxGap starts a tree's Gap that has a line.
const syntaxGap = "syntax error at line "

// restarts returns the offsets at which to parse a broken script afresh, so that
// one error cannot swallow the declarations after it: those of the unindented
// declarations outside comments and templates, each with the comments above it.
func restarts(root syntax.Node, src string) []int {
	var literals []syntax.Node
	for n := range root.Descendants() {
		if kind := n.Kind(); kind == "comment" || kind == "template_string" {
			literals = append(literals, n)
		}
	}
	var offsets []int
	at, lead := 0, 0
	for line := range strings.Lines(src) {
		quoted := false
		for ; len(literals) > 0; literals = literals[1:] {
			if start, end := literals[0].Span(); end > at {
				quoted = start < at
				break
			}
		}
		if !quoted && lead > 0 && startsDeclaration(line) {
			offsets = append(offsets, lead)
		}
		at += len(line)
		leads := quoted && literals[0].IsComment() || line[0] == '@' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*")
		if !leads {
			lead = at
		}
	}
	return offsets
}

func startsDeclaration(line string) bool {
	switch word, _, _ := strings.Cut(line, " "); word {
	case "import", "export", "function", "async", "class", "abstract", "interface", "type", "enum", "namespace", "declare", "const", "let", "var":
		return true
	}
	return false
}
