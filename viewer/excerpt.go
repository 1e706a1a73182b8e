package viewer

import (
	"cmp"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/privacy"
)

// excerpt is some lines of a file.
type excerpt struct {
	Path     string `json:"path"`
	Language string `json:"language"`
	// First is the number of the first line, and Mark that of the one that matters, if any.
	First int    `json:"first"`
	Mark  int    `json:"mark,omitempty"`
	Text  string `json:"text"`
	// Note says what is there, or why there is no text.
	Note string `json:"note,omitempty"`
}

func (c *call) excerpt(s *index.Snapshot, path string, first, last int) excerpt {
	e, file := excerpt{Path: path, First: max(1, first)}, s.File(path)
	switch {
	case file == nil:
	case file.Skipped != "":
		e.Note = file.Skipped
	default:
		source, err := s.Source(file)
		if err != nil {
			e.Note = err.Error()
			break
		}
		e.Language, e.Text = file.Language, strings.TrimRight(privacy.Shown(c.Gate.ScreenLines(source, e.First, min(last, int(file.Lines)))), "\n")
	}
	return e
}

// evidenceIn returns what shows a line of evidence with those next to it.
func (c *call) evidenceIn(s *index.Snapshot) func(lens.Evidence) excerpt {
	return func(at lens.Evidence) excerpt {
		e := c.excerpt(s, at.Path, int(at.Line)-1, int(at.Line)+1)
		e.Mark, e.Note = int(at.Line), cmp.Or(e.Note, at.What)
		return e
	}
}
