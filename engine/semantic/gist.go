package semantic

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/zeebo/xxh3"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/shelf"
)

// A model's time grows with its text, and it was trained on prose. So a thing is known by a few words, and not by its source.
const (
	// maxSymbols is the most symbols or sections of a file that get a gist, and maxNames the most that its own gist names.
	maxSymbols, maxNames = 40, 8
	// The most bytes in the gist of a file, of a section, and of a piece of a record.
	fileBytes, sectionBytes, pieceBytes = 280, 200, 480
	// maxPieces is the most gists of a node or a memory.
	maxPieces = 8
)

// Subject is what a gist stands for: a node, a memory, or else a file and perhaps one of its symbols or sections.
type Subject struct {
	Node   *graph.Node
	Memory *memory.Entry
	File   index.ID
	Symbol lang.SymbolID
}

// gist is a short text to embed. It has not passed the privacy gate.
type gist struct {
	Subject
	text string
	key  key
}

func newGist(subject Subject, text string) gist {
	return gist{subject, text, xxh3.HashString128(text).Bytes()}
}

// gistReader remembers the gists of one checkout's files. It is safe for concurrent use.
type gistReader struct {
	mu    sync.Mutex
	files map[string]knownFile
}

type knownFile struct {
	hash  string
	role  index.Role
	gists []gist
}

// read returns the gists of the nodes, of whole files and then of their parts, so that a build that has begun is of use.
func (r *gistReader) read(s *index.Snapshot) []gist {
	r.mu.Lock()
	defer r.mu.Unlock()
	wholes, files := nodeGists(s), make(map[string]knownFile, len(s.Files))
	var parts []gist
	for id, f := range s.Files {
		known, ok := r.files[f.Path]
		if f.Skipped != "" {
			continue
		} else if !ok || known.hash != f.Hash() || known.role != f.Role {
			gists, err := fileGists(s, f)
			if err != nil { // it has changed, so another snapshot follows
				continue
			}
			known = knownFile{f.Hash(), f.Role, gists}
		}
		files[f.Path] = known
		for _, g := range known.gists {
			if g.File = index.ID(id); g.Symbol == 0 {
				wholes = append(wholes, g)
			} else {
				parts = append(parts, g)
			}
		}
	}
	r.files = files
	return append(wholes, parts...)
}

func fileGists(s *index.Snapshot, f *index.File) ([]gist, error) {
	name := strings.TrimSuffix(f.Path, path.Ext(f.Path)) + ". "
	switch f.Role {
	case index.Config:
		return []gist{newGist(Subject{}, f.Path)}, nil
	case index.Doc:
		source, err := s.Source(f)
		return docGists(name, f.Facts, source), err
	case index.Source, index.Test:
		var names []string
		for _, id := range largest(f.Facts, maxNames) {
			names = append(names, f.Facts.Symbol(id).Name)
		}
		gists := []gist{newGist(Subject{}, phrase.Cut(name+lang.Summary(f.Facts.Doc)+" "+strings.Join(names, ", "), fileBytes))}
		if f.Role == index.Source {
			for _, id := range largest(f.Facts, maxSymbols) {
				gists = append(gists, newGist(Subject{Symbol: id}, phrase.Cut(f.Facts.QualifiedName(id)+". "+lang.Summary(f.Facts.Symbol(id).Doc), fileBytes)))
			}
		}
		return gists, nil
	}
	return nil, nil
}

func docGists(name string, facts *lang.Facts, source string) []gist {
	lines := strings.Split(source, "\n")
	gists := []gist{newGist(Subject{}, opening(name, lines, fileBytes))}
	for _, id := range largest(facts, maxSymbols) {
		if s := facts.Symbol(id); int(s.Line) < len(lines) {
			gists = append(gists, newGist(Subject{Symbol: id}, opening(s.Name+". ", lines[s.Line:min(int(s.EndLine), len(lines))], sectionBytes)))
		}
	}
	return gists
}

// opening adds the first lines that have words to a text, up to a limit in bytes.
func opening(text string, lines []string, limit int) string {
	for _, line := range lines {
		if len(text) > limit {
			break
		} else if strings.ContainsFunc(line, unicode.IsLetter) {
			text += strings.TrimSpace(line) + "\n"
		}
	}
	return phrase.Cut(text, limit)
}

// largest returns, in order, the n longest of the symbols that say enough to be found by themselves.
func largest(facts *lang.Facts, n int) (ids []lang.SymbolID) {
	length := func(id lang.SymbolID) int32 { return facts.Symbol(id).EndLine - facts.Symbol(id).Line + 1 }
	for i, s := range facts.Symbols {
		id := lang.SymbolID(i + 1)
		if s.Kind != lang.Field && s.Kind != lang.Extension && s.Kind != lang.Module && !s.Forward && (length(id) > 1 || s.Doc != "" || s.Kind == lang.Function) {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b lang.SymbolID) int { return cmp.Compare(length(b), length(a)) })
	ids = ids[:min(n, len(ids))]
	slices.Sort(ids)
	return ids
}

func nodeGists(s *index.Snapshot) (gists []gist) {
	for _, n := range graph.Of(s).Nodes()[1:] {
		text := n.Purpose(s).Text
		if n.Record != nil && n.Record.Text != "" {
			text = n.Record.Text
		}
		gists = append(gists, pieces(Subject{Node: n}, n.Name+". "+text)...)
	}
	return gists
}

var memoryGists = shelf.Per(func(set *memory.Set) (gists []gist) {
	for _, e := range set.Entries {
		if m := e.Record; !m.Visibility.Hides() && !m.Withheld && m.Status != memory.Archived {
			gists = append(gists, pieces(Subject{Memory: e}, m.Words())...)
		}
	}
	return gists
})

// pieces parts a record's text at empty lines, which few secrets span. Short paragraphs are joined, and long ones cut.
func pieces(subject Subject, text string) (gists []gist) {
	paragraphs := strings.Split(text, "\n\n")
	for len(paragraphs) > 0 && len(gists) < maxPieces {
		piece := paragraphs[0]
		for paragraphs = paragraphs[1:]; len(paragraphs) > 0 && len(piece) < pieceBytes/3; paragraphs = paragraphs[1:] {
			piece += "\n" + paragraphs[0]
		}
		gists = append(gists, newGist(subject, phrase.Cut(piece, pieceBytes)))
	}
	return gists
}

// spell writes identifiers and paths as words, and drops all marks but those that end a clause.
func spell(text string) string {
	var out strings.Builder
	runes := []rune(" " + text + " ")
	for i := 1; i < len(runes)-1; i++ {
		switch before, r, after := runes[i-1], runes[i], runes[i+1]; {
		case unicode.IsUpper(r) && (unicode.IsLower(before) || unicode.IsUpper(before) && unicode.IsLower(after) && after != 's'):
			out.WriteString(" " + string(r))
		case unicode.In(r, unicode.L, unicode.N, unicode.M), strings.ContainsRune(".,:?", r) && unicode.IsSpace(after) && unicode.IsLetter(before):
			out.WriteRune(r)
		default:
			out.WriteByte(' ')
		}
	}
	return phrase.Flat(out.String())
}
