package rule

import (
	"fmt"
	"slices"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

// vet finds what is wrong with a rule before any file is looked at.
func (j *judge) vet() {
	r := j.Rule
	problems := slices.Concat(r.Faults, r.Warnings)
	if r.Faults == nil { // what a fault left out would be reported again as missing
		problems = append(problems, Validate(r)...)
	}
	for _, id := range r.Nodes {
		if reason := j.missingNode(string(id)); reason != "" {
			problems = append(problems, r.At("nodes", reason))
		}
	}
	for _, list := range patternsOf(r) {
		for _, p := range list.patterns {
			if by, name := selector(p); by == byNode && name != "" {
				if reason := j.missingNode(name); reason != "" {
					problems = append(problems, r.At(list.key, reason))
				}
			}
		}
	}
	if broken := j.plan.Nodes.Broken; broken != nil && problems == nil && j.readsEveryNode() {
		problems = append(problems, r.At("check", fmt.Sprintf("it cannot be judged while a node is broken: %v", broken[0].Faults[0])))
	}
	for _, problem := range problems {
		j.giveUp(problem)
	}
	if flow := string(r.Flow); flow != "" && flow != plan.Structure && j.plan.Flows.Get(flow) == nil && !lens.CanDerive(flow) {
		j.remark("flow", "no flow %q is declared", flow)
	}
	if problems == nil && r.Check == "" && r.Title+r.Text == "" && !r.Withheld {
		j.remark("", "it has no check, no title and no text, so it says nothing")
	}
	if r.SupersededBy != "" && j.plan.Rules.Get(string(r.SupersededBy)) == nil {
		j.remark("supersededBy", "no rule %q", r.SupersededBy)
	}
}

// readsEveryNode reports whether any node's record could change the rule's outcome.
func (j *judge) readsEveryNode() bool {
	return j.check != nil && (j.check.reads == onNodes || j.check.name == "only-declared-edges") ||
		hasSelector(j.Rule, func(by, _ string) bool { return by == byKind || by == byTag })
}

// lookAround makes sure that there are files to judge, and that their imports can be seen.
func (j *judge) lookAround() {
	r := j.Rule
	matches := func(p plan.Pattern) bool { return len(j.files(p)) > 0 }
	j.expect("from", j.entries(r), "file", matches, true)
	j.expect("except", r.Except, "file", matches, false)
	j.expect("to", r.To, "file", matches, j.check.forbids)
	j.expect("allow", r.Allow, "file", matches, false)
	if r.Allow != nil && slices.ContainsFunc(r.To, matches) && j.targetNames(r) == nil {
		j.remark("allow", "allow has every file of to, so nothing is forbidden")
	}
	filled := 0
	for _, layer := range r.Layers {
		if j.expect("layers", layer.Paths, "file", matches, false); slices.ContainsFunc(layer.Paths, matches) {
			filled++
		}
	}
	if r.Layers != nil && filled < 2 {
		j.idle("layers", "fewer than two layers have files")
	}
	unresolved := 0
	for id, file := range j.Files {
		if !j.from[id] || j.check.reads == onImports && !isCode(file) {
			continue
		}
		j.Judged++
		if j.check.reads == onImports {
			for _, to := range j.Resolutions(index.ID(id)) {
				switch {
				case to.Status == lang.Unresolved:
					unresolved++
				case to.Status != lang.Nowhere:
					j.Imports++
				}
			}
		}
	}
	switch {
	case j.State != Kept:
	case j.Judged == 0 && slices.Contains(j.from, true):
		j.idle("from", "none of its files is in a language whose imports are read")
	case j.Judged == 0:
		j.idle("from", "it is left with no file to judge")
	case j.check.reads != onImports || j.Imports > 0:
	case unresolved > 0:
		j.giveUp(r.At("from", "it saw no edges: every import of its files is unresolved, and status says why"))
	default:
		j.remark("from", "it saw no edges: its files import nothing")
	}
}

// expect reports each pattern that matches nothing. If they all do and the rule needs one, it is not judged.
func (j *judge) expect(key string, patterns []plan.Pattern, noun string, matches func(plan.Pattern) bool, needed bool) {
	dead := slices.DeleteFunc(slices.Clone(patterns), matches)
	needed = needed && len(dead) == len(patterns)
	waiting := slices.ContainsFunc(dead, j.planned)
	for _, p := range dead {
		switch reason := fmt.Sprintf("%s: %s matches no %s", key, p, noun); {
		case j.planned(p):
			j.remark(key, "%s yet, and is planned", reason)
		case needed && !waiting:
			j.giveUp(j.Rule.At(key, reason+j.hint(p)))
		default:
			j.remark(key, "%s", reason+j.hint(p))
		}
	}
	if needed && waiting && j.State == Kept {
		j.State = Waiting
	}
}

// idle reports that there is nothing to judge, which is a mistake unless the code is still to be written.
func (j *judge) idle(key, reason string) {
	about := j.about(j.Rule)
	if about == nil {
		about = []plan.Pattern{"**"}
	}
	switch {
	case j.State != Kept:
	case slices.ContainsFunc(about, j.planned):
		j.remark(key, "%s yet; the code is planned", reason)
		j.State = Waiting
	default:
		j.giveUp(j.Rule.At(key, reason))
	}
}
