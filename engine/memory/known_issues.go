package memory

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/target"
)

// testsOf takes Edit.Tests.
func testsOf(s *index.Snapshot, names []string, dir string) (tests []plan.Pattern, _ error) {
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		p := withoutPytestColons(name)
		t, err := target.Find(s, string(p), dir)
		switch {
		case err == nil && (t.Kind == target.File || t.Kind == target.Symbol || t.Kind == target.Lines):
			p = placeOf(s, t)
		case err == nil:
			return nil, fmt.Errorf("%s is no test; give a test's file, its name, or path:name", name)
		case s.File(p.Path()) == nil || !HasTest(s, p):
			return nil, err
		}
		if f := s.File(p.Path()); f == nil || f.Role != index.Test && f.Language != "Rust" { // whose tests are in any file
			return nil, fmt.Errorf("%s is not a file of tests", p.Path())
		}
		tests = lists.AppendNew(tests, p)
	}
	return tests, nil
}

// Guarding returns, in order, the tests of the known issues that bear on some changed files: those whose scope
// or whose tests hold one in any of the snapshots, and those of the whole project.
func Guarding(set *Set, files []string, snapshots ...*index.Snapshot) (tests []plan.Pattern) {
	if len(files) == 0 || len(guarded(set)) == 0 {
		return nil
	}
	inScope := ties{}
	for _, s := range snapshots {
		maps.Copy(inScope, reachOf(set).tiesTo(s, files, nil))
	}
	for _, i := range guarded(set) {
		m := Latest(set)[i].Record
		own := slices.Clone(m.Tests)
		for _, s := range slices.Backward(snapshots) {
			for at, test := range own {
				own[at] = placeOfTest(s, test)
			}
		}
		if inScope[i].strength > 0 || m.Scope() == nil || slices.ContainsFunc(own, func(test plan.Pattern) bool { return slices.ContainsFunc(files, test.Match) }) {
			tests = append(tests, own...)
		}
	}
	slices.Sort(tests)
	return slices.Compact(tests)
}

var guarded = shelf.Per(func(set *Set) (positions []int) {
	for i, e := range Latest(set) {
		if m := e.Record; m.requiredTests() != nil && m.Status != Archived {
			positions = append(positions, i)
		}
	}
	return positions
})

// placeOfTest returns path:name for a test that a file written by hand gives as pytest does, or by a name that only one test has.
func placeOfTest(s *index.Snapshot, test plan.Pattern) plan.Pattern {
	if name := string(test); strings.Contains(name, "::") {
		return withoutPytestColons(name)
	} else if strings.ContainsAny(name, ":/") || s.File(name) != nil {
		return test
	}
	if places := testsIn(s)[string(test)]; len(places) == 1 {
		return places[0]
	}
	return test
}

func withoutPytestColons(name string) plan.Pattern {
	return plan.Pattern(strings.ReplaceAll(strings.Replace(name, "::", ":", 1), "::", "."))
}

// testsIn has the symbols of the files of tests, by their names and their qualified names.
var testsIn = index.PerSnapshot(func(s *index.Snapshot) map[string][]plan.Pattern {
	all := map[string][]plan.Pattern{}
	for _, f := range s.Files {
		if f.Role != index.Test {
			continue
		}
		for i, symbol := range f.Facts.Symbols {
			qualified := f.Facts.QualifiedName(lang.SymbolID(i + 1))
			for _, name := range []string{symbol.Name, qualified} {
				all[name] = slices.Compact(append(all[name], plan.Pattern(f.Path+":"+qualified)))
			}
		}
	}
	return all
})

// HasTest reports whether a snapshot has a test's file and, in that, its name: a symbol's, or one in quotes.
func HasTest(s *index.Snapshot, test plan.Pattern) bool {
	at, found := locate(s, test)
	if found || at.file == nil {
		return found
	}
	source, err := s.Source(at.file)
	for _, quote := range []string{`"`, "'", "`"} {
		found = found || strings.Contains(source, quote+test.Symbol()+quote)
	}
	return found || err != nil
}
