// Package prose links the sections of Markdown documents to the files and symbols that they name.
//
// Nothing is stored in the index. A question reads only the documents that have
// its words, and a link is made only where a name can mean just one thing.
package prose

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/lang"
	"corbel/engine/lang/markdown"
)

// Place is a symbol or a section of a file or, with no Symbol, the file itself.
type Place struct {
	File   index.ID
	Symbol lang.SymbolID
}

// Link says that a section names a file or a symbol.
type Link struct {
	// From is the innermost section. Text before the first heading is in none.
	From Place
	Line int32
	To   Place
}

// IsDocument reports whether a file's symbols are sections.
func IsDocument(file *index.File) bool { return file.Parser() == markdown.Language{} }

// Title returns a section's heading after those above it, leaving out the one that spans the whole document.
func Title(file *index.File, section lang.SymbolID) string {
	s := file.Facts.Symbol(section)
	if s.Parent == 0 || s.Parent == 1 && file.Facts.Symbol(1).EndLine == file.Lines {
		return s.Name
	}
	return Title(file, s.Parent) + " > " + s.Name
}

// Names returns the first link to each thing that a document, or a section with those under it, names.
func Names(s *index.Snapshot, from Place) []Link {
	file := s.Files[from.File]
	first, last := int32(1), file.Lines
	if from.Symbol != 0 {
		first, last = file.Facts.Symbol(from.Symbol).Line, file.Facts.Symbol(from.Symbol).EndLine
	}
	asked := mentionsOf(s, from.File, func(m mention) bool { return first <= m.Line && m.Line <= last })
	return firstOfEach(resolve(s, asked), func(l Link) Place { return l.To })
}

// Naming returns the first link from each section that names a file or a symbol,
// in order of path, with records of past changes last.
func Naming(s *index.Snapshot, to Place) []Link {
	name := path.Base(s.Files[to.File].Path)
	if facts := s.Files[to.File].Facts; to.Symbol != 0 && IsDocument(s.Files[to.File]) {
		return nil // a link leads to a whole document
	} else if to.Symbol != 0 {
		name, to.Symbol = facts.Symbol(to.Symbol).Name, firstOverload(facts, to.Symbol)
	}
	words := slices.Collect(terms.Tokens(name))
	var asked []mention
	for id, file := range s.Files {
		if file.Role != index.Doc || slices.ContainsFunc(words, func(word terms.Token) bool { return file.Words.Count(word.Part) == 0 }) {
			continue
		}
		asked = append(asked, mentionsOf(s, index.ID(id), func(m mention) bool {
			return to.Symbol == 0 && path.Base(m.path) == name || to.Symbol != 0 && m.name == name
		})...)
	}
	links := slices.DeleteFunc(resolve(s, asked), func(l Link) bool { return l.To != to })
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(age(s.Files[a.From.File]), age(s.Files[b.From.File])) })
	return firstOfEach(links, func(l Link) Place { return l.From })
}

// IsHistory reports whether a document records past changes, and so may describe code as it no longer is.
func IsHistory(file *index.File) bool {
	name := strings.ToLower(file.Path)
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return strings.Contains(name, "changelog") || slices.Contains([]string{"changes", "history", "news", "releases", "release-notes", "release_notes"}, stem)
}

func age(file *index.File) int {
	if IsHistory(file) {
		return 1
	}
	return 0
}

func firstOfEach(links []Link, key func(Link) Place) []Link {
	seen := map[Place]bool{}
	return slices.DeleteFunc(links, func(l Link) bool {
		repeated := seen[key(l)]
		seen[key(l)] = true
		return repeated
	})
}

func mentionsOf(s *index.Snapshot, id index.ID, wanted func(mention) bool) (mentions []mention) {
	if IsDocument(s.Files[id]) {
		for _, m := range read(s, s.Files[id]) {
			if m.document = id; wanted(m) {
				mentions = append(mentions, m)
			}
		}
	}
	return mentions
}

var read = index.PerSource(func(source string) (mentions []mention) {
	for _, found := range markdown.Mentions(source) {
		if m := newMention(found); m.path != "" || m.name != "" {
			mentions = append(mentions, m)
		}
	}
	return mentions
})

// sectionAt returns the innermost section that holds a line, which is the last to start by then.
func sectionAt(facts *lang.Facts, line int32) lang.SymbolID {
	started, _ := slices.BinarySearchFunc(facts.Symbols, line+1, func(s lang.Symbol, line int32) int { return int(s.Line - line) })
	return lang.SymbolID(started)
}
