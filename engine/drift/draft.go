package drift

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/lists"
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

// sameAs returns a test for the edge, among those of a node, that has e's target and kind.
func sameAs(e plan.Edge) func(plan.Edge) bool {
	return func(other plan.Edge) bool { return edgeKey("", other) == edgeKey("", e) }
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

// edits gathers changed copies of records, by path.
type edits map[string]plan.Record

// of returns the copy of a node to change. Its lists are still those of the original.
func (e edits) of(n *plan.Node) *plan.Node {
	if e[plan.PathOf(n)] == nil {
		e[plan.PathOf(n)] = new(*n)
	}
	return e[plan.PathOf(n)].(*plan.Node)
}

// apply puts changed copies of records into the draft, all at once so that the map is made once.
func (d *draft) apply(e edits) {
	var writes []store.Write
	for _, name := range slices.Sorted(maps.Keys(e)) {
		if w, err := plan.Save(d.Snapshot, e[name]); err != nil {
			d.leave(e[name], "it has drifted", err.Error())
		} else {
			writes = append(writes, w)
		}
	}
	if writes != nil {
		d.Snapshot = d.Snapshot.With(writes)
	}
}

func (d *draft) because(key, reason string) { d.why[key] = lists.AppendNew(d.why[key], reason) }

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
