package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

// changeRecord carries out an operation on a flow, a node or a rule.
func (d *draft) changeRecord(op plan.Op) error {
	t := thing{op.Type, op.ID}
	written, err := d.written(t)
	switch {
	case err != nil:
		return err
	case op.Op == create && written != nil:
		return fmt.Errorf("%s %s exists; update it, or choose another id", t.kind, t.id)
	case op.Op == create:
		d.now.before = derived(d.base, t)
	default:
		if d.now.before, err = d.existing(t); err != nil {
			return err
		}
	}
	if err := refuseLocked(d.now.before); err != nil {
		return err
	}
	if op.Op == remove {
		return d.removeRecord(t, written)
	}
	var record plan.Record
	if d.now.before != nil {
		record = copyOf(d.now.before)
	} else {
		record = map[string]plan.Record{nodeType: &plan.Node{}, flowType: &plan.Flow{}, ruleType: &plan.Rule{}}[t.kind]
	}
	if err := plan.Patch(record, op.Fields); err != nil {
		return err
	}
	h := record.Head()
	h.ID, h.Title, h.Text = t.id, *cmp.Or(op.Title, &h.Title), *cmp.Or(op.Text, &h.Text)
	if title, text := plan.SplitTitle(h.Text); op.Text != nil && title != "" && (h.Title == "" || h.Title == title) {
		h.Title, h.Text = title, text
	}
	if n, ok := record.(*plan.Node); ok {
		if err := d.finishNode(op, n); err != nil {
			return err
		}
	}
	d.now.after = record
	if err := d.save(record); err != nil || t.kind != ruleType {
		return err
	}
	return d.declareNamed(record)
}

func refuseLocked(record plan.Record) error {
	if n, ok := record.(*plan.Node); ok && n.Locked {
		return locked(n.ID)
	}
	return nil
}

func locked(id string) error {
	return fmt.Errorf("node %s is locked, and %w can unlock it, with `corbel unlock %[1]s`", id, ErrReserved)
}

func (d *draft) finishNode(op plan.Op, n *plan.Node) error {
	given := plan.Overwritten(n, op.Fields)
	for _, key := range []string{"locked", "pinned", "stage"} {
		if _, set := given[key]; set && !d.restores(op) {
			return fmt.Errorf("%w sets a node's lock, pin or stage; leave %s out", ErrReserved, key)
		}
	}
	if d.now.before == nil && d.planned[n.ID] {
		n.Stage = plan.PlanApproved
	}
	if was, ok := d.now.before.(*plan.Node); ok && op.Op == move && was.Parent != n.Parent {
		if _, set := given["group"]; !set {
			n.Group = "" // a group frames siblings
		}
	}
	if parent := lens.Find(d.base, string(n.Parent)); parent != nil && parent.Record == nil && n.Flow == "" {
		n.Flow = plan.Ref(parent.Flow.ID) // only a record passes its flow on
	}
	return checkEdges(n)
}

