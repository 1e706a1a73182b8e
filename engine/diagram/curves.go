package diagram

import (
	"cmp"
	"math"
	"slices"
)

// Dagre joins the middles of cards by straight lines, which cut the corners of their neighbours. Here an edge
// instead leaves by the side that faces its way, runs straight through each layer that it crosses, and bends only
// between layers. All of it is worked out as if the layers ran from top to bottom.

// portGap is the least distance between two edges at one side of a card, where there is room.
const portGap = 14

// track is a route while it is being worked out.
type track struct {
	*route
	ends [2]*Card
	// stops has a point in each layer that it touches, and label is the middle of its caption.
	stops []Point
	label Point
}

// curver turns Dagre's routes into curves.
type curver struct {
	*body
	// bands has half the height of each layer, by its middle.
	bands map[float64]float64
}

func (c curver) turn(p Point) Point {
	if c.sideways {
		return Point{p.Y, p.X}
	}
	return p
}

func (c curver) turnBox(b Box) Box {
	if c.sideways {
		return Box{b.Y, b.X, b.H, b.W}
	}
	return b
}

// layerAt returns the middle of the layer at a height, if there is one.
func (c curver) layerAt(y float64) (float64, bool) {
	for middle := range c.bands {
		if math.Abs(middle-y) < 2 {
			return middle, true
		}
	}
	return y, false
}

func (b *body) curve() {
	c, byID := curver{b, map[float64]float64{}}, map[string]*Card{}
	for _, card := range b.layered {
		box := c.turnBox(b.cards[card])
		middle, _ := c.layerAt(box.Center().Y)
		byID[card.ID], c.bands[middle] = card, max(c.bands[middle], box.H/2)
	}
	var tracks []*track
	for i := range b.routes {
		r := &b.routes[i]
		t := &track{route: r, ends: [2]*Card{byID[r.edge.From], byID[r.edge.To]}, label: c.turn(r.caption.Center())}
		for _, p := range slices.Concat([]Point{b.cards[t.ends[0]].Center()}, r.points[1:len(r.points)-1], []Point{b.cards[t.ends[1]].Center()}) {
			if middle, is := c.layerAt(c.turn(p).Y); is {
				t.stops = append(t.stops, Point{c.turn(p).X, middle})
			}
		}
		tracks = append(tracks, t)
	}
	c.placePorts(tracks)
	c.placeLabels(tracks)
	for _, t := range tracks {
		t.caption.Box, t.points = centered(c.turn(t.label), t.caption.W, t.caption.H), c.bezier(t)
	}
}

// slot is something to be placed on a line, as near to where it wants to be as the others allow.
type slot struct {
	want, tie, width float64
	at               *float64
}

// spread keeps slots apart and between two bounds, in the order that they want.
func spread(slots []slot, low, high float64) {
	slices.SortStableFunc(slots, func(a, b slot) int { return cmp.Or(cmp.Compare(a.want, b.want), cmp.Compare(a.tie, b.tie)) })
	// A run is slots that touch. starts sums where each of them would have it start.
	type run struct {
		count         int
		width, starts float64
	}
	start := func(r run) float64 { return max(low, min(high-r.width, r.starts/float64(r.count))) }
	var runs []run
	for _, s := range slots {
		r := run{1, s.width, s.want - s.width/2}
		for len(runs) > 0 && start(runs[len(runs)-1])+runs[len(runs)-1].width > start(r) {
			last := runs[len(runs)-1]
			r, runs = run{last.count + r.count, last.width + r.width, last.starts + r.starts - float64(r.count)*last.width}, runs[:len(runs)-1]
		}
		runs = append(runs, r)
	}
	for _, r := range runs {
		at := start(r)
		for _, s := range slots[:r.count] {
			*s.at, at = at+s.width/2, at+s.width
		}
		slots = slots[r.count:]
	}
}

