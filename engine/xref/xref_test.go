package xref_test

import (
	"fmt"
	"slices"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
	"corbel/engine/xref"
)

func TestOnlyTestsAreGuessedToCallTests(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, `
-- app.py --
class Oven:
    def preheat(self): ...
def run(x):
    x.rewind_tape()
    x.preheat()
-- tests/fakes.py --
class Fake:
    def rewind_tape(self): ...
-- tests/test_app.py --
def test_run(x):
    x.rewind_tape()
`).Repo)
	var got []string
	for id, file := range s.Files {
		for _, edge := range xref.Of(s).From(id) {
			got = append(got, fmt.Sprint(file.Path, " ", s.Files[edge.To.File].Facts.QualifiedName(edge.To.ID), " ", edge.Guess))
		}
	}
	if want := []string{"app.py Oven.preheat true", "tests/test_app.py Fake.rewind_tape true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
