package export

import (
	"context"
	"math"
	"slices"
	"strings"

	"corbel/engine/diagram"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// Atlas is what a document shows: a picture of each level, and an entry for each node. All its text is screened.
type Atlas struct {
	// Title is the name of the repository's root.
	Title    string
	Chapters []*Chapter
}

// Chapter is one flow.
type Chapter struct {
	Flow, Title string
	// Pictures and Entries have each node before its parts. A level that is too large for a page has several pictures.
	Pictures []*Picture
	Entries  []*Entry
	// Deeper counts the nodes below the chosen depth.
	Deeper int
}

// Entry describes a node.
type Entry struct {
	ID, Name string
	// Trail has the nodes above it.
	Trail []diagram.Ref
	// Facts gives its kind, its size and its status in a line.
	Facts string
	// Doc is Markdown. It is empty unless the node's record has a text, and Purpose is then its opening.
	Purpose, Doc          string
	Scope, Tags, Criteria []string
	Uses, UsedBy          []Link
}

// Link is an edge as one of its ends sees it.
type Link struct {
	Other diagram.Ref
	Relation
}

func (l Link) String() string {
	if words := l.Relation.String(); words != "" {
		return l.Other.Name + " (" + words + ")"
	}
	return l.Other.Name
}

// NewAtlas lays out the chosen flows for a screen, on which a large level can be scrolled.
func NewAtlas(ctx context.Context, s *index.Snapshot, c Choice) (*Atlas, error) {
	return atlasMaker{s: s, screen: screen{s.Gate}, room: point{X: 1320, Y: 720}, overflow: math.Inf(1)}.make(ctx, c, maxNodes)
}

type atlasMaker struct {
	s *index.Snapshot
	screen
	room point
	// overflow is the factor by which a picture may exceed the room before its level is split.
	overflow float64
}

func (m atlasMaker) make(ctx context.Context, c Choice, usualNodes int) (*Atlas, error) {
	subtrees, err := c.subtrees(m.s, allFlows, usualNodes)
	if err != nil {
		return nil, err
	}
	structure, err := diagram.TreeOf(m.s, plan.Structure)
	if err != nil {
		return nil, err
	}
	a := &Atlas{Title: m.line(structure.Root.Name)}
	for _, sub := range subtrees {
		chapter := &Chapter{Flow: m.id(sub.top.Flow()), Title: "Structure"}
		if sub.top.Flow() != plan.Structure {
			chapter.Title = m.line(lens.Name(m.s, sub.top.Flow()))
		}
		if sub.top.ID != "" {
			chapter.Entries = append(chapter.Entries, m.entry(sub.top, &diagram.Level{}))
		}
		if err := m.add(ctx, chapter, sub.top, sub.depth); err != nil {
			return nil, err
		}
		a.Chapters = append(a.Chapters, chapter)
	}
	return a, nil
}

// add puts in the level under n and those below it, down to a depth.
func (m atlasMaker) add(ctx context.Context, chapter *Chapter, n *diagram.Node, depth int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	l := m.level(withOwnCard(n, n.Level(nil)))
	chapter.Pictures = append(chapter.Pictures, m.pictures(l)...)
	for _, child := range n.Children {
		chapter.Entries = append(chapter.Entries, m.entry(child, l))
		if depth > 1 && child.Children != nil {
			if err := m.add(ctx, chapter, child, depth-1); err != nil {
				return err
			}
			continue
		}
		for below := child.Children; below != nil; below = childrenOf(below) {
			chapter.Deeper += len(below)
		}
	}
	return nil
}

// pictures draws a level. If that is too large it leaves out the neighbours, and then deals the cards out to more and more pictures.
func (m atlasMaker) pictures(l *diagram.Level) []*Picture {
	whole, over := m.picture(l, l.Cards)
	if over <= m.overflow {
		return []*Picture{whole}
	}
	cards := lists.Keep(l.Cards, func(c *diagram.Card) bool { return c.Place != diagram.Outside })
	cards = byNeighbours(cards, l.Edges)
	slices.SortStableFunc(cards, func(a, b *diagram.Card) int { return strings.Compare(a.Group, b.Group) })
	count := 1
	if len(l.Edges) > 0 {
		count = (len(cards) + joinedCards - 1) / joinedCards
	}
	for ; ; count = max(count+1, count*5/4) {
		var pictures []*Picture
		each := (len(cards) + count - 1) / count
		for some := range slices.Chunk(cards, each) {
			p, over := m.picture(l, some)
			if pictures = append(pictures, p); over > m.overflow && each > 1 {
				pictures = nil
				break
			}
		}
		if pictures != nil {
			return pictures
		}
	}
}

// joinedCards is the most in one picture of a split level, if there are edges that need room.
const joinedCards = 18

// byNeighbours orders cards so that most follow one that they have an edge with.
func byNeighbours(cards []*diagram.Card, edges []*diagram.Edge) (ordered []*diagram.Card) {
	left, neighbours := map[string]*diagram.Card{}, map[string][]string{}
	for _, c := range cards {
		left[c.ID] = c
	}
	for _, e := range edges {
		neighbours[e.From], neighbours[e.To] = append(neighbours[e.From], e.To), append(neighbours[e.To], e.From)
	}
	var visit func(id string)
	visit = func(id string) {
		if c := left[id]; c != nil {
			delete(left, id)
			ordered = append(ordered, c)
			for _, next := range neighbours[id] {
				visit(next)
			}
		}
	}
	for _, c := range cards {
		visit(c.ID)
	}
	return ordered
}

// picture lays out some cards of a level, which it leaves as it is. over is the factor by which they exceed the room.
func (m atlasMaker) picture(l *diagram.Level, cards []*diagram.Card) (p *Picture, over float64) {
	own := *l
	own.Cards, own.Edges, own.Frames = copies(cards), copies(l.Edges), copies(l.Frames)
	own.Keep(func(*diagram.Card) bool { return true }) // this drops the other cards' edges and frames
	own.Arrange(m.room, false)
	return flatten(&own), max(own.Width/m.room.X, own.Height/m.room.Y)
}

func copies[T any](items []*T) []*T {
	return lists.Map(items, func(item *T) *T { return new(*item) })
}

// entry describes a node, with the edges that it has in a level.
func (m atlasMaker) entry(n *diagram.Node, in *diagram.Level) *Entry {
	card, trail := &Card{Card: *n.Card(nil)}, m.trail(n.Trail())
	e := &Entry{ID: m.id(n.ID), Name: m.line(n.Name), Trail: trail[:len(trail)-1], Purpose: m.line(card.Purpose), Facts: m.line(dotted(card.size(), status(&card.Card)))}
	if r := n.Record; r != nil {
		e.Doc = m.doc(r.Text)
		for _, pattern := range r.Scope {
			e.Scope = append(e.Scope, m.line(string(pattern)))
		}
		for _, tag := range slices.Concat(r.Tags, r.Stack) {
			e.Tags = append(e.Tags, m.line(tag))
		}
		for _, criterion := range r.Criteria {
			e.Criteria = append(e.Criteria, m.line(criterion.Text))
		}
	}
	link := func(id string, edge *diagram.Edge) Link {
		return Link{diagram.Ref{ID: id, Name: in.Card(id).Name}, relationOf(edge)}
	}
	for _, edge := range in.Edges {
		switch e.ID {
		case edge.From:
			e.Uses = append(e.Uses, link(edge.To, edge))
		case edge.To:
			e.UsedBy = append(e.UsedBy, link(edge.From, edge))
		}
	}
	return e
}
