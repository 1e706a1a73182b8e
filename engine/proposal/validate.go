package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

// maxNamed is the most paths, records or reasons that one message lists.
const maxNamed = 4

// validate finds the mistakes that show only in the plan as a whole. It blames
// operations for what they add, so an old mistake never stops a proposal.
func (d *draft) validate() {
	if len(d.mistakes) > 0 { // the rest would follow from these
		return
	}
	for i, step := range d.steps {
		d.blame(i, d.checkAdded(step))
		d.blame(i, d.checkDropped(step))
		if n, ok := step.after.(*plan.Node); ok && plan.Of(d.after).Nodes.Get(n.ID) != nil {
			was, _ := step.before.(*plan.Node)
			was = cmp.Or(was, &plan.Node{})
			d.blame(i, d.checkPlace(d.ops[i], plan.Of(d.after).Nodes.Get(n.ID)))
			if d.imported {
				d.blame(i, checkImported(d.base, was, n))
			} else {
				d.blame(i, checkCited(d.base, was, n))
			}
		} else if r, ok := step.after.(*plan.Rule); ok {
			d.blame(i, checkRule(plan.Of(d.after).Rules.Get(r.ID)))
		}
	}
	if len(d.mistakes) == 0 && len(d.steps) > 0 {
		d.checkMap()
	}
}

func (d *draft) blame(i int, err error) {
	if err != nil && d.mistakes[i] == nil {
		d.mistakes[i] = err
	}
}

func sorted(facts map[thing]bool) []thing {
	return slices.SortedFunc(maps.Keys(facts), func(a, b thing) int { return strings.Compare(a.kind+a.id, b.kind+b.id) })
}

func (d *draft) checkAdded(step *step) error {
	for _, fact := range sorted(step.adds) {
		_, kind, isReference := strings.Cut(fact.kind, ":")
		t := thing{kind, fact.id}
		if t.kind == flowType && !exists(d.base, t) && plan.Of(d.after).Flows.Get(t.id) == nil { // or a slip of the pen would make a lens
			return unknown(d.base, t)
		} else if !isReference || kind == groupType || exists(d.after, t) {
			continue
		}
		if exists(d.base, t) {
			return fmt.Errorf("%s %s is gone after this change set; keep it, or name another", t.kind, t.id)
		}
		return unknown(d.after, t)
	}
	return nil
}

// checkDropped finds the records that still name what a step deleted.
func (d *draft) checkDropped(step *step) error {
	p := plan.Of(d.after)
	for _, t := range sorted(step.drops) {
		var users []string
		switch t.kind {
		case groupType:
			for _, n := range p.Nodes.Sound {
				if string(n.Group) == t.id && p.FlowOf(n) == step.before.Head().ID && !hasGroup(d.after, n) {
					users = append(users, "node "+n.ID)
				}
			}
		case nodeType, flowType, ruleType:
			if !exists(d.after, t) || t.kind == flowType && t.id != plan.Structure && !lens.CanDerive(t.id) {
				users = append(naming(p.Nodes, t), naming(p.Rules, t)...)
			}
		}
		if users != nil {
			return fmt.Errorf("%s %s is still named by %s; update, move or delete that too", t.kind, t.id, phrase.Some(users, maxNamed))
		}
	}
	return nil
}

func naming[R plan.Record](set plan.Set[R], t thing) (users []string) {
	for _, record := range set.Sound {
		if user := thingOf(record); slices.Contains(referencesOf(record), t) {
			users = append(users, user.kind+" "+user.id)
		}
	}
	return users
}

func hasGroup(s *index.Snapshot, n *plan.Node) bool {
	p := plan.Of(s)
	f := p.Flows.Get(p.FlowOf(n))
	groups := cmp.Or(f, &plan.Flow{}).Groups
	if l := lens.Get(s, p.FlowOf(n)); l != nil {
		groups = l.Groups
	}
	return slices.ContainsFunc(groups, func(g plan.Group) bool { return strings.EqualFold(g.ID, string(n.Group)) })
}

// checkPlace judges the flow, the parent and the group of a node that an operation has placed.
func (d *draft) checkPlace(op plan.Op, n *plan.Node) error {
	p, set := plan.Of(d.after), plan.Overwritten(n, op.Fields)
	if op.Type != nodeType || op.Op != create && set["flow"] == nil && set["parent"] == nil && set["group"] == nil {
		return nil
	}
	flow := p.FlowOf(n)
	if flow != plan.Structure && graph.Derived(d.base).Node(n.ID) != nil {
		return fmt.Errorf("%s is the id of a node of the structure; give the one in %s another, such as %[2]s-%[1]s", n.ID, flow)
	}
	if other := flowOf(d.after, string(n.Parent)); n.Parent != "" && other != flow {
		return fmt.Errorf("it is in the flow %s and its parent %s in %s; give both one flow", flow, n.Parent, other)
	}
	if n.Group != "" && !hasGroup(d.after, n) {
		return fmt.Errorf("flow %s has no group %q; create it in this change set", flow, n.Group)
	}
	above := n
	for range p.Nodes.Sound {
		if above = p.Nodes.Get(string(above.Parent)); above == nil {
			break
		} else if above == n {
			return fmt.Errorf("%s lies under this node, so it cannot be its parent", n.Parent)
		}
	}
	return nil
}

