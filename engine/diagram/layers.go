package diagram

import (
	"fmt"
	"math"
	"slices"

	"github.com/d2lang/dagro"

	"corbel/engine/lists"
)

const (
	// MaxEdges is the most edges that are ever routed in one level.
	MaxEdges = 200
	// maxTries is how many edges are tried for a level that is to fit, and maxMisses how many may fail in a row.
	maxTries, maxMisses = 48, 8
	// frameTitle is the room that a frame has for its name, above its cards.
	frameTitle = 26
)

// body is one way to place the cards inside a level.
type body struct {
	size Point
	// layered has the cards that Dagre placed, in layers from left to right if sideways is set.
	layered  []*Card
	sideways bool
	cards    map[*Card]Box
	frames   map[*Frame]Box
	routes   []route
}

// route is an edge that is drawn.
type route struct {
	edge *Edge
	// span is the least number of layers that it crosses. More than one makes a wide layer narrower.
	span    float64
	points  []Point
	caption Label
}

// layOut takes edges in their order for as long as the picture fits, in the direction that holds more of them.
func layOut(cards []*Card, edges []*Edge, frames []*Frame, room Point, all bool, slack float64) *body {
	inside := map[string]bool{}
	for _, c := range cards {
		inside[c.ID] = true
	}
	edges = lists.Keep(edges, func(e *Edge) bool { return inside[e.From] && inside[e.To] })
	var best *body
	for _, direction := range []string{"TB", "LR"} {
		p := placer{cards, frames, direction, room, slack}
		var b *body
		if all {
			b = p.placeAll(edges)
		} else {
			b = p.placeFitting(edges)
		}
		if best == nil || b.score(room) > best.score(room) {
			best = b
		}
	}
	best.curve()
	best.tightenFrames()
	return best
}

func (b *body) score(room Point) (sum float64) {
	for _, r := range b.routes {
		sum += 1 + math.Log1p(float64(r.edge.Count))
	}
	return (1 + sum + 2*float64(len(b.layered))) / math.Pow(max(1, overflow(b.size, room)), 4)
}

// placer lays out a level in one direction.
type placer struct {
	cards     []*Card
	frames    []*Frame
	direction string
	room      Point
	// slack is added to the least distance between layers.
	slack float64
}

func (p placer) placeAll(edges []*Edge) *body {
	var routes []route
	for _, e := range edges[:min(len(edges), MaxEdges)] {
		routes = append(routes, route{edge: e, span: 1})
	}
	if b := p.place(routes); b != nil {
		return b
	}
	return p.placeFitting(edges)
}

func (p placer) placeFitting(edges []*Edge) *body {
	b := p.place(nil)
	if b == nil { // Dagre fails on some arrangements of groups
		p.frames = nil
		b = p.place(nil)
	}
	allowed := 1.0
	if over := overflow(b.size, p.room); over > 1 { // the cards alone need panning
		allowed = 1.4 * over
	}
	// More edges than this make a tangle, even where they fit.
	calm, misses := max(12, len(p.cards)*5/4), 0
	edges = leadersFirst(edges)
	for _, e := range edges[:min(len(edges), maxTries)] {
		vital := e.Change != "" || e.State == Violating
		if e.State == Observed && !vital && len(b.routes) >= calm || misses == maxMisses {
			break
		}
		misses++
		for _, span := range []float64{1, 2, 3} {
			next := p.place(append(slices.Clone(b.routes), route{edge: e, span: span}))
			if next != nil && (vital || overflow(next.size, p.room) <= max(allowed, overflow(b.size, p.room))) {
				b, misses = next, 0
				break
			}
		}
	}
	// Room that is left over makes the bends gentler.
	for _, p.slack = range []float64{64, 40, 20} {
		if roomy := p.place(slices.Clone(b.routes)); roomy != nil && overflow(roomy.size, p.room) <= 1 {
			return roomy
		}
	}
	return b
}

// leadersFirst moves the strongest edge of each card ahead of the other observed ones, so that no card seems to have none.
func leadersFirst(edges []*Edge) []*Edge {
	var leaders, rest []*Edge
	joined := map[string]bool{}
	for _, e := range edges {
		if e.State != Observed || e.Change != "" || !joined[e.From] || !joined[e.To] {
			leaders = append(leaders, e)
		} else {
			rest = append(rest, e)
		}
		joined[e.From], joined[e.To] = true, true
	}
	return append(leaders, rest...)
}

// place gives the cards that have a route or a frame to Dagre, and sets the others in a grid. It returns nil if Dagre fails.
func (p placer) place(routes []route) *body {
	b := &body{cards: map[*Card]Box{}, frames: map[*Frame]Box{}, routes: routes, sideways: p.direction == "LR"}
	var loose []*Card
	for _, c := range p.cards {
		if p.frameOf(c) >= 0 || b.joins(c) {
			b.layered = append(b.layered, c)
		} else {
			loose = append(loose, c)
		}
	}
	if b.layered != nil && !p.layer(b) {
		return nil
	}
	b.addLoose(loose, p.room)
	return b
}

func (p placer) frameOf(c *Card) int {
	return slices.IndexFunc(p.frames, func(f *Frame) bool { return f.ID == c.Group })
}

