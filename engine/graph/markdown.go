package graph

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"corbel/engine/index"
	"corbel/engine/lang"
)

// The most bytes read of a README for its first sentence, and of a doc for its list of folders.
const (
	maxReadme    = 8 << 10
	maxLayoutDoc = 64 << 10
)

func parseMarkdown(source string, limit int) (ast.Node, []byte) {
	data := []byte(lang.Cut(source, limit))
	return goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(data)), data
}

// firstSentence returns the first sentence of prose in a README's introduction, or "".
func firstSentence(source string) string {
	document, data := parseMarkdown(source, maxReadme)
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
	return letters >= 12 && !strings.ContainsRune(".:[|=", first) && !strings.Contains(paragraph, "://") && lang.FileDoc(paragraph) != "" ||
		letters >= 60 && unicode.IsLetter(first) && lang.FileDoc(paragraph) != ""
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

// layoutOf returns what the project's own docs say of its folders, in lists and
// tables whose entries start with a folder's path.
var layoutOf = index.PerSnapshot(func(s *index.Snapshot) map[string]Purpose {
	described := map[string]Purpose{}
	for _, id := range layoutDocs(s) {
		file := s.Files[id]
		source, err := s.Source(file)
		if err != nil {
			continue // an unreadable doc describes nothing, and status reports it
		}
		document, data := parseMarkdown(source, maxLayoutDoc)
		_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && n.HasChildren() && (n.Kind() == ast.KindListItem || n.Kind() == tables.KindTableRow) {
				if dir, about := layoutEntry(n, data); s.IsDir(dir) && dir != "." && about != "" && described[dir].Text == "" {
					described[dir] = Purpose{about, file.Path}
				}
			}
			return ast.WalkContinue, nil
		})
	}
	return described
})

// layoutDocs lists the docs that may describe the folders, those written for that first.
var layoutDocs = index.PerShape(func(s *index.Snapshot) []index.ID {
	const limit = 8
	var dedicated, general []index.ID
	for id, file := range s.Files {
		if file.Language != "Markdown" || file.Role != index.Doc || strings.Count(file.Path, "/") > 2 {
			continue
		}
		dir := path.Dir(file.Path)
		for _, word := range words(stem(file.Path)) {
			switch word {
			case "layout", "architecture", "structure", "codebase":
				if dir == "." || areaByName(topOf(dir)) != product {
					dedicated = append(dedicated, index.ID(id))
				}
			case "readme", "contributing", "agents", "claude", "hacking", "development":
				if dir == "." || dir == ".github" {
					general = append(general, index.ID(id))
				}
			}
		}
	}
	return append(dedicated[:min(limit, len(dedicated))], general[:min(limit, len(general))]...)
})

// layoutEntry splits an entry such as "`api/` - the HTTP client" into the path and what is said of it.
func layoutEntry(entry ast.Node, data []byte) (dir, about string) {
	head := entry.FirstChild()
	if !head.HasChildren() {
		return "", ""
	}
	name := plainText(head.FirstChild(), data, true)
	if head.FirstChild().Kind() == ast.KindText && !strings.Contains(name, "/") {
		return "", ""
	}
	about = strings.TrimSpace(strings.TrimPrefix(plainText(head, data, true), name))
	if entry.Kind() == tables.KindTableRow && about == "" && head.NextSibling() != nil {
		about = plainText(head.NextSibling(), data, true)
	} else if bare := strings.TrimLeft(about, "-–—:"); bare != about || strings.HasSuffix(name, ":") {
		about = bare
	} else {
		return "", ""
	}
	return path.Clean(strings.Trim(name, "/:")), lang.Summary(about)
}
