package graph

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"corbel/engine/lang"
)

// maxDoc is the most bytes that are read of a doc.
const maxDoc = 64 << 10

func parseMarkdown(source string) (ast.Node, []byte) {
	data := []byte(lang.Cut(source, maxDoc))
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(data)), data
}

// firstSentence returns the first sentence of prose in a README's introduction, or "".
func firstSentence(source string) string {
	document, data := parseMarkdown(source)
	headings := 0
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		switch block.Kind() {
		case ast.KindHeading:
			// Past the title, a heading starts a section on something else, such as installing.
			if headings++; headings > 1 && !isIntroduction(plainText(block, data, true)) {
				return ""
			}
		case ast.KindParagraph, ast.KindBlockquote:
			if isProse(plainText(block, data, false)) {
				return lang.Summary(plainText(block, data, true))
			}
		case ast.KindHTMLBlock:
			if line := tagline(block.Lines().Value(data)); line != "" {
				return lang.Summary(line)
			}
		}
	}
	return ""
}

func isIntroduction(heading string) bool {
	return slices.ContainsFunc(words(heading), func(word string) bool {
		return slices.Contains([]string{"about", "overview", "introduction", "description", "what", "purpose", "summary"}, word)
	})
}

// isProse tells a sentence from what is left of a row of badges or links, a notice, or a directive.
func isProse(paragraph string) bool {
	first, _ := utf8.DecodeRuneInString(paragraph)
	letters := 0
	for _, r := range paragraph {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters >= 12 && strings.Count(paragraph, " ") >= 2 && !strings.ContainsRune(".:[|=!", first) && describes(lang.FileDoc(paragraph))
}

// describes reports whether a text's first sentence can stand alone, and is more than a reminder.
func describes(doc string) bool {
	sentence := lang.Summary(doc)
	return sentence != "" && !strings.HasSuffix(sentence, ":") &&
		!slices.ContainsFunc([]string{"TODO", "FIXME", "NOTE", "Note:", "XXX", "nolint"}, func(mark string) bool { return strings.HasPrefix(sentence, mark) })
}

// tagline returns the first prose in a block of HTML, outside links and the title, or "".
func tagline(block []byte) string {
	document, err := html.Parse(bytes.NewReader(block))
	if err != nil {
		return ""
	}
	for element := range document.Descendants() {
		if !slices.Contains([]atom.Atom{atom.P, atom.H2, atom.H3, atom.H4}, element.DataAtom) {
			continue
		}
		var all, unlinked strings.Builder
		for n := range element.Descendants() {
			if n.Type == html.TextNode {
				if all.WriteString(n.Data); n.Parent.DataAtom != atom.A && n.Parent.Parent.DataAtom != atom.A {
					unlinked.WriteString(n.Data)
				}
			}
		}
		if isProse(strings.Join(strings.Fields(unlinked.String()), " ")) {
			return strings.Join(strings.Fields(all.String()), " ")
		}
	}
	return ""
}

// plainText returns the text under n, without pictures and HTML.
func plainText(n ast.Node, data []byte, withLinks bool) string {
	var out []byte
	_ = ast.Walk(n, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the walker gives no error
		if n.Kind() == ast.KindImage || n.Kind() == ast.KindLink && !withLinks {
			return ast.WalkSkipChildren, nil
		}
		if t, ok := n.(*ast.Text); ok && entering {
			if out = append(out, t.Value(data)...); t.SoftLineBreak() || t.HardLineBreak() {
				out = append(out, ' ')
			}
		} else if link, ok := n.(*ast.AutoLink); ok && entering && withLinks {
			out = append(out, link.Label(data)...)
		} else if n.Type() == ast.TypeBlock {
			out = append(out, ' ')
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(string(util.ResolveEntityNames(util.UnescapePunctuations(out))))
}
