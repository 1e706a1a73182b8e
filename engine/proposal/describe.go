package proposal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rule"
	"corbel/engine/store"
)

// item shows an operation to the person who decides.
func (d *draft) item(i int) approval.Item {
	op, step := d.ops[i], d.steps[i]
	return approval.Item{
		Summary:     phrase.Flat(d.summary(op, step)),
		Why:         strings.TrimSpace(op.Why),
		Diff:        approval.Diff(step.writes...),
		Destructive: d.loss(op, step),
		Needs:       d.needs(i),
	}
}

func (d *draft) summary(op plan.Op, step *step) string {
	text := label(op)
	switch {
	case op.Op == move && op.Type == nodeType:
		text += " to " + cmp.Or(op.To, "the top of "+op.Flow)
	case op.Op == update || op.Op == move || op.Type == settingsType && op.Op == create:
		var fields map[string]any
		_ = json.Unmarshal(op.Fields, &fields) // normalize wrote it
		keys := slices.Sorted(maps.Keys(fields))
		if op.Title != nil {
			keys = append(keys, "title")
		}
		if op.Text != nil {
			keys = append(keys, "text")
		}
		text = strings.TrimSuffix(text+": "+strings.Join(keys, ", "), ": ")
	}
	if n, ok := step.after.(*plan.Node); ok && op.Type == nodeType {
		was, _ := step.before.(*plan.Node)
		if missing := unbuilt(d.base, lists.Without(n.Scope, cmp.Or(was, &plan.Node{}).Scope)); len(missing) > 0 {
			text += " (planned: no code yet at " + phrase.Some(missing, maxNamed) + ")"
		} else if was == nil && d.planned[n.ID] || d.restores(op) && n.Stage == plan.PlanApproved {
			text += " (planned)"
		}
		if d.restores(op) {
			text += restored(n)
		}
		if d.imported && bringsCheck(was, n) {
			text += " (with a check command)"
		}
	}
	if report := d.try(step); report != nil {
		if failing := slices.DeleteFunc(report.Violations, func(v rule.Violation) bool { return !v.Fails() }); len(failing) > 0 {
			text += " (the code breaks it, as in " + failing[0].Path + ")"
		} else if d.imported && isBroken(report) {
			text += " (it cannot be judged here, so check fails)"
		}
	}
	return text
}

// loss says what an operation would lose or loosen, or is "".
func (d *draft) loss(op plan.Op, step *step) string {
	switch {
	case op.Op == remove && op.Type == nodeType && len(step.writes) > 1:
		return "deletes the node, and the edges that lead to it"
	case op.Op == remove:
		return "deletes the " + op.Type
	case op.Type == settingsType:
		return settingsLoss(step)
	case step.before == nil:
		return d.escape(op, step)
	}
	var lost []string
	note := func(is bool, what string) {
		if is {
			lost = append(lost, what)
		}
	}
	was, is := step.before.Head(), step.after.Head()
	note(!strings.Contains(is.Text, was.Text), "replaces its text")
	switch was := step.before.(type) {
	case *plan.Rule:
		note(was.Active() && encoded(was) != encoded(step.after), "changes a rule in force")
	case *plan.Flow:
		note(len(step.drops) > 0, "drops a group")
	case *plan.Node:
		is := step.after.(*plan.Node)
		note(len(lists.Without(plan.Files(d.base, was.Scope...), plan.Files(d.base, is.Scope...))) > 0, "drops files from its scope")
		note(slices.ContainsFunc(sorted(step.drops), func(t thing) bool { return t.kind == edgeType }), "drops an edge")
		note(len(lists.Without(criteriaOf(was), criteriaOf(is))) > 0, "drops or changes a criterion")
		escape := d.escape(op, step)
		note(escape != "", escape)
	}
	return strings.Join(lost, ", ")
}

// escape says how a change to a node alters what a policy judges without touching the policy, or is "".
func (d *draft) escape(op plan.Op, step *step) string {
	is, _ := step.after.(*plan.Node)
	was, _ := step.before.(*plan.Node)
	if op.Type != nodeType || is == nil {
		return ""
	}
	claimed, traits := is.Scope, []string(nil)
	if was != nil {
		traits = append(lists.Without(traitsOf(is), traitsOf(was)), lists.Without(traitsOf(was), traitsOf(is))...)
		if was.Parent == is.Parent {
			claimed = lists.Without(is.Scope, was.Scope)
		}
	}
	files := plan.Files(d.base, claimed...)
	before, after := graph.Of(d.base), graph.Of(d.after)
	for _, r := range plan.Of(d.base).Rules.Sound {
		if !r.Active() || r.EffectiveKind() != plan.Policy {
			continue
		}
		if at := slices.IndexFunc(traits, func(trait string) bool { return rule.Selects(r, trait) }); at >= 0 {
			return fmt.Sprintf("changes what rule %s finds by %s", r.ID, traits[at])
		}
		for _, id := range rule.Nodes(r) {
			had, has := before.Node(id), after.Node(id)
			if had != nil && has != nil && slices.ContainsFunc(files, func(file index.ID) bool {
				return had.Covers(before.Owner(file)) && !has.Covers(after.Owner(file))
			}) {
				return fmt.Sprintf("takes files out of %s, which rule %s names", id, r.ID)
			}
		}
	}
	return ""
}

func traitsOf(n *plan.Node) []string {
	traits := []string{"kind:" + n.Kind}
	for _, tag := range n.Tags {
		traits = append(traits, "tag:"+tag)
	}
	return traits
}

func criteriaOf(n *plan.Node) (all []string) {
	for _, c := range n.Criteria {
		all = append(all, fmt.Sprint(c.Text, "\x00", c.Check))
	}
	return all
}

func settingsLoss(step *step) string {
	if step.writes == nil {
		return ""
	}
	was, _ := store.ParseSettings(step.writes[0].Before) // both have been read before
	is, _ := store.ParseSettings(step.writes[0].After)
	switch {
	case len(lists.Without(was.Privacy.NeverSend, is.Privacy.NeverSend))+len(lists.Without(is.Privacy.Allow, was.Privacy.Allow)) > 0:
		return "lets the agent read more files"
	case len(lists.Without(is.Index.Exclude, was.Index.Exclude))+len(lists.Without(is.Privacy.NeverSend, was.Privacy.NeverSend)) > 0,
		len(is.Index.Include) > 0 && !slices.Equal(was.Index.Include, is.Index.Include):
		return "may hide files from the index, and so from the rules"
	}
	return ""
}
