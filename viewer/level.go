package viewer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"sync"

	"corbel/engine/approval"
	"corbel/engine/change"
	"corbel/engine/diagram"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/store"
)

// sides returns the two snapshots of the proposal or the range that a call names. With neither, before is nil.
func (c *call) sides() (before, after *index.Snapshot, err error) {
	if spec := c.arg("range"); spec != "" {
		set, err := change.Open(c.ctx, c.w.Index, c.Snapshot, spec)
		if err != nil {
			return nil, nil, err
		}
		return set.Base, set.Head, nil
	}
	if id := c.arg("request"); id != "" {
		r, err := c.desk().Get(c.ctx, id)
		if err != nil || r.State != approval.Waiting || r.Kind != proposal.KindName {
			return nil, c.Snapshot, err
		}
		_, after, err = proposal.Preview(c.Snapshot, r)
		return c.Snapshot, after, err
	}
	return nil, c.Snapshot, nil
}

// find returns a node of any flow, with the first snapshot that has it. Those may be nil.
func find(id string, snapshots ...*index.Snapshot) (*diagram.Node, *index.Snapshot) {
	for _, s := range snapshots {
		if s == nil {
			continue
		}
		if n := diagram.Find(s, id); n != nil {
			return n, s
		}
	}
	return nil, nil
}

func noNode(id string) error {
	return fmt.Errorf("there is no node %q here; it may have been renamed or removed", id)
}

// unplaced returns the level that a call names, and the snapshots that it is of. For a node with no parts that is the level which shows it.
func (c *call) unplaced(withSignals bool) (l *diagram.Level, before, after *index.Snapshot, err error) {
	if before, after, err = c.sides(); err != nil {
		return nil, nil, nil, err
	}
	flow, id := cmp.Or(c.arg("flow"), plan.Structure), c.arg("node")
	if id != "" {
		n, _ := find(id, after, before)
		if n == nil {
			return nil, nil, nil, noNode(id)
		}
		if was, _ := find(id, before); n.Children == nil && n.Parent != nil && (was == nil || was.Children == nil) {
			n = n.Parent
		}
		flow, id = n.Flow(), n.ID
	}
	if before != nil {
		l, err = diagram.Between(before, after, flow, id)
		return l, before, after, err
	}
	t, err := diagram.TreeOf(after, flow)
	if err != nil {
		return nil, nil, nil, err
	}
	var st standing
	if withSignals {
		st, err = c.standing()
	}
	return t.Node(id).Level(st.board), nil, after, err
}

func (c *call) level() (any, error) {
	l, _, _, err := c.unplaced(true)
	if err != nil {
		return nil, err
	}
	for _, e := range l.Edges {
		e.Label = c.screen(e.Label)
	}
	room := diagram.Wide
	if c.arg("room") == "narrow" {
		room = diagram.Narrow
	}
	return c.viewer.layouts.arrange(l, room, c.arg("edges") == "all")
}

// maxLayouts is how many are remembered.
const maxLayouts = 256

// layoutCache remembers placed levels by all that they show, so an entry is never stale.
type layoutCache struct {
	mu     sync.Mutex
	levels map[string]*diagram.Level
}

func (cache *layoutCache) arrange(l *diagram.Level, room diagram.Point, all bool) (*diagram.Level, error) {
	shown, err := json.Marshal([]any{l, room, all})
	if err != nil {
		return nil, err
	}
	key := store.Digest(string(shown))
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.levels[key] == nil {
		if cache.levels == nil || len(cache.levels) >= maxLayouts {
			cache.levels = map[string]*diagram.Level{}
		}
		l.Arrange(room, all)
		cache.levels[key] = l.Detached()
	}
	return cache.levels[key], nil
}

// maxEvidence is the most lines shown for an edge.
const maxEvidence = 60

type edgeAnswer struct {
	*diagram.Edge
	Ends       [2]diagram.Ref        `json:"ends"`
	Lines      []excerpt             `json:"lines"`
	Violations lists.Part[violation] `json:"violations"`
}

func (c *call) edge() (any, error) {
	l, before, s, err := c.unplaced(false)
	if err != nil {
		return nil, err
	}
	e := l.Edge(c.arg("from"), c.arg("to"))
	if e == nil {
		return nil, fmt.Errorf("this level has no edge from %q to %q", c.arg("from"), c.arg("to"))
	}
	if e.Change == diagram.Removed || l.Card(e.From).Change == diagram.MovedOut || l.Card(e.To).Change == diagram.MovedOut {
		s = before
	}
	return edgeAnswer{
		e, [2]diagram.Ref{{ID: e.From, Name: l.Card(e.From).Name}, {ID: e.To, Name: l.Card(e.To).Name}},
		lists.Map(e.Evidence(maxEvidence), c.evidenceIn(s)),
		lists.MapPart(e.Violations(), maxListed, violationIn(s)),
	}, nil
}

type branch struct {
	*diagram.Card
	Children []branch `json:"children,omitempty"`
}

// tree answers with all the nodes of a flow.
func (c *call) tree() (any, error) {
	t, err := diagram.TreeOf(c.Snapshot, c.arg("flow"))
	if err != nil {
		return nil, err
	}
	st, err := c.standing()
	var grow func(*diagram.Node) branch
	grow = func(n *diagram.Node) branch { return branch{n.Card(st.board), lists.Map(n.Children, grow)} }
	return grow(t.Root), err
}
