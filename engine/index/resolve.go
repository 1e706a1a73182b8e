package index

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"corbel/engine/lang"
	"corbel/engine/slash"
)

// tracker resolves the imports of one language from snapshot to snapshot. It is
// the resolver's lang.Tree, and so knows what the resolver's answers rest on.
type tracker struct {
	language lang.Language
	resolver lang.Resolver
	snapshot *Snapshot
	grounds
}

// grounds is what a resolver has seen and found.
type grounds struct {
	// read and consulted are the files whose text, or whose facts, the resolver has seen.
	read, consulted map[string]bool
	// spoilt is set if a file changed while the resolver was reading it, or the resolver failed.
	spoilt   bool
	packages []lang.Package
	problems []lang.Problem
}

func (g grounds) clone() grounds {
	g.read, g.consulted = maps.Clone(g.read), maps.Clone(g.consulted)
	return g
}

func newTrackers() (trackers []*tracker) {
	for _, language := range languages {
		trackers = append(trackers, &tracker{language: language})
	}
	return trackers
}

// resolveImports completes next, whose Files differ from those of previous at changed, with
// its resolved imports and its shape. changed is ignored if the paths differ.
func resolveImports(trackers []*tracker, previous, next *Snapshot, changed []ID, samePaths bool) {
	sameShape := samePaths
	if samePaths {
		next.shape, next.resolved = new(*previous.shape), slices.Clone(previous.resolved)
		for _, id := range changed {
			next.resolved[id] = nil
			sameShape = sameShape && sameSort(previous.Files[id], next.Files[id])
		}
	} else {
		next.shape, next.resolved = newShape(next.Files), make([][]lang.Resolution, len(next.Files))
	}

	var all sync.WaitGroup
	everything := make([]bool, len(trackers))
	for i, t := range trackers {
		everything[i] = !samePaths || t.outdated(previous, next, changed)
		all.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					everything[i] = true
					t.fail(cause)
				}
			}()
			borrowed := t.resolver == nil && !everything[i] // a new resolver has not met all that the last one had
			if t.resolve(next, changed, everything[i]); !borrowed {
				t.packages, t.problems = t.resolver.Packages(), t.resolver.Problems()
			}
		})
	}
	all.Wait()

	next.shape.packages, next.shape.problems = nil, nil
	for _, t := range trackers {
		next.grounds = append(next.grounds, t.clone())
		next.shape.packages = append(next.shape.packages, t.packages...)
		next.shape.problems = append(next.shape.problems, t.problems...)
	}
	slices.SortStableFunc(next.shape.packages, func(a, b lang.Package) int { return cmp.Compare(a.Dir, b.Dir) })

	sameShape = sameShape && slices.Equal(previous.shape.packages, next.shape.packages)
	if slices.Contains(everything, true) {
		sameShape = sameShape && slices.EqualFunc(previous.resolved, next.resolved, sameTargets)
	} else {
		sameShape = sameShape && !slices.ContainsFunc(changed, func(id ID) bool { return !sameTargets(previous.resolved[id], next.resolved[id]) })
	}
	if !sameShape {
		next.shape.derived = new(sync.Map)
	}
}

func newShape(files []*File) *shape {
	s := &shape{paths: make([]string, len(files)), ids: make(map[string]ID, len(files)), dirs: make(map[string]bool, len(files)/4)}
	s.dirs["."] = true
	for id, file := range files {
		s.paths[id], s.ids[file.Path] = file.Path, ID(id)
		for dir := file.Dir(); !s.dirs[dir]; dir = slash.Dir(dir) {
			s.dirs[dir] = true
		}
	}
	return s
}

// sameSort compares what a shape has of a file.
func sameSort(a, b *File) bool {
	return a.Path == b.Path && a.Role == b.Role && a.Language == b.Language && a.Skipped == b.Skipped
}

func sameTargets(a, b []lang.Resolution) bool {
	internal := func(all []lang.Resolution) []lang.Resolution {
		return slices.DeleteFunc(slices.Clone(all), func(r lang.Resolution) bool { return !r.Internal() })
	}
	return slices.Equal(a, b) || slices.Equal(internal(a), internal(b))
}

