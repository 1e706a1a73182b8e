package rank

import (
	"math"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-enry/go-enry/v2"

	"corbel/engine/history"
	"corbel/engine/index"
	"corbel/engine/index/terms"
)

// pool is a set of files that are ranked against each other.
type pool struct {
	ids []index.ID
	// priors say how likely each is to matter before the task is known.
	priors []float64
	// stems hold the terms of each file's name.
	stems []terms.Bag
	// folders are positions in layout.folders.
	folders []int
	// pasts is kept for the latest history that was asked about.
	pasts atomic.Pointer[pasts]
}

// pasts is what a history says of each file of a pool.
type pasts struct {
	of      *history.History
	commits [][]int
	// churn is 1 for the busiest file.
	churn []float64
}

func (p *pool) pastsIn(s *index.Snapshot, h *history.History) *pasts {
	if known := p.pasts.Load(); known != nil && known.of == h {
		return known
	}
	found := &pasts{h, make([][]int, len(p.ids)), make([]float64, len(p.ids))}
	for place, id := range p.ids {
		past := h.File(s.Files[id].Path)
		found.commits[place], found.churn[place] = past.Commits, math.Log1p(past.Churn)*p.priors[place]
	}
	scaled(found.churn, 1)
	p.pasts.Store(found)
	return found
}

// layout is all that ranking needs to know of the files' paths and roles.
type layout struct {
	files, tests pool
	// places has each file's position in its pool, or -1.
	places []int
	// folders hold the terms of each folder's path, and homes its position in members.
	folders []terms.Bag
	homes   []int
	// members has the ranked files of a folder together with those of the folders that hold its tests.
	members [][]index.ID
	// byName lists the files of each base name.
	byName map[string][]index.ID
	// testsOf lists the tests by what their names say that they test.
	testsOf map[terms.Term][]index.ID
}

var layoutOf = index.PerShape(func(s *index.Snapshot) *layout {
	l := &layout{places: make([]int, len(s.Files)), byName: map[string][]index.ID{}, testsOf: map[terms.Term][]index.ID{}}
	folders, homes := map[string]int{}, map[string]int{}
	for i, file := range s.Files {
		id, p := index.ID(i), &l.files
		dir, name := path.Split(file.Path)
		l.byName[name] = append(l.byName[name], id)
		prior := priorOf(file)
		if l.places[id] = -1; prior == 0 {
			continue
		}
		if file.Role == index.Test {
			p = &l.tests
			subject := terms.Of(subjectOf(file.Path))
			l.testsOf[subject] = append(l.testsOf[subject], id)
		}
		if _, ok := folders[dir]; !ok {
			home := homeOf(dir)
			if _, ok := homes[home]; !ok {
				homes[home], l.members = len(l.members), append(l.members, nil)
			}
			folders[dir] = len(l.folders)
			l.folders, l.homes = append(l.folders, terms.NewBag(joined(dir))), append(l.homes, homes[home])
		}
		members := &l.members[l.homes[folders[dir]]]
		*members = append(*members, id)
		l.places[id] = len(p.ids)
		p.ids, p.priors = append(p.ids, id), append(p.priors, prior)
		p.stems, p.folders = append(p.stems, terms.NewBag(joined(stemOf(file.Path)))), append(p.folders, folders[dir])
	}
	return l
})

// homeOf is the same for a folder of code and for the folder of its tests, such
// as a/src and a/tests, or src/main/java/a and src/test/java/a.
func homeOf(dir string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(dir, "/"), func(name string) bool {
		return slices.Contains([]string{"src", "lib", "main", "test", "tests", "__tests__", "spec"}, name)
	}), "/")
}

// joined makes the words of a file's name one identifier.
func joined(name string) string { return strings.ReplaceAll(name, "-", "_") }

// priorOf is 0 for the files that matter only when a task names them.
func priorOf(file *index.File) float64 {
	if file.Skipped == index.SkippedWithheld {
		return 0
	}
	switch file.Role {
	case index.Source, index.Test:
		if enry.GetLanguageType(file.Language) != enry.Programming {
			return 0.75
		}
		if file.Role == index.Source && isAside(file.Path) || file.Role == index.Test && isHelper(file.Path) {
			return 0.75
		}
		return 1
	case index.Config, index.Doc:
		return 0.5
	case index.Generated, index.Vendored:
		return 0.25
	}
	return 0
}

// isAside reports whether a file shows or measures the product, and is no part of it.
func isAside(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	switch top {
	case "doc", "docs", "example", "examples", "samples", "demo", "bench", "benches", "benchmarks":
		return nested
	}
	return false
}

// isHelper reports whether a file among the tests only serves them.
func isHelper(name string) bool {
	for _, part := range []string{path.Base(path.Dir(name)), strings.TrimSuffix(path.Base(name), path.Ext(name))} {
		switch part {
		case "helpers", "support", "mocks", "__mocks__", "conftest", "__init__", "test-utils", "testUtils", "test_helper", "spec_helper":
			return true
		}
	}
	return false
}

// stemOf returns a file's name without its extension, or its folder's name if
// the file stands for the folder.
func stemOf(name string) string {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	switch dir := path.Dir(name); stem {
	case "__init__", "index", "mod", "lib":
		if dir = strings.TrimSuffix(dir, "/src"); dir != "." {
			return path.Base(dir)
		}
	}
	return stem
}

// subjectOf returns the words of a file's stem without the words that mark a test.
func subjectOf(name string) string {
	stem := stemOf(name)
	var parts []string
	for token := range terms.Tokens(stem) {
		switch part := strings.ToLower(stem[token.Start:token.End]); part {
		case "test", "tests", "spec", "unittest", "it":
		default:
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "_")
}

// poolOf returns the pool that holds a file, or nil.
func (l *layout) poolOf(id index.ID) *pool {
	for _, p := range []*pool{&l.files, &l.tests} {
		if place := l.places[id]; place >= 0 && place < len(p.ids) && p.ids[place] == id {
			return p
		}
	}
	return nil
}

// beside returns the ranked files that share a file's home, itself among them.
func (l *layout) beside(id index.ID) []index.ID {
	if p := l.poolOf(id); p != nil {
		return l.members[l.homes[p.folders[l.places[id]]]]
	}
	return nil
}

// sharedFolders counts the folders on the path of a that are on that of b too, and one more if they are side by side.
func sharedFolders(a, b string) (n int) {
	a, b = path.Dir(a), path.Dir(b)
	for folder := range strings.SplitSeq(a, "/") {
		if strings.Contains("/"+b+"/", "/"+folder+"/") {
			n++
		}
	}
	if a == b {
		n++
	}
	return n
}