func (c curver) placePorts(tracks []*track) {
	type side struct {
		card  *Card
		below bool
	}
	sides := map[side][]slot{}
	for i, t := range tracks {
		last := len(t.stops) - 1
		for end, pair := range [][2]int{{0, 1}, {last, last - 1}} {
			own, next := &t.stops[pair[0]], t.stops[pair[1]]
			key := side{t.ends[end], next.Y > own.Y}
			sides[key] = append(sides[key], slot{want: own.X + (next.X-own.X)*0.4, tie: float64(i), at: &own.X})
		}
	}
	for key, slots := range sides {
		box := c.turnBox(c.cards[key.card])
		inset := 8.0
		if roundness[key.card.Shape] != 0 {
			inset = box.W / 5
		}
		for i := range slots {
			slots[i].width = min(portGap, (box.W-2*inset)/float64(len(slots)))
		}
		spread(slots, box.X+inset, box.X+box.W-inset)
	}
}

// placeLabels moves each caption that lies between two layers to the middle of its bend, as far as its neighbours allow.
func (c curver) placeLabels(tracks []*track) {
	rows, was := map[float64][]slot{}, map[*track]Point{}
	for i, t := range tracks {
		was[t] = t.label
		if a, b, between := t.bend(); between {
			rows[min(a.Y, b.Y)] = append(rows[min(a.Y, b.Y)], slot{(a.X + b.X) / 2, float64(i), c.turnBox(t.caption.Box).W + 4, &t.label.X})
		}
	}
	for _, slots := range rows {
		spread(slots, 0, c.turn(c.size).X)
	}
	for _, t := range tracks {
		for _, frame := range c.frames {
			if centered(c.turn(t.label), t.caption.W, t.caption.H).overlaps(Box{frame.X, frame.Y, frame.W, frameTitle}) {
				for other, at := range was { // Dagre kept them clear of the frames' names
					other.label = at
				}
				return
			}
		}
	}
}

// bend returns the two stops that the caption lies between, unless it lies in a layer.
func (t *track) bend() (a, b Point, between bool) {
	for i := range t.stops[1:] {
		if a, b = t.stops[i], t.stops[i+1]; min(a.Y, b.Y)+2 < t.label.Y && t.label.Y < max(a.Y, b.Y)-2 {
			return a, b, true
		}
	}
	return a, b, false
}

// roundness has, for each shape that leaves its box's corners free, the power of the superellipse that is nearest to it.
var roundness = map[string]float64{"diamond": 1, "ellipse": 2, "cloud": 2.5, "hexagon": 5, "capsule": 5, "parallelogram": 5, "database": 6, "actor": 4}

// reach is how far a card's outline is from the middle of its layer, at a port.
func (c curver) reach(card *Card, x float64) float64 {
	box, power := c.turnBox(c.cards[card]), roundness[card.Shape]
	if power == 0 {
		return box.H / 2
	}
	return box.H / 2 * math.Pow(1-math.Pow(math.Abs(x-box.Center().X)/(box.W/2), power), 1/power)
}

// bezier returns the start, and then two control points and an end for each piece.
func (c curver) bezier(t *track) []Point {
	last := len(t.stops) - 1
	down := math.Copysign(1, t.stops[last].Y-t.stops[0].Y)
	points := []Point{{t.stops[0].X, t.stops[0].Y + down*c.reach(t.ends[0], t.stops[0].X)}}
	// to adds a piece that leaves and arrives with some slopes, of x by y.
	to := func(end Point, leaving, arriving float64) {
		start := points[len(points)-1]
		if step := (end.Y - start.Y) / 2; step != 0 {
			points = append(points, Point{start.X + leaving*step, start.Y + step}, Point{end.X - arriving*step, end.Y - step}, end)
		}
	}
	first, _, between := t.bend()
	for i, a := range t.stops[:last] {
		b := t.stops[i+1]
		exit, entry := Point{a.X, a.Y + down*c.bands[a.Y]}, Point{b.X, b.Y - down*(c.bands[b.Y]+arrowLength)}
		to(exit, 0, 0)
		slope := 0.0
		if between && a == first {
			before, after := (t.label.X-exit.X)/(t.label.Y-exit.Y), (entry.X-t.label.X)/(entry.Y-t.label.Y)
			if before*after > 0 {
				slope = math.Copysign(1.5*min(math.Abs(before), math.Abs(after)), before)
			}
			to(t.label, 0, slope)
		}
		to(entry, slope, 0)
	}
	to(Point{t.stops[last].X, t.stops[last].Y - down*c.reach(t.ends[1], t.stops[last].X)}, 0, 0)
	for i, p := range points {
		points[i] = c.turn(p)
	}
	return points
}

// arrowLength is how far an edge runs straight before it enters a layer.
const arrowLength = 7
