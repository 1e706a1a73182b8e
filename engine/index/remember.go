package index

import "sync"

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
