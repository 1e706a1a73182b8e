package graph

import (
	"cmp"
	"iter"
	"path"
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
	if n.Record != nil && n.Record.Text != "" {
		return Purpose{cmp.Or(firstSentence(n.Record.Text), lang.Summary(n.Record.Text)), n.Record.Path}
	}
	for _, find := range []func(*index.Snapshot, string) Purpose{fromManifest, fromPackageDoc, fromLayout, fromReadme} {
		for _, dir := range n.speaksFor {
			if p := find(s, dir); p.Text != "" {
				return p
			}
		}
	}
	if n.Size.Code == 1 && n.Kind != Group {
		for _, id := range n.code {
			if file := s.Files[id]; describes(file.Facts.Doc) {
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
		if !describes(doc) || file.Role != index.Source {
			continue
		}
		if isFrontFile(file.Path) || file.Language == "Go" && strings.HasPrefix(doc, "Package "+file.Facts.Package) {
			return Purpose{lang.Summary(doc), file.Path}
		}
		if name := bareName(file.Path); name == path.Base(dir) || name == "main" && dir != "." {
			p = Purpose{lang.Summary(doc), file.Path}
		}
	}
	return p
}

func fromReadme(s *index.Snapshot, dir string) Purpose {
	for file := range filesIn(s, dir) {
		if !strings.EqualFold(bareName(file.Path), "readme") || strings.Count(path.Base(file.Path), ".") > 1 {
			continue
		}
		if text := introductionOf(s, file); text != "" {
			return Purpose{text, file.Path}
		}
	}
	return Purpose{}
}

var introductionOf = index.PerSource(firstSentence)

// filesIn yields the files that lie directly in dir.
func filesIn(s *index.Snapshot, dir string) iter.Seq[*index.File] {
	skip := len(strings.TrimPrefix(dir+"/", "./"))
	return func(yield func(*index.File) bool) {
		for _, file := range s.Under(dir) {
			if !strings.Contains(file.Path[skip:], "/") && !yield(file) {
				return
			}
		}
	}
}
