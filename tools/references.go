package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/phrase"
)

// place is a line of a file, with the symbol around it, if any.
type place struct {
	Path   string `json:"path"`
	Line   int32  `json:"line"`
	Symbol string `json:"symbol"`
}

func placeIn(s *index.Snapshot, symbol impact.Symbol, line int32) place {
	at := place{Path: s.Files[symbol.File].Path, Line: line}
	if symbol.ID != 0 {
		at.Symbol = s.Files[symbol.File].Facts.QualifiedName(symbol.ID)
	}
	return at
}

// declarationOf is where a symbol is declared. For the top of a file, that is line 1.
func declarationOf(s *index.Snapshot, symbol impact.Symbol) place {
	if symbol.ID == 0 {
		return placeIn(s, symbol, 1)
	}
	return placeIn(s, symbol, s.Files[symbol.File].Facts.Symbol(symbol.ID).Line)
}

func (at place) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s:%d %s", at.Path, at.Line, at.Symbol))
}

// reference is one end of a link, as seen from the other.
type reference struct {
	place
	Relation impact.Relation `json:"relation"`
	Guess    bool            `json:"guess"`
	// Through is the method of an interface or a base type that is named in the symbol's stead.
	Through string `json:"through,omitempty"`
}

// testsLast orders links by their sources: the product before its tests, and the sure before guesses.
func (c *call) testsLast(links []impact.Link) {
	rank := func(l impact.Link) (n int) {
		if c.Files[l.From.File].Role == index.Test {
			n = 2
		}
		if l.Guess {
			n++
		}
		return n
	}
	slices.SortStableFunc(links, func(a, b impact.Link) int {
		return cmp.Or(rank(a)-rank(b), a.From.File-b.From.File, int(a.Line-b.Line))
	})
}

// writeReferences lists references, with those of one file on one line.
func writeReferences(p *page, title string, references lists.Part[reference]) {
	if references.Total == 0 {
		return
	}
	p.heading("%s (%d):", title, references.Total)
	var line string
	for i, r := range references.Items {
		if i > 0 && references.Items[i-1].Path == r.Path {
			line += strings.TrimRight(fmt.Sprintf(", :%d %s", r.Line, r.Symbol), " ")
		} else {
			line = r.String()
		}
		if r.Through != "" {
			line += " through " + r.Through
		}
		line += guessMark(r.Guess)
		if i+1 == len(references.Items) || references.Items[i+1].Path != r.Path {
			p.line("  %s", line)
		}
	}
	p.cut(len(references.Items), references.Total, raiseLimit)
}

func guessMark(guess bool) string {
	if guess {
		return " (guess)"
	}
	return ""
}

// blindSpots is what an answer of "nothing" cannot speak for.
type blindSpots struct {
	Unresolved int `json:"unresolved"`
	Partial    int `json:"partial"`
	// Unparsed counts source files in languages whose references are not read.
	Unparsed int `json:"unparsed"`
	// Skipped has the files that were not read and could be code.
	Skipped lists.Part[lang.Problem] `json:"skipped"`
}

func (c *call) blindSpots() blindSpots {
	gaps := c.Gaps()
	b := blindSpots{Unresolved: len(gaps.Unresolved), Partial: len(gaps.Partial)}
	var skipped []lang.Problem
	for _, file := range c.Files {
		code := file.Role == index.Source || file.Role == index.Test
		switch {
		case file.Skipped == index.SkippedName:
			skipped = append(skipped, lang.Problem{Path: fmt.Sprintf("%q", file.Path), Reason: file.Skipped})
		case file.Skipped != "" && (code || file.Skipped == index.SkippedCheckout):
			skipped = append(skipped, lang.Problem{Path: file.Path, Reason: file.Skipped})
		case code && !file.Parsed():
			b.Unparsed++
		}
	}
	b.Skipped = lists.PartOf(skipped, 5)
	return b
}

// write follows a statement that nothing was found.
func (b blindSpots) write(p *page) {
	var gaps []string
	add := func(n int, noun, state string) {
		if n > 0 {
			gaps = append(gaps, phrase.Count(n, noun)+state)
		}
	}
	add(b.Unresolved, "unresolved import", "")
	add(b.Partial, "file", " partly read")
	add(b.Unparsed, "source file", " in languages that are not parsed")
	add(b.Skipped.Total, "source file", " skipped")
	apart := ""
	if len(gaps) > 0 {
		apart = "That holds apart from " + strings.Join(gaps, ", ") + "; status has the details. "
	}
	p.line("%sUses by reflection, by a framework or from other repositories are not seen.", apart)
	for _, file := range b.Skipped.Items {
		p.line("  %s: %s", file.Path, file.Reason)
	}
	p.cut(len(b.Skipped.Items), b.Skipped.Total, "status lists all")
}
