package delta

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"corbel/engine/change"
	"corbel/engine/drift"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

// Broken is for a record that changed and cannot be read at the later end.
const Broken change.How = "broken"

// Record is a flow, a node or a rule that differs. A node's edges are compared apart from it.
type Record struct {
	ID    string     `json:"id"`
	How   change.How `json:"how"`
	Title string     `json:"title,omitempty"`
	// Keys has those of the front matter that differ, and title. A changed doc is named, with no values.
	Keys []Key `json:"keys,omitempty"`
	// Fault is the first mistake of a broken record.
	Fault string `json:"fault,omitempty"`
}

// Key is one value of a record at both ends, as JSON. It is nil where it is not set.
type Key struct {
	Key string          `json:"key"`
	Was json.RawMessage `json:"was,omitempty"`
	Now json.RawMessage `json:"now,omitempty"`
}

func records(base, head *index.Snapshot) (flows, nodes, rules []Record) {
	was, now := plan.Of(base), plan.Of(head)
	changed := func(h *plan.Header) bool {
		return !bytes.Equal(base.Declared.Files[h.Path], head.Declared.Files[h.Path]) || base.Declared.Unread[h.Path] != head.Declared.Unread[h.Path]
	}
	return compare(was.Flows, now.Flows, changed), compare(was.Nodes, now.Nodes, changed), compare(was.Rules, now.Rules, changed)
}

func compare[R plan.Record](was, now plan.Set[R], changed func(*plan.Header) bool) (records []Record) {
	old := map[string]R{}
	for _, r := range slices.Concat(was.Broken, was.Sound) {
		old[r.Head().ID] = r
	}
	gone := maps.Clone(old)
	for _, r := range slices.Concat(now.Sound, now.Broken) {
		h := r.Head()
		before, existed := old[h.ID]
		delete(gone, h.ID)
		switch {
		case !changed(h):
		case h.Faults != nil:
			records = append(records, Record{ID: h.ID, How: Broken, Fault: h.Faults[0].String()})
		case !existed:
			records = append(records, Record{ID: h.ID, How: change.Added, Title: h.Title, Keys: differing(nil, plan.Keys(r))})
		default:
			keys := differing(keysWithTitle(before), keysWithTitle(r))
			if before.Head().Text != h.Text {
				keys = append(keys, Key{Key: "doc"})
			}
			if keys != nil {
				records = append(records, Record{ID: h.ID, How: change.Edited, Title: h.Title, Keys: keys})
			}
		}
	}
	for id, r := range gone {
		records = append(records, Record{ID: id, How: change.Removed, Title: r.Head().Title})
	}
	slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(a.ID, b.ID) })
	return records
}

func keysWithTitle(r plan.Record) map[string]json.RawMessage {
	keys := plan.Keys(r)
	if title := r.Head().Title; title != "" {
		keys["title"], _ = json.Marshal(title) // any text can be
	}
	return keys
}

func differing(was, now map[string]json.RawMessage) (keys []Key) {
	for _, key := range plan.DifferingKeys(was, now) {
		if key != "edges" {
			keys = append(keys, Key{key, was[key], now[key]})
		}
	}
	return keys
}

// Edge is a declared edge that came, went, or changed its keys or its state. It is as at the later end that has it.
type Edge struct {
	drift.Edge
	How change.How `json:"how"`
	// Was is the earlier state, if it differs.
	Was  drift.State `json:"was,omitempty"`
	Keys []Key       `json:"keys,omitempty"`
}

type declaredEdge struct {
	drift.Edge
	keys map[string]json.RawMessage
}

func edgesOf(s *index.Snapshot) map[[3]string]declaredEdge {
	edges := map[[3]string]declaredEdge{}
	for _, n := range plan.Of(s).Nodes.Sound {
		for i, e := range lens.Checker(s).Edges(n) {
			keys := plan.Keys(n.Edges[i])
			delete(keys, "kind")
			edges[[3]string{e.From, e.To, e.Kind}] = declaredEdge{e, keys}
		}
	}
	return edges
}

func edges(base, head *index.Snapshot) (edges []Edge) {
	was, now := edgesOf(base), edgesOf(head)
	for ends, e := range now {
		old, existed := was[ends]
		switch keys := differing(old.keys, e.keys); {
		case !existed:
			edges = append(edges, Edge{Edge: e.Edge, How: change.Added})
		case old.State != e.State:
			edges = append(edges, Edge{e.Edge, change.Edited, old.State, keys})
		case keys != nil:
			edges = append(edges, Edge{e.Edge, change.Edited, "", keys})
		}
	}
	for ends, e := range was {
		broken := slices.ContainsFunc(plan.Of(head).Nodes.Broken, func(n *plan.Node) bool { return n.ID == e.From })
		if _, kept := now[ends]; !kept && !broken {
			edges = append(edges, Edge{Edge: e.Edge, How: change.Removed})
		}
	}
	slices.SortFunc(edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Kind, b.Kind))
	})
	return edges
}
