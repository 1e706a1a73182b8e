package index

import (
	"sync"
)

// PerSnapshot returns a function that calls compute once for each snapshot.
func PerSnapshot[T any](compute func(*Snapshot) T) func(*Snapshot) T {
	return func(s *Snapshot) T { return once(&s.derived, &compute, s) }
}

// PerShape is PerSnapshot for what outlasts an ordinary edit. The result is kept
// until a file appears, goes, or changes its role, its language, why it is skipped or
// the targets of its imports, or until Packages changes. compute must rely on nothing
// else, and should keep ids and paths, not Files.
func PerShape[T any](compute func(*Snapshot) T) func(*Snapshot) T {
	return func(s *Snapshot) T { return once(s.shape.derived, &compute, s) }
}

// PerDeclared is PerSnapshot for what follows from the declared files alone.
func PerDeclared[T any](compute func(*Snapshot) T) func(*Snapshot) T {
	return func(s *Snapshot) T { return once(&s.Declared.derived, &compute, s) }
}

// PerSource is for what follows from one file's text and is too seldom needed to
// be indexed. The result is kept while the file and the shape stay the same. A
// file that cannot be read, as when it has just changed, gives the zero value.
func PerSource[T any](compute func(source string) T) func(*Snapshot, *File) T {
	type result struct {
		hash  string
		value T
	}
	results := PerShape(func(*Snapshot) *sync.Map { return new(sync.Map) })
	return func(s *Snapshot, f *File) (value T) {
		if last, ok := results(s).Load(f.Path); ok && last.(result).hash == f.Hash() {
			return last.(result).value
		}
		if source, err := s.Source(f); err == nil {
			value = compute(source)
			results(s).Store(f.Path, result{f.Hash(), value})
		}
		return value
	}
}

// PerContent is PerSource for a reading that also depends on the file's path, that
// can fail, and that is worth keeping when the shape changes.
func PerContent[T any](read func(path, source string) (T, error)) func(*Snapshot, *File) (T, error) {
	type reading struct {
		hash  string
		value T
		err   error
	}
	var readings sync.Map // by path
	return func(s *Snapshot, f *File) (T, error) {
		if kept, ok := readings.Load(f.Path); ok && kept.(*reading).hash == f.Hash() {
			return kept.(*reading).value, kept.(*reading).err
		}
		r := &reading{hash: f.Hash()}
		source, err := s.Source(f)
		if err != nil {
			return r.value, err
		}
		r.value, r.err = read(f.Path, source)
		readings.Store(f.Path, r)
		return r.value, r.err
	}
}

func once[T any](memo *sync.Map, compute *func(*Snapshot) T, s *Snapshot) T {
	value, ok := memo.Load(compute)
	if !ok {
		value, _ = memo.LoadOrStore(compute, sync.OnceValue(func() T { return (*compute)(s) }))
	}
	return value.(func() T)()
}
