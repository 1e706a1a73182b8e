// Package phrase puts counts, lists and long texts into the words of a message.
package phrase

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"corbel/engine/lists"
)

// Cut shortens text to at most limit bytes, between characters, and marks the cut.
func Cut(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	end := max(limit-len(mark), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}

// Flat puts text on one line, with one space between its words.
func Flat(text string) string { return strings.Join(strings.Fields(text), " ") }

// Plain is Flat that also takes control characters for spaces.
func Plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Line is Flat, cut to at most limit bytes.
func Line(text string, limit int) string { return Cut(Flat(text), limit) }

// Count gives "1 file", "2 files" or "2 dependencies".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, ok := strings.CutSuffix(noun, "y"); ok && stem == strings.TrimRight(stem, "aeiou") {
		noun = stem + "ie"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List gives "a, b, c".
func List[T ~string](items []T) string { return strings.Join(lists.Strings(items), ", ") }

// Some lists up to most items and counts the rest: "a, b and 2 more".
func Some[T ~string](items []T, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", List(items[:most]), len(items)-most)
	}
	return List(items)
}

// Few is Some for three items. It shows a fourth rather than say "and 1 more".
func Few[T ~string](items []T) string {
	const most = 3
	if len(items) > most+1 {
		return Some(items, most)
	}
	return List(items)
}
