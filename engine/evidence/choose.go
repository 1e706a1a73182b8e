package evidence

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
)

// chooseTests returns the files of Head with tests that changed or reach a change.
func chooseTests(ctx context.Context, changes *change.Set, changed []*change.File) (tests []index.ID, err error) {
	s := changes.Head
	add := func(file string) {
		if id, ok := s.ID(file); ok && !slices.Contains(tests, id) {
			tests = append(tests, id)
		}
	}
	g := impact.New(s)
	seeds := slices.DeleteFunc(changes.Seeds(), func(seed impact.Symbol) bool { return !Testable(s.Files[seed.File]) })
	for _, seed := range seeds {
		if g.IsTest(seed) && s.Files[seed.File].Role != index.Fixture {
			add(s.Files[seed.File].Path)
		}
	}
	var gone []impact.Symbol
	for _, f := range changed {
		if f.New != nil && f.New.Role == index.Test {
			add(f.New.Path)
		}
		if id, ok := namesake(s, f.Path()); ok && !optIn(s, id) {
			add(s.Files[id].Path)
		}
		if f.Old != nil && f.New == nil {
			id, _ := changes.Base.ID(f.Old.Path)
			gone = append(gone, impact.Symbol{File: int(id)})
		}
		for _, symbol := range f.Symbols {
			if symbol.How == change.Removed {
				gone = append(gone, symbol.Old)
			}
		}
	}
	most := len(tests) + maxTests
	reached := func(g *impact.Graph, seeds []impact.Symbol) error {
		reach, err := g.Dependents(ctx, seeds, testDepth, fewTests)
		for i := 0; err == nil && i < len(reach.Tests); i++ {
			if id, ok := s.ID(g.Files[reach.Tests[i].File].Path); ok && !optIn(s, id) {
				add(s.Files[id].Path)
			}
		}
		return err
	}
	if err = reached(g, seeds); err == nil && gone != nil {
		err = reached(impact.New(changes.Base), gone)
	}
	for _, f := range changed {
		if file := cmp.Or(f.New, f.Old); len(tests) < most && (!file.Parsed() || file.Role == index.Fixture) && manifest.EcosystemOf(file.Path) == "" {
			for _, test := range testsBeside(s, file) {
				add(test)
			}
		}
	}
	return tests[:min(len(tests), most)], err
}

// namesake finds the test beside a file that is named after it. It may use the file in ways that no link shows.
func namesake(s *index.Snapshot, file string) (index.ID, bool) {
	dir, base := path.Split(file)
	ext := path.Ext(base)
	stem := strings.TrimSuffix(base, ext)
	for _, name := range []string{stem + "_test", stem + ".test", stem + ".spec", "test_" + stem} {
		if id, ok := s.ID(dir + name + ext); ok && s.Files[id].Role == index.Test {
			return id, true
		}
	}
	return 0, false
}

// optIn reports whether a test is outside its project's ordinary suite, as those are that need
// a browser, a service or an account. It is chosen only for a change to itself or its fixtures.
func optIn(s *index.Snapshot, test index.ID) bool {
	file := s.Files[test].Path
	if strings.Contains("/"+file, "/e2e/") || strings.Contains(file, ".e2e") || strings.HasSuffix(file, "IT.java") || strings.HasSuffix(file, "IT.kt") {
		return true
	}
	return slices.ContainsFunc(inventory.TestCommands(s, []index.ID{test}), func(c inventory.Command) bool {
		return slices.Contains(c.Argv, "-tags") || slices.Contains(c.Argv, "playwright")
	})
}

// testsBeside returns the tests in the folder of a file that no import leads to. For a fixture it
// takes the nearest folder above that has tests, and of all under that prefers those that name it.
func testsBeside(s *index.Snapshot, file *index.File) []string {
	var names []string
	for at := file.Path; at != "."; at = path.Dir(at) {
		dir := path.Dir(at)
		var all []*index.File
		var beside []string
		for _, f := range s.Under(dir) {
			if f.Role != index.Test {
				continue
			} else if all = append(all, f); path.Dir(f.Path) == dir {
				beside = append(beside, f.Path)
			}
		}
		if file.Role != index.Fixture {
			return beside
		} else if beside == nil && (dir == "." || all == nil) {
			names = append(names, path.Base(at))
			continue
		}
		for _, name := range slices.Backward(names) { // many fixtures have an index.html, in folders of different names
			if naming := testsNaming(s, all, name); naming != nil {
				return naming
			}
		}
		if beside != nil {
			return beside
		}
	}
	return nil
}

func testsNaming(s *index.Snapshot, tests []*index.File, name string) (naming []string) {
	for _, f := range tests {
		if source, _ := s.Source(f); strings.Contains(source, name) { // one that cannot be read names nothing
			naming = append(naming, f.Path)
		}
	}
	return naming
}

func hasTests(s *index.Snapshot, dir string) bool {
	for _, f := range s.Under(dir) {
		if f.Role == index.Test || f.Language == "Rust" { // whose tests are in any file
			return true
		}
	}
	return false
}
