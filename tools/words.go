package tools

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"corbel/engine/lists"
	"corbel/engine/phrase"
)

const (
	// lineWidth is the most bytes shown of a short field, a matching line or a signature.
	lineWidth = 160
	// briefWidth is the most bytes shown of a text, such as a note's or a memory's, where it is not the subject.
	briefWidth = 400
)

// oneLine keeps a record's short field from posing as further lines of an answer.
func oneLine(text string) string { return phrase.Line(text, lineWidth) }

// flat keeps what holds the repository's text on one line.
func flat(value any) string { return phrase.Flat(fmt.Sprint(value)) }

// printable quotes a path that could pass for other lines of an answer.
func printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name) {
		return strconv.Quote(name)
	}
	return name
}

// quoted is phrase.Quote in whole lines, of which an empty text has none.
func quoted(text string) string {
	if text == "" {
		return ""
	}
	return phrase.Quote(text) + "\n"
}

// firstFew names the first few of a list, which has more besides.
func firstFew(names []string, more int) string {
	shown := lists.Map(lists.First(names, 3), printable)
	if more += len(names) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}

// withoutControls keeps the repository's text from steering a terminal.
func withoutControls(text string) string {
	return replacing(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}

// Visible keeps a text from steering a terminal, or from showing in another order than it has.
func Visible(text string) string {
	return replacing(withoutControls(text), func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) })
}

func replacing(text string, unfit func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if unfit(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// neverSent stands in for the lines of a file that the gate withholds.
func neverSent(path string) string { return "[withheld: " + path + " is a never-send file]" }

type tally struct {
	n    int
	noun string
}

// tallied lists the counts that are above 0.
func tallied(tallies ...tally) string {
	var parts []string
	for _, t := range tallies {
		if t.n > 0 {
			parts = append(parts, phrase.Count(t.n, t.noun))
		}
	}
	return strings.Join(parts, ", ")
}

// andMore follows the first of a list.
func andMore(total int) string {
	if total < 2 {
		return ""
	}
	return fmt.Sprintf(" and %d more", total-1)
}
