package tools

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/rule"
)

// Text gives the answer as an agent reads it, with no budget.
func (a *Checked) Text() string { return textOf(a) }

func (a *Checked) write(p *page) {
	p.line("%s", a.summary())
	var fatal, remarks []rule.Problem
	for _, problem := range a.Problems {
		if problem.Fatal {
			fatal = append(fatal, problem)
		} else {
			remarks = append(remarks, problem)
		}
	}
	writeSection(p, "Not judged:", fatal, func(p *page, problem rule.Problem) { p.line("%v", problem.Problem) })
	if len(a.Weakened) > 0 {
		p.heading("The rules are weaker than at %s:", a.Base)
	}
	for _, problem := range a.Weakened {
		p.line("%v", problem)
	}
	a.writeViolations(p)
	writeSection(p, "Problems:", remarks, func(p *page, problem rule.Problem) { p.line("%v", problem.Problem) })
	if len(a.Stale) > 0 {
		p.heading("In the baseline, and no longer found; a person drops these with `corbel baseline prune`:")
		for _, key := range lists.First(a.Stale, 10) {
			p.line("%s: %s", key.Rule, strings.TrimSuffix(key.From+" -> "+key.To, " -> "))
		}
		p.cut(10, len(a.Stale), "`corbel check --json` has all")
	}
	var unseen []string
	if a.Unresolved.Total > 0 {
		unseen = append(unseen, fmt.Sprintf("%s, such as %s:%d", phrase.Count(a.Unresolved.Total, "unresolved import"), a.Unresolved.Items[0].Path, a.Unresolved.Items[0].Line))
	}
	if a.Unread.Total > 0 {
		unseen = append(unseen, fmt.Sprintf("%s not wholly read, such as %s", phrase.Count(a.Unread.Total, "file"), a.Unread.Items[0]))
	}
	if unseen != nil {
		p.heading("Not seen: %s.", strings.Join(unseen, "; "))
	}
}

func (a *Checked) summary() string {
	states, rules := map[string]int{}, 0
	for _, r := range a.Rules {
		if !r.ByBase {
			states[r.State]++
			rules++
		}
	}
	if rules == 0 && a.Counts.New == 0 {
		return "No policy is in force, so nothing was checked. `corbel check --suggest` offers some that the code already keeps."
	}
	var tally []string
	for _, state := range []string{rule.Kept, rule.Violated, rule.Waiting} {
		if states[state] > 0 {
			tally = append(tally, fmt.Sprint(states[state], " ", state))
		}
	}
	if n := states[rule.Broken]; n > 0 { // "broken" could be read as violated
		tally = append(tally, fmt.Sprint(n, " could not be judged"))
	}
	found := phrase.Count(a.Counts.Failing, "new enforced error")
	if others := a.Counts.New - a.Counts.Failing; others > 0 {
		found += ", " + phrase.Count(others, "other new violation")
	}
	if where := "in the baseline"; a.Counts.Old > 0 {
		if a.Base != "" {
			where = "already at " + a.Base
		}
		found += fmt.Sprintf(", %d %s", a.Counts.Old, where)
	}
	verdict := map[string]string{CheckPassed: "Passed", CheckFailed: "Failed", CheckBroken: "Incomplete"}[a.Result]
	if a.Targets != nil {
		verdict += " for the targets"
	}
	return fmt.Sprintf("%s: %s. %s", verdict, found, strings.TrimSuffix(phrase.Count(rules, "rule")+": "+strings.Join(tally, ", "), ": ")+".")
}

func (a *Checked) writeViolations(p *page) {
	shown, total := 0, a.Counts.New
	if a.ListOld {
		total += a.Counts.Old
	}
	var heading string
	var onCycle map[rule.Step]bool
	for _, v := range a.Violations {
		shown++
		r := a.ruleOf(v.Violation)
		if next := r.heading(v.New, a.Base); next != heading {
			heading, onCycle = next, map[rule.Step]bool{}
			p.heading("%s", heading)
			p.quote(strings.TrimSpace(strings.TrimPrefix(r.Title, r.ID) + "\n" + r.Reason))
		}
		p.line("%s:%d: %s [%s]", v.Path, v.Line, v.Message, v.ID)
		if len(v.Chain) > 0 && !onCycle[v.Chain[0]] {
			p.line("  %s", chainText(v.Chain, r.Check))
			for _, step := range v.Chain {
				onCycle[step] = true
			}
		}
	}
	p.cut(shown, total, "narrow with targets, or raise limit")
}

func (r checkedRule) heading(fresh bool, base string) string {
	notes := []string{r.Severity, "enforced"}
	if !r.Enforced {
		notes[1] = "advisory"
	}
	if r.ByBase {
		notes = append(notes, "as it is at "+base)
	}
	if !fresh {
		notes = slices.Insert(notes, 0, "old")
	}
	return fmt.Sprintf("rule:%s (%s)", r.ID, strings.Join(notes, ", "))
}

// maxChain is the most steps of a cycle or a path that are written out.
const maxChain = 12

func chainText(chain []rule.Step, check string) string {
	var parts []string
	for _, step := range lists.First(chain, maxChain) {
		parts = append(parts, fmt.Sprintf("%s:%d", step.Path, step.Line))
	}
	if len(chain) > maxChain {
		parts = append(parts, fmt.Sprintf("(%d more)", len(chain)-maxChain))
	}
	kind := "path"
	if check == "no-cycles" {
		kind = "cycle"
	}
	return kind + ": " + strings.Join(append(parts, chain[len(chain)-1].To), " -> ")
}
