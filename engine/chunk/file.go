package chunk

import (
	"fmt"
	"strings"
	"unicode"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/phrase"
)

// maxTitle is the most bytes in a title, and in the symbol of an id.
const maxTitle = 200

var kinds = map[index.Role]Kind{index.Source: Code, index.Test: Test, index.Doc: Doc}

// File returns a file's chunks in the order of its lines. Only source, tests and docs have any.
// A piece that holds a live credential is left out. The error may wrap index.ErrChanged.
func File(s *index.Snapshot, id index.ID) ([]Chunk, error) {
	f := s.Files[id]
	if kinds[f.Role] == "" || f.Skipped != "" {
		return nil, nil
	}
	source, err := s.Source(f)
	if err != nil {
		return nil, fmt.Errorf("cut %s into chunks: %w", s.Gate.Redact(f.Path), err)
	}
	c := cutter{s: s, facts: f.Facts, source: source, starts: []int{0}, members: map[lang.SymbolID][]lang.SymbolID{}}
	c.clean = s.Gate.Redact(source) == source
	c.file = Chunk{Kind: kinds[f.Role], Path: s.Gate.Redact(f.Path), Language: f.Language, Node: s.Gate.Redact(graph.Of(s).Owner(id).ID)}
	for line := range strings.Lines(source) {
		c.starts = append(c.starts, c.starts[len(c.starts)-1]+len(line))
	}
	for i, symbol := range f.Facts.Symbols {
		c.members[symbol.Parent] = append(c.members[symbol.Parent], lang.SymbolID(i+1))
	}
	c.cut(0, 1, len(c.starts)-1)
	return c.chunks, nil
}

// cutter works on one file. Lines count from 1, and ranges include their last.
type cutter struct {
	list
	s      *index.Snapshot
	facts  *lang.Facts
	file   Chunk
	source string
	// clean is set if the whole source holds no secret, so that no piece needs screening.
	clean bool
	// starts has the offset of each line, and then the end.
	starts  []int
	members map[lang.SymbolID][]lang.SymbolID
}

func (c *cutter) text(first, last int) string { return c.source[c.starts[first-1]:c.starts[last]] }

func (c *cutter) blank(line int) bool { return strings.TrimSpace(c.text(line, line)) == "" }

// cut gives the lines of a symbol, or of the file for 0, to its members and keeps what is left between them.
func (c *cutter) cut(owner lang.SymbolID, first, last int) {
	for _, id := range c.members[owner] {
		symbol := c.facts.Symbol(id)
		from, to := int(symbol.Line), min(int(symbol.EndLine), last)
		if from < first || from > to || slight(symbol) {
			continue
		}
		for symbol.Kind != lang.Section && from > first && lang.LeadsIn(c.text(from-1, from-1)) {
			from--
		}
		c.pack(owner, first, from-1)
		if symbol.Kind == lang.Section || len(c.text(from, to)) > MaxText {
			c.cut(id, from, to)
		} else {
			c.pack(id, from, to)
		}
		first = to + 1
	}
	c.pack(owner, first, last)
}

// slight reports whether a symbol says too little to be found apart from its neighbours.
func slight(symbol *lang.Symbol) bool {
	return symbol.EndLine-symbol.Line < 2 && (symbol.Kind == lang.Field || symbol.Kind == lang.Variable || symbol.Kind == lang.Constant || symbol.Forward)
}

// pack adds some lines of a symbol in as many pieces as they need. It prefers to part them at an empty line.
func (c *cutter) pack(owner lang.SymbolID, first, last int) {
	for first <= last {
		if c.blank(first) {
			first++
			continue
		}
		end, pause := first, 0
		for end < last && len(c.text(first, end+1)) <= MaxText {
			if end++; c.blank(end) && len(c.text(first, end)) > MaxText/2 {
				pause = end
			}
		}
		if end < last && pause > 0 {
			end = pause
		}
		for c.blank(end) {
			end--
		}
		c.piece(owner, first, end)
		first = end + 1
	}
}

func (c *cutter) piece(owner lang.SymbolID, first, last int) {
	piece := c.file
	piece.ID, piece.Title, piece.Line, piece.EndLine, piece.Text = piece.Path, piece.Path, first, last, c.text(first, last)
	if !c.clean {
		piece.Text, _ = c.s.Gate.ScreenLines(c.source, first, last)
	}
	if !strings.ContainsFunc(piece.Text, unicode.IsLetter) { // such as the brace that closes a class
		return
	}
	if owner != 0 {
		if piece.Title = c.facts.QualifiedName(owner); !c.clean {
			piece.Title = c.s.Gate.Redact(piece.Title)
		}
		piece.Title = phrase.Cut(piece.Title, maxTitle)
		piece.ID += ":" + piece.Title
	}
	c.add(piece)
}
