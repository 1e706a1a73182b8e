package drift

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// draft is a plan that is being changed in memory.
type draft struct {
	Checker
	// flows are those that may change, or nil for all.
	flows []string
	// held says that pinned and locked nodes do not change.
	held bool
	// why has the reasons for the changes to each record, by its path, and to each edge, by edgeKey.
	why  map[string][]string
	left []string
}

func edgeKey(from string, e plan.Edge) string {
	return fmt.Sprint(from, " ", e.To, " ", cmp.Or(e.Kind, plan.Code))
}

func (d *draft) plan() *plan.Plan { return plan.Of(d.Snapshot) }

// chosen reports whether a record is of a flow that may change. A rule that names no flow goes with the structure.
func (d *draft) chosen(record plan.Record) bool {
	flow := plan.Structure
	switch r := record.(type) {
	case *plan.Node:
		flow = d.plan().FlowOf(r)
	case *plan.Rule:
		flow = cmp.Or(string(r.Flow), flow)
	}
	return d.flows == nil || slices.Contains(d.flows, flow)
}

func (d *draft) leave(record plan.Record, what, because string) {
	if d.chosen(record) {
		d.left = append(d.left, fmt.Sprintf("%s %s: %s; %s", strings.TrimSuffix(record.Folder(), "s"), record.Head().ID, what, because))
	}
}

// may reports whether a record can take a change, and notes why not.
func (d *draft) may(record plan.Record, what string) bool {
	switch n, _ := record.(*plan.Node); {
	case n != nil && d.held && n.Locked:
		d.leave(record, what, "it is locked")
	case n != nil && d.held && n.Pinned:
		d.leave(record, what, "it is pinned")
	case d.held && record.Head().Withheld:
		d.leave(record, what, "it is a never-send file")
	default:
		return d.chosen(record)
	}
	return false
}

// save puts changed copies of records into the draft, all at once so that the map is made once.
func (d *draft) save(records ...plan.Record) {
	var writes []store.Write
	for _, record := range records {
		if w, err := plan.Save(d.Snapshot, record); err != nil {
			d.leave(record, "it has drifted", err.Error())
		} else {
			writes = append(writes, w)
		}
	}
	if writes != nil {
		d.Snapshot = d.Snapshot.With(writes)
	}
}

// edits gathers changed copies of records, by path.
type edits map[string]plan.Record

// of returns the copy of a node to change. Its lists are still those of the original.
func (e edits) of(n *plan.Node) *plan.Node {
	if e[plan.PathOf(n)] == nil {
		e[plan.PathOf(n)] = new(*n)
	}
	return e[plan.PathOf(n)].(*plan.Node)
}

func (d *draft) apply(e edits) {
	var records []plan.Record
	for _, name := range slices.Sorted(maps.Keys(e)) {
		records = append(records, e[name])
	}
	d.save(records...)
}

func (d *draft) because(key, reason string) {
	if !slices.Contains(d.why[key], reason) {
		d.why[key] = append(d.why[key], reason)
	}
}

func (d *draft) recordOf(p Path) plan.Record {
	if p.Rule != "" {
		return d.plan().Rules.Get(p.Rule)
	}
	return d.plan().Nodes.Get(p.Node)
}

// replace puts other patterns, or none, in the place of one.
func (e edits) replace(record plan.Record, at Path, with []plan.Pattern) {
	name := plan.PathOf(record)
	e[name] = rewrite(cmp.Or(e[name], record), func(key string, p plan.Pattern) []plan.Pattern {
		if key == at.Key && p == at.Path {
			return with
		}
		return []plan.Pattern{p}
	})
}

// follow gives moved files their new paths.
func (d *draft) follow(paths []Path) {
	changed := edits{}
	for _, p := range paths {
		record, with := d.recordOf(p), p.MovedTo
		if with == nil || !d.may(record, p.String()) {
			continue
		}
		if p.Partly {
			with = append([]plan.Pattern{p.Path}, with...)
		}
		if n, _ := record.(*plan.Node); n != nil && p.Key == "scope" && n.Scope == nil {
			changed.of(n).Scope = with
		} else {
			changed.replace(record, p, with)
		}
		d.because(plan.PathOf(record), p.String())
	}
	d.apply(changed)
}

