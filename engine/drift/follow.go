package drift

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/plan"
)

// follow returns the patterns that name what p named before its files were renamed, or nil if they were not.
func (h *history) follow(p plan.Pattern, since string, always bool) []plan.Pattern {
	if st := h.lastStep(p, since, always); len(st.to) > 0 {
		return h.patternsFor(p, st)
	}
	// A file that changed too much to be recognised still goes with its folder.
	base, glob := p.Base()
	dir := path.Dir(base)
	if glob != "" || dir == "." || h.s.IsDir(dir) {
		return nil
	}
	for _, folder := range h.follow(plan.Pattern(dir+"/"), since, always) {
		if moved := rebase(p, dir, strings.TrimSuffix(folder.Path(), "/")); len(moved.Files(h.s)) > 0 {
			return []plan.Pattern{moved}
		}
	}
	return nil
}

// rebase replaces the start of a pattern's path, and keeps the rest as it was written.
func rebase(p plan.Pattern, from, to string) plan.Pattern {
	return plan.Pattern(strings.Replace(string(p), from, to, 1))
}

// patternsFor names the files of a step in the manner of p: by their new folder where they have it to themselves, and otherwise one by one.
func (h *history) patternsFor(p plan.Pattern, st step) (patterns []plan.Pattern) {
	base, _ := p.Base()
	if to := st.to[p.Path()]; to != "" {
		return writable(rebase(p, p.Path(), to))
	}
	votes, arrived := map[string]int{}, map[string]bool{}
	for from, to := range st.to {
		arrived[to] = true
		for rest := from; rest != base && rest != "."; rest = path.Dir(rest) {
			to = path.Dir(to)
		}
		if to != "." && base != "." {
			votes[to]++
		}
	}
	var main string
	for _, dir := range slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(votes[b]-votes[a], strings.Compare(a, b)) }) {
		candidate := rebase(p, base, dir)
		files := candidate.Files(h.s)
		if len(files) == 0 || plan.Match(patterns, h.s.Files[files[0]].Path) || main != "" && 2*votes[dir] <= len(files) {
			continue
		}
		if !h.had(st.before, dir) || !slices.ContainsFunc(files, func(id index.ID) bool { return !arrived[h.s.Files[id].Path] }) {
			patterns, main = append(patterns, candidate), cmp.Or(main, dir)
		}
	}
	for _, from := range slices.Sorted(maps.Keys(st.to)) {
		// git pairs files with the same content as they come, so a twin in the new folder overrules it.
		if to := st.to[from]; !plan.Match(patterns, to) && (main == "" || h.s.File(main+strings.TrimPrefix(from, base)) == nil) {
			patterns = append(patterns, rebase(p, p.Path(), to))
		}
	}
	return writable(patterns...)
}

// writable leaves out the patterns that a record could not hold.
func writable(patterns ...plan.Pattern) []plan.Pattern {
	return slices.DeleteFunc(patterns, func(p plan.Pattern) bool { return p.UnmarshalText([]byte(p)) != nil })
}
