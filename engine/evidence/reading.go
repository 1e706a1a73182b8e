package evidence

import (
	"slices"

	"corbel/engine/index"
	"corbel/engine/script"
)

// reading is what a command's success vouches for.
type reading struct {
	*script.Script
	// lines are the steps that decide it, and own those of the line itself.
	lines, own []string
	selections []*selection
	// idle says that no step which decides it does any work.
	idle bool
}

func read(s *index.Snapshot, line string) *reading {
	r := &reading{Script: script.Read(s, line), idle: true}
	for _, step := range r.Steps {
		if step.Depth == 0 {
			r.own = append(r.own, canonical(step))
		}
		if sel := selectionOf(s, step); step.Decides {
			if r.lines = append(r.lines, canonical(step)); sel != nil && !step.Leads {
				r.selections = append(r.selections, sel)
			}
		}
		// What a script of the project hides, the project answers for.
		r.idle = r.idle && (step.Leads || step.Idle() || step.Depth == 0 && !step.Decides)
	}
	return r
}

// canonical spells a step so that the usual ways to say the same are alike.
func canonical(step script.Step) string {
	step.Env, step.Argv = slices.DeleteFunc(slices.Clone(step.Env), func(v string) bool { return v == noWatch || v == "CI=true" }), slices.Clone(step.Argv)
	if len(step.Argv) > 2 && has("npm pnpm yarn", step.Argv[0]) && step.Argv[1] == "run" {
		step.Argv = slices.Delete(step.Argv, 1, 2)
	} else if script.Name(step.Argv[0]) == "python" {
		step.Argv[0] = "python"
	}
	return step.Line()
}

// Masked reports whether a line runs tests whose failure would not be its own.
func Masked(s *index.Snapshot, line string) bool {
	return slices.ContainsFunc(script.Read(s, line).Own(), func(step script.Step) bool {
		return !step.Decides && (step.Leads || selectionOf(s, step) != nil)
	})
}
