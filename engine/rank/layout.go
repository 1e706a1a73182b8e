package rank

import (
	"path"
	"strings"

	"github.com/go-enry/go-enry/v2"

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
}

// layout is all that ranking needs to know of the files' paths and roles.
type layout struct {
	files, tests pool
	// places has each file's position in its pool, or -1.
	places []int
	// folders hold the terms of each folder's path, and members its files that are in a pool.
	folders []terms.Bag
	members [][]index.ID
	// byName lists the files of each base name.
	byName map[string][]index.ID
	// testsOf lists the tests by the term of what their names say that they test.
	testsOf map[terms.Term][]index.ID
}

var layoutOf = index.PerShape(func(s *index.Snapshot) *layout {
	l := &layout{places: make([]int, len(s.Files)), byName: map[string][]index.ID{}, testsOf: map[terms.Term][]index.ID{}}
	folders := map[string]int{}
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
			l.testsOf[subjectOf(file.Path)] = append(l.testsOf[subjectOf(file.Path)], id)
		}
		if _, ok := folders[dir]; !ok {
			folders[dir] = len(l.folders)
			l.folders, l.members = append(l.folders, terms.NewBag(joined(dir))), append(l.members, nil)
		}
		l.members[folders[dir]] = append(l.members[folders[dir]], id)
		l.places[id] = len(p.ids)
		p.ids, p.priors = append(p.ids, id), append(p.priors, prior)
		p.stems, p.folders = append(p.stems, terms.NewBag(joined(stemOf(file.Path)))), append(p.folders, folders[dir])
	}
	return l
})

// joined makes the words of a file's name one identifier.
func joined(name string) string { return strings.ReplaceAll(name, "-", "_") }

// priorOf is 0 for the files that matter only when a task names them.
func priorOf(file *index.File) float64 {
	switch file.Role {
	case index.Source, index.Test:
		if enry.GetLanguageType(file.Language) != enry.Programming {
			return 0.75
		}
		if file.Role == index.Source && isAside(file.Path) {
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

// subjectOf returns the term of a file's stem without the words that mark a test.
func subjectOf(name string) terms.Term {
	stem := stemOf(name)
	var parts []string
	for token := range terms.Tokens(stem) {
		switch part := strings.ToLower(stem[token.Start:token.End]); part {
		case "test", "tests", "spec", "unittest", "it":
		default:
			parts = append(parts, part)
		}
	}
	return terms.Of(parts...)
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

// beside returns the ranked files in a file's folder, itself among them.
func (l *layout) beside(id index.ID) []index.ID {
	if p := l.poolOf(id); p != nil {
		return l.members[p.folders[l.places[id]]]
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
