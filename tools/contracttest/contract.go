// Package contracttest keeps a snapshot of what callers may rely on, and tells a change that breaks them from one that adds to it.
//
// A snapshot has one fact a line. A fact may never go, with one exception: "OWNER requires THING" may
// go, and may be new only along with its owner.
package contracttest

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"corbel/engine/lists"
)

const requires = " requires "

// Facts is what is true of an interface today.
type Facts []string

// Add notes a fact, of words that are joined by spaces.
func (f *Facts) Add(words ...string) { *f = append(*f, strings.Join(words, " ")) }

// Require notes that callers of owner, which is a fact itself, must give something.
func (f *Facts) Require(owner, thing string) { f.Add(owner + requires + thing) }

// Check compares the facts with the snapshot in a file. With update it records additions, but never a break.
func (f Facts) Check(t testing.TB, file string, update bool) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil && (!update || !errors.Is(err, fs.ErrNotExist)) {
		t.Fatal(err)
	}
	before, now := sorted(strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })), sorted(f)
	breaks, others := compare(before, now)
	switch {
	case breaks != nil:
		t.Errorf("this would break callers:\n%s\nIf that is meant, make these changes to %s by hand.", strings.Join(breaks, "\n"), file)
	case others == nil:
	case !update:
		t.Errorf("%s is out of date, in ways that break no caller:\n%s\nRun this test with -update.", file, strings.Join(others, "\n"))
	default:
		if err := os.WriteFile(file, []byte(strings.Join(now, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func sorted(facts []string) []string { return slices.Compact(slices.Sorted(slices.Values(facts))) }

// compare returns the changes between two sorted lists, as lines of a diff.
func compare(before, now []string) (breaks, others []string) {
	note := func(change string, breaking bool) {
		if breaking {
			breaks = append(breaks, change)
		} else {
			others = append(others, change)
		}
	}
	for _, fact := range before {
		if !lists.InSorted(now, fact) {
			note("- "+fact, !strings.Contains(fact, requires))
		}
	}
	for _, fact := range now {
		if owner, _, demand := strings.Cut(fact, requires); !lists.InSorted(before, fact) {
			note("+ "+fact, demand && lists.InSorted(before, owner))
		}
	}
	return breaks, others
}
