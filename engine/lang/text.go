package lang

import (
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/phrase"
)

// The most bytes kept of a signature and of a doc comment.
const (
	MaxSignature = 300
	MaxDoc       = 600
)

// Signature puts a declaration's head on one line of at most MaxSignature bytes.
func Signature(head string) string {
	head = strings.TrimSpace(phrase.Cut(head, 8*MaxSignature))
	if strings.ContainsAny(head, "\n\t") || strings.Contains(head, "  ") {
		head = tighten.Replace(phrase.Flat(head))
	}
	return phrase.Cut(head, MaxSignature)
}

var tighten = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

// Doc returns at most MaxDoc bytes of a comment's text, without its markers.
// It takes a block comment, a run of line comments, or plain text.
func Doc(comment string) string {
	comment = strings.TrimSpace(comment)
	markers := ""
	switch {
	case strings.HasPrefix(comment, "/*"):
		comment, markers = strings.TrimRight(strings.TrimSuffix(comment[2:], "*/"), "*"), "*!"
	case strings.HasPrefix(comment, "//"):
		markers = "/!"
	case strings.HasPrefix(comment, "#"):
		markers = "#"
	}
	var text strings.Builder
	for line := range strings.Lines(comment) {
		text.WriteString(strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line), markers)))
		text.WriteByte('\n')
		if text.Len() > MaxDoc {
			break
		}
	}
	return phrase.Cut(strings.TrimSpace(text.String()), MaxDoc)
}

// FileDoc is Doc for a comment at the top of a file. It gives "" for licence
// headers and for directives to tools, which say nothing about the code.
func FileDoc(comment string) string {
	doc := Doc(comment)
	if boilerplate().MatchString(phrase.Cut(doc, 200)) {
		return ""
	}
	return doc
}

var boilerplate = lazy.Regexp(`(?i)^(copyright|\(c\)|©|spdx-|licensed |@?licen[sc]e\b|(the )?(mit|bsd|apache) licen|eslint|prettier-|@ts-|@flow|@jsx|<reference|-\*-|frozen_string_literal|code generated)|\ncopyright`)

// Summary returns the first sentence of doc on one line.
func Summary(doc string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(doc), "\n\n")
	words := strings.Fields(paragraph)
	for i, word := range words {
		if strings.HasSuffix(word, ".") && strings.Count(word, ".") == 1 {
			words = words[:i+1]
			break
		}
	}
	return phrase.Cut(strings.Join(words, " "), 200)
}

// Words returns the set of the words in a list that is parted by white space.
func Words(list string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		words[word] = true
	}
	return words
}
