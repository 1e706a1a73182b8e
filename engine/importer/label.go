package importer

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"

	"corbel/engine/phrase"
)

const (
	// maxLabel is the most bytes that are kept of a label, and maxMarkup the most that are read of it.
	maxLabel  = 8000
	maxMarkup = 256 << 10
	// maxTitle is the most bytes in a title or an edge's label.
	maxTitle = 300
	// maxWrapped is the most characters in a name that was only wrapped over several lines.
	maxWrapped = 40
)

// textOfHTML returns what a label shows, with its line breaks. What only looks like a tag, as in List<Item>, is kept.
func textOfHTML(markup string) string {
	var text strings.Builder
	hidden := false
	for tokens := html.NewTokenizer(strings.NewReader(phrase.Cut(markup, maxMarkup))); ; {
		kind, raw := tokens.Next(), ""
		if kind != html.TextToken {
			raw = string(tokens.Raw())
		}
		switch kind {
		case html.ErrorToken:
			return text.String() + html.UnescapeString(raw)
		case html.TextToken:
			if !hidden {
				text.Write(tokens.Text())
			}
		case html.StartTagToken, html.EndTagToken, html.SelfClosingTagToken:
			name, _ := tokens.TagName()
			switch atom.Lookup(name) {
			case atom.Br, atom.Div, atom.P, atom.Li, atom.Tr, atom.Hr, atom.Pre, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
				text.WriteString("\n")
			case atom.Td, atom.Th:
				text.WriteString(" ")
			case atom.Style, atom.Script:
				hidden = kind == html.StartTagToken
			case 0:
				text.WriteString(html.UnescapeString(raw))
			}
		}
	}
}

// linesOf returns the lines of a label that have something on them, without control characters and with accents composed.
func linesOf(label string) (lines []string) {
	for line := range strings.Lines(norm.NFC.String(cut(label, maxLabel))) {
		if line = phrase.Plain(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// cut is phrase.Cut, but takes all of a word that it breaks. The gate would not know the first half of a secret.
func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.TrimRightFunc(strings.TrimSuffix(phrase.Cut(text, limit), "…"), func(r rune) bool { return ' ' < r && r < utf8.RuneSelf }) + "…"
}

// short returns a label on one line.
func short(label string) string { return cut(strings.Join(linesOf(label), " "), maxTitle) }

// titleOf divides a label into a title, and the lines that go to the doc.
func titleOf(label string) (title string, rest []string) {
	lines := linesOf(label)
	if whole := strings.Join(lines, " "); utf8.RuneCountInString(whole) <= maxWrapped {
		return whole, nil
	} else if len(lines[0]) > maxTitle {
		return cut(lines[0], maxTitle), lines
	}
	return lines[0], lines[1:]
}
