package diagram

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// A renderer's type may be no larger than these, in pixels.
const (
	nameSize = 15
	textSize = 14
	// lineHeight serves both.
	lineHeight = 18
)

const (
	cardWidth, cardHeight = 184, 92
	maxCardWidth          = 280
	// padding is what a card has beside its text, on both sides together.
	padding    = 28
	chipHeight = 30
	// maxLabel is the most bytes that are drawn of an edge's label.
	maxLabel = 32
)

// textWidth is at least the width of a line in the usual system typefaces. The real one is known only where it is drawn.
func textWidth(text string, size float64) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("filjrtI.,:;'|!() -/", r):
			width += 0.42
		case strings.ContainsRune("mwMW@%", r), r > unicode.MaxLatin1:
			width += 1.05
		case unicode.IsUpper(r):
			width += 0.78
		default:
			width += 0.66
		}
	}
	return math.Ceil(width * size)
}

// growth says by how much a shape must exceed a rectangle to hold the same text.
var growth = map[string]Point{
	"capsule": {1.15, 1}, "document": {1, 1.15}, "database": {1, 1.3}, "ellipse": {1.3, 1.35}, "diamond": {1.7, 1.75},
	"hexagon": {1.2, 1}, "parallelogram": {1.2, 1}, "cloud": {1.3, 1.4}, "actor": {1, 1.35},
}

// marked reports whether a card needs a line for its badges.
func (c *Card) marked() bool {
	return c.Stage != "" && c.Stage != plan.Approved || c.Locked || c.Pinned || c.Violations > 0 || c.Signals != nil || c.Change != ""
}

// measure gives a card room for its whole name, on several lines if need be. One inside the level has at least some width.
func (c *Card) measure(least float64) {
	if c.Inner != nil {
		c.measureOpen()
		return
	}
	name := textWidth(c.Name, nameSize)
	c.W = min(maxCardWidth, name+padding)
	// Words that wrap leave up to half of a line empty.
	wrapped := 0.0
	if name+padding > maxCardWidth {
		wrapped = lineHeight * math.Ceil(2*name/(maxCardWidth-padding)-1)
	}
	if c.Place != Inside {
		if c.H = chipHeight + wrapped; c.marked() {
			c.W, c.H = max(c.W, 150), c.H+lineHeight+4
		}
		return
	}
	if c.W, c.H = max(c.W, least), cardHeight+wrapped; c.Purpose == "" {
		c.H -= 2 * lineHeight
	}
	if c.marked() {
		c.H += lineHeight + 4
	}
	if by, ok := growth[c.Shape]; ok {
		c.W, c.H = math.Round(c.W*by.X), math.Round(c.H*by.Y)
	}
}

// caption says in words all that the edge's colour and dashes say.
func (e *Edge) caption() Label {
	var words []string
	if e.Change != "" {
		words = append(words, string(e.Change))
	}
	if e.Label != "" {
		words = append(words, phrase.Cut(e.Label, maxLabel))
	}
	if e.State != Observed && e.State != Confirmed && (e.Change == "" || e.State == Violating) {
		words = append(words, string(e.State))
	}
	if e.Count > 0 {
		words = append(words, fmt.Sprint(e.Count))
	}
	text := strings.Join(words, " · ")
	if e.State == Confirmed && e.Change == "" {
		text = "✓ " + text
	}
	return Label{text, Box{W: textWidth(text, textSize) + 6, H: lineHeight}}
}
