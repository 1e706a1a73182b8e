package tools

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"corbel/engine/plan"
	"corbel/engine/rule"
)

// finding is what a code host shows at a line: a violation, or something about the rules themselves.
type finding struct {
	rule, title string
	// level is error, warning or note. Only what makes the check fail is an error.
	level, message string
	path           string
	line           int32
	violation      *rule.Violation
}

// The findings that are about the rules. No rule's id has a slash.
const (
	problemFinding  = "corbel/rule-problem"
	weakenedFinding = "corbel/rules-weakened"
	staleFinding    = "corbel/stale-baseline"
)

func (a *Checked) findings() (all []finding) {
	for _, problem := range a.Problems {
		f := finding{problemFinding, "A rule has a problem", "warning", problem.Reason, problem.Path, problem.Line, nil}
		if problem.Fatal {
			f.level = "error"
		}
		all = append(all, f)
	}
	for _, problem := range a.Weakened {
		all = append(all, finding{weakenedFinding, "The rules are weakened", "warning", problem.Reason, problem.Path, problem.Line, nil})
	}
	for _, v := range a.Violations {
		r := a.ruleOf(v.Violation)
		f := finding{r.ID, r.Title, r.level(), v.Message, v.Path, v.Line, &v.Violation}
		if v.Chain != nil {
			f.message += "\n" + chainText(v.Chain, r.Check)
		}
		f.message += "\n" + v.Reason
		all = append(all, f)
	}
	if n := len(a.Stale); n > 0 {
		message := fmt.Sprintf("%d no longer found; `corbel baseline prune` drops them", n)
		all = append(all, finding{staleFinding, "The baseline has stale entries", "note", message, rule.BaselinePath, 1, nil})
	}
	return all
}

func (r checkedRule) level() string {
	switch {
	case r.Severity == plan.Info:
		return "note"
	case r.Severity == plan.Error && r.Enforced:
		return "error"
	}
	return "warning"
}

// Annotations gives the workflow commands of GitHub Actions, for all but the old violations.
func (a *Checked) Annotations() string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var p page
	for _, f := range a.findings() {
		if f.violation == nil || f.violation.New {
			p.line("::%s file=%s,line=%d,title=%s::%s", strings.Replace(f.level, "note", "notice", 1), property.Replace(f.path), f.line, property.Replace(f.title), data.Replace(f.message))
		}
	}
	p.line("%s", a.summary())
	return withoutControls(p.String())
}

// SARIF gives a log in version 2.1.0 of that format. Old violations are in it, as suppressed.
func (a *Checked) SARIF(version string) (string, error) {
	type object = map[string]any
	// Brackets would make a link of a message's text, and braces a placeholder.
	escape := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	text := func(s string) object { return object{"text": escape.Replace(s)} }
	location := func(path string, line int32) object {
		uri := strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A")
		return object{"physicalLocation": object{"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": object{"startLine": line}}}
	}
	var ids []string
	rules, results := []object{}, []object{}
	describe := func(id, title, reason, level string) int {
		if !slices.Contains(ids, id) {
			ids, rules = append(ids, id), append(rules, object{
				"id": id, "shortDescription": text(title), "fullDescription": text(cmp.Or(reason, title)), "help": text(cmp.Or(reason, title)),
				"defaultConfiguration": object{"level": level},
			})
		}
		return slices.Index(ids, id)
	}
	for _, r := range a.Rules {
		describe(r.ID, r.Title, r.Reason, r.level())
	}
	for _, f := range a.findings() {
		result := object{
			"ruleId": f.rule, "ruleIndex": describe(f.rule, f.title, "", "warning"), "level": f.level,
			"message": text(f.message), "locations": []object{location(f.path, f.line)}, "baselineState": "new", "suppressions": []object{},
		}
		if results = append(results, result); f.violation == nil {
			continue
		}
		result["partialFingerprints"] = object{"corbelViolation/v1": f.violation.ID}
		if !f.violation.New {
			result["baselineState"], result["suppressions"] = "unchanged", []object{{"kind": "external"}}
		}
		var steps []object
		for _, step := range f.violation.Chain {
			at := location(step.Path, step.Line)
			at["message"] = text("imports " + step.To)
			steps = append(steps, object{"location": at})
		}
		if steps != nil {
			result["codeFlows"] = []object{{"threadFlows": []object{{"locations": steps}}}}
		}
	}
	var out strings.Builder
	err := jsonTo(&out).Encode(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "corbel", "version": version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": a.Result != CheckBroken}},
			"results":     results,
		}},
	})
	return out.String(), err
}
