package guide

import (
	"fmt"
	"strings"
	"unicode"

	"corbel/engine/lazy"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/privacy"
)

// page is Markdown in the form that formatters such as Prettier leave alone.
type page struct{ strings.Builder }

func (p *page) paragraph(format string, args ...any) {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// list writes items under a heading, or nothing if there are none.
func (p *page) list(heading string, items []string) {
	if len(items) > 0 {
		p.paragraph("%s\n\n%s", heading, strings.Join(items, "\n"))
	}
}

// item gives an entry of a list, with what is said of it, if anything.
func item(name, about string) string {
	return strings.TrimSuffix("- "+name+": "+about, ": ")
}

// atMost cuts a list to a number of entries, and then ends it with one that says where the rest is.
func atMost(items []string, n int, rest string) []string {
	if len(items) <= n {
		return items
	}
	return append(items[:n:n], rest)
}

// code makes a code span, in which nothing is a tag, a link or an import.
func code(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ReplaceAll(strings.TrimSpace(text), "\n", "; "))
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codes(texts []string) string { return phrase.List(lists.Map(texts, code)) }

var (
	// pieces finds the words of a line, where a code span with the punctuation around it is one.
	pieces = lazy.Regexp("[^ `]*(?:``[^`]+``|`[^`]+`)[^ ]*|[^ ]+")
	// spanned is such a code span, with nothing but letters and plain punctuation around it.
	spanned = lazy.Regexp("^[\\pL(\"':]*(?:``[^`]+``|`[^`]+`)[\\pL)\"'.,;:?…-]*$")
	// active finds what Markdown gives a meaning, and the @ with which Claude Code imports a file.
	active = lazy.Regexp("[`<\\[*@\\\\]|~~|&\\w+;|\\b_|_\\b")
	// opening finds a first word that would start a heading, a quotation or a list.
	opening = lazy.Regexp(`^(?:[#>]|[-+=]+$|\d+[.)]$)`)
)

// prose passes the repository's text through the gate, and gives it as one line that stays text. It is empty if the gate blocks it.
func prose(gate *privacy.Gate, text string) string {
	const longest = 300
	text, _ = gate.Screen(text)
	words := pieces().FindAllString(phrase.Cut(phrase.Plain(strings.ToValidUTF8(text, " ")), longest), -1)
	for i, word := range words {
		if !spanned().MatchString(word) && (active().MatchString(word) || i == 0 && opening().MatchString(word)) {
			bare := strings.TrimRight(word, ".,;:")
			words[i] = code(bare) + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}
