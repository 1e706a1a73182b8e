package index

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"corbel/engine/git"
	"corbel/engine/lang"
	"corbel/engine/privacy"
	"corbel/engine/store"
)

// ErrChanged is the cause of Source's error for a file written after the snapshot was taken.
var ErrChanged = errors.New("it changed during the call; ask again")

// ID is a file's position in Snapshot.Files. Snapshots of one shape share their ids.
type ID int

// Snapshot is the index at one moment. It never changes and is safe for concurrent use.
type Snapshot struct {
	Repo     git.Repo
	Settings store.Settings
	// Gate holds this checkout's privacy rules. Files that it withholds were never read.
	Gate *privacy.Gate
	// Files is sorted by path. The caller must not change it.
	Files []*File
	// Declared is never nil.
	Declared *Declared

	root *os.Root
	// blobs holds, in the snapshot of a commit or of edits to come, the bytes of each file that is not so on disk.
	blobs map[string]string
	// resolved has, for each file, the outcome of each of its imports.
	resolved [][]lang.Resolution
	shape    *shape
	// grounds has, for each language, what those outcomes rest on.
	grounds []grounds
	// foreseen is the latest result of Edited, which the next snapshot is likely to match.
	foreseen atomic.Pointer[Snapshot]
	derived  sync.Map
}

// shape is what survives an ordinary edit: which files there are, their roles,
// what they import, and the packages.
type shape struct {
	paths    []string
	ids      map[string]ID
	dirs     map[string]bool
	packages []lang.Package
	problems []lang.Problem
	derived  *sync.Map
}

// ID returns the id of the file at path.
func (s *Snapshot) ID(path string) (ID, bool) {
	id, ok := s.shape.ids[path]
	return id, ok
}

// File returns the file at path, or nil.
func (s *Snapshot) File(path string) *File {
	if id, ok := s.ID(path); ok {
		return s.Files[id]
	}
	return nil
}

// IsDir reports whether some file lies under dir. The root is ".".
func (s *Snapshot) IsDir(dir string) bool { return s.shape.dirs[dir] }

// Under yields the files at any depth under dir, in order.
func (s *Snapshot) Under(dir string) iter.Seq2[ID, *File] {
	prefix := strings.TrimPrefix(dir+"/", "./")
	return func(yield func(ID, *File) bool) {
		first, _ := slices.BinarySearch(s.shape.paths, prefix)
		for id := first; id < len(s.Files) && strings.HasPrefix(s.shape.paths[id], prefix); id++ {
			if !yield(ID(id), s.Files[id]) {
				return
			}
		}
	}
}

// Packages lists what the manifests of all languages declare, sorted by folder.
func (s *Snapshot) Packages() []lang.Package { return s.shape.packages }

// Source reads a file's text from disk, as it was given to the parser. It fails
// for a skipped file, and with ErrChanged if the file no longer matches the snapshot.
func (s *Snapshot) Source(f *File) (string, error) {
	if f.Skipped != "" {
		return "", fmt.Errorf("%s is not read: %s", f.Path, f.Skipped)
	}
	if blob, ok := s.blobs[f.Path]; ok {
		source, _ := decodeSource([]byte(blob))
		return source, nil
	}
	r := reader{root: s.root}
	defer r.leave()
	raw, err := r.read(f.Path)
	if err != nil || hashOf(raw) != f.origin.hash {
		return "", fmt.Errorf("read %s: %w", f.Path, ErrChanged)
	}
	source, _ := decodeSource(raw)
	return source, nil
}
