package graph

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
)

// Purpose says in one line what a node is for. Its text comes from the
// repository, and must pass the privacy gate before it is shown.
type Purpose struct {
	Text string `json:"text"`
	// Source is the file that Text is quoted from. It is empty where the
	// repository says nothing, and Text only names the node's main parts.
	Source string `json:"source,omitempty"`
}

// Purpose describes n from s, which must be a snapshot that its map is of.
func (n *Node) Purpose(s *index.Snapshot) Purpose {
	for _, find := range []func(*index.Snapshot, string) Purpose{fromManifest, fromPackageDoc, fromLayout, fromReadme} {
		for _, dir := range n.speaksFor {
			if p := find(s, dir); p.Text != "" {
				return p
			}
		}
	}
	if n.Size.Code == 1 && n.Kind != Group {
		for _, id := range n.Files {
			if file := s.Files[id]; file.Facts.Doc != "" {
				return Purpose{lang.Summary(file.Facts.Doc), file.Path}
			}
		}
	}
	return Purpose{Text: n.mainParts(s)}
}

func fromManifest(s *index.Snapshot, dir string) Purpose {
	for _, p := range s.Packages() {
		if p.Dir == dir && p.Description != "" {
			return Purpose{lang.Summary(p.Description), p.Manifest}
		}
	}
	return Purpose{}
}

// fromPackageDoc reads a package comment, or the doc of a file that speaks for the folder.
func fromPackageDoc(s *index.Snapshot, dir string) (p Purpose) {
	for file := range filesIn(s, dir) {
		doc := file.Facts.Doc
		if doc == "" || file.Role != index.Source {
			continue
		}
		if isFrontFile(file.Path) || file.Language == "Go" && strings.HasPrefix(doc, "Package "+file.Facts.Package) {
			return Purpose{lang.Summary(doc), file.Path}
		}
		if name := stem(file.Path); name == path.Base(dir) || name == "main" && dir != "." {
			p = Purpose{lang.Summary(doc), file.Path}
		}
	}
	return p
}

func fromLayout(s *index.Snapshot, dir string) Purpose { return layoutOf(s)[dir] }

func fromReadme(s *index.Snapshot, dir string) Purpose {
	for file := range filesIn(s, dir) {
		if !strings.EqualFold(stem(file.Path), "readme") || strings.Count(path.Base(file.Path), ".") > 1 {
			continue
		}
		if source, err := s.Source(file); err == nil {
			return Purpose{firstSentence(source), file.Path}
		}
	}
	return Purpose{}
}

// filesIn yields the files that lie directly in dir.
func filesIn(s *index.Snapshot, dir string) func(func(*index.File) bool) {
	skip := len(strings.TrimPrefix(dir+"/", "./"))
	return func(yield func(*index.File) bool) {
		for _, file := range s.Under(dir) {
			if !strings.Contains(file.Path[skip:], "/") && !yield(file) {
				return
			}
		}
	}
}

// mainParts names a node's largest children or, if it has few, its largest files too.
func (n *Node) mainParts(s *index.Snapshot) string {
	const shown = 5
	var parts []string
	for _, child := range n.Children {
		parts = append(parts, child.Name)
	}
	if len(parts) < shown {
		parts = append(parts, n.mainFiles(s)...)
	}
	switch {
	case len(parts) == 0:
		return ""
	case n.basis != "" && n.basis != basisRest:
		return n.basis + ": " + listOf(parts, shown)
	}
	return "Holds " + listOf(parts, shown)
}

// mainFiles names what n owns, the longest code first. Files in a folder that has no node go by that folder's name.
func (n *Node) mainFiles(s *index.Snapshot) []string {
	ids := slices.Clone(n.Files)
	if len(ids) == 0 {
		ids = slices.Clone(n.Tests)
	}
	length := func(id index.ID) int {
		if file := s.Files[id]; file.Role != index.Source || n.Kind == Group && n.Peripheral {
			return 0
		}
		return int(s.Files[id].Lines)
	}
	slices.SortStableFunc(ids, func(x, y index.ID) int { return length(y) - length(x) })
	var folders, files []string
	seen := map[string]bool{}
	for _, id := range ids {
		name := s.Files[id].Path
		for _, dir := range slices.Backward(append([]string{n.Dir}, n.speaksFor...)) {
			if rest, ok := strings.CutPrefix(name, dir+"/"); ok && (n.Kind != Group || !n.Peripheral || dir == n.Dir) {
				name = rest
				break
			}
		}
		if top, _, nested := strings.Cut(name, "/"); !nested {
			files = append(files, name)
		} else if !seen[top] {
			seen[top], folders = true, append(folders, top+"/")
		}
	}
	if n.Peripheral {
		return append(folders, files...)
	}
	return append(files, folders...)
}
