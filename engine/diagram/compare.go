package diagram

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"corbel/engine/index"
	"corbel/engine/plan"
)

// Change says how a card or an edge differs between two snapshots.
type Change string

// The changes.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
	// Within is for a card that is itself the same, above one that is not.
	Within Change = "within"
)

// Between returns a level as after has it, together with what only before has, and with each difference marked.
func Between(before, after *index.Snapshot, flow, id string) (*Level, error) {
	was, now := nodeIn(before, flow, id), nodeIn(after, flow, id)
	if was == nil && now == nil {
		return nil, fmt.Errorf("neither side has the node %q", cmp.Or(id, flow))
	}
	old, l := &Level{}, cmp.Or(now, was).Level(nil)
	if was != nil {
		old = was.Level(nil)
	}
	if now == nil {
		l.Cards, l.Edges = nil, []*Edge{}
	}
	for _, c := range l.Cards {
		switch had := old.Card(c.ID); {
		case c.Place == Outside || c.ID == l.ID:
		case had == nil || had.Place == Outside:
			c.Change = Added
		default:
			c.Change = difference(was.tree.byID[c.ID], now.tree.byID[c.ID])
		}
	}
	for _, e := range l.Edges {
		if had := old.Edge(e.From, e.To); had == nil {
			e.Change = Added
		} else if had.Label != e.Label || had.State != e.State {
			e.Change = Changed
		}
	}
	l.addRemoved(old)
	sortEdges(l.Edges)
	return l, nil
}

func (l *Level) addRemoved(old *Level) {
	for _, c := range old.Cards {
		if c.Place != Outside && c.ID != l.ID {
			c.Change = Removed
		}
		if l.Card(c.ID) == nil {
			l.Cards = append(l.Cards, c)
		}
	}
	for _, e := range old.Edges {
		if l.Edge(e.From, e.To) == nil {
			e.Change, l.Edges = Removed, append(l.Edges, e)
		}
	}
	for _, f := range old.Frames {
		if l.frame(f.ID) == nil && slices.ContainsFunc(l.Cards, func(c *Card) bool { return c.Group == f.ID }) {
			l.Frames = append(l.Frames, f)
		}
	}
}

func nodeIn(s *index.Snapshot, flow, id string) *Node {
	t, err := TreeOf(s, flow)
	if err != nil {
		return nil
	}
	return t.Node(id)
}

func difference(was, now *Node) Change {
	if !reflect.DeepEqual(said(was.Record), said(now.Record)) {
		return Changed
	}
	if len(was.Children) != len(now.Children) {
		return Within
	}
	for _, child := range now.Children {
		if had := was.tree.byID[child.ID]; had == nil || had.Parent != was || difference(had, child) != "" {
			return Within
		}
	}
	return ""
}

// said is what a record says, whatever its file looks like.
func said(r *plan.Node) []any {
	if r == nil {
		return nil
	}
	return []any{r.Title, r.Text, plan.Keys(r)}
}

// Focus says where a node or an edge is seen: in which level, and as which card or edge.
type Focus struct {
	Flow  string `json:"flow"`
	Level string `json:"level"`
	Card  string `json:"card,omitempty"`
	// To is set for an edge, which leaves Card.
	To string `json:"to,omitempty"`
}

// FocusOn finds a node or, with to set, an edge in the first of some snapshots that has it. It returns nil if none does.
func FocusOn(id, to string, snapshots ...*index.Snapshot) *Focus {
	for _, s := range snapshots {
		n := Find(s, id)
		if n == nil || to != "" && Find(s, to) == nil {
			continue
		}
		level, other := cmp.Or(n.Parent, n), n.tree.byID[to]
		if to == "" || other == nil {
			return &Focus{n.Flow(), level.ID, id, to}
		}
		for !level.Covers(other) {
			level = level.Parent
		}
		if n.Covers(other) {
			level = n
		}
		return &Focus{n.Flow(), level.ID, level.standIn(n).ID, level.standIn(other).ID}
	}
	return nil
}
