package readiness

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/shell"
	"corbel/engine/lazy"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

// pipelines are the files, and with a final slash the folders, that CI services read.
const pipelines = ".github/workflows/ .forgejo/workflows/ .gitea/workflows/ .gitlab-ci.yml .gitlab/ci/ .circleci/ .buildkite/ .ci/ .woodpecker/ .woodpecker.yml " +
	".travis.yml .drone.yml .cirrus.yml appveyor.yml .appveyor.yml azure-pipelines.yml .azure-pipelines/ bitbucket-pipelines.yml Jenkinsfile cloudbuild.yaml"

var (
	runsTests = lazy.Regexp(`\b(?:go|cargo|cross|npm|yarn|pnpm|bun|deno|playwright|make|just|task|gradlew?|dotnet|flutter|dart|rake|rails|swift|bazel|mix|sbt|meson|hatch|composer|manage\.py)\s(?:.*\s)?test(?:$|[\s"'])|` +
		`(?:^|[\s/])(?:pytest|unittest|tox|nox|jest|vitest|mocha|karma|nextest|gotestsum|ctest|rspec|phpunit|pest)(?:$|[\s"'])|\bnode\b.*\s--test\b|` +
		`\bmake\s(?:.*\s)?(?:check|tests)(?:$|\s)|\bmvnw?\b.*\s(?:test|verify|package|install)\b|\bgradlew?\b.*\s(?:build|check)\b`)
	// installs finds a line that only fetches a test runner.
	installs = lazy.Regexp(`\b(?:pip3?|pipx|uv|tool|npm|yarn|pnpm|cargo|apt|apt-get|brew|gem)\s+(?:install|add|sync)\b[^&;]*$`)
	// variable finds one of a shell, Make or a workflow. One that stands for a program is mostly named after it, as in $(GO) test.
	variable  = lazy.Regexp(`^@?"?\$(?:\{\{\s*(?:\w+\.)*|[{(])?(\w+)(?:\s*\}\}|[})])?"?`)
	runsCheck = lazy.Regexp(`\bcorbel"?(?:\s+-C\s+\S+)?\s+check\b`)
	// idle finds comments and titles, and key what YAML puts before a command.
	idle = lazy.Regexp(`^[\s-]*(?:#|//|(?:name|description|needs|stage):)`)
	key  = lazy.Regexp(`^[\s-]*(?:\w+:\s+)?`)
)

// integration asks for a pipeline that runs the tests, and the enforced rules if there are any.
func integration(s *index.Snapshot) (detail, next string) {
	const recipe = "; docs/ci.md in corbel's manual has a recipe"
	r := reader{s: s, seen: map[string]bool{}}
	for _, f := range s.Files {
		for name := range strings.FieldsSeq(pipelines) {
			if f.Path == name || strings.HasSuffix(name, "/") && strings.HasPrefix(f.Path, name) && f.Role != index.Doc {
				r.pipeline = f.Path
				r.readFile(f, 0)
			}
		}
	}
	switch {
	case r.pipeline == "":
		return "no settings of a CI service are found", "run the tests and `corbel check --base` on each pull request" + recipe
	case r.testing == "":
		return "its settings have no line that runs tests", "add the test command to CI"
	case r.checking == r.testing:
		return r.testing + " runs tests and `corbel check`", ""
	case r.checking != "":
		return r.testing + " runs tests, and " + r.checking + " runs `corbel check`", ""
	case slices.ContainsFunc(plan.Of(s).Rules.Sound, rule.Blocks):
		return r.testing + " runs tests, but nothing runs `corbel check`", "add `corbel check --base` to CI" + recipe
	}
	return r.testing + " runs tests", ""
}

// reader follows pipelines into the scripts that they call.
type reader struct {
	s *index.Snapshot
	// pipeline is the file that is being followed, and testing and checking the first that run tests and the rules.
	pipeline, testing, checking string
	// seen has the files and the named scripts that were read.
	seen map[string]bool
}

func (r *reader) readFile(f *index.File, depth int) {
	if f != nil && !r.seen[f.Path] {
		source, _ := r.s.Source(f) // one that cannot be read runs nothing that we know of
		r.read(f.Path, source, depth)
	}
}

func (r *reader) read(name, text string, depth int) {
	const maxDepth, maxLine = 4, 2000
	if r.seen[name] || depth > maxDepth {
		return
	}
	r.seen[name] = true
	for line := range strings.Lines(text) {
		if len(line) > maxLine || idle().MatchString(line) {
			continue
		}
		line = strings.TrimSpace(key().ReplaceAllString(line, ""))
		if r.testing == "" && runsTests().MatchString(installs().ReplaceAllString(withPrograms(line), "")) {
			r.testing = r.pipeline
		}
		if r.checking == "" && runsCheck().MatchString(line) {
			r.checking = r.pipeline
		}
		if strings.Contains(line, "pre-commit") {
			r.readFile(r.s.File(".pre-commit-config.yaml"), depth+1)
		}
		steps, _ := shell.Steps(line)
		for _, step := range steps {
			for _, script := range inventory.Scripts(r.s, ".", step) {
				r.read(script.File+":"+script.Name, script.Text, depth+1)
			}
			for _, word := range lists.First(step.Argv, 2) {
				if f := r.s.File(path.Clean(word)); f != nil && (f.Language == "Shell" || f.Language == "PowerShell") {
					r.readFile(f, depth+1)
				}
			}
		}
	}
}

// withPrograms puts the name of the variable that starts a command in its place.
func withPrograms(line string) string {
	if found := variable().FindStringSubmatch(line); found != nil {
		return strings.ToLower(found[1]) + line[len(found[0]):]
	}
	return line
}
