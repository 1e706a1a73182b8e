package importer

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/plan"
)

// page is one diagram as it was drawn, whatever the program.
type page struct {
	title, text string
	// flow is set if corbel exported the page.
	flow   string
	boxes  []*box
	arrows []arrow
}

// box is a shape, or a frame around others.
type box struct {
	// key is its id in its file.
	key, label string
	// doc has paragraphs besides the label.
	doc         []string
	shape, link string
	color       plan.Color
	tags        []string
	parent      *box
	// frame marks one that may become a group.
	frame bool
	origin
}

// origin is what a box says of itself if corbel exported it.
type origin struct {
	// id and kind are its node's, and group is set instead for a group's frame.
	id, kind, group string
	// outside marks a node that is only the far end of an edge.
	outside bool
}

type arrow struct {
	from, to *box
	label    string
	// exported marks one that corbel drew, which may stand for edges further down.
	exported bool
}

// putIn gives a box its parent, unless that lies inside it.
func (b *box) putIn(parent *box) error {
	depth := 0
	for above := parent; above != nil; above = above.parent {
		if above == b {
			return nil
		} else if depth++; depth >= maxDepth {
			return tooMany(maxDepth, "levels of nodes")
		}
	}
	b.parent = parent
	return nil
}

// join adds an arrow for each end that has a head. A line without heads leads the way that it was drawn.
func (p *page) join(a arrow, back, forth bool, used *tally) error {
	if forth || !back {
		p.arrows = append(p.arrows, a)
	}
	if back {
		a.from, a.to = a.to, a.from
		p.arrows = append(p.arrows, a)
	}
	return used.edge()
}

// maxSteps bounds the elements of XML in a file, and the statements and names of Mermaid.
const maxSteps = 300_000

// tally counts over all the pages of a file, so that reading stops at a limit.
type tally struct{ nodes, edges, steps int }

func (t *tally) node() error {
	if t.nodes++; t.nodes > maxNodes {
		return tooMany(maxNodes, "nodes")
	}
	return nil
}

func (t *tally) edge() error {
	if t.edges++; t.edges > maxEdges {
		return tooMany(maxEdges, "edges")
	}
	return nil
}

func (t *tally) step() error {
	if t.steps++; t.steps > maxSteps {
		return tooMany(maxSteps, "elements")
	}
	return nil
}

// colorOf returns a fill as a colour, or "" for white and for what is none.
func colorOf(fill string) (color plan.Color) {
	if fill == "" || color.UnmarshalText([]byte(fill)) != nil || slices.Contains([]string{"#fff", "#ffffff"}, strings.ToLower(fill)) {
		return ""
	}
	return color
}

func depthOf(b *box) (depth int) {
	for ; b.parent != nil; b = b.parent {
		depth++
	}
	return depth
}

// title is the name of the node that a box becomes.
func (b *box) title() string {
	title, _ := titleOf(b.label)
	return cmp.Or(title, "Unlabelled "+cmp.Or(b.shape, "shape"))
}
