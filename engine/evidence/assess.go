package evidence

import (
	"path"
	"slices"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/script"
	"corbel/engine/slash"
	"corbel/engine/store"
)

// Assess fills in what the stored proofs show for the tree of s.
func Assess(tx *store.Tx, s *index.Snapshot, needed []Check) ([]Check, error) {
	if len(needed) == 0 {
		return needed, nil
	}
	proofs, err := stored(tx, s)
	if err != nil {
		return nil, err
	}
	a := newAssessor(s)
	var fresh, stale []*Proof
	for _, p := range proofs {
		if p.holdsFor(s) {
			fresh = append(fresh, p)
		} else if len(stale) < maxStale {
			stale = append(stale, p)
		}
	}
	checks := slices.Clone(needed)
	for i := range checks {
		c := &checks[i]
		if c.State, c.Proof = a.judge(*c, fresh); c.State == Empty && c.Purpose == Tests && a.same(c.Proof.Command, c.Command) {
			// The chosen tests are all skipped here, or are none. That must not be a dead end.
			c.Open = true
			if state, proof := a.judge(Check{Purpose: Tests, Open: true, Files: c.Files}, fresh); state == Passed {
				c.State, c.Proof = state, proof
			}
		}
		if c.State == Missing {
			if state, proof := a.judge(*c, stale); state != Missing {
				c.State, c.Proof = Stale, proof
			}
		}
	}
	return checks, nil
}

// Any reports whether some proof, passed or failed, is of the tree of s.
func Any(tx *store.Tx, s *index.Snapshot) (bool, error) {
	proofs, err := stored(tx, s)
	return slices.ContainsFunc(proofs, func(p *Proof) bool { return p.holdsFor(s) }), err
}

// Failing returns the latest proof of the tree of s in which tests failed, and that no later pass has made good. It may be nil.
func Failing(tx *store.Tx, s *index.Snapshot) (*Proof, error) {
	proofs, err := stored(tx, s)
	proofs = slices.DeleteFunc(proofs, func(p *Proof) bool { return !p.holdsFor(s) })
	a := newAssessor(s)
	for i, p := range proofs {
		if p.State() != Failed || p.Tests != SomeTests || p.Command == "" {
			continue
		}
		if state, _ := a.judge(Check{Purpose: Tests, Command: p.Command}, proofs[:i]); state != Passed {
			return p, err
		}
	}
	return nil, err
}

// LastFailure returns the latest proof since a time that failed, and whose command has not passed since. It may be nil.
func LastFailure(tx *store.Tx, s *index.Snapshot, since time.Time) (*Proof, error) {
	proofs, err := stored(tx, s)
	passed := map[string]bool{}
	for _, p := range proofs {
		if p.State() == Failed && !passed[p.Command] && !p.At.Before(since) {
			return p, err
		}
		passed[p.Command] = true
	}
	return nil, err
}

// maxStale is how many void proofs are looked at, only to tell Stale from Missing.
const maxStale = 10

// assessor reads each command once.
type assessor struct {
	s    *index.Snapshot
	read map[string]*reading
	// needs has, for a test file, the least selection that runs it.
	needs map[string]*selection
}

func newAssessor(s *index.Snapshot) *assessor {
	return &assessor{s: s, read: map[string]*reading{}, needs: map[string]*selection{}}
}

func (a *assessor) reading(line string) *reading {
	r := a.read[line]
	if r == nil {
		r = read(a.s, a.s.Gate.Redact(line)) // as proofs are stored
		a.read[line] = r
	}
	return r
}

// same reports whether two lines are one command.
func (a *assessor) same(line, other string) bool {
	if line == "" || other == "" {
		return false
	}
	r, o := a.reading(line), a.reading(other)
	return a.s.Gate.Redact(line) == a.s.Gate.Redact(other) || r.Plain && o.Plain && slices.Equal(r.own, o.own)
}

// includes reports whether the success of a line is also that of another.
func (a *assessor) includes(line, other string) bool {
	if line == "" || other == "" {
		return false
	}
	r, o := a.reading(line), a.reading(other)
	return a.same(line, other) || o.Plain && o.own != nil && !slices.ContainsFunc(o.own, func(step string) bool { return !slices.Contains(r.lines, step) })
}

// judge gives the state of a check by some proofs, the latest first. Several may share its
// test files among them. The failure of a wider command counts only where nothing passed.
func (a *assessor) judge(c Check, proofs []*Proof) (State, *Proof) {
	files := c.Files
	if c.Open {
		files = nil
	} else if files == nil {
		files = a.filesOf(c.Command)
	}
	left := slices.Clone(files)
	var latest, failed *Proof
	for _, p := range proofs {
		state := p.State()
		if a.same(p.Command, c.Command) {
			if state == Passed && c.Purpose == Tests && p.Tests != SomeTests && a.reading(p.Command).idle {
				return Empty, p
			}
			// A build may say in passing that it ran no test.
			if state == Empty && (c.Purpose == Build || c.Purpose == Lint) {
				state = Passed
			}
			if state != Empty || !c.Open {
				return state, p
			}
			if failed == nil {
				failed = p
			}
			continue
		}
		whole := a.includes(p.Command, c.Command) || c.Open && a.exercises(p, c.Files)
		covered := func(file string) bool { return a.covers(p, file) }
		switch {
		case state == Passed && whole:
			return Passed, p
		case state == Passed && slices.ContainsFunc(left, covered):
			if latest == nil {
				latest = p
			}
			if left = slices.DeleteFunc(left, covered); len(left) == 0 {
				return Passed, latest
			}
		case state == Failed && failed == nil && (whole || slices.ContainsFunc(left, covered)):
			failed = p
		}
	}
	if failed != nil {
		return failed.State(), failed
	}
	return Missing, nil
}

