package script

import (
	"slices"
	"strings"

	"corbel/engine/inventory"
	"corbel/engine/inventory/shell"
)

// Watches reports whether the line would wait for changes, with some settings added to its environment.
func (s *Script) Watches(env ...string) bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool {
		return !step.Leads && !step.Idle() && inventory.Watches(shell.Step{Env: slices.Concat(step.Env, env), Argv: step.Argv})
	})
}

var rewritingFlags = strings.Fields("--fix --fix-only --write --apply --apply-unsafe --in-place --autocorrect --autocorrect-all --auto-correct --updateSnapshot --update-snapshots --snapshot-update --bless -update")

// rewritingWords make one program change files, and mean something else to others.
var rewritingWords = map[string][]string{
	"gofmt": {"-w"}, "goimports": {"-w"}, "gofumpt": {"-w"}, "prettier": {"-w"}, "shfmt": {"-w"}, "sed": {"-i"}, "clang-format": {"-i"},
	"jest": {"-u"}, "vitest": {"-u", "--update"}, "playwright": {"-u"}, "ava": {"-u"}, "rubocop": {"-a", "-A"},
	"go": {"fmt", "fix", "generate", "tidy"}, "cargo": {"fmt", "fix"}, "ruff": {"format"}, "dotnet": {"format"}, "dart": {"format"}, "deno": {"fmt"},
	"terraform": {"fmt"}, "golangci-lint": {"fmt"}, "mvn": {"spotless:apply"}, "mvnw": {"spotless:apply"}, "gradle": {"spotlessApply"}, "gradlew": {"spotlessApply"},
	"black": {"black"}, "isort": {"isort"}, "rustfmt": {"rustfmt"},
}

var checkingFlags = strings.Fields("--check -check --check-only --diff -diff --dry-run --verify-no-changes --output=none")

// Rewrites returns the word by which the line would change the project's files, or "".
func (s *Script) Rewrites() string {
	for _, step := range s.Steps {
		has := func(word string) bool { return slices.Contains(step.Argv, word) }
		if step.Idle() || slices.ContainsFunc(checkingFlags, has) {
			continue
		}
		for _, word := range step.Argv {
			if flag, value, _ := strings.Cut(word, "="); slices.Contains(rewritingFlags, flag) && value != "false" {
				return flag
			}
		}
		for i, word := range step.Argv {
			if words := rewritingWords[Name(word)]; words != nil && step.Runs(Name(word)) == i {
				if at := slices.IndexFunc(words, has); at >= 0 {
					return strings.Join(slices.Compact([]string{Name(word), words[at]}), " ")
				}
			}
		}
	}
	return ""
}

// idlers succeed or fail whatever the code does.
var idlers = strings.Fields(`true : false echo printf exit return set sleep date pwd ls cat head tail tee less more wc sort uniq cut tr touch stat file
	test [ grep rg egrep diff cmp git which type whoami uname mkdir cp mv rm chmod tree du nl realpath basename dirname md5sum sha256sum printenv corbel`)

// Idle reports whether a step runs none of the project's code: it prints, looks at files, or asks for help.
func (s Step) Idle() bool {
	if at := s.Runs("true", "echo", "printf"); 0 < at && at < 3 || slices.Contains(idlers, Name(s.Argv[0])) {
		return true
	}
	return slices.ContainsFunc(s.Argv[1:], func(word string) bool { return word == "--help" || word == "--version" || word == "-version" }) ||
		len(s.Argv) == 2 && slices.Contains([]string{"version", "help", "env", "-h", "-V"}, s.Argv[1])
}
