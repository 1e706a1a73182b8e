package target

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/names"
	"corbel/engine/phrase"
)

// The most names that an error offers.
const (
	maxNearest = 5
	maxChoices = 12
)

// NearMiss is the error for a name that nothing has, but some things nearly do.
type NearMiss struct {
	problem string
	Closest []string
}

func (m NearMiss) Error() string { return m.problem + "; " + names.Closest(m.Closest) }

func ambiguous(name, what string, choices []string) error {
	total := len(choices)
	if total > maxChoices {
		choices = append(choices[:maxChoices], fmt.Sprintf("and %d more, which search lists", total-maxChoices))
	}
	return fmt.Errorf("%q names %d %s; retry with one of:\n  %s", name, total, what, strings.Join(choices, "\n  "))
}

func (f finder) unknown(name string) error {
	paths := f.spellings(name)
	for _, p := range paths {
		for dir := path.Dir(p); filepath.IsLocal(dir) && dir != "."; dir = path.Dir(dir) {
			if file := f.File(dir); file != nil && file.Skipped == index.SkippedCheckout {
				return phrase.Errorf(ErrUnknown, "%s lies in %s, which is %s; check that out if it is empty, and run corbel inside it", p, dir, file.Skipped)
			}
		}
		if _, err := os.Lstat(filepath.Join(f.Repo.Root, p)); err == nil && filepath.IsLocal(p) {
			return phrase.Errorf(ErrUnknown, "%s is not indexed: it is ignored by git, excluded in the settings, or an empty folder", p)
		}
	}
	if (filepath.IsAbs(name) || strings.HasPrefix(name, "../")) && !slices.ContainsFunc(paths, filepath.IsLocal) {
		return phrase.Errorf(ErrUnknown, "%s is outside the checkout %s; for another worktree, pass checkout", name, f.Repo.Root)
	}
	problem := fmt.Sprintf("no file, symbol or node %q", name)
	sought, _, _ := strings.Cut(strings.TrimPrefix(strings.ReplaceAll(name, "::", "."), f.Repo.Root+"/"), ":")
	if near := names.Nearest(sought, f.names, maxNearest); len(near) > 0 {
		return phrase.Errorf(ErrUnknown, "%w", NearMiss{problem, near})
	}
	return phrase.Errorf(ErrUnknown, "%s; try search, which also matches parts of names and text", problem)
}

// names yields every path, symbol and node id.
func (f finder) names(yield func(string) bool) {
	for _, file := range f.Files {
		if !yield(file.Path) {
			return
		}
		for i := range file.Facts.Symbols {
			name := file.Facts.Symbols[i].Name
			if file.Facts.Symbols[i].Kind != lang.Section {
				name = file.Facts.QualifiedName(lang.SymbolID(i + 1))
			}
			if !yield(name) {
				return
			}
		}
	}
	for _, n := range graph.Of(f.Snapshot).Nodes() {
		if !yield(n.ID) {
			return
		}
	}
}