// filesOf returns the test files that a plain call of a known runner runs, or nil if they are not known.
func (a *assessor) filesOf(line string) (files []string) {
	r := a.reading(line)
	leaves := slices.DeleteFunc(slices.Clone(r.Steps), func(step script.Step) bool { return step.Leads })
	// With settings of its own, or a name that may match nothing, a command says more than that its files pass.
	if !r.Plain || len(leaves) != 1 || len(r.selections) != 1 || leaves[0].Env != nil || r.selections[0].patterns != nil ||
		slices.ContainsFunc(Form(a.s, leaves[0]).Argv[1:], func(word string) bool {
			return strings.HasPrefix(word, "-") && !has(switches+" -m -B --no-install", word)
		}) {
		return nil
	}
	sel := r.selections[0]
	if slices.Contains(sel.targets, "") || sel.name() == "cargo" {
		return nil
	}
	for _, f := range a.s.Under(sel.dir) {
		if f.Role != index.Test || !sel.reaches(f.Path, sel) {
			continue
		}
		if need := a.need(f.Path); need != nil && sel.covers(f.Path, need) {
			files = append(files, f.Path)
		}
	}
	return files
}

// need returns nil for a helper, and where the file's runner is not known.
func (a *assessor) need(file string) *selection {
	sel, known := a.needs[file]
	if id, ok := a.s.ID(file); ok && !known {
		for _, c := range inventory.TestCommands(a.s, []index.ID{id}) {
			if !c.Whole {
				step := script.Step{Dir: c.Dir}
				step.Argv = c.Argv
				sel = selectionOf(a.s, step)
			}
		}
		a.needs[file] = sel
	}
	return sel
}

// covers reports whether a proof's command runs all the tests of a file.
func (a *assessor) covers(p *Proof, file string) bool {
	if p.Report != nil {
		return slices.Contains(p.Report.Files, file)
	}
	r, need := a.reading(p.Command), a.need(file)
	if need != nil && slices.ContainsFunc(r.selections, func(sel *selection) bool { return sel.covers(file, need) }) {
		return true
	}
	// The project's own command for all its tests is taken at its word, where it cannot be read to the contrary.
	return !r.idle && slices.ContainsFunc(inferredCommands(a.s), func(c inventory.Command) bool {
		if c.Purpose != inventory.Test || !slash.Within(file, c.Dir) || !a.includes(p.Command, c.String()) {
			return false
		}
		whole := a.reading(c.String()).selections
		return need == nil || whole == nil || slices.ContainsFunc(whole, func(sel *selection) bool {
			return sel.runsTestsOf(need.runner) && (sel.partial || slices.Contains(sel.targets, ""))
		})
	})
}

// toolchains compile, check or run code.
const toolchains = `go gofmt golangci-lint staticcheck cargo rustc python mypy pyright ruff flake8 pylint tox nox node tsx ts-node deno bun tsc vue-tsc eslint biome vite webpack
	esbuild next ruby rubocop rake rails php phpstan composer java javac kotlinc mvn mvnw gradle gradlew sbt dotnet swift dart flutter mix zig
	make cmake ninja meson bazel just task cc c++ gcc g++ clang clang++ shellcheck terraform docker helm`

// exercises reports whether a proof's command tests, builds or runs code, or hands a changed file to a program that does more than show it.
func (a *assessor) exercises(p *Proof, changed []string) bool {
	if p.Report != nil {
		return true
	}
	return slices.ContainsFunc(a.reading(p.Command).Steps, func(step script.Step) bool {
		if !step.Decides || step.Idle() || step.Dir == "" || step.Runs("sed", "awk") == 0 {
			return false
		}
		named := slices.ContainsFunc(step.Argv, func(word string) bool { return slices.Contains(changed, script.Resolve(a.s, step.Dir, word)) })
		if sel := selectionOf(a.s, step); named || sel != nil {
			return named || !sel.inert
		}
		if i := slices.IndexFunc(step.Argv, func(word string) bool { return word == "-c" || word == "-e" }); i >= 0 && step.Runs("python", "node", "ruby") >= 0 {
			code := strings.Join(step.Argv[i+1:], " ")
			return slices.ContainsFunc(changed, func(file string) bool {
				stem, _, _ := strings.Cut(path.Base(strings.TrimSuffix(file, "/__init__.py")), ".")
				return stem != "" && strings.Contains(code, stem)
			})
		}
		own := strings.Contains(step.Argv[0], "/") && script.Resolve(a.s, step.Dir, step.Argv[0]) != ""
		return !step.Leads && (own || p.Tests == SomeTests || step.Depth > 0 || step.Runs(strings.Fields(toolchains)...) >= 0)
	})
}
