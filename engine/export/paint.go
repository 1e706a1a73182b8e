package export

import (
	"math"
	"slices"

	"corbel/engine/diagram"
	"corbel/engine/lists"
	"corbel/engine/typeface"
)

// pen draws on SVG or on PDF, in the pixels of a picture.
type pen interface {
	shape(path, look)
	// text writes a line whose baseline is at y. x is at its start for an anchor of 0, its middle for 0.5 and its end for 1.
	text(x, y float64, line string, t font, anchor float64)
	// card makes what draw draws lead to the card's node.
	card(c *Card, draw func())
}

type font struct {
	typeface.Style
	color color
}

// The sizes are those that the layout allows for.
const lineHeight, baseline, cardPadding = 18, 13.5, 12

func regular(size float64, c color) font { return font{typeface.Style{Size: size}, c} }
func bold(size float64, c color) font    { return font{typeface.Style{Size: size, Bold: true}, c} }

// plain is for all of a picture but its names.
func plain(c color) font { return regular(13, c) }

// paint draws from the back to the front, so that no line crosses a card or a word.
func (p *Picture) paint(to pen) {
	if p.border != nil {
		to.shape(rounded(*p.border, 16, 16), look{stroke: hairline, width: 1})
	}
	frames := lists.Keep(p.frames, func(f *frame) bool { return f.W > 0 })
	paintFrames := func(parent *Card) {
		for _, f := range frames {
			if f.parent == parent {
				to.shape(rounded(f.Box, 12, 12), f.look())
			}
		}
	}
	paintFrames(nil)
	for _, c := range p.Cards {
		if c.Inner != nil {
			to.shape(rounded(c.Box, 12, 12), c.look())
			paintFrames(c)
		}
	}
	for _, e := range p.Edges {
		if e.points != nil {
			paintArrow(to, e.points, e.look())
		}
	}
	for _, f := range frames {
		title := bold(13, ink.tinted(f.hue, 0.55))
		paintLabel(to, f.X+12, f.Y+4, title.Shorten(f.Name, f.W-24), title, 0, f.look().fill)
	}
	for _, caption := range p.captions {
		to.text(caption.X+caption.W, caption.Y+(caption.H-lineHeight)/2+baseline, caption.Text, plain(muted), 1)
	}
	for _, c := range p.Cards {
		to.card(c, func() { c.paint(to) })
	}
	for _, e := range p.Edges {
		if e.caption != nil && e.caption.Text != "" {
			paintLabel(to, e.caption.X+e.caption.W/2, e.caption.Y, e.caption.Text, plain(e.lettering()), 0.5, p.groundAt(e.caption.Center()))
		}
	}
}

// groundAt returns the colour behind a point.
func (p *Picture) groundAt(at point) color {
	found, least := ground, math.Inf(1)
	try := func(o box, fill color) {
		if o.X < at.X && at.X < o.X+o.W && o.Y < at.Y && at.Y < o.Y+o.H && o.W < least {
			found, least = fill, o.W
		}
	}
	for _, c := range p.Cards {
		try(c.Box, c.look().fill)
	}
	for _, f := range p.frames {
		try(f.Box, f.look().fill)
	}
	return found
}

// paintLabel writes a line on a patch that hides what passes beneath.
func paintLabel(to pen, x, top float64, line string, t font, anchor float64, behind color) {
	width := t.Width(line)
	to.shape(rounded(box{X: x - anchor*width - 3, Y: top + 1, W: width + 6, H: lineHeight - 2}, 4, 4), look{fill: behind})
	to.text(x, top+baseline, line, t, anchor)
}

func paintArrow(to pen, points []point, l look) {
	const length, half = 9, 4
	points = slices.Clone(points)
	tip := points[len(points)-1]
	dx, dy := direction(points)
	points[len(points)-1] = point{X: tip.X - 4*dx, Y: tip.Y - 4*dy} // a thick line would blunt the tip
	to.shape(spline(points), l)
	x, y := tip.X-length*dx, tip.Y-length*dy
	to.shape(polygon(tip.X, tip.Y, x-half*dy, y+half*dx, x+half*dy, y-half*dx), look{fill: l.stroke})
}

// cardLine is a line of a card's text. right, if set, is at its other end.
type cardLine struct {
	text, right string
	font        font
}

