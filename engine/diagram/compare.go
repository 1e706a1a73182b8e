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
	// MovedIn and MovedOut are for a card that the other side has in another level, and Moved for an edge that goes with one.
	MovedIn  Change = "moved-in"
	MovedOut Change = "moved-out"
	Moved    Change = "moved"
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
	l.markMoves(Added, MovedIn, before)
	l.markMoves(Removed, MovedOut, after)
	sortEdges(l.Edges)
	return l, nil
}

func (l *Level) addRemoved(old *Level) {
	for _, c := range old.Cards {
		if c.Place != Outside && c.ID != l.ID {
			c.Change = Removed
		}
		if stays := l.Card(c.ID); stays == nil {
			l.Cards = append(l.Cards, c)
		} else if stays.Place == Outside {
			stays.Change = c.Change
		}
	}
	for _, e := range old.Edges {
		if l.Edge(e.From, e.To) == nil {
			e.Change, l.Edges = Removed, append(l.Edges, e)
		}
	}
	for _, f := range old.Frames {
		if l.frame(f.ID) == nil && l.hasGroup(f.ID) {
			l.Frames = append(l.Frames, f)
		}
	}
}

// markMoves corrects what only seems to come or go, as the other side has it elsewhere.
func (l *Level) markMoves(seeming, move Change, other *index.Snapshot) {
	for _, c := range l.Cards {
		if c.Change != seeming {
			continue
		}
		n := Find(other, c.ID)
		if n == nil || n.Parent == nil {
			continue
		}
		c.Change = move
		// An end stands for its parts, so the two levels may name it at different depths.
		same := func(id string, end *Node) bool {
			named := n.tree.byID[id]
			return id == end.ID || id != c.ID && end != n && named != nil && (named.Covers(end) || end != n.Parent && end.Covers(named))
		}
		there := n.Parent.edges(0)
		for _, e := range l.Edges {
			if e.Change == seeming && e.touches(c.ID) && slices.ContainsFunc(there, func(o *Edge) bool { return same(e.From, o.from) && same(e.To, o.to) }) {
				e.Change = Moved
			}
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
