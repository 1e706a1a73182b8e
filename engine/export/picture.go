package export

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"corbel/engine/diagram"
	"corbel/engine/index"
	"corbel/engine/lists"
)

type (
	point = diagram.Point
	box   = diagram.Box
)

// Picture is a level, with those inside its open cards, on one plane. All its text is screened.
type Picture struct {
	// ID is that of the node whose parts it shows, and is empty at the top of a lens.
	Flow, ID, Purpose string
	Trail             []diagram.Ref
	Width, Height     float64
	// Cards has each before those inside it.
	Cards []*Card
	Edges []*Edge

	frames   []*frame
	captions []diagram.Label
	border   *box
}

// Card is a node in a picture.
type Card struct {
	diagram.Card
	// own marks the card for the files that the node has apart from its parts.
	own    bool
	parent *Card
	frame  *frame
	hue    string
}

// frame is a group among the parts of parent, which is nil at the top.
type frame struct {
	diagram.Frame
	parent *Card
	hue    string
}

// Edge joins two cards. It has no points if the layout has no room for it.
type Edge struct {
	From, To *Card
	Relation

	points  []point
	caption *diagram.Label
}

// Relation is what an edge says, apart from its ends.
type Relation struct {
	Label string
	State diagram.State
	// Lines counts those of code behind it.
	Lines int
}

// String is empty if there is nothing to say.
func (r Relation) String() string {
	words := []string{r.Label, "", ""}
	if r.State != diagram.Observed {
		words[1] = string(r.State)
	}
	if r.Lines > 0 {
		words[2] = fmt.Sprint(r.Lines)
	}
	return dotted(words...)
}

// bare reports whether nothing but the code speaks of the edge.
func (r Relation) bare() bool { return r.State == diagram.Observed && r.Label == "" }

// Title is the name of the node or the flow.
func (p *Picture) Title() string { return p.Trail[len(p.Trail)-1].Name }

// Undrawn returns the edges that the picture has no line for.
func (p *Picture) Undrawn() []*Edge {
	return lists.Keep(p.Edges, func(e *Edge) bool { return e.points == nil })
}

// usualCards is how many a single picture has, unless a depth is chosen or one level has more.
const usualCards = 40

// opened returns a picture of each chosen flow. prepare gets each level once it is screened, and may place it.
func opened(ctx context.Context, s *index.Snapshot, c Choice, usualFlow string, prepare func(*diagram.Level)) (pictures []*Picture, err error) {
	subtrees, err := c.subtrees(s, usualFlow, usualCards)
	for _, sub := range subtrees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		l := screen{s.Gate}.level(withOwnCard(sub.top, sub.top.Opened(sub.depth)))
		prepare(l)
		pictures = append(pictures, flatten(l))
	}
	return pictures, err
}

// withOwnCard makes sure that a node with no parts is seen in its level.
func withOwnCard(n *diagram.Node, l *diagram.Level) *diagram.Level {
	if len(l.Cards) == 0 && n.Parent != nil {
		l.Cards = append(l.Cards, n.Card(nil))
	}
	return l
}

func flatten(l *diagram.Level) *Picture {
	p := &Picture{Flow: l.Flow, ID: l.ID, Purpose: l.Purpose, Trail: l.Trail, Width: l.Width, Height: l.Height, border: l.Border}
	p.add(l, nil, point{}, map[string]*Card{})
	return p
}