// layer runs Dagre's layered layout.
func (p placer) layer(b *body) bool {
	in := dagro.LayoutInput{RankDir: p.direction, RankSep: 46, NodeSep: 20, EdgeSep: 10, Acyclicer: "greedy"}
	if len(p.frames) > 0 { // a frame lies half of these from its cards
		in.RankSep, in.NodeSep, in.EdgeSep = 2*frameTitle+8, 2*frameTitle-10, 16
	}
	in.RankSep += p.slack
	for i := range p.frames {
		in.Nodes = append(in.Nodes, dagro.LayoutNode{ID: fmt.Sprint("frame", i), Parent: -1})
	}
	position := map[string]int{}
	for i, c := range b.layered {
		position[c.ID] = len(in.Nodes)
		node := dagro.LayoutNode{ID: fmt.Sprint("card", i), Parent: p.frameOf(c), Width: c.W, Height: c.H}
		if node.Parent >= 0 {
			node.Width = max(c.W, min(maxCardWidth, textWidth(p.frames[node.Parent].Name, textSize)))
		}
		in.Nodes = append(in.Nodes, node)
	}
	for i, r := range b.routes {
		b.routes[i].caption = r.edge.caption()
		e := dagro.NewLayoutEdge(position[r.edge.From], position[r.edge.To])
		if r.edge.Tail != r.edge.From || r.edge.Head != r.edge.To { // several may join the same cards
			e.Name, e.HasName = r.edge.Tail+" "+r.edge.Head, true
		}
		e.Minlen, e.Weight = r.span, math.Ceil(math.Log2(float64(r.edge.Count+2)))
		e.Width, e.Height, e.LabelPos = b.routes[i].caption.W, b.routes[i].caption.H, "c"
		in.Edges = append(in.Edges, e)
	}
	in.Edges = append(in.Edges, p.stacking(b, position)...)
	var out dagro.LayoutOutput
	if err := dagro.LayoutTyped(&in, &out); err != nil || math.IsNaN(out.Width+out.Height) || math.IsInf(out.Width+out.Height, 0) {
		return false
	}
	box := func(n dagro.NodeLayout) Box { return centered(Point{n.X, n.Y}, n.Width, n.Height) }
	for i, f := range p.frames {
		b.frames[f] = box(out.Nodes[i])
	}
	for _, c := range b.layered {
		b.cards[c] = box(out.Nodes[position[c.ID]])
	}
	b.size = Point{math.Ceil(out.Width), math.Ceil(out.Height)}
	for i, e := range out.Edges[:len(b.routes)] {
		r := &b.routes[i]
		r.caption.Box, r.points = centered(Point{e.X, e.Y}, r.caption.W, r.caption.H), nil
		for _, at := range e.Points {
			r.points = append(r.points, Point(at))
		}
	}
	return true
}

func (b *body) joins(c *Card) bool {
	return slices.ContainsFunc(b.routes, func(r route) bool { return r.edge.touches(c.ID) })
}

// stacking returns edges that are never drawn. They fold a frame's cards that have no route, which would all lie in one layer, into a block.
func (p placer) stacking(b *body, position map[string]int) (edges []dagro.LayoutEdge) {
	for _, f := range p.frames {
		loose := lists.Keep(b.layered, func(c *Card) bool { return c.Group == f.ID && !b.joins(c) })
		for stack := range slices.Chunk(loose, min(4, max(1, int(math.Ceil(math.Sqrt(float64(len(loose)))))))) {
			for i := range stack[1:] {
				edges = append(edges, dagro.NewLayoutEdge(position[stack[i].ID], position[stack[i+1].ID]))
			}
		}
	}
	return edges
}

// tightenFrames shrinks each frame to its cards, where that puts its name on no caption. Dagre also makes it hold the edges that pass by.
func (b *body) tightenFrames() {
	for f, loose := range b.frames {
		low, high := Point{math.Inf(1), math.Inf(1)}, Point{}
		for c, box := range b.cards {
			if c.Group == f.ID {
				low, high = Point{min(low.X, box.X), min(low.Y, box.Y)}, Point{max(high.X, box.X+box.W), max(high.Y, box.Y+box.H)}
			}
		}
		low = Point{max(loose.X, low.X-gap), max(loose.Y, low.Y-frameTitle-4)}
		tight := Box{low.X, low.Y, min(loose.X+loose.W, high.X+gap) - low.X, min(loose.Y+loose.H, high.Y+gap) - low.Y}
		if !slices.ContainsFunc(b.routes, func(r route) bool { return r.caption.overlaps(Box{tight.X, tight.Y, tight.W, frameTitle}) }) {
			b.frames[f] = tight
		}
	}
}

// addLoose sets cards in a grid below what is placed or beside it, whichever fits the room better.
func (b *body) addLoose(cards []*Card, room Point) {
	var best []Box
	size, bestCost := b.size, math.Inf(1)
	for columns := 1; columns <= min(len(cards), 24); columns++ {
		boxes, block := grid(cards, columns)
		starts := []Point{{}}
		if len(b.cards) > 0 {
			starts = []Point{{max(0, math.Round((b.size.X-block.X)/2)), b.size.Y + 2*gap}, {b.size.X + 2*gap, max(0, math.Round((b.size.Y-block.Y)/2))}}
		}
		for _, at := range starts {
			whole := Point{max(b.size.X, at.X+block.X), max(b.size.Y, at.Y+block.Y)}
			if cost := overflow(whole, room); cost < bestCost {
				best, size, bestCost = best[:0], whole, cost
				for _, box := range boxes {
					best = append(best, box.Moved(at))
				}
			}
		}
	}
	for i, c := range cards {
		b.cards[c] = best[i]
	}
	b.size = size
}

// apply writes the places into the level.
func (b *body) apply(by Point) {
	for c, box := range b.cards {
		c.Box = box.Moved(by)
	}
	for f, box := range b.frames {
		f.Box = box.Moved(by)
	}
	for _, r := range b.routes {
		for _, at := range r.points {
			r.edge.Points = append(r.edge.Points, Point{math.Round(2*(at.X+by.X)) / 2, math.Round(2*(at.Y+by.Y)) / 2})
		}
		r.edge.Caption = &Label{r.caption.Text, r.caption.Moved(by)}
	}
}
