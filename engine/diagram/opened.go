package diagram

import (
	"math"
	"slices"

	"corbel/engine/plan"
)

// OpenTitle is the room that an open card has for its name, above its parts.
const OpenTitle = 40

// Opened returns the level under n with some number of levels in one picture: a card whose parts show has them as its Inner.
// Imports are merged between siblings, as in any level. Every other edge keeps its own ends, as far down as they show.
func (n *Node) Opened(depth int) *Level {
	l := n.level(nil, n.edges(depth))
	for _, child := range n.Children {
		if depth <= 1 || child.Children == nil {
			continue
		}
		inner := child.Opened(depth - 1)
		inner.Keep(func(c *Card) bool { return c.Place != Outside })   // this level has those edges
		if child.Structure == nil || len(child.Structure.Files) == 0 { // the open card itself stands for the whole
			inner.Cards = slices.DeleteFunc(inner.Cards, func(c *Card) bool { return c.ID == child.ID })
		}
		c := l.Card(child.ID)
		c.Inner, c.Place, c.Shape = inner, Inside, ""
	}
	return l
}

// Keep drops the cards that are not wanted, with their edges and the frames that are then empty.
func (l *Level) Keep(wanted func(*Card) bool) {
	l.Cards = slices.DeleteFunc(l.Cards, func(c *Card) bool { return !wanted(c) })
	l.Edges = slices.DeleteFunc(l.Edges, l.lacksEnd)
	l.Frames = slices.DeleteFunc(l.Frames, func(f *Frame) bool { return !l.hasGroup(f.ID) })
}

// shown returns the node that stands for the one with an id, given the card that it lies in.
func (m *merger) shown(id string, card *Node) *Node {
	n := m.level.tree.byID[id]
	if n == nil || card.Parent != m.level {
		return card
	}
	for below := len(n.Trail()) - len(m.level.Trail()); below > m.depth; below-- {
		n = n.Parent
	}
	return n
}

// ArrangeOpened places a level from Opened, as large as it has to be. The parts of an open card are placed from their own corner.
// It routes up to MaxEdges in each level, but of a tangle of imports only the strongest.
func (l *Level) ArrangeOpened() {
	for _, c := range l.Cards {
		if c.Inner != nil {
			c.Inner.ArrangeOpened()
		}
	}
	edges := slices.DeleteFunc(slices.Clone(l.Edges), l.lacksEnd)
	if calm := max(16, len(l.Cards)*3/2); l.Flow == plan.Structure && len(edges) > calm {
		inner := slices.DeleteFunc(edges, func(e *Edge) bool {
			return e.State == Observed && (l.Card(e.From).Place != Inside || l.Card(e.To).Place != Inside)
		})
		edges = nil
		for _, e := range leadersFirst(inner) {
			if e.State != Observed || len(edges) < calm {
				edges = append(edges, e)
			}
		}
	}
	l.arrange(Wide, edges, true, min(72, 3*float64(len(edges))), func(c *Card) bool {
		return c.Place == Inside || slices.ContainsFunc(edges, func(e *Edge) bool { return e.touches(c.ID) })
	})
}

func (c *Card) measureOpen() {
	c.W = math.Ceil(max(c.Inner.Width, min(2*maxCardWidth, textWidth(c.Name, nameSize))) + 2*gap)
	c.H = c.Inner.Height + OpenTitle + gap
}
