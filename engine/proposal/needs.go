package proposal

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"corbel/engine/plan"
	"corbel/engine/rule"
)

// A fact is a thing that a record holds: itself, an edge, a group, a path of its scope, or a
// reference. The kind of a reference is refersTo or leadsTo, followed by the kind of its target.
const (
	refersTo = "ref:"
	// leadsTo is apart, as an edge goes when its target does.
	leadsTo   = "to:"
	scopeFact = "scope"
)

// referencesOf lists what a record names, apart from the targets of its edges.
func referencesOf(record plan.Record) (references []thing) {
	add := func(kind string, id plan.Ref) {
		if id != "" {
			references = append(references, thing{kind, string(id)})
		}
	}
	switch r := record.(type) {
	case *plan.Node:
		add(nodeType, r.Parent)
		add(flowType, r.Flow)
		add(groupType, r.Group)
	case *plan.Rule:
		add(flowType, r.Flow)
		add(ruleType, r.SupersededBy)
		for _, id := range rule.Nodes(r) {
			add(nodeType, plan.Ref(id))
		}
	}
	return references
}

func factsOf(record plan.Record) map[thing]bool {
	if record == nil {
		return nil
	}
	facts := map[thing]bool{thingOf(record): true}
	for _, t := range referencesOf(record) {
		facts[thing{refersTo + t.kind, t.id}] = true
	}
	switch r := record.(type) {
	case *plan.Node:
		for _, e := range r.Edges {
			facts[thing{edgeType, r.ID + " " + string(e.To)}], facts[thing{leadsTo + nodeType, string(e.To)}] = true, true
		}
		for _, pattern := range r.Scope {
			facts[thing{scopeFact, strings.TrimSuffix(strings.TrimSuffix(string(pattern), "**"), "/")}] = true
		}
	case *plan.Flow:
		for _, g := range r.Groups {
			facts[thing{groupType, g.ID}] = true
		}
	}
	return facts
}

func without(all, some map[thing]bool) map[thing]bool {
	rest := maps.Clone(all)
	maps.DeleteFunc(rest, func(t thing, _ bool) bool { return some[t] })
	return rest
}

// needs returns the numbers of the operations that one does not hold without.
func (d *draft) needs(i int) (numbers []int) {
	op, own := d.ops[i], d.steps[i]
	var present, absent []thing
	if own.before != nil {
		present = append(present, thingOf(own.before))
	}
	if op.Type == edgeType && op.Op != create {
		present = append(present, thing{edgeType, op.ID + " " + op.To})
	} else if op.Type == groupType && op.Op != create {
		present = append(present, thing{groupType, op.ID})
	}
	for t := range own.adds {
		if _, kind, isReference := strings.Cut(t.kind, ":"); isReference {
			present = append(present, thing{kind, t.id})
		} else {
			absent = append(absent, t)
		}
	}
	for t := range own.drops {
		absent = append(absent, thing{refersTo + t.kind, t.id})
	}
	for _, j := range d.related(present) {
		if other := d.steps[j]; j != i && (slices.ContainsFunc(present, func(t thing) bool { return other.adds[t] }) ||
			slices.ContainsFunc(absent, func(t thing) bool { return other.drops[t] }) ||
			op.Op == remove && op.Type == nodeType && other.after != nil && other.drops[thing{leadsTo + nodeType, op.ID}] ||
			d.buildsOn(i, j) || d.followsMove(own, other)) {
			numbers = append(numbers, j+1)
		}
	}
	return numbers
}

// related returns, in order, the operations that one may need: those that add any of some things, and those that
// change what was there. A large change set mostly creates, so this spares it from comparing every pair.
func (d *draft) related(things []thing) []int {
	if d.adders == nil {
		d.adders = map[thing][]int{}
		for j, step := range d.steps {
			for t := range step.adds {
				d.adders[t] = append(d.adders[t], j)
			}
			if step.before != nil || d.ops[j].Type == settingsType {
				d.changers = append(d.changers, j)
			}
		}
	}
	all := slices.Clone(d.changers)
	for _, t := range things {
		all = append(all, d.adders[t]...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// buildsOn reports whether operation i overwrites what j has changed before it. Alone, i would
// do more than its diff and its mark show, and could bring back what was rejected with j.
func (d *draft) buildsOn(i, j int) bool {
	op, own, other := d.ops[i], d.steps[i], d.steps[j]
	switch {
	case cmp.Or(phaseOf(d.ops[j])-phaseOf(op), j-i) > 0:
		return false
	case op.Type == settingsType:
		return d.ops[j].Type == settingsType
	case own.after == nil || other.before == nil || other.after == nil || thingOf(other.after) != (thing{op.Type, op.ID}):
		return false
	}
	if was, ok := other.before.(*plan.Rule); ok && was.Active() != other.after.(*plan.Rule).Active() {
		return true
	}
	return encoded(setBy(op, other.before)) != encoded(setBy(op, other.after))
}

// followsMove reports whether a step counts on another's taking a node to a different flow:
// it goes under that node, claims what the node had, or gives it a new scope.
func (d *draft) followsMove(own, other *step) bool {
	was, ok := other.before.(*plan.Node)
	is, _ := other.after.(*plan.Node)
	if !ok || is == nil || was.Flow == is.Flow && was.Parent == is.Parent || flowOf(d.base, is.ID) == flowOf(d.after, is.ID) {
		return false
	}
	n, _ := own.after.(*plan.Node)
	had := factsOf(was)
	for t := range own.adds {
		if n != nil && (t == thing{refersTo + nodeType, is.ID} || t.kind == scopeFact && (had[t] || n.ID == is.ID)) {
			return true
		}
	}
	return false
}
