package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rule"
	"corbel/engine/target"
)

// CheckRules is the name of the tool behind `corbel check`.
const CheckRules = "check_rules"

var checkTool = Tool{
	Name:    CheckRules,
	Summary: "Judge the code by the project's rules",
	Description: "New and old violations of the architecture rules, with line and reason. " +
		"Call after changing imports or adding files. Mend the code: only a person changes rules or the baseline.",
	Example:    `{"base": "HEAD"}`,
	Positional: "targets",
	ReadOnly:   true,
	handler:    handle(checkRules),
}

type checkInput struct {
	Targets stringList `json:"targets,omitempty" jsonschema_description:"Only these paths, nodes, violation ids or rule:ID."`
	Base    string     `json:"base,omitempty" jsonschema_description:"A revision: what it lacks is new; its rules apply too."`
	Old     *bool      `json:"old,omitempty" jsonschema_description:"List old violations too."`
	Suggest bool       `json:"suggest,omitempty" jsonschema_description:"Instead, offer rules the code already keeps."`
	Limit   int        `json:"limit,omitempty" jsonschema_description:"Most violations. Default 30."`
	Where
}

// The results of a check.
const (
	CheckPassed = "pass"
	// CheckFailed means that there is a new enforced error.
	CheckFailed = "fail"
	// CheckBroken means that an enforced rule could not be judged, whatever came of the others.
	CheckBroken = "broken"
)

// Checked is the answer of check_rules.
type Checked struct {
	Result string `json:"result"`
	Base   string `json:"base,omitempty"`
	// Targets, if set, narrow the violations and their counts.
	Targets []string `json:"targets,omitempty"`
	// Counts are of all violations, shown or not. Failing is a part of New.
	Counts struct {
		New     int `json:"new"`
		Failing int `json:"failing"`
		Old     int `json:"old"`
	} `json:"counts"`
	Rules []checkedRule `json:"rules"`
	// Violations has those that fail first, and the old ones last.
	Violations []violation                        `json:"violations"`
	Problems   []rule.Problem                     `json:"problems"`
	Weakened   []plan.Problem                     `json:"weakened"`
	Stale      []rule.Key                         `json:"stale"`
	Unresolved lists.Part[index.UnresolvedImport] `json:"unresolved"`
	Unread     lists.Part[string]                 `json:"unread"`

	// ListOld says whether Violations has the old ones.
	ListOld bool `json:"-"`
}

type checkedRule struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	Title    string `json:"title"`
	Reason   string `json:"reason"`
	Check    string `json:"check"`
	Severity string `json:"severity"`
	Enforced bool   `json:"enforced"`
	State    string `json:"state"`
	// Judged counts files or nodes.
	Judged  int  `json:"judged"`
	Imports int  `json:"imports"`
	ByBase  bool `json:"byBase,omitempty"`
}

type violation struct {
	rule.Violation
	Reason string `json:"reason"`
}

const (
	// maxReason is the most bytes of a rule's text that go with its violations.
	maxReason = 400
	// maxViolations bounds the argument limit.
	maxViolations = 1_000_000
)

func checkRules(ctx context.Context, c *call, in checkInput) (answer, error) {
	usual := 30
	if c.request.JSON { // the command makes its reports of this
		usual = maxViolations
	}
	limit, err := bounded("limit", in.Limit, usual, 1, maxViolations)
	if err != nil {
		return nil, err
	}
	if in.Suggest {
		if in.Base != "" || in.Targets != nil {
			return nil, errors.New("suggest takes no base and no targets")
		}
		return c.suggestRules()
	}
	wanted, err := c.violationFilter(in.Targets)
	if err != nil {
		return nil, err
	}
	report, err := c.ruleReport(ctx, in.Base)
	if err != nil {
		return nil, err
	}
	old := c.request.JSON
	if in.Old != nil {
		old = *in.Old
	}
	a := c.describeCheck(report, wanted, limit, old)
	a.Base, a.Targets = in.Base, in.Targets
	return a, nil
}