func checkRule(r *plan.Rule) error {
	if r == nil { // a later operation has deleted it
		return nil
	}
	if problems := rule.Validate(r); len(problems) > 0 {
		return errors.New(strings.Join(lists.Map(problems, func(p plan.Problem) string { return p.Reason }), "; "))
	}
	return nil
}

// tryRules refuses a new change set with a rule that it would leave with nothing to judge, as every check would then fail.
func (d *draft) tryRules() {
	for i, step := range d.steps {
		report := d.try(step)
		if was, _ := step.before.(*plan.Rule); report == nil || !isBroken(report) || was != nil && isBroken(rule.Try(d.base, was)) {
			continue
		}
		reasons := lists.Map(report.Problems, func(p rule.Problem) string { return p.Reason })
		d.blame(i, fmt.Errorf("it could not be judged: %s; correct that, or plan the missing code as a node", phrase.Some(reasons, maxNamed)))
	}
}

func isBroken(r *rule.Report) bool { return len(r.Outcomes) > 0 && r.Outcomes[0].State == rule.Broken }

// try judges the code by the rule of a step, or returns nil.
func (d *draft) try(step *step) *rule.Report {
	if r, ok := step.after.(*plan.Rule); ok && plan.Of(d.after).Rules.Get(r.ID) != nil {
		return rule.Try(d.after, plan.Of(d.after).Rules.Get(r.ID))
	}
	return nil
}

// withoutCode returns the new nodes that are plans: some of their scope does not
// exist, or they have none and nothing else shows that they describe what is there.
func (d *draft) withoutCode() map[string]bool {
	planned := map[string]bool{}
	for _, step := range d.steps {
		n, ok := step.after.(*plan.Node)
		switch {
		case !ok || step.before != nil || plan.Of(d.after).Nodes.Get(n.ID) == nil:
		case len(n.Scope) > 0:
			planned[n.ID] = len(unbuilt(d.base, n.Scope)) > 0
		case slices.Contains([]string{"actor", "data-store", "outside-service"}, strings.ToLower(n.Kind)): // no code will ever be theirs
		case flowOf(d.after, n.ID) == plan.Structure:
			files, _ := lens.Checker(d.after).Files(n.ID)
			planned[n.ID] = len(files) == 0
		default:
			planned[n.ID] = len(n.Criteria) > 0
		}
	}
	maps.DeleteFunc(planned, func(_ string, is bool) bool { return !is })
	return planned
}

// checkMap finds the problems that the change set brings to the map, and the files that it takes from a locked node.
func (d *draft) checkMap() {
	before, after := graph.Of(d.base), graph.Of(d.after)
	for _, problem := range after.Problems {
		if !slices.ContainsFunc(before.Problems, func(old plan.Problem) bool { return old.Path == problem.Path && old.Reason == problem.Reason }) {
			d.blame(d.culprit(func(n plan.Record) bool {
				return plan.PathOf(n) == problem.Path || strings.Contains(problem.Reason, " "+n.Head().ID+",")
			}), errors.New(problem.Reason))
		}
	}
	for _, n := range before.Nodes() {
		if n.Record == nil || !n.Record.Locked {
			continue
		}
		files, _ := n.Covered()
		if at := slices.IndexFunc(files, func(id index.ID) bool { return !after.Node(n.ID).Covers(after.Owner(id)) }); at >= 0 {
			taker := after.Owner(files[at])
			takes := func(r plan.Record) bool {
				node := after.Node(r.Head().ID)
				return node != nil && node.Covers(taker)
			}
			d.blame(d.culprit(takes), fmt.Errorf("it takes %s, but %w", d.base.Files[files[at]].Path, locked(n.ID)))
		}
	}
}

// culprit returns the last operation on a node that is suspect, or else the first of all.
func (d *draft) culprit(suspect func(plan.Record) bool) int {
	order := slices.Sorted(maps.Keys(d.steps))
	for _, i := range slices.Backward(order) {
		if n := d.steps[i].after; n != nil && d.ops[i].Type == nodeType && suspect(n) {
			return i
		}
	}
	return order[0]
}
