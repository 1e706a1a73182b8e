package graph

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"corbel/engine/index"
	"corbel/engine/slash"
)

// subjects finds the code that a test, a fixture or a style sheet is about.
type subjects struct {
	*builder
	// byBareName has the code by its folder and bare name.
	byBareName map[nameIn]index.ID
	// byKey has files and folders of code by the last one or two parts of their paths, in order of path.
	byKey map[string][]subject
	// mirrors and common are filled as folders of tests are met.
	mirrors map[*folder]mirror
	common  map[*folder]map[string]bool
}

type nameIn struct {
	folder *folder
	name   string
}

// subject is a folder of code, or a file in it.
type subject struct {
	path   string
	folder *folder
	owner  *Node
}

// mirror is the folder of code that a folder of tests is about.
type mirror struct {
	*folder
	// apart says that a folder such as "tests" lies between the two.
	apart bool
	// closed says that deeper names are those of test data, and mirror nothing.
	closed bool
}

func (b *builder) newSubjects() *subjects {
	code := b.folders["."].weight
	s := &subjects{b, make(map[nameIn]index.ID, code), make(map[string][]subject, 2*code), map[*folder]mirror{}, map[*folder]map[string]bool{}}
	add := func(key string, parent *folder, found subject) {
		s.byKey[key] = append(s.byKey[key], found)
		if parent.parent != nil {
			key = keyOf(parent.name()) + key
			s.byKey[key] = append(s.byKey[key], found)
		}
	}
	for id, file := range b.Files {
		if b.owners[id] == nil {
			continue
		}
		at := nameIn{b.homes[id], keyOf(bareName(file.Path))}
		if _, seen := s.byBareName[at]; !seen {
			s.byBareName[at] = index.ID(id)
			add(at.name, at.folder, subject{file.Path, at.folder, b.owners[id]})
		}
	}
	for _, f := range b.folders {
		if f.node != nil && f.parent != nil && f.weight > 0 {
			add(keyOf(f.name()), f.parent, subject{f.path, f, f.node})
		}
	}
	for _, found := range s.byKey {
		slices.SortFunc(found, func(x, y subject) int { return strings.Compare(x.path, y.path) })
	}
	return s
}

// subjectWords returns the words of a name, without those that mark a test.
func subjectWords(name string) []string {
	parts := slices.DeleteFunc(words(name), isTestWord)
	for i := range parts {
		parts[i] = singular(parts[i])
	}
	return parts
}

// keys outlasts a map, as the next is built from nearly the same names.
var keys sync.Map

func keyOf(name string) string {
	key, ok := keys.Load(name)
	if !ok {
		key, _ = keys.LoadOrStore(strings.Clone(name), strings.Join(subjectWords(name), ""))
	}
	return key.(string)
}

// beside returns the owner of the code with a file's bare name in its folder, or nil.
func (s *subjects) beside(id index.ID) *Node {
	if home := s.homes[id]; len(home.code) > 0 {
		if code, ok := s.byBareName[nameIn{home, keyOf(bareName(s.Files[id].Path))}]; ok {
			return s.owners[code]
		}
	}
	return nil
}

// ownerOfTest goes by the test's folder, then its name, then its imports.
func (s *subjects) ownerOfTest(id index.ID) *Node {
	file, in := s.Files[id], s.mirrorOf(s.homes[id])
	if n := s.beside(id); n != nil {
		return n
	}
	if file.Role == index.Fixture && path.Ext(file.Path) != ".snap" {
		if in.closed && in.holder != nil && in.holder.Kind == Group && in.parent == nil {
			return in.holder
		}
		return in.nearestNode()
	}
	parts := subjectWords(bareName(file.Path))
	for n := len(parts); n > 0; n-- {
		key := strings.Join(parts[:n], "")
		if code, ok := s.byBareName[nameIn{in.folder, key}]; ok {
			return s.owners[code]
		}
		if !in.apart {
			continue
		}
		if found := s.named(key, in.folder, id); found != nil && (n == len(parts) || found.path == found.folder.path || s.importsFrom(id, found)) {
			return found.owner
		}
	}
	if !in.apart && len(in.code) > 0 && in.holder != nil {
		return in.holder
	}
	return cmp.Or(s.byImports(id, in.folder), in.nearestNode())
}

