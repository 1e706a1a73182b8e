package evidence

import (
	"context"
	"path"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
	"corbel/engine/linguist"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/script"
	"corbel/engine/slash"
)

const (
	// testDepth is how many steps from a change all tests are taken. Past it, only enough to have fewTests.
	testDepth, fewTests = 2, 5
	// maxTests is the most test files that are chosen, the nearest first, apart from those that changed.
	maxTests = 50
	// filesWord stands for the chosen test files in a configured command.
	filesWord = "{files}"
)

// Needed returns the checks that a change needs, all Missing. If no code changed, those are only the criteria's.
// required has tests that are chosen whether or not they reach the change.
func Needed(ctx context.Context, changes *change.Set, criteria []Criterion, required ...plan.Pattern) (checks []Check, err error) {
	s := changes.Head
	changed := slices.DeleteFunc(slices.Clone(changes.Files), func(f *change.File) bool { return !Testable(f.Old) && !Testable(f.New) })
	if len(changed) > 0 {
		for _, line := range s.Settings.Commands.Build {
			checks = append(checks, Check{Purpose: Build, Command: line})
		}
		for _, line := range s.Settings.Commands.Lint {
			checks = append(checks, Check{Purpose: Lint, Command: line})
		}
		tests, err := testChecks(ctx, changes, changed, plan.Files(s, required...))
		if err != nil {
			return nil, err
		}
		checks = append(checks, tests...)
	}
	for _, criterion := range criteria {
		if strings.TrimSpace(criterion.Check) != "" && criterion.Reason == "" {
			checks = append(checks, Check{Purpose: Acceptance, Command: criterion.Check, Criterion: &criterion})
		}
	}
	if len(changed) > 0 && !slices.ContainsFunc(checks, func(c Check) bool { return c.Purpose != Lint }) {
		checks = append(checks, openCheck(s, changed))
	}
	for i := range checks {
		checks[i].State, checks[i].Unfit = Missing, unfit(s, checks[i].Command)
	}
	return checks, nil
}

// Testable reports whether a command here could show anything of a file, as none can of the settings of git, editors, agents and CI.
func Testable(f *index.File) bool {
	if f == nil || !IsCode(f) {
		return false
	}
	top, _, _ := strings.Cut(f.Path, "/")
	return f.Parsed() || !slices.Contains(untestable, top) && !slices.Contains(untestable, path.Base(f.Path))
}

var untestable = strings.Fields(`.github .gitlab .gitlab-ci.yml .circleci .vscode .idea .devcontainer .claude .claude-plugin .codex .cursor .agents .mcp.json
	.gitignore .gitattributes .gitkeep .mailmap .editorconfig .dockerignore .pre-commit-config.yaml .readthedocs.yml .readthedocs.yaml CODEOWNERS`)

// noWatch makes the test runners that watch by default end by themselves.
const noWatch = "CI=1"

func unfit(s *index.Snapshot, line string) string {
	read := script.Read(s, line)
	if word := read.Rewrites(); word != "" {
		return "it rewrites files (" + word + ")"
	}
	if read.Watches(noWatch) {
		return "it watches for changes and never ends"
	}
	return ""
}

func testChecks(ctx context.Context, changes *change.Set, changed []*change.File, required []index.ID) (checks []Check, err error) {
	s := changes.Head
	tests, err := chooseTests(ctx, changes, changed)
	if err != nil {
		return nil, err
	}
	tests = lists.AppendNew(tests, required...)
	commands := inventory.TestCommands(s, tests)
	if configured := s.Settings.Commands.Test; len(configured) > 0 {
		return configuredTests(s, configured, tests, commands), nil
	}
	for _, c := range withWholeSuites(s, changed, commands) {
		if unfit(s, c.String()) == "" {
			checks = append(checks, Check{Purpose: Tests, Command: c.String(), Files: c.Files})
		}
	}
	return checks, nil
}

