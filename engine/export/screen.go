package export

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"corbel/engine/diagram"
	"corbel/engine/phrase"
	"corbel/engine/privacy"
)

// maxLine is the most bytes in a name, a label or a purpose, and maxDoc the most in a doc.
const maxLine, maxDoc = 1000, 32 << 10

// screen makes the repository's text fit to leave it.
type screen struct{ gate *privacy.Gate }

func (s screen) doc(text string) string {
	return phrase.Cut(strings.Map(printable, privacy.Shown(s.gate.Screen(text))), maxDoc)
}

func (s screen) line(text string) string {
	return phrase.Line(s.doc(text), maxLine)
}

// id keeps apart even two ids that hold a secret.
func (s screen) id(id string) string {
	if s.line(id) != id {
		return fmt.Sprintf("withheld-%08x", uint32(xxh3.HashString(id)))
	}
	return id
}

// level screens, in place, all that a level would show.
func (s screen) level(l *diagram.Level) *diagram.Level {
	l.ID, l.Flow, l.Purpose = s.id(l.ID), s.id(l.Flow), s.line(l.Purpose)
	s.trail(l.Trail)
	for _, c := range l.Cards {
		c.ID, c.Group, c.Name, c.Kind, c.Purpose = s.id(c.ID), s.id(c.Group), s.line(c.Name), s.line(c.Kind), s.line(c.Purpose)
		if c.Inner != nil {
			s.level(c.Inner)
		}
	}
	for _, f := range l.Frames {
		f.ID, f.Name = s.id(f.ID), s.line(f.Name)
	}
	for _, e := range l.Edges {
		e.From, e.To, e.Tail, e.Head, e.Label = s.id(e.From), s.id(e.To), s.id(e.Tail), s.id(e.Head), s.line(e.Label)
	}
	return l
}

func (s screen) trail(trail []diagram.Ref) []diagram.Ref {
	for i, ref := range trail {
		trail[i] = diagram.Ref{ID: s.id(ref.ID), Name: s.line(ref.Name)}
	}
	return trail
}

// printable replaces what XML forbids, and what steers a terminal or the direction of the text around it.
func printable(r rune) rune {
	switch {
	case r == '\r':
		return -1
	case r == '\n', r == '\t':
		return r
	case unicode.IsControl(r), r == 0xfffe, r == 0xffff, 0x202a <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
		return unicode.ReplacementChar
	}
	return r
}