// add puts in a level whose corner is at a point. byID gains its cards.
func (p *Picture) add(l *diagram.Level, parent *Card, at point, byID map[string]*Card) {
	frames, here := map[string]*frame{}, map[string]*Card{l.ID: parent}
	for _, f := range l.Frames {
		placed := &frame{*f, parent, hueOf(cmp.Or(f.Color, groupHues[len(p.frames)%len(groupHues)]))}
		placed.Box = f.Moved(at)
		frames[f.ID], p.frames = placed, append(p.frames, placed)
	}
	for _, caption := range l.Captions {
		p.captions = append(p.captions, diagram.Label{Text: caption.Text, Box: caption.Moved(at)})
	}
	for _, card := range l.Cards {
		c := &Card{Card: *card, own: card.ID == l.ID && parent != nil, parent: parent, frame: frames[card.Group], hue: hueOf(card.Color)}
		if c.Box = c.Moved(at); c.frame != nil {
			c.hue = cmp.Or(c.hue, c.frame.hue)
		}
		if here[c.ID], p.Cards = c, append(p.Cards, c); !c.own {
			byID[c.ID] = c
		}
		if c.Inner != nil {
			p.add(c.Inner, c, point{X: c.X + math.Round((c.W-c.Inner.Width)/2), Y: c.Y + diagram.OpenTitle}, byID)
		}
	}
	for _, edge := range l.Edges {
		from, to := here[edge.From], here[edge.To]
		e := &Edge{From: cmp.Or(here[edge.Tail], byID[edge.Tail], from), To: cmp.Or(here[edge.Head], byID[edge.Head], to), Relation: relationOf(edge)}
		if p.Edges = append(p.Edges, e); edge.Points == nil {
			continue
		}
		for _, q := range edge.Points {
			e.points = append(e.points, point{X: q.X + at.X, Y: q.Y + at.Y})
		}
		e.caption = &diagram.Label{Text: edge.Caption.Text, Box: edge.Caption.Moved(at)}
		if e.To != to {
			e.points = extended(e.points, e.To.Box)
		}
		if e.From != from {
			slices.Reverse(e.points)
			e.points = extended(e.points, e.From.Box)
			slices.Reverse(e.points)
		}
	}
}

func relationOf(e *diagram.Edge) Relation { return Relation{e.Label, e.State, e.Count} }

// extended leads a curve that ends at an open card on to a box inside that.
func extended(points []point, to box) []point {
	from := points[len(points)-1]
	dx, dy := direction(points)
	end := point{X: min(max(from.X, to.X+to.W/4), to.X+3*to.W/4), Y: to.Y + to.H/2 - math.Copysign(to.H/2, dy)}
	step := point{Y: (end.Y - from.Y) / 2}
	if math.Abs(dx) > math.Abs(dy) {
		end = point{X: to.X + to.W/2 - math.Copysign(to.W/2, dx), Y: min(max(from.Y, to.Y+to.H/4), to.Y+3*to.H/4)}
		step = point{X: (end.X - from.X) / 2}
	}
	return append(points, point{X: from.X + step.X, Y: from.Y + step.Y}, point{X: end.X - step.X, Y: end.Y - step.Y}, end)
}

// direction returns the vector, of length 1, along which a curve ends.
func direction(points []point) (dx, dy float64) {
	end := points[len(points)-1]
	for _, q := range slices.Backward(points) {
		if length := math.Hypot(end.X-q.X, end.Y-q.Y); length > 1 {
			return (end.X - q.X) / length, (end.Y - q.Y) / length
		}
	}
	return 0, 1
}

// kindShapes is for the formats that people edit, whose cards show no kind in words.
var kindShapes = map[string]string{
	"data-store": "database", "database": "database", "store": "database", "cache": "database",
	"actor": "actor", "person": "actor", "user": "actor",
	"outside-service": "cloud", "external": "cloud", "service": "hexagon", "container": "hexagon",
	"feature": "capsule", "queue": "parallelogram", "decision": "diamond", "document": "document", "note": "note",
}

// nameOnly leaves each card its name, and gives it the shape of its kind unless it has one.
func nameOnly(l *diagram.Level, purposes map[string]string) {
	for _, c := range l.Cards {
		if c.ID != l.ID || purposes[c.ID] == "" {
			purposes[c.ID] = c.Purpose
		}
		if c.Purpose = ""; c.Inner != nil {
			nameOnly(c.Inner, purposes)
		} else if c.Place == diagram.Inside {
			c.Shape = cmp.Or(c.Shape, kindShapes[c.Kind])
		}
	}
}