// mirrorOf follows a folder of tests down the tree of code that it mirrors.
func (s *subjects) mirrorOf(f *folder) mirror {
	in, ok := s.mirrors[f]
	if ok || f.parent == nil {
		return cmp.Or(in, mirror{folder: f})
	}
	switch in = s.mirrorOf(f.parent); {
	case f.node != nil && (f.weight > 0 || f.isPackage):
		in = mirror{folder: f}
	case in.closed:
	case isFixtureFolder(f.name()) && !in.apart:
		in.apart, in.closed = true, true
	case in.apart || isTestFolder(f.name()):
		in.apart = true
		parts := subjectWords(f.name())
		for n := len(parts); n > 0; n-- {
			if found := s.named(strings.Join(parts[:n], ""), in.folder, -1); found != nil {
				in.folder = found.folder
				break
			}
		}
	}
	s.mirrors[f] = in
	return in
}

// named returns the subject under dir that has a key: the one that a test
// imports, or else the highest. With a negative test it looks only for folders.
// It returns nil if there is none, or no single best.
func (s *subjects) named(key string, dir *folder, test index.ID) (best *subject) {
	all := s.byKey[key]
	start := sort.Search(len(all), func(i int) bool { return dir.parent == nil || all[i].path > dir.path+"/" })
	bestScore, tied := 0, false
	for i := start; i < len(all) && slash.Within(all[i].path, dir.path); i++ {
		found := &all[i]
		if test < 0 && found.path != found.folder.path || found.folder.isPeripheralTo(dir) {
			continue
		}
		score := -strings.Count(found.path, "/")
		if test >= 0 && s.importsFrom(test, found) {
			score += 1000
		}
		if best == nil || score > bestScore {
			best, bestScore, tied = found, score, false
		} else if score == bestScore && found.owner != best.owner {
			tied = true
		}
	}
	if tied {
		return nil
	}
	return best
}

// isPeripheralTo reports whether f, which is or lies under dir, is peripheral to it.
func (f *folder) isPeripheralTo(dir *folder) bool {
	for f != dir && f.area == product {
		f = f.parent
	}
	return f != dir
}

func (s *subjects) importsFrom(test index.ID, found *subject) bool {
	return slices.ContainsFunc(s.imports[test], func(to target) bool {
		return slash.Within(s.Files[to.first].Path, found.path)
	})
}

// byImports returns the node that has most of what a test imports from under dir, or nil.
func (s *subjects) byImports(id index.ID, dir *folder) *Node {
	votes, total := map[*Node]int{}, 0
	for _, to := range s.imports[id] {
		if s.isCode[to.first] && slash.Within(s.Files[to.first].Path, dir.path) && !s.commonIn(s.homes[id])[to.path] {
			votes[s.homes[to.first].nearestHolder()]++
			total++
		}
	}
	for n, count := range votes {
		if 2*count > total {
			return n
		}
	}
	return nil
}

func (f *folder) nearestHolder() *Node { return cmp.Or(f.holder, f.nearestNode()) }

// commonIn returns what most tests of a large folder import, which says nothing of any one of them.
func (s *subjects) commonIn(f *folder) map[string]bool {
	const minTests = 8
	if s.common[f] == nil {
		uses, total := map[string]int{}, 0
		for id, file := range s.Under(f.path) {
			if s.homes[id] == f && file.Role == index.Test {
				total++
				for _, to := range s.imports[id] {
					uses[to.path]++
				}
			}
		}
		s.common[f] = map[string]bool{}
		for name, count := range uses {
			s.common[f][name] = total >= minTests && 2*count > total
		}
	}
	return s.common[f]
}
