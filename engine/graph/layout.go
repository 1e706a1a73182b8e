package graph

import (
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"corbel/engine/index"
	"corbel/engine/lang"
)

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
		document, data := parseMarkdown(source)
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
