package build

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestRunningHasTheGoBuildID(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	want, err := exec.Command("go", "tool", "buildid", program).Output()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Running(); err != nil || got.ID != strings.TrimSpace(string(want)) {
		t.Errorf("got %+v, %v; want the id %s", got, err, want)
	}
}

func TestOneOfTwoBuildsIsNewer(t *testing.T) {
	inOrder := []Identity{{"c", 1}, {"a", 2}, {"b", 2}}
	for i, a := range inOrder {
		for j, b := range inOrder {
			if a.Newer(b) != (i > j) {
				t.Errorf("%v.Newer(%v) = %v", a, b, a.Newer(b))
			}
		}
		if copied := (Identity{a.ID, 9}); copied.Newer(a) {
			t.Errorf("a copy of %v counts as newer", a)
		}
	}
}
