package index

import (
	"maps"
	"slices"

	"corbel/engine/store"
)

// Edited returns the snapshot as it would be after writes, one a path, to any of its files.
// Nothing is written or cached. The settings stay as they are, and the caller leaves out what git ignores.
func (s *Snapshot) Edited(writes []store.Write) *Snapshot {
	next := &Snapshot{Repo: s.Repo, Settings: s.Settings, Gate: s.Gate, Declared: s.Declared, root: s.root, blobs: map[string]string{}}
	maps.Copy(next.blobs, s.blobs)
	var jobs []job
	for _, w := range writes {
		j := job{path: w.Path, old: s.File(w.Path)}
		switch {
		case IsDeclared(w.Path):
			next.Declared = next.With([]store.Write{w}).Declared
		case w.After == nil && j.old != nil:
			jobs = append(jobs, j)
		case w.After != nil && s.Settings.Indexes(w.Path):
			j.file, next.blobs[w.Path] = s.fileOf(&j, w.After), string(w.After)
			jobs = append(jobs, j)
		}
	}
	if jobs == nil {
		return s.Declaring(next.Declared)
	}
	changed, samePaths := next.assemble(s, jobs, true)
	// The index's own resolvers must not learn of files that may never be.
	trackers := newTrackers()
	for i, t := range trackers {
		t.grounds = s.grounds[i].clone()
	}
	resolveImports(trackers, s, next, changed, samePaths)
	s.foreseen.Store(next)
	return next
}

// inherit takes over what was worked out for a new shape while it was only foreseen. previous may be nil.
func (s *Snapshot) inherit(previous *Snapshot) {
	if previous == nil || previous.shape.derived == s.shape.derived {
		return
	}
	if f := previous.foreseen.Load(); f != nil && slices.EqualFunc(f.Files, s.Files, sameSort) &&
		slices.Equal(f.shape.packages, s.shape.packages) && slices.EqualFunc(f.resolved, s.resolved, sameTargets) {
		s.shape.derived = f.shape.derived
	}
}

func (s *Snapshot) fileOf(j *job, raw []byte) *File {
	switch {
	case !usableName(j.path):
		return skip(j, SkippedName)
	case s.Gate.Withholds(j.path):
		return skip(j, SkippedWithheld)
	case len(raw) > MaxFileSize:
		return skip(j, SkippedTooLarge)
	}
	return fileCache{}.fileOf(j.path, raw, origin{hash: hashOf(raw)})
}
