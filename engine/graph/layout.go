package graph

import (
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lang/markdown"
	"corbel/engine/phrase"
)

// fromLayout reads what the project's own docs say of a folder.
func fromLayout(s *index.Snapshot, dir string) Purpose {
	for _, id := range layoutDocs(s) {
		if about := layoutIn(s, s.Files[id])[dir]; about != "" && dir != "." {
			return Purpose{about, s.Files[id].Path}
		}
	}
	return Purpose{}
}

// layoutIn returns a doc's entries, in lists and tables, by the path that each starts with.
var layoutIn = index.PerSource(func(source string) map[string]string {
	document, data, err := markdown.Parse(phrase.Cut(source, maxDoc))
	if err != nil {
		return nil
	}
	described, composed := map[string]string{}, false
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the walker gives no error
		if entering && n.Kind() == ast.KindHTMLBlock { // what `corbel agents-md` wrote only repeats the map, and may be older
			if marker, ours := strings.CutPrefix(string(n.Lines().Value(data)), "<!-- corbel:"); ours {
				composed = strings.HasPrefix(marker, "begin")
			}
		}
		if entering && !composed && n.HasChildren() && (n.Kind() == ast.KindListItem || n.Kind() == tables.KindTableRow) {
			if dir, about := layoutEntry(n, data); described[dir] == "" {
				described[dir] = about
			}
		}
		return ast.WalkContinue, nil
	})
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
		dir := file.Dir()
		for _, word := range words(bareName(file.Path)) {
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
	name := markdown.Text(head.FirstChild(), data, true)
	if head.FirstChild().Kind() == ast.KindText && !strings.Contains(name, "/") {
		return "", ""
	}
	about = strings.TrimSpace(strings.TrimPrefix(markdown.Text(head, data, true), name))
	if entry.Kind() == tables.KindTableRow && about == "" && head.NextSibling() != nil {
		about = markdown.Text(head.NextSibling(), data, true)
	} else if bare := strings.TrimLeft(about, "-–—:"); bare != about || strings.HasSuffix(name, ":") {
		about = bare
	} else {
		return "", ""
	}
	return path.Clean(strings.Trim(name, "/:")), lang.Summary(about)
}
