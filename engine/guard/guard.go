// Package guard judges a change, given as a plain value, and gives one verdict.
//
// A guard asks for an action only where it is certain. What is merely likely is a finding that informs.
package guard

import (
	"context"
	"fmt"
	"slices"

	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/history"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// Input is all that the guards look at.
type Input struct {
	// Changes has as its Base the tree at the start, with its rules and the approved changes to them.
	Changes *change.Set
	// History may be nil.
	History  *history.History
	Boundary Boundary
	// Checks are the commands that the change needs, already assessed.
	Checks []evidence.Check
	// Guarding has the tests of the known issues that the change touches. Checks run them.
	Guarding []plan.Pattern
	// Failing, if all Checks have passed, may be another command whose tests failed on this code.
	Failing *evidence.Proof
	// Outdated has the paths of the pack's nodes and rules that have changed since it was made.
	Outdated []string
	// Past has the Failure of each earlier round that failed.
	Past []string
	// MaxRounds is how many rounds may fail before a person is asked. With 0 there is no limit.
	MaxRounds int
	// Accepted has the ids of the findings that a person has let pass.
	Accepted map[string]bool
}

// Judge applies the guards. It fails only if ctx ends or a file cannot be read.
func Judge(ctx context.Context, in Input) (Verdict, error) {
	risk, found, err := assessImpact(ctx, in)
	if err != nil {
		return Verdict{}, err
	}
	v := Verdict{Action: Finalize, Risk: risk, Findings: []Finding{}}
	for _, g := range guards {
		own, err := g.find(ctx, in)
		if err != nil {
			return Verdict{}, fmt.Errorf("the %s guard: %w", g.name, err)
		}
		v.add(g.name, own, in.Accepted)
	}
	v.add("impact", found, nil)
	v.Failure = failureOf(v.Findings)
	v.add("loop", looping(in, v.Failure), in.Accepted)
	slices.SortStableFunc(v.Findings, func(a, b Finding) int { return b.Action.gravity() - a.Action.gravity() })
	return v, nil
}

// guards are those that need only the Input. Impact also gives the risk, and Loop looks at the others' findings.
var guards = []struct {
	name string
	find func(context.Context, Input) ([]Finding, error)
}{
	{"boundary", crossings},
	{"policy", violations},
	{"hallucination", hallucinations},
	{"regression", regressions},
	{"evidence", unproven},
	{"context", outdated},
}

func (v *Verdict) add(guard string, found []Finding, accepted map[string]bool) {
	seen := map[string]bool{}
	for _, f := range found {
		if seen[f.ID] {
			continue
		}
		seen[f.ID] = true
		if f.Guard = guard; f.Action != "" && accepted[f.ID] {
			f.Action, f.Accepted = "", true
		}
		if f.Action.gravity() > v.Action.gravity() {
			v.Action = f.Action
		}
		v.Findings = append(v.Findings, f)
	}
}

func outdated(_ context.Context, in Input) ([]Finding, error) {
	if len(in.Outdated) == 0 {
		return nil, nil
	}
	return []Finding{Finding{
		Code: "pack-outdated", Action: Repack,
		Message: "the plan or the rules have changed since the pack was made: " + phrase.Few(in.Outdated),
		Fix:     "read the new pack, and check the work against it",
	}.about(in.Outdated...)}, nil
}
