package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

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
	a := &suggestions{Ops: nonNil(ops)}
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
