package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/names"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

// maxRuleText is the most bytes that are shown of a rule's text.
const maxRuleText = 8000

// findRule also finds a broken one.
func (c *call) findRule(id string) (*plan.Rule, error) {
	rules := plan.Of(c.Snapshot).Rules
	var known []string
	for _, r := range slices.Concat(rules.Sound, rules.Broken) {
		if known = append(known, r.ID); r.ID == id {
			return r, nil
		}
	}
	if known == nil {
		return nil, fmt.Errorf("no rule %q; .corbel/rules has none", id)
	}
	if near := names.Nearest(id, slices.Values(known), 3); near != nil {
		return nil, fmt.Errorf("no rule %q; %s", id, names.Closest(near))
	}
	return nil, fmt.Errorf("no rule %q; the rules are %s", id, strings.Join(lists.First(known, 50), ", "))
}

type ruleAnswer struct {
	Kind  string `json:"kind"`
	ID    string `json:"id"`
	Path  string `json:"path"`
	Title string `json:"title"`
	Text  string `json:"text"`
	// Fields is the front matter.
	Fields *plan.Rule `json:"fields"`
	// Checked is a check of this rule alone. It is nil for one that is sound and is not a policy in force.
	Checked *Checked `json:"checked,omitempty"`
}

func (c *call) inspectRule(_ context.Context, target string, limit int) (answer, error) {
	id, ok := cutKind("rule", target)
	if !ok {
		return nil, nil
	}
	r, err := c.findRule(id)
	if err != nil {
		return nil, err
	}
	fields := *r
	fields.Alternatives, fields.Consequences = slices.Clone(r.Alternatives), slices.Clone(r.Consequences)
	for _, list := range [][]string{fields.Alternatives, fields.Consequences} {
		for i := range list {
			list[i] = c.screen(list[i])
		}
	}
	a := &ruleAnswer{Kind: "rule", ID: r.ID, Path: r.Path, Title: c.screen(r.Title), Text: phrase.Cut(c.screen(r.Text), maxRuleText), Fields: &fields}
	all := rule.Check(c.Snapshot)
	own := &rule.Report{
		Outcomes:   lists.Keep(all.Outcomes, func(o rule.Outcome) bool { return o.Rule.ID == id }),
		Problems:   lists.Keep(all.Problems, func(p rule.Problem) bool { return p.Rule == id }),
		Stale:      lists.Keep(all.Stale, func(k rule.Key) bool { return k.Rule == id }),
		Violations: all.Violations,
	}
	if len(own.Outcomes)+len(own.Problems) > 0 {
		a.Checked = c.describeCheck(own, func(v rule.Violation) bool { return v.Rule == id }, limit, true)
	}
	return a, nil
}

func (a *ruleAnswer) write(p *page) {
	r := a.Fields
	p.line("rule:%s (%s), in %s", a.ID, ruleStanding(r), a.Path)
	p.quote(strings.TrimSpace(a.Title + "\n\n" + a.Text))
	if r.Nodes != nil {
		p.line("nodes: %s", phrase.List(r.Nodes))
	}
	if r.Flow != "" {
		p.line("flow: %s", r.Flow)
	}
	for _, line := range termsOf(r) {
		p.line("%s", line)
	}
	writeSection(p, "Alternatives:", r.Alternatives, (*page).quote)
	writeSection(p, "Consequences:", r.Consequences, (*page).quote)
	checked := a.Checked
	if checked == nil {
		return
	}
	writeSection(p, "Problems:", checked.Problems, func(p *page, problem rule.Problem) { p.line("%v", problem.Problem) })
	if len(checked.Rules) == 0 || checked.Rules[0].State == rule.Broken {
		return
	}
	o, total := checked.Rules[0], checked.Counts.New+checked.Counts.Old
	p.heading("Now %s: %s, %d in the baseline; %d judged.", o.State, phrase.Count(checked.Counts.New, "new violation"), checked.Counts.Old, o.Judged)
	for _, v := range checked.Violations {
		if v.New {
			p.line("%s:%d: %s [%s]", v.Path, v.Line, v.Message, v.ID)
		} else {
			p.line("%s:%d: %s [%s, old]", v.Path, v.Line, v.Message, v.ID)
		}
	}
	p.cut(len(checked.Violations), total, "raise limit")
}

// ruleStanding says how much a rule binds, in a few words.
func ruleStanding(r *plan.Rule) string {
	switch {
	case r.Faults != nil || r.Warnings != nil && r.EffectiveKind() == plan.Policy:
		return "broken"
	case r.SupersededBy != "" && !r.Active():
		return fmt.Sprintf("%s, superseded by rule:%s", r.EffectiveKind(), r.SupersededBy)
	case !r.Active():
		return r.EffectiveKind() + ", " + r.Status
	case r.EffectiveKind() == plan.Policy:
		return r.EffectiveSeverity() + ", " + cmp.Or(r.Enforcement, "enforced")
	}
	return r.EffectiveKind()
}

// termsOf gives a line for each of a policy's keys, apart from its severity and enforcement.
func termsOf(r *plan.Rule) (lines []string) {
	add := func(key string, values ...string) {
		if text := phrase.Flat(strings.Join(values, ", ")); text != "" {
			lines = append(lines, key+": "+text)
		}
	}
	add("check", r.Check)
	add("from", lists.Strings(r.From)...)
	add("except", lists.Strings(r.Except)...)
	add("to", lists.Strings(r.To)...)
	add("allow", lists.Strings(r.Allow)...)
	if r.Transitive {
		add("transitive", "true")
	}
	var layers []string
	for _, layer := range r.Layers {
		layers = append(layers, phrase.List(layer.Paths))
	}
	add("layers", strings.Join(layers, " > "))
	add("per", r.Per)
	add("imports", r.Imports...)
	add("names", r.Names...)
	add("companions", r.Companions...)
	add("fields", r.Fields...)
	add("label", r.Label)
	add("exempt", r.Exempt...)
	return lines
}