// outdated reports whether a change touches something that the resolver has seen,
// or the imports that may have led it to a problem.
func (t *tracker) outdated(previous, next *Snapshot, changed []ID) bool {
	return t.spoilt || slices.ContainsFunc(changed, func(id ID) bool {
		old, now := previous.Files[id], next.Files[id]
		if len(t.problems) > 0 && slices.Contains(t.language.Extensions(), old.origin.ext) && !slices.EqualFunc(old.Facts.Imports, now.Facts.Imports, sameImport) {
			return true
		}
		return t.read[now.Path] || t.consulted[now.Path] && (old.Parsed() != now.Parsed() || !sameSurface(old.Facts, now.Facts))
	})
}

// sameSurface compares what lang.Tree lets a resolver rely on.
func sameSurface(a, b *lang.Facts) bool {
	return a.Package == b.Package &&
		slices.EqualFunc(a.Symbols, b.Symbols, func(a, b lang.Symbol) bool {
			return a.Name == b.Name && a.Kind == b.Kind && a.Parent == b.Parent && a.Receiver == b.Receiver && a.Exported == b.Exported && a.Forward == b.Forward
		}) &&
		slices.EqualFunc(a.Declared, b.Declared, func(x, y lang.Declaration) bool {
			return x.Name == y.Name && x.Symbol == y.Symbol &&
				slices.EqualFunc(x.Supertypes, y.Supertypes, func(i, j int32) bool { return sameImport(a.Imports[i], b.Imports[j]) })
		}) &&
		slices.EqualFunc(withoutMentions(a.Imports), withoutMentions(b.Imports), sameImport)
}

func withoutMentions(imports []lang.Import) []lang.Import {
	return slices.DeleteFunc(slices.Clone(imports), lang.Import.IsMention)
}

func sameImport(a, b lang.Import) bool {
	return a.Spec == b.Spec && a.Flags == b.Flags && a.Scope == b.Scope && slices.Equal(a.Names, b.Names)
}

func (t *tracker) resolve(next *Snapshot, changed []ID, everything bool) {
	t.snapshot = next
	extensions := t.language.Extensions()
	resolve := func(id ID) {
		if file := next.Files[id]; slices.Contains(extensions, file.origin.ext) {
			if t.resolver == nil {
				t.resolver = t.language.NewResolver(t)
			}
			next.resolved[id] = t.resolver.Resolve(file.Path, file.Facts)
		}
	}
	if !everything {
		for _, id := range changed {
			resolve(id)
		}
		return
	}
	t.read, t.consulted, t.spoilt = map[string]bool{}, map[string]bool{}, false
	t.resolver = t.language.NewResolver(t)
	for id := range next.Files {
		resolve(ID(id))
	}
}

// fail leaves the language's imports unresolved, so that a fault in one resolver does not cost the rest.
func (t *tracker) fail(cause any) {
	t.spoilt, t.packages, t.problems = true, nil, nil
	failed := []lang.Resolution{{Reason: fmt.Sprint("corbel failed on this language's imports: ", cause)}}
	for id, file := range t.snapshot.Files {
		if slices.Contains(t.language.Extensions(), file.origin.ext) {
			t.snapshot.resolved[id] = slices.Repeat(failed, len(file.Facts.Imports))
		}
	}
}

func (t *tracker) Paths() []string         { return t.snapshot.shape.paths }
func (t *tracker) IsFile(path string) bool { return t.snapshot.File(path) != nil }
func (t *tracker) IsDir(path string) bool  { return t.snapshot.IsDir(path) }

func (t *tracker) Read(path string) (string, error) {
	file := t.snapshot.File(path)
	if file == nil {
		return "", fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	t.read[path] = true
	source, err := t.snapshot.Source(file)
	t.spoilt = t.spoilt || errors.Is(err, ErrChanged)
	return source, err
}

func (t *tracker) Facts(path string) *lang.Facts {
	t.consulted[path] = true
	if file := t.snapshot.File(path); file != nil && file.Parsed() {
		return file.Facts
	}
	return nil
}
