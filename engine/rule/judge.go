package rule

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync"

	"corbel/engine/index"
	"corbel/engine/plan"
)

// Problem is a reason that a rule, or the baseline, does not do all that it seems to.
type Problem struct {
	plan.Problem
	Rule string `json:"rule,omitempty"`
	// Fatal is set if a rule that is or may be enforced could not be judged.
	Fatal bool `json:"fatal"`
}

// The states of a rule after a check.
const (
	Kept     = "kept"
	Violated = "violated"
	// Broken rules have a mistake, or saw nothing to judge.
	Broken = "broken"
	// Waiting rules are about code that is planned and not yet written.
	Waiting = "waiting"
)

// Outcome is what came of one policy.
type Outcome struct {
	Rule  *plan.Rule
	State string
	// Judged counts the files or the nodes, and Imports those of the files that lead somewhere known.
	Judged, Imports int
	// ByBase is set for a rule as the base has it.
	ByBase bool
}

// judge applies one rule.
type judge struct {
	scene
	Outcome
	check *check
	// from holds the files to judge.
	from       fileSet
	violations []Violation
	problems   []Problem
}

func (s scene) judge(r *plan.Rule) *judge {
	j := &judge{scene: s, Outcome: Outcome{Rule: r, State: Kept}, check: checkNamed(r.Check)}
	if j.vet(); j.State != Kept || j.check == nil {
		return j
	}
	if j.check.reads != onNodes {
		j.from = s.judged(r)
		j.lookAround()
	}
	if j.State == Kept {
		j.check.run(j)
	}
	if j.State == Kept && j.violations != nil {
		j.State = Violated
	}
	return j
}

// remark reports something about the rule that does not keep it from being judged.
func (j *judge) remark(key, format string, args ...any) {
	j.problems = append(j.problems, Problem{Problem: j.Rule.At(key, fmt.Sprintf(format, args...)), Rule: j.Rule.ID})
}

// giveUp reports why the rule cannot be judged.
func (j *judge) giveUp(problem plan.Problem) {
	r := j.Rule
	// What could not be read may have been its check.
	mayBePolicy := r.Kind == plan.Policy || policyKeys(r) != nil || r.Kind == "" && len(r.Faults)+len(r.Warnings) > 0
	j.problems = append(j.problems, Problem{problem, r.ID, mayBePolicy && r.Enforced()})
	j.State = Broken
}

// each yields the files to judge.
func (j *judge) each() iter.Seq2[index.ID, *index.File] {
	return func(yield func(index.ID, *index.File) bool) {
		for id, file := range j.Files {
			if j.from[id] && !yield(index.ID(id), file) {
				return
			}
		}
	}
}

// report adds a violation, and returns it until the next is added.
func (j *judge) report(from, to, path string, line int32, format string, args ...any) *Violation {
	key := Key{j.Rule.ID, from, to}
	j.violations = append(j.violations, Violation{
		ID: key.id(), Key: key, Path: path, Line: max(line, 1), Message: fmt.Sprintf(format, args...),
		Severity: j.Rule.EffectiveSeverity(), Enforced: j.Rule.Enforced(), New: true,
	})
	return &j.violations[len(j.violations)-1]
}

// Report is the result of a check. Callers must not change it.
type Report struct {
	// Outcomes has the policies in force and the broken rules, in order of id.
	Outcomes []Outcome
	// Violations is in order of rule, path and line.
	Violations []Violation
	Problems   []Problem
	// Stale lists the entries of the baseline that no longer occur.
	Stale []Key
	// Weakened says how the rules are weaker than at the base.
	Weakened []plan.Problem
	// Unresolved lists the imports, and Unread the files, that some rule is about and could not judge.
	Unresolved []index.UnresolvedImport
	Unread     []string
}

// Check judges a snapshot by its own rules and baseline.
func Check(s *index.Snapshot) *Report { return checked(s) }

var checked = index.PerSnapshot(func(s *index.Snapshot) *Report {
	report := judgeAll(s)
	report.applyBaseline(s)
	return report
})

// Try judges a snapshot by one rule alone, whose report has no stale entries.
func Try(s *index.Snapshot, r *plan.Rule) *Report {
	report := &Report{}
	if r.Active() {
		j := sceneOf(s).judge(r)
		report.Outcomes, report.Violations, report.Problems = []Outcome{j.Outcome}, j.violations, j.problems
	}
	for i, v := range report.Violations {
		report.Violations[i].New = !baselineOf(s).has(v.Key)
	}
	return report
}

func judgeAll(s *index.Snapshot) *Report {
	report, scene, read := &Report{}, sceneOf(s), make(fileSet, len(s.Files))
	rules := slices.Concat(scene.plan.Rules.Sound, scene.plan.Rules.Broken)
	slices.SortStableFunc(rules, func(a, b *plan.Rule) int { return cmp.Compare(a.ID, b.ID) })
	judges := scene.judgeEach(rules)
	for i, r := range rules {
		if !r.Active() {
			for _, problem := range slices.Concat(r.Faults, r.Warnings) {
				report.Problems = append(report.Problems, Problem{Problem: problem, Rule: r.ID})
			}
			continue
		}
		j := judges[i]()
		if j.check != nil || j.State == Broken {
			report.Outcomes = append(report.Outcomes, j.Outcome)
		}
		report.Violations, report.Problems = append(report.Violations, j.violations...), append(report.Problems, j.problems...)
		for id, in := range j.from {
			read[id] = read[id] || in && j.check.reads == onImports
		}
	}
	report.sort()
	if slices.Contains(read, true) {
		report.noteGaps(s, read)
	}
	return report
}

// judgeEach sets to work on the rules in force all at once, as some wait for the map and
// others do not. Each result waits for its rule, and panics if the work did.
func (s scene) judgeEach(rules []*plan.Rule) []func() *judge {
	judges := make([]func() *judge, len(rules))
	for i, r := range rules {
		if judges[i] = sync.OnceValue(func() *judge { return s.judge(r) }); r.Active() {
			go func() {
				defer func() { _ = recover() }() // the result panics again for whoever takes it
				judges[i]()
			}()
		}
	}
	return judges
}

func (r *Report) sort() {
	slices.SortStableFunc(r.Violations, func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
}

func (r *Report) noteGaps(s *index.Snapshot, read fileSet) {
	for _, imp := range s.Gaps().Unresolved {
		if id, _ := s.ID(imp.Path); read[id] && isCode(s.Files[id]) && s.Files[id].Role != index.Fixture {
			r.Unresolved = append(r.Unresolved, imp)
		}
	}
	for id, file := range s.Files {
		if read[id] && (file.Role == index.Source || file.Role == index.Test) && (file.Skipped != "" && file.Skipped != index.SkippedBinary || file.Facts.Gap != "") {
			r.Unread = append(r.Unread, file.Path)
		}
	}
}
