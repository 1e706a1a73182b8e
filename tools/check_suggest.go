package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

type suggestions struct {
	// Ops is a change set, as propose takes it.
	Ops []plan.Op `json:"ops"`

	rules []*plan.Rule
}

func (c *call) suggestRules() (*suggestions, error) {
	ops := rule.Suggest(c.Snapshot)
	a := &suggestions{Ops: lists.First(ops, len(ops))}
	for _, op := range ops {
		r := &plan.Rule{}
		if err := json.Unmarshal(op.Fields, r); err != nil {
			return nil, err
		}
		a.rules = append(a.rules, r)
	}
	return a, nil
}

// draftSuggested proposes the suggestions of some ids, or all.
func draftSuggested(_ context.Context, c *call, ids []string) (drafted, error) {
	ops := rule.Suggest(c.Snapshot)
	if ops == nil {
		return drafted{notes: []string{noSuggestion}}, nil
	}
	var known, wanted []string
	for _, op := range ops {
		known = append(known, op.ID)
	}
	for _, name := range ids {
		id, _ := cutKind("rule", name)
		if wanted = append(wanted, id); !slices.Contains(known, id) {
			return drafted{}, fmt.Errorf("no rule %q is suggested; choose from %s", id, strings.Join(known, ", "))
		}
	}
	ops = slices.DeleteFunc(ops, func(op plan.Op) bool { return wanted != nil && !slices.Contains(wanted, op.ID) })
	return drafted{title: "Adopt rules that the code already keeps", ops: ops}, nil
}

const noSuggestion = "No rule to suggest: the imports show no layers, folders without cycles or confined packages that the rules lack."

func (a *suggestions) write(p *page) {
	if len(a.Ops) == 0 {
		p.line(noSuggestion)
		return
	}
	p.line("%s that the code already keeps. To adopt all or some: `corbel propose --from suggested [ID...]`, and then `corbel approve`.", phrase.Count(len(a.Ops), "rule"))
	for i, op := range a.Ops {
		p.heading("%s: %s", op.ID, *op.Title)
		for _, line := range termsOf(a.rules[i]) {
			p.line("  %s", line)
		}
		p.line("  %s", op.Why)
	}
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