// withWholeSuites adds all the tests of each project whose manifest has changed, in place of the commands that run only some of those.
func withWholeSuites(s *index.Snapshot, changed []*change.File, commands []inventory.Command) []inventory.Command {
	a := newAssessor(s)
	for _, f := range changed {
		if ecosystem := manifest.EcosystemOf(f.Path()); ecosystem == "" || ecosystem == manifest.Make {
			continue
		}
		for _, whole := range nearest(s, inventory.Test, f.Path()) {
			line := whole.String()
			if !hasTests(s, whole.Dir) || unfit(s, line) != "" || slices.ContainsFunc(commands, func(c inventory.Command) bool { return c.String() == line }) {
				continue
			}
			leftOut := func(file string) bool { return !a.covers(&Proof{Command: line}, file) }
			commands = lists.Keep(commands, func(c inventory.Command) bool { return c.Files == nil || slices.ContainsFunc(c.Files, leftOut) })
			commands = slices.Insert(commands, 0, whole)
		}
	}
	return commands
}

func configuredTests(s *index.Snapshot, lines []string, tests []index.ID, inferred []inventory.Command) (checks []Check) {
	var files []string
	for _, c := range inferred {
		files = append(files, c.Files...)
	}
	if files == nil { // no runner is known, so helpers cannot be told from tests
		for _, id := range tests {
			files = append(files, s.Files[id].Path)
		}
	}
	for _, line := range lines {
		if !strings.Contains(line, filesWord) {
			checks = append(checks, Check{Purpose: Tests, Command: line})
		} else if files != nil {
			words := slices.Clone(files)
			for i, word := range words {
				if words[i] = shell.Quote(word); word[0] == '-' {
					words[i] = "./" + words[i]
				}
			}
			checks = append(checks, Check{Purpose: Tests, Command: strings.ReplaceAll(line, filesWord, strings.Join(words, " ")), Files: files})
		}
	}
	return checks
}

// builders says of a manifest's ecosystem whether its commands may build a file. Those of any may, where the file's language has none of its own.
func builders(s *index.Snapshot, file string) func(manifest.Ecosystem) bool {
	if own := manifest.EcosystemOf(file); own != "" {
		return func(e manifest.Ecosystem) bool { return e == own }
	}
	language := linguist.Language(file, nil)
	if f := s.File(file); f != nil {
		language = f.Language
	}
	family := manifest.Governing(language)
	if language == "C" || language == "C++" {
		family = manifest.Make
	}
	return func(e manifest.Ecosystem) bool { return family == "" || e.Family() == family }
}

// nearest returns the inferred commands for a purpose of the nearest project above a file.
func nearest(s *index.Snapshot, purpose inventory.Purpose, file string) (found []inventory.Command) {
	builds := builders(s, file)
	for _, c := range inferredCommands(s) {
		if c.Purpose != purpose || !slash.Within(file, c.Dir) || !builds(manifest.EcosystemOf(c.Evidence.Path)) {
			continue
		}
		if len(found) > 0 && found[0].Dir != c.Dir { // they come from the root down
			found = nil
		}
		found = append(found, c)
	}
	return found
}

var inferredCommands = index.PerSnapshot(inventory.Commands)

// openCheck is for a change that no test reaches. It offers the command that says most of it.
func openCheck(s *index.Snapshot, changed []*change.File) Check {
	check := Check{Purpose: Tests, Open: true, Files: lists.Map(changed, (*change.File).Path)}
	for _, file := range check.Files[:min(len(check.Files), maxTests)] {
		offers := nearest(s, inventory.Build, file)
		// Python's build makes a package to publish, which shows nothing of the code.
		offers = slices.DeleteFunc(offers, func(c inventory.Command) bool { return manifest.EcosystemOf(c.Evidence.Path) == manifest.Python })
		for _, c := range append(offers, nearest(s, inventory.Test, file)...) {
			if (c.Purpose == inventory.Build || hasTests(s, c.Dir)) && unfit(s, c.String()) == "" {
				// In a module with one program, go build leaves that in the checkout.
				check.Command = strings.Replace(c.String(), "go build ./...", "go build -o /dev/null ./...", 1)
				return check
			}
		}
	}
	return check
}
