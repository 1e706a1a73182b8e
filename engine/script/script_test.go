package script

import (
	"slices"
	"strings"
	"testing"
	"time"

	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
	"corbel/engine/process"
)

// A step decides if the line cannot succeed without it. The shell itself is asked, with each step failing in turn.
func TestDecidesAsTheShellDoes(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, "-- web/a.txt --\na\n").Repo)
	for _, line := range []string{
		"suite; other", "other && suite", "suite || exit 1", "suite | other",
		"set -e; suite; other",
		"set -o errexit; suite; other",
		"set -e; set +o errexit; suite; other",
		"set -e; suite && other; :",
		"set -e; other && suite; :",
		"set -e; other && suite",
		"set -e; cd web && suite; other",
		"set -e; { suite && other; }; :",
		"set -e; (suite && other); :",
		"set -e; suite && other || exit 1; :",
		"set -e; (suite; :) && other",
		"set -e; { suite; :; } || exit 1",
	} {
		want := true
		for _, programs := range []string{
			"suite() { return 1; }; other() { :; }; ",
			"suite() { echo ran >&2; }; other() { return 1; }; ",
		} {
			result, err := process.Run(t.Context(), process.Spec{Argv: process.Shell(programs + line), Dir: s.Repo.Root, Limit: time.Minute})
			if err != nil {
				t.Fatal(err)
			}
			want = want && (result.Exit != 0 || strings.Contains(result.Output, "ran"))
		}
		if got := slices.ContainsFunc(Read(s, line).Steps, func(step Step) bool { return step.Argv[0] == "suite" && step.Decides }); got != want {
			t.Errorf("in %q, that suite decides is %t, want %t", line, got, want)
		}
	}
}
