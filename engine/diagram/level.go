package diagram

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/rule"
	"corbel/engine/signal"
)

// Level is the picture of one node's parts.
type Level struct {
	Flow    string `json:"flow"`
	ID      string `json:"id"`
	Purpose string `json:"purpose"`
	// Trail ends with the node itself.
	Trail []Ref   `json:"trail"`
	Cards []*Card `json:"cards"`
	// Edges has those that matter most first.
	Edges  []*Edge  `json:"edges"`
	Frames []*Frame `json:"frames"`
	// Captions name the rows at the border. They, Border and the size are set by Arrange.
	Captions []Label `json:"captions"`
	// Border surrounds the node's own parts, if there are neighbours outside it.
	Border *Box    `json:"border,omitempty"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Place says where in a level a card belongs.
type Place string

// The places.
const (
	Inside Place = "inside"
	// Around is for what surrounds the product, such as its docs and tooling.
	Around Place = "around"
	// Outside is for a neighbour that is no part of the level's node.
	Outside Place = "outside"
)

// Card is a node as a level shows it. One that has the level's own id stands for the files that no part has.
type Card struct {
	ID      string `json:"id"`
	Flow    string `json:"flow"`
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Purpose string `json:"purpose"`
	Place   Place  `json:"place"`
	Parts   int    `json:"parts"`
	Files   int    `json:"files"`

	Shape  string `json:"shape,omitempty"`
	Color  string `json:"color,omitempty"`
	Group  string `json:"group,omitempty"`
	Stage  string `json:"stage,omitempty"`
	Locked bool   `json:"locked,omitempty"`
	Pinned bool   `json:"pinned,omitempty"`
	// Violations counts the new ones in its files.
	Violations int             `json:"violations,omitempty"`
	Signals    []signal.Signal `json:"signals,omitempty"`
	Change     Change          `json:"change,omitempty"`
	// Inner is set by Opened, if the card's parts show inside it.
	Inner *Level `json:"-"`
	Box
}

// Frame surrounds the cards of a group.
type Frame struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Color string `json:"color,omitempty"`
	Box
}

// Level returns the level under n, with nothing placed yet. The board may be nil.
func (n *Node) Level(board signal.ByNode) *Level { return n.level(board, n.edges(0)) }

func (n *Node) level(board signal.ByNode, edges []*Edge) *Level {
	l := &Level{Flow: n.Flow(), ID: n.ID, Purpose: n.Purpose(), Trail: n.Trail(), Cards: []*Card{}, Edges: edges, Frames: []*Frame{}}
	for _, child := range n.Children {
		place := Inside
		if child.Structure != nil && child.Structure.Peripheral && !n.Structure.Peripheral {
			place = Around
		}
		l.Cards = append(l.Cards, child.card(place, board))
	}
	if n.Structure != nil && len(n.Structure.Files) > 0 || slices.ContainsFunc(l.Edges, func(e *Edge) bool { return e.touches(n.ID) }) {
		l.Cards = append(l.Cards, n.ownCard(board))
	}
	for _, e := range l.Edges {
		for _, end := range []*Node{e.from, e.to} {
			if l.Card(end.ID) == nil {
				l.Cards = append(l.Cards, end.card(Outside, nil))
			}
		}
	}
	for _, group := range n.tree.Groups {
		if id := strings.ToLower(group.ID); l.hasGroup(id) && l.frame(id) == nil {
			l.Frames = append(l.Frames, &Frame{ID: id, Name: cmp.Or(group.Name, group.ID), Color: string(group.Color)})
		}
	}
	return l
}

// Card returns the level's card with an id, or nil.
func (l *Level) Card(id string) *Card {
	if i := slices.IndexFunc(l.Cards, func(c *Card) bool { return c.ID == id }); i >= 0 {
		return l.Cards[i]
	}
	return nil
}

func (l *Level) hasGroup(id string) bool {
	return slices.ContainsFunc(l.Cards, func(c *Card) bool { return c.Group == id })
}

// lacksEnd reports whether an edge leads from or to a card that the level does not have.
func (l *Level) lacksEnd(e *Edge) bool { return l.Card(e.From) == nil || l.Card(e.To) == nil }

func (l *Level) frame(id string) *Frame {
	if i := slices.IndexFunc(l.Frames, func(f *Frame) bool { return f.ID == id }); i >= 0 {
		return l.Frames[i]
	}
	return nil
}

// Card describes the node by itself.
func (n *Node) Card(board signal.ByNode) *Card { return n.card(Inside, board) }

func (n *Node) card(place Place, board signal.ByNode) *Card {
	c := &Card{ID: n.ID, Flow: n.Flow(), Name: n.Name, Kind: n.Kind, Place: place, Parts: len(n.Children), Files: len(n.Files())}
	if place == Outside {
		return c
	}
	c.Purpose, c.Signals, c.Violations = n.Purpose(), board[n.ID].Signals, len(slices.DeleteFunc(n.Violations(), func(v rule.Violation) bool { return !v.New }))
	if n.Lens != nil {
		c.Shape, c.Group = n.Lens.Shape, strings.ToLower(n.Lens.Group)
	}
	if r := n.Record; r != nil {
		c.Shape, c.Group, c.Color = cmp.Or(r.Shape, c.Shape), cmp.Or(strings.ToLower(string(r.Group)), c.Group), string(r.Color)
		c.Stage, c.Locked, c.Pinned = cmp.Or(r.Stage, plan.Approved), r.Locked, r.Pinned
	}
	if c.Stage = cmp.Or(board[n.ID].Stage, c.Stage); c.Group != "" {
		c.Place = Inside
	}
	return c
}

func (n *Node) ownCard(board signal.ByNode) *Card {
	if n.Structure == nil || n.Children == nil {
		c := n.card(Inside, board)
		c.Parts, c.Group = 0, ""
		return c
	}
	var names []string
	for _, id := range lists.First(n.Structure.Files, 3) {
		names = append(names, path.Base(n.tree.s.Files[id].Path))
	}
	files := len(n.Structure.Files) + len(n.Structure.Tests)
	if files == 0 { // it stands only for the edges that are declared on the whole
		return &Card{ID: n.ID, Flow: n.Flow(), Name: n.Name, Kind: "as a whole", Place: Inside}
	}
	return &Card{ID: n.ID, Flow: n.Flow(), Name: n.Name, Kind: "own files", Purpose: strings.Join(names, ", "), Place: Inside, Files: files}
}

// Violations returns those that lie in the node's files, or in its record or one under it.
func (n *Node) Violations() (found []rule.Violation) {
	all := rule.Check(n.tree.s).Violations
	if len(all) == 0 {
		return nil
	}
	files := n.Files()
	for _, v := range all {
		id, known := n.tree.s.ID(v.Path)
		if known && lists.InSorted(files, id) {
			found = append(found, v)
		} else if name, ok := strings.CutPrefix(v.From, "node:"); ok && n.Covers(n.tree.byID[name]) {
			found = append(found, v)
		}
	}
	return found
}

// Detached drops what ties the level to its snapshots, so that keeping it costs little. Its edges then have no evidence.
func (l *Level) Detached() *Level {
	for _, e := range l.Edges {
		e.from, e.to, e.sources, e.violations = nil, nil, nil, nil
	}
	return l
}