func (c *call) ruleReport(ctx context.Context, base string) (*rule.Report, error) {
	if base == "" {
		return rule.Check(c.Snapshot), nil
	}
	commit, err := c.Repo.Commit(ctx, base)
	if commit == "" {
		return nil, change.NoCommit(ctx, c.Repo, base, "give a branch, a tag or an id that has been fetched")
	} else if err != nil {
		return nil, err
	}
	changes, err := change.Open(ctx, c.workspace.Index, c.Snapshot, commit+".."+change.WorkingTree)
	if err != nil {
		return nil, err
	}
	return rule.Compare(changes.Base, c.Snapshot, changes.Moves()), nil
}

// violationFilter takes a violation that is of one of the rules among targets, and is in one of the places or has one of the ids.
func (c *call) violationFilter(targets []string) (func(rule.Violation) bool, error) {
	var rules, ids []string
	var paths map[string]bool
	for _, name := range targets {
		if id, ok := cutKind("rule", name); ok {
			r, err := c.findRule(id)
			if err != nil {
				return nil, err
			}
			rules = append(rules, r.ID)
			continue
		}
		t, err := target.Find(c.Snapshot, name, c.request.Dir)
		if err != nil && rule.IsID(name) {
			ids = append(ids, name)
			continue
		} else if err != nil {
			return nil, err
		}
		if paths == nil {
			paths = map[string]bool{}
		}
		for _, id := range t.Files(c.Snapshot) {
			paths[c.Files[id].Path] = true
		}
		if t.Kind == target.Node && t.Node != nil {
			for n := range t.Node.All() {
				paths["node:"+n.ID] = true
			}
		}
	}
	return func(v rule.Violation) bool {
		return (rules == nil || slices.Contains(rules, v.Rule)) && (paths == nil && ids == nil || paths[v.Path] || paths[v.From] || slices.Contains(ids, v.ID))
	}, nil
}

func (c *call) describeCheck(report *rule.Report, wanted func(rule.Violation) bool, limit int, listOld bool) *Checked {
	a := &Checked{
		Result: CheckPassed, ListOld: listOld, Rules: []checkedRule{}, Violations: []violation{},
		Problems: nonNil(report.Problems), Weakened: nonNil(report.Weakened), Stale: nonNil(report.Stale),
		Unresolved: lists.PartOf(report.Unresolved, 20), Unread: lists.PartOf(report.Unread, 20),
	}
	for _, o := range report.Outcomes {
		r := o.Rule
		a.Rules = append(a.Rules, checkedRule{r.ID, r.Path, c.screen(r.Name()), c.reasonOf(r), r.Check, r.EffectiveSeverity(), r.Enforced(), o.State, o.Judged, o.Imports, o.ByBase})
	}
	var failing, fresh, old []rule.Violation
	for _, v := range report.Violations {
		switch {
		case !wanted(v):
		case v.Fails():
			failing, a.Result = append(failing, v), CheckFailed
		case v.New:
			fresh = append(fresh, v)
		default:
			old = append(old, v)
		}
	}
	a.Counts.Failing, a.Counts.New, a.Counts.Old = len(failing), len(failing)+len(fresh), len(old)
	if !listOld {
		old = nil
	}
	for _, v := range lists.First(slices.Concat(failing, fresh, old), limit) {
		r := a.ruleOf(v)
		a.Violations = append(a.Violations, violation{v.Traced(), cmp.Or(r.Reason, r.Title)})
	}
	if slices.ContainsFunc(a.Problems, func(p rule.Problem) bool { return p.Fatal }) {
		a.Result = CheckBroken
	}
	return a
}

// reasonOf gives the first paragraph of a rule's text, on one line.
func (c *call) reasonOf(r *plan.Rule) string {
	paragraph, _, _ := strings.Cut(c.screen(r.Text), "\n\n")
	return phrase.Line(paragraph, maxReason)
}

func (a *Checked) ruleOf(v rule.Violation) checkedRule {
	return a.Rules[slices.IndexFunc(a.Rules, func(r checkedRule) bool { return r.ID == v.Rule && r.ByBase == v.ByBase && r.State == rule.Violated })]
}