func (c *Card) paint(to pen) {
	if c.Inner != nil {
		name, room := bold(15, ink), c.W-2*cardPadding
		title := name.Shorten(c.Name, room)
		paintLabel(to, c.X+cardPadding, c.Y+10, title, name, 0, c.look().fill)
		if rest := dotted(c.size(), status(&c.Card)); rest != "" && name.Width(title)+cardPadding+plain(muted).Width(rest) < room {
			paintLabel(to, c.X+c.W-cardPadding, c.Y+10, rest, plain(muted), 1, c.look().fill)
		}
		return
	}
	s := shapeOf(c)
	to.shape(s.outline(c.W, c.H).moved(c.X, c.Y), c.look())
	margin, height := cardPadding+s.inset*c.W, c.H-s.top-s.bottom
	x, anchor := c.X+margin, 0.0
	if s.inset > 0 || c.Place != diagram.Inside {
		x, anchor = c.X+c.W/2, 0.5
	}
	lines := c.lines(c.W-2*margin, int((height-6)/lineHeight), anchor == 0)
	y := c.Y + s.top + (height-float64(len(lines))*lineHeight)/2 + baseline
	for _, line := range lines {
		if line.text != "" {
			to.text(x, y, line.text, line.font, anchor)
		}
		if line.right != "" {
			to.text(c.X+c.W-margin, y, line.right, plain(accent), 1)
		}
		y += lineHeight
	}
}

// lines fits the card's text to a width and a number of lines. The name comes before the purpose.
func (c *Card) lines(width float64, room int, aligned bool) (lines []cardLine) {
	var last []cardLine
	name := bold(15, ink)
	switch c.Place {
	case diagram.Outside:
		name = plain(muted)
	case diagram.Around:
		name = plain(ink)
	default:
		line, rest := cardLine{text: c.size(), font: plain(muted)}, width
		if c.Parts > 0 && aligned {
			line.right = number(float64(c.Parts)) + " ›"
			rest -= line.font.Width(line.right) + 6
		}
		if line.text = line.font.Shorten(line.text, rest); line.text+line.right != "" {
			last = append(last, line)
		}
	}
	if words := status(&c.Card); words != "" {
		t := plain(warning)
		if c.Violations > 0 {
			t.color = bad
		}
		last = append(last, cardLine{text: t.Shorten(words, width), font: t})
	}
	if fitted := name.Size * width / name.Width(c.Name); fitted >= 13 {
		name.Size = min(name.Size, math.Floor(4*fitted)/4-0.01)
	}
	for _, text := range name.Wrap(c.Name, width, max(1, room-len(last))) {
		lines = append(lines, cardLine{text: text, font: name})
	}
	if left := min(2, room-len(last)-len(lines)); c.Place == diagram.Inside && c.Purpose != "" && left > 0 {
		t := plain(color{"#4f5156", "#bbbec2"})
		purpose := t.Wrap(c.Purpose, width, left)
		if aligned && len(purpose) < left { // so that the lines of neighbours are level
			purpose = append(purpose, "")
		}
		for _, text := range purpose {
			lines = append(lines, cardLine{text: text, font: t})
		}
	}
	return append(lines, last...)
}

// paintLegend explains the edges that are drawn, on lines of a width. It returns the height that it took.
func (p *Picture) paintLegend(to pen, at point, width float64) float64 {
	const sample, apart = 34, 22
	t, x, y := plain(muted), 0.0, 0.0
	place := func(size float64) float64 {
		if x > 0 && x+size > width {
			x, y = 0, y+lineHeight+2
		}
		x += size + apart
		return at.X + x - size - apart
	}
	for _, s := range states {
		if slices.ContainsFunc(p.Edges, func(e *Edge) bool { return e.points != nil && e.State == s.state }) {
			left := place(sample + 6 + t.Width(s.meaning))
			from, end := point{X: left, Y: at.Y + y + 9}, point{X: left + sample, Y: at.Y + y + 9}
			paintArrow(to, []point{from, from, from, end}, Relation{State: s.state}.look())
			to.text(end.X+6, at.Y+y+baseline, s.meaning, t, 0)
		}
	}
	if x == 0 {
		return 0
	}
	if slices.ContainsFunc(p.Edges, func(e *Edge) bool { return e.points != nil && e.Lines > 0 }) {
		const hint = "An arrow points at what is used; its number counts the lines of code behind it."
		left := place(t.Width(hint))
		to.text(left, at.Y+y+baseline, hint, t, 0)
	}
	return y + lineHeight
}
