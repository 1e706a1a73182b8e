package change

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"corbel/engine/impact"
	"corbel/engine/index"
)

// How is the way in which a file or a symbol changed.
type How string

// The ways to change. Only a symbol has a Signature, and a file that is Moved may be edited too.
const (
	Added     How = "added"
	Removed   How = "removed"
	Edited    How = "edited"
	Moved     How = "moved"
	Signature How = "signature"
)

// File is a file that differs.
type File struct {
	How How
	// Old is nil for a file that was added, and New for one that was removed.
	Old, New *index.File
	Symbols  []Symbol
	// Outside says that code outside the symbols changed, apart from imports and comments.
	Outside bool

	rebound            []impact.Symbol
	oldLines, newLines []string
	hunks              []lcs.Diff
}

// Path is the file's latest path.
func (f *File) Path() string { return cmp.Or(f.New, f.Old).Path }

// Ranges returns the first and last line of each changed part of New. Where lines were only removed, it gives the next.
func (f *File) Ranges() (ranges [][2]int32) {
	for _, h := range f.hunks {
		if first := min(h.ReplStart+1, len(f.newLines)); first > 0 {
			ranges = append(ranges, [2]int32{int32(first), int32(max(first, h.ReplEnd))})
		}
	}
	return ranges
}

// Text returns the lines of Old and of New, with their line ends. The caller must not change them.
func (f *File) Text() (old, now []string) { return f.oldLines, f.newLines }

// Diff returns the lines that a file has gained and lost.
func (f *File) Diff() (added, removed []string) {
	for _, h := range f.hunks {
		added, removed = append(added, f.newLines[h.ReplStart:h.ReplEnd]...), append(removed, f.oldLines[h.Start:h.End]...)
	}
	return added, removed
}

// Lines counts the lines that a file has gained and lost.
func (f *File) Lines() (added, removed int) {
	for _, h := range f.hunks {
		added, removed = added+h.ReplEnd-h.ReplStart, removed+h.End-h.Start
	}
	return added, removed
}

// Moves returns the new path of each file that moved, by its old one.
func (s *Set) Moves() map[string]string {
	moved := map[string]string{}
	for _, f := range s.Files {
		if f.How == Moved {
			moved[f.Old.Path] = f.New.Path
		}
	}
	return moved
}

// follow returns the line of New that the lines first to last of Old start on, if they are unchanged.
func (f *File) follow(first, last int32) (int32, bool) {
	shift := 0
	for _, h := range f.hunks {
		if h.Start < int(last) && int(first) <= h.End {
			return 0, false
		}
		if h.End < int(first) {
			shift = h.ReplEnd - h.End
		}
	}
	return first + int32(shift), f.New != nil
}

func (s *Set) compare(ctx context.Context) (err error) {
	var added, removed []*File
	for _, file := range s.Head.Files {
		switch old := s.Base.File(file.Path); {
		case old == nil:
			added = append(added, &File{How: Added, New: file})
		case old != file && old.Hash() != file.Hash():
			s.Files = append(s.Files, &File{How: Edited, Old: old, New: file})
		}
	}
	for _, old := range s.Base.Files {
		if s.Head.File(old.Path) == nil {
			removed = append(removed, &File{How: Removed, Old: old})
		}
	}
	removed = pairMoves(added, removed, (*index.File).Hash)
	removed = pairMoves(added, removed, func(f *index.File) string { return path.Base(f.Path) })
	s.Files = slices.Concat(s.Files, added, removed)
	for _, f := range s.Files {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if f.oldLines, err = linesOf(s.Base, f.Old); err != nil {
			return err
		}
		if f.newLines, err = linesOf(s.Head, f.New); err != nil {
			return err
		}
		f.hunks = lcs.DiffLines(f.oldLines, f.newLines)
	}
	// A file that git gave other line ends is the same file.
	s.Files = slices.DeleteFunc(s.Files, func(f *File) bool { return f.How == Edited && f.newLines != nil && len(f.hunks) == 0 })
	slices.SortFunc(s.Files, func(a, b *File) int { return cmp.Compare(a.Path(), b.Path()) })
	s.byOldPath = map[string]*File{}
	for _, f := range s.Files {
		if f.Old != nil {
			s.byOldPath[f.Old.Path] = f
		}
	}
	s.compareSymbols()
	return nil
}

// pairMoves takes an added and a removed file for one if they alone have some key, and returns the rest of removed.
func pairMoves(added, removed []*File, key func(*index.File) string) []*File {
	came, went := map[string][]*File{}, map[string]int{}
	for _, f := range added {
		if f.How == Added {
			came[key(f.New)] = append(came[key(f.New)], f)
		}
	}
	for _, f := range removed {
		went[key(f.Old)]++
	}
	return slices.DeleteFunc(removed, func(f *File) bool {
		k := key(f.Old)
		moved := k != "" && went[k] == 1 && len(came[k]) == 1
		if moved {
			came[k][0].How, came[k][0].Old = Moved, f.Old
		}
		return moved
	})
}

// linesOf returns nil for a file that is absent or not read.
func linesOf(s *index.Snapshot, file *index.File) ([]string, error) {
	if file == nil || file.Skipped != "" {
		return nil, nil
	}
	source, err := s.Source(file)
	return slices.Collect(strings.Lines(source)), err
}
