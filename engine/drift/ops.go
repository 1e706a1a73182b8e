package drift

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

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
	add := func(verb string, e plan.Edge, fields json.RawMessage) {
		ops = append(ops, plan.Op{Op: verb, Type: "edge", ID: now.ID, To: string(e.To), Fields: fields, Why: why(e)})
	}
	for _, e := range now.Edges {
		// The kind is always given, as it tells apart two edges to one node.
		if i := slices.IndexFunc(old.Edges, sameAs(e)); i < 0 {
			add("create", e, differing(plan.Edge{}, e, "to"))
		} else if before := old.Edges[i]; differing(before, e) != nil {
			before.Kind = ""
			add("update", e, differing(before, e))
		}
	}
	for _, e := range old.Edges {
		if !slices.ContainsFunc(now.Edges, sameAs(e)) {
			add("delete", e, differing(plan.Edge{}, plan.Edge{Kind: e.Kind}))
		}
	}
	return ops
}

// differing returns a JSON object of the keys in which now differs from old, with null for those that it lacks, or nil.
func differing(old, now any, except ...string) json.RawMessage {
	keys, fields := plan.Keys(now), map[string]json.RawMessage{}
	for _, key := range lists.Without(plan.DifferingKeys(plan.Keys(old), keys), except) {
		fields[key] = keys[key] // nil is written as null
	}
	if len(fields) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(fields) // they were read from JSON
	return encoded
}
