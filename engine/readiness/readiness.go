// Package readiness rates how ready a repository is for coding agents, and names
// the next step for each gap. It reads files and runs nothing.
package readiness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/guide"
	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

// Area is one thing that agents need of a repository.
type Area struct {
	Name   string `json:"name"`
	Ready  bool   `json:"ready"`
	Detail string `json:"detail"`
	// Next is set for a gap.
	Next string `json:"next,omitempty"`
}

// The shares, in percent, from which an area is ready.
const (
	enoughTested    = 70
	enoughParsed    = 80
	enoughDescribed = 50
	enoughResolved  = 99
)

// Assess rates each area. Its texts have not passed the privacy gate.
func Assess(ctx context.Context, s *index.Snapshot) (areas []Area) {
	add := func(name string) func(detail, next string) {
		return func(detail, next string) { areas = append(areas, Area{name, next == "", detail, next}) }
	}
	add("commands")(commands(s))
	add("tests")(tests(s))
	add("ci")(integration(s))
	add("map")(coverage(s))
	add("rules")(rules(s))
	add("imports")(imports(s))
	add("guide")(instructions(ctx, s))
	return areas
}

// percent rounds down, so that only the whole is 100.
func percent(part, whole int) int {
	if whole == 0 {
		return 0
	}
	return 100 * part / whole
}

// commands asks for a way to test, and for one to build or lint.
func commands(s *index.Snapshot) (detail, next string) {
	recipes := guide.Commands(s)
	var known []string
	for _, purpose := range []inventory.Purpose{inventory.Build, inventory.Lint, inventory.Test} {
		if recipes[purpose].String() != "" {
			known = append(known, string(purpose))
		}
	}
	switch {
	case known == nil:
		return "no command to build, lint or test is known", "name them as commands.build, commands.lint and commands.test in .corbel/project.json"
	case recipes[inventory.Test].String() == "":
		return "known: " + phrase.List(known) + "; none to test", "name it as commands.test in .corbel/project.json"
	case len(known) == 1:
		return "known: test; none to build or lint", "name one as commands.build or commands.lint in .corbel/project.json"
	}
	return "known: " + phrase.List(known), ""
}

// productCode returns, in order, the source that a node of the product itself owns.
func productCode(s *index.Snapshot, n *graph.Node) []index.ID {
	if n.Peripheral {
		return nil
	}
	return lists.Keep(n.Files, func(id index.ID) bool { return s.Files[id].Role == index.Source })
}

// tests measures the code whose node has a test, or is imported by one.
func tests(s *index.Snapshot) (detail, next string) {
	isTest := func(id index.ID) bool { return s.Files[id].Role == index.Test }
	hasInline := func(id index.ID) bool {
		return s.Files[id].Language == "Rust" && slices.ContainsFunc(s.Files[id].Facts.Symbols, func(symbol lang.Symbol) bool { return symbol.Name == "tests" || symbol.Name == "test" })
	}
	m := graph.Of(s)
	var all, tested, most int
	var bare *graph.Node
	for _, n := range m.Nodes() {
		code := slices.DeleteFunc(productCode(s, n), func(id index.ID) bool { return !s.Files[id].Parsed() })
		all += len(code)
		if slices.ContainsFunc(n.Tests, isTest) || slices.ContainsFunc(code, func(id index.ID) bool { return hasInline(id) || slices.ContainsFunc(s.Importers(id), isTest) }) {
			tested += len(code)
		} else if len(code) > most {
			bare, most = n, len(code)
		}
	}
	files := m.Root.Size.Tests
	detail = fmt.Sprintf("test files: %d; %d%% of the code is in a node that has a test or is imported by one", files, percent(tested, all))
	switch {
	case files+tested == 0:
		return "there are none", "add tests, as without them `corbel verify` can prove nothing of a change"
	case all == 0:
		return fmt.Sprint("test files: ", files), ""
	case percent(tested, all) < enoughTested:
		return detail, fmt.Sprintf("start with the largest node that has none; `corbel map %s` shows it", bare.ID)
	}
	return detail, ""
}

