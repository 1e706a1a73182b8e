package diagram

import (
	"math"
	"slices"

	"corbel/engine/lists"
)

// The usual rooms: what a window of 1440 by 900 leaves for a level, alone and beside a panel.
var (
	Wide   = Point{1400, 700}
	Narrow = Point{940, 700}
)

const (
	gap = 16
	// borderPadding lies between the border and the cards within it.
	borderPadding = 16
	// maxChipRows is the most rows that the cards at the border take from the room.
	maxChipRows = 2
)

// Arrange places the level's cards, and routes as many of its edges as fit a room, in their order.
// With all set it routes up to MaxEdges, however large the picture then is.
func (l *Level) Arrange(room Point, all bool) {
	l.arrange(room, l.Edges, all, 0, func(c *Card) bool { return c.Place == Inside })
}

// arrange routes some of edges among the cards that are layered, and sets the others in rows. slack widens the gaps between layers.
func (l *Level) arrange(room Point, edges []*Edge, all bool, slack float64, layered func(*Card) bool) {
	var inside, around, above, below []*Card
	// The fewer cards there are, the more of its purpose each can show.
	own := len(lists.Keep(l.Cards, func(c *Card) bool { return c.Place == Inside }))
	width := math.Round(max(cardWidth, min(cardWidth+48, 1.2*room.X/float64(own))))
	for _, c := range l.Cards {
		switch c.measure(width); {
		case layered(c):
			inside = append(inside, c)
		case c.Place == Around:
			around = append(around, c)
		case l.balance(c.ID) > 0:
			above = append(above, c)
		default:
			below = append(below, c)
		}
	}
	bordered := above != nil || below != nil
	if bordered {
		room = Point{room.X - 2*borderPadding, room.Y - 2*borderPadding}
	}
	rows := []*row{newRow("Used by", above, room.X), newRow("Around the product", around, room.X), newRow("Uses", below, room.X)}
	for _, r := range rows {
		if r.size.Y > 0 {
			room.Y -= min(r.size.Y, maxChipRows*(chipHeight+chipGap)) + gap
		}
	}
	body := layOut(inside, edges, l.Frames, room, all, slack)
	l.Width, l.Height, l.Captions = max(body.size.X, rows[0].size.X, rows[1].size.X, rows[2].size.X), 0, []Label{}
	if bordered {
		l.Width += 2 * borderPadding
	}
	l.addRow(rows[0])
	top := l.Height
	if bordered {
		l.Height += borderPadding
	}
	body.apply(Point{math.Round((l.Width - body.size.X) / 2), l.Height})
	l.Height += body.size.Y + gap
	if l.addRow(rows[1]); bordered {
		l.Height += borderPadding
		l.Border = &Box{0, top, l.Width, l.Height - gap - top}
	}
	l.addRow(rows[2])
	l.Height -= gap
}

// balance is positive for a card that uses the others more than they use it.
func (l *Level) balance(id string) (sum int) {
	for _, e := range l.Edges {
		if e.From == id {
			sum += e.Count + 1
		} else if e.To == id {
			sum -= e.Count + 1
		}
	}
	return sum
}

const chipGap = 8

// row is a caption followed by small cards, on as many lines as they need.
type row struct {
	caption Label
	cards   []*Card
	size    Point
}

func newRow(caption string, cards []*Card, width float64) *row {
	r := &row{caption: Label{caption, Box{W: textWidth(caption, textSize), H: chipHeight}}, cards: cards}
	start := r.caption.W + chipGap
	at := Point{start, 0}
	for _, c := range cards {
		if at.X > start && at.X+c.W > width {
			at = Point{start, r.size.Y + chipGap}
		}
		c.X, c.Y = at.X, at.Y
		r.size = Point{max(r.size.X, c.X+c.W), max(r.size.Y, c.Y+c.H)}
		at.X += c.W + chipGap
	}
	return r
}

func (l *Level) addRow(r *row) {
	if len(r.cards) == 0 {
		return
	}
	by := Point{math.Round((l.Width - r.size.X) / 2), l.Height}
	for _, c := range r.cards {
		c.Box = c.Moved(by)
	}
	l.Captions = append(l.Captions, Label{r.caption.Text, r.caption.Moved(by)})
	l.Height += r.size.Y + gap
}

// grid places cards in rows of some number of equal cells.
func grid(cards []*Card, columns int) (boxes []Box, size Point) {
	cell := 0.0
	for _, c := range cards {
		cell = max(cell, c.W)
	}
	for line := range slices.Chunk(cards, columns) {
		top := size.Y
		if top > 0 {
			top += gap
		}
		for i, c := range line {
			box := Box{float64(i) * (cell + gap), top, c.W, c.H}
			if growth[c.Shape] == (Point{}) {
				box.W = cell
			}
			boxes, size = append(boxes, box), Point{max(size.X, box.X+cell), max(size.Y, top+c.H)}
		}
	}
	return boxes, size
}