// declareNamed gives a file to each derived node that a rule names, so that the rule outlives a remap.
func (d *draft) declareNamed(rule plan.Record) error {
	for _, t := range referencesOf(rule) {
		if written, err := d.written(t); t.kind != nodeType || written != nil || err != nil {
			continue
		}
		if record := derived(d.base, t); record != nil {
			if err := d.save(record); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeRecord takes the edges that lead to a node with it, unless the code still gives that node.
func (d *draft) removeRecord(t thing, record plan.Record) error {
	if record == nil {
		return errors.New("it is derived from the code and has no file to delete")
	} else if record.Head().Path == "" {
		return errors.New("this change set also gives it its file; leave out one of the operations")
	}
	d.records[t] = nil
	d.write(plan.PathOf(record), nil)
	if t.kind != nodeType || graph.Derived(d.base).Node(t.id) != nil {
		return nil
	}
	leadsHere := func(e plan.Edge) bool { return string(e.To) == t.id }
	for _, original := range plan.Of(d.base).Nodes.Sound {
		now, _ := d.written(thingOf(original)) // a second file with its id is not touched
		n, ok := now.(*plan.Node)
		if !ok || !slices.ContainsFunc(n.Edges, leadsHere) {
			continue
		} else if n.Locked {
			return fmt.Errorf("an edge leads to it, but %w", locked(n.ID))
		}
		n = copyOf(n).(*plan.Node)
		n.Edges = slices.DeleteFunc(slices.Clone(n.Edges), leadsHere)
		if err := d.save(n); err != nil {
			return err
		}
	}
	return nil
}

func kindOf(e plan.Edge) string { return cmp.Or(e.Kind, plan.Code) }

// hasEdge reports whether one of edges has the target and the kind of e.
func hasEdge(edges []plan.Edge, e plan.Edge) bool {
	return slices.ContainsFunc(edges, func(other plan.Edge) bool { return other.To == e.To && kindOf(other) == kindOf(e) })
}

func (d *draft) changeEdge(op plan.Op) (err error) {
	if d.now.before, err = d.existing(thing{nodeType, op.ID}); err != nil {
		return err
	}
	if err := refuseLocked(d.now.before); err != nil {
		return err
	}
	n, given := copyOf(d.now.before).(*plan.Node), plan.Edge{To: plan.Ref(op.To)}
	if err := plan.Patch(&given, op.Fields); err != nil {
		return err
	}
	if n.Edges = slices.Clone(n.Edges); op.Op == create {
		n.Edges = append(n.Edges, given)
	} else if at, err := findEdge(n, op.To, given.Kind); err != nil {
		return err
	} else if op.Op == remove {
		n.Edges = slices.Delete(n.Edges, at, at+1)
	} else if err := plan.Patch(&n.Edges[at], op.Fields); err != nil {
		return err
	}
	if err := checkEdges(n); err != nil {
		return err
	}
	d.now.after = n
	return d.save(n)
}

// findEdge needs the kind only to choose among several edges to one node.
func findEdge(n *plan.Node, to, kind string) (int, error) {
	var found []int
	for i, e := range n.Edges {
		if string(e.To) == to && kindOf(e) == kind {
			return i, nil
		} else if string(e.To) == to {
			found = append(found, i)
		}
	}
	switch len(found) {
	case 0:
		return 0, fmt.Errorf("%s declares no edge to %s; an edge that is only observed goes with its code", n.ID, to)
	case 1:
		return found[0], nil
	}
	return 0, fmt.Errorf("%s has %d edges to %s; choose one by its kind in fields", n.ID, len(found), to)
}

func checkEdges(n *plan.Node) error {
	for i, e := range n.Edges {
		if string(e.To) == n.ID {
			return errors.New("an edge cannot lead to the node that it leaves")
		}
		if hasEdge(n.Edges[:i], e) {
			return fmt.Errorf("%s already has a %s edge to %s; update that one", n.ID, kindOf(e), e.To)
		}
	}
	return nil
}

func (d *draft) changeGroup(op plan.Op) (err error) {
	if d.now.before, err = d.existing(thing{flowType, cmp.Or(op.Flow, plan.Structure)}); err != nil {
		return err
	}
	f := copyOf(d.now.before).(*plan.Flow)
	f.Groups = slices.Clone(f.Groups)
	at := slices.IndexFunc(f.Groups, func(g plan.Group) bool { return g.ID == op.ID })
	switch {
	case op.Op == create && at >= 0:
		return fmt.Errorf("flow %s has that group; update it, or choose another id", f.ID)
	case op.Op == create:
		at, f.Groups = len(f.Groups), append(f.Groups, plan.Group{ID: op.ID})
	case at < 0:
		return fmt.Errorf("flow %s has no group %q; create it, or name its flow in flow", f.ID, op.ID)
	}
	if op.Op == remove {
		f.Groups = slices.Delete(f.Groups, at, at+1)
	} else if err := plan.Patch(&f.Groups[at], op.Fields); err != nil {
		return err
	}
	d.now.after = f
	return d.save(f)
}
