package drift

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/store"
)

// maxUnstaged is the most removed files, and the most new ones, that are compared with each other.
const maxUnstaged = 2000

// uncommittedRenames returns the staged renames, and those that only the working tree has. git
// cannot see the latter without writing to the repository, so they are paired here, at its threshold.
func uncommittedRenames(ctx context.Context, s *index.Snapshot, head string) (renames map[string]string, err error) {
	renames = map[string]string{}
	if head != "" {
		if renames, err = s.Repo.StagedRenames(ctx, head); err != nil {
			return nil, err
		}
	}
	committed, err := s.Repo.Tree(ctx, head)
	if err != nil {
		return nil, err
	}
	before, err := s.Repo.Staged(ctx)
	if err != nil {
		return nil, err
	}
	targets := map[string]bool{}
	for _, to := range renames {
		targets[to] = true
	}
	var added []text
	for _, file := range s.Files {
		if _, old := committed[file.Path]; !old && !targets[file.Path] && file.Skipped == "" && len(added) < maxUnstaged {
			added = append(added, text{path: file.Path})
		}
	}
	for name, entry := range committed {
		before[name] = cmp.Or(before[name], entry)
	}
	maps.DeleteFunc(before, func(name string, entry git.Entry) bool {
		return s.File(name) != nil || renames[name] != "" || entry.Mode == git.ModeSubmodule || entry.Mode == git.ModeLink ||
			!s.Settings.Indexes(name) || s.Gate.Withholds(name) || store.InDir(name)
	})
	if len(before) == 0 || len(added) == 0 {
		return renames, nil
	}
	removed, err := readRemoved(ctx, s.Repo, before)
	if err != nil {
		return nil, err
	}
	for i := range added {
		if added[i].source, err = s.Source(s.File(added[i].path)); err != nil {
			return nil, err
		}
	}
	maps.Copy(renames, pair(removed, added))
	return renames, nil
}

type text struct{ path, source string }

func readRemoved(ctx context.Context, repo git.Repo, entries map[string]git.Entry) (texts []text, err error) {
	names := lists.First(slices.Sorted(maps.Keys(entries)), maxUnstaged)
	sizes, err := repo.Sizes(ctx, lists.Map(names, func(name string) string { return entries[name].ID }))
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(sizes, func(_ string, size int) bool { return size > index.MaxFileSize })
	blobs, err := repo.Blobs(ctx, slices.Collect(maps.Keys(sizes)))
	for _, name := range names {
		if blob, ok := blobs[entries[name].ID]; ok {
			source, _ := store.Text([]byte(blob)) // what is not text is like no new file
			texts = append(texts, text{name, source})
		}
	}
	return texts, err
}

// lines returns the distinct lines of a text, and their bytes.
func (t text) lines() (lines map[string]bool, size int) {
	lines = map[string]bool{}
	for line := range strings.SplitSeq(t.source, "\n") {
		if line = strings.TrimSpace(line); line != "" && !lines[line] {
			lines[line], size = true, size+len(line)
		}
	}
	return lines, size
}

// pair matches files that have at least half of their text in common: the most alike first, then those whose paths end alike.
func pair(removed, added []text) map[string]string {
	holders, sizes := map[string][]int{}, make([]int, len(added))
	for i, t := range added {
		var lines map[string]bool
		lines, sizes[i] = t.lines()
		for line := range lines {
			holders[line] = append(holders[line], i)
		}
	}
	type match struct {
		from, to      string
		percent, tail int
	}
	var matches []match
	for _, old := range removed {
		lines, size := old.lines()
		common := make([]int, len(added))
		for line := range lines {
			for _, i := range holders[line] {
				common[i] += len(line)
			}
		}
		for i, t := range added {
			if larger := max(size, sizes[i]); larger > 0 && 2*common[i] >= larger {
				matches = append(matches, match{old.path, t.path, 100 * common[i] / larger, commonTail(old.path, t.path)})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(b.percent-a.percent, b.tail-a.tail) })
	pairs, taken := map[string]string{}, map[string]bool{}
	for _, m := range matches {
		if pairs[m.from] == "" && !taken[m.to] {
			pairs[m.from], taken[m.to] = m.to, true
		}
	}
	return pairs
}

func commonTail(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