// coverage asks that the code is parsed or has declared edges, is owned as the plan says, and is described.
func coverage(s *index.Snapshot) (detail, next string) {
	m := graph.Of(s)
	var all, unparsed int
	for _, n := range append([]*graph.Node{m.Root}, m.Root.Children...) {
		blind, _ := n.Blind(s)
		if n == m.Root {
			all, unparsed = n.Size.Code, blind
		} else if n.Peripheral {
			all, unparsed = all-n.Size.Code, unparsed-blind
		}
	}
	if all == 0 {
		return "there is no code to map", "add code, or see whether index.include and index.exclude in .corbel/project.json leave it out"
	}
	modules := guide.Modules(s)
	var silent []string
	for _, module := range modules {
		if module.Purpose == "" {
			silent = append(silent, module.Name())
		}
	}
	parsed, described := percent(all-unparsed, all), len(modules)-len(silent)
	detail = fmt.Sprintf("%d%% of the code is parsed; top-level modules that say what they are for: %d of %d", parsed, described, len(modules))
	switch {
	case parsed < enoughParsed && !slices.ContainsFunc(plan.Of(s).Nodes.Sound, func(n *plan.Node) bool { return len(n.Edges) > 0 }):
		return detail, "declare the nodes and edges of the rest, as it has no imports on the map; `corbel prompt map` has an agent propose them"
	case len(m.Unowned) > 0:
		return fmt.Sprintf("%s; files in no node's scope: %d", detail, len(m.Unowned)), "run `corbel resync`"
	case len(modules) > 1 && percent(described, len(modules)) < enoughDescribed:
		return detail, "give " + phrase.Few(silent) + " a package comment, a README or a node's doc"
	}
	return detail, ""
}

// rules asks for an enforced policy, and for a check that passes.
func rules(s *index.Snapshot) (detail, next string) {
	var active, enforced, failing int
	for _, r := range plan.Of(s).Rules.Sound {
		if r.Active() {
			active++
		}
		if rule.Blocks(r) {
			enforced++
		}
	}
	report := rule.Check(s)
	for _, v := range report.Violations {
		if v.Fails() {
			failing++
		}
	}
	const suggest = "`corbel check --suggest` offers some that the code already keeps"
	detail = fmt.Sprintf("%d in force, %d enforced", active, enforced)
	switch i := slices.IndexFunc(report.Problems, func(p rule.Problem) bool { return p.Fatal }); {
	case i >= 0:
		return "one cannot be judged: " + report.Problems[i].String(), "mend that file; `corbel check` lists all such problems"
	case active == 0:
		return "there are none", "add a policy; " + suggest
	case enforced == 0:
		return detail, "add an enforced policy; " + suggest
	case failing > 0:
		return fmt.Sprintf("%s; violations that fail the check: %d", detail, failing), "mend what `corbel check` lists, or run `corbel baseline accept`"
	}
	return detail, ""
}

// imports measures those of the project's own source that lead to a file of it, or seem meant to.
func imports(s *index.Snapshot) (detail, next string) {
	var own, unresolved int
	var example string
	for _, n := range graph.Of(s).Nodes() {
		for _, id := range productCode(s, n) {
			for imp, to := range s.Imports(id) {
				switch to.Status {
				case lang.ToFile, lang.ToDir:
					own++
				case lang.Unresolved:
					if own, unresolved = own+1, unresolved+1; example == "" {
						example = fmt.Sprintf("%s at %s:%d (%s)", imp.Spec, s.Files[id].Path, imp.Line, to.Reason)
					}
				}
			}
		}
	}
	if own == 0 {
		return "none within the product is known", ""
	}
	detail = fmt.Sprintf("unresolved: %d of the %d within the product", unresolved, own)
	if percent(own-unresolved, own) < enoughResolved {
		return detail, "see why, as `impact` and the rules miss them; the first is " + example + ", and `corbel status` lists more"
	}
	return detail, ""
}

// instructions asks for a file that agents read by themselves, and that corbel's section of it is current.
func instructions(ctx context.Context, s *index.Snapshot) (detail, next string) {
	const compose = "run `corbel agents-md`"
	var present []string
	for _, name := range []string{guide.Agents, "CLAUDE.md", ".claude/CLAUDE.md", ".cursorrules", ".github/copilot-instructions.md"} {
		if f := s.File(name); f != nil && (f.Lines > 0 || f.Skipped != "") {
			present = append(present, name)
		}
	}
	if present == nil {
		return "there is no " + guide.Agents, compose
	}
	if !guide.InUse(s) {
		return strings.Join(present, ", "), ""
	}
	set, err := guide.Compose(ctx, s)
	if err != nil {
		return err.Error(), "mend that, and " + compose
	}
	for _, d := range set.Documents {
		if !d.Current() {
			return d.Path + " is out of date", compose
		}
	}
	if hiding := set.Unread(s); hiding != "" {
		return hiding + " keeps Claude Code from reading " + guide.Agents, "add the line " + guide.Import(hiding) + " to it"
	}
	return strings.Join(present, ", ") + "; corbel's section is current", ""
}