// ops returns the operations that turn the plan of a snapshot into the draft.
func (d *draft) ops(from *index.Snapshot) []plan.Op {
	var created, updated, edges, deleted []plan.Op
	was, now := plan.Of(from), d.plan()
	why := func(key string) string { return strings.Join(d.why[key], "; ") }
	for _, n := range now.Nodes.Sound {
		op, old := plan.Op{Op: "update", Type: "node", ID: n.ID, Why: why(n.Path)}, was.Nodes.Get(n.ID)
		if old == nil {
			op.Op, op.Title, op.Fields = "create", &n.Title, differing(&plan.Node{}, n)
			created = append(created, op)
			continue
		}
		if n.Parent != old.Parent {
			updated = append(updated, plan.Op{Op: "move", Type: "node", ID: n.ID, To: string(n.Parent), Why: op.Why})
		}
		if op.Fields = differing(old, n, "edges", "parent"); op.Fields != nil {
			updated = append(updated, op)
		}
		edges = append(edges, edgeOps(old, n, func(e plan.Edge) string { return cmp.Or(why(edgeKey(n.ID, e)), op.Why) })...)
	}
	for _, rule := range now.Rules.Sound {
		if fields := differing(was.Rules.Get(rule.ID), rule); fields != nil {
			updated = append(updated, plan.Op{Op: "update", Type: "rule", ID: rule.ID, Fields: fields, Why: why(rule.Path)})
		}
	}
	depth := func(id string) (depth int) {
		for n := was.Nodes.Get(id); n != nil && depth < len(was.Nodes.Sound); n = was.Nodes.Get(string(n.Parent)) {
			depth++
		}
		return depth
	}
	for _, n := range was.Nodes.Sound {
		if now.Nodes.Get(n.ID) == nil {
			deleted = append(deleted, plan.Op{Op: "delete", Type: "node", ID: n.ID, Why: why(n.Path)})
		}
	}
	slices.SortStableFunc(deleted, func(a, b plan.Op) int { return depth(b.ID) - depth(a.ID) })
	return slices.Concat(created, updated, edges, deleted)
}

func edgeOps(old, now *plan.Node, why func(plan.Edge) string) (ops []plan.Op) {
	find := func(n *plan.Node, e plan.Edge) int {
		return slices.IndexFunc(n.Edges, func(other plan.Edge) bool { return edgeKey("", other) == edgeKey("", e) })
	}
	add := func(verb string, e plan.Edge, fields json.RawMessage) {
		ops = append(ops, plan.Op{Op: verb, Type: "edge", ID: now.ID, To: string(e.To), Fields: fields, Why: why(e)})
	}
	for _, e := range now.Edges {
		// The kind is always given, as it tells apart two edges to one node.
		if i := find(old, e); i < 0 {
			add("create", e, differing(plan.Edge{}, e, "to"))
		} else if before := old.Edges[i]; differing(before, e) != nil {
			before.Kind = ""
			add("update", e, differing(before, e))
		}
	}
	for _, e := range old.Edges {
		if find(now, e) < 0 {
			add("delete", e, differing(plan.Edge{}, plan.Edge{Kind: e.Kind}))
		}
	}
	return ops
}

// differing returns a JSON object of the keys in which now differs from old, with null for those that it lacks, or nil.
func differing(old, now any, except ...string) json.RawMessage {
	was, fields := plan.Keys(old), plan.Keys(now)
	for key := range was {
		if fields[key] == nil {
			fields[key] = json.RawMessage("null")
		}
	}
	maps.DeleteFunc(fields, func(key string, value json.RawMessage) bool {
		return bytes.Equal(was[key], value) || slices.Contains(except, key)
	})
	if len(fields) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(fields) // they were read from JSON
	return encoded
}
