package hook

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

const (
	violationKey = "violation "
	maxChain     = 6
)

// added returns the violations that after has, and neither before nor the baseline does. Both are judged by after's rules.
func added(before, after *index.Snapshot, moved map[string]string) (violations []rule.Violation) {
	unlisted := map[string]bool{}
	for _, v := range rule.Check(after).Violations {
		if v.New && v.Severity != plan.Info {
			unlisted[v.ID] = true
		}
	}
	if len(unlisted) == 0 {
		return nil
	}
	if before.Declared != after.Declared {
		before = before.Declaring(after.Declared)
	}
	for _, v := range rule.Compare(before, after, moved).Violations {
		if v.New && unlisted[v.ID] {
			violations = append(violations, v)
		}
	}
	return violations
}

// violations has a notice for each, the enforced first. The first of each rule also gives the rule.
func (c handling) violations(s *index.Snapshot, heading string, all []rule.Violation) topic {
	t, described := topic{heading: heading, shownBy: "`check_rules`"}, map[string]bool{}
	failing := lists.Keep(all, rule.Violation.Fails)
	for i, v := range append(failing, slices.DeleteFunc(slices.Clone(all), rule.Violation.Fails)...) {
		text := fmt.Sprintf("%s:%d: %s", v.Path, v.Line, v.Message)
		if i < maxNotices {
			text += chainOf(v.Traced())
		}
		if r := plan.Of(s).Rules.Get(v.Rule); described[v.Rule] || r == nil {
			text += ", against rule:" + v.Rule
		} else {
			text, described[v.Rule] = text+", against "+c.Describe(s, r), true
		}
		t.notices = append(t.notices, notice{violationKey + v.ID, text})
	}
	return t
}

func chainOf(v rule.Violation) string {
	if len(v.Chain) < 2 {
		return ""
	}
	var through []string
	for _, step := range v.Chain[1:min(len(v.Chain), maxChain)] {
		through = append(through, fmt.Sprintf("%s:%d", step.Path, step.Line))
	}
	if len(v.Chain) > maxChain {
		through = append(through, "…")
	}
	return " (through " + strings.Join(through, ", ") + ")"
}
