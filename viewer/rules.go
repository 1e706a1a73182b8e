package viewer

import (
	"slices"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

// maxViolations is the most that are listed for one rule.
const maxViolations = 200

type violation struct {
	rule.Violation
	// Title is that of its rule.
	Title string `json:"title"`
}

func violationIn(s *index.Snapshot) func(rule.Violation) violation {
	return func(v rule.Violation) violation {
		out := violation{v.Traced(), v.Rule}
		if r := plan.Of(s).Rules.Get(v.Rule); r != nil {
			out.Title = r.Name()
		}
		return out
	}
}

type ruleAnswer struct {
	*plan.Rule
	ID     string  `json:"id"`
	Name   string  `json:"name"`
	Record string  `json:"record"`
	Reason []prose `json:"reason"`
	// State is that of a policy in force.
	State    string                `json:"state,omitempty"`
	New      lists.Part[violation] `json:"new"`
	Old      lists.Part[violation] `json:"old"`
	Problems []rule.Problem        `json:"problems"`
}

func (c *call) rules() (any, error) {
	report, set := rule.Check(c.Snapshot), plan.Of(c.Snapshot).Rules
	answers := lists.Map(slices.Concat(set.Broken, set.Sound), func(r *plan.Rule) ruleAnswer {
		filled := *r
		if filled.Kind = r.EffectiveKind(); filled.Kind == plan.Policy {
			filled.Severity = r.EffectiveSeverity()
		}
		a := ruleAnswer{Rule: &filled, ID: r.ID, Name: r.Name(), Record: r.Path, Reason: c.prose(r.Text), Problems: problemsOf(report, r.ID)}
		if i := slices.IndexFunc(report.Outcomes, func(o rule.Outcome) bool { return o.Rule.ID == r.ID }); i >= 0 {
			a.State = report.Outcomes[i].State
		}
		violations := func(isNew bool) lists.Part[violation] {
			own := lists.Keep(report.Violations, func(v rule.Violation) bool { return v.Rule == r.ID && v.New == isNew })
			return lists.MapPart(own, maxViolations, violationIn(c.Snapshot))
		}
		a.New, a.Old = violations(true), violations(false)
		return a
	})
	slices.SortStableFunc(answers, func(a, b ruleAnswer) int {
		return min(1, b.New.Total+len(b.Problems)) - min(1, a.New.Total+len(a.Problems))
	})
	return map[string]any{"rules": answers, "problems": problemsOf(report, "")}, nil
}

func problemsOf(report *rule.Report, id string) []rule.Problem {
	return slices.DeleteFunc(append([]rule.Problem{}, report.Problems...), func(p rule.Problem) bool { return p.Rule != id })
}
