// Package search looks things up by name or by literal text. To find what
// matters to a task, use package rank.
package search

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/names"
)

// MaxQuery is the longest query, in bytes.
const MaxQuery = 1000

// Scope is the files that a search looks at.
type Scope struct {
	snapshot *index.Snapshot
	// Files has the project's own code first.
	Files []*index.File
}

// In returns the scope of a file, a folder or a glob. The empty string is the whole checkout.
func In(s *index.Snapshot, where string) (Scope, error) {
	where = path.Clean(where)
	var byRole [len(roleOrder)][]*index.File
	for _, file := range s.Files {
		if where == "." || file.Path == where || strings.HasPrefix(file.Path, where+"/") || matchesGlob(where, file.Path) {
			byRole[roleOrder[file.Role]] = append(byRole[roleOrder[file.Role]], file)
		}
	}
	scope := Scope{s, slices.Concat(byRole[:]...)}
	if len(scope.Files) > 0 || where == "." {
		return scope, nil
	}
	if near := names.Nearest(where, places(s), 3); len(near) > 0 {
		return Scope{}, fmt.Errorf("no file is at or under %q; the closest: %s", where, strings.Join(near, ", "))
	}
	return Scope{}, fmt.Errorf("no file is at or under %q; give a file, a folder or a glob from the top of the checkout", where)
}

var roleOrder = [...]int{
	index.Source: 0, index.Config: 1, index.Test: 2, index.Doc: 3, index.Generated: 4, index.Fixture: 5, index.Vendored: 6, index.Asset: 7,
}

// matchesGlob takes a glob with no folder, such as "*.go", to mean any folder.
func matchesGlob(glob, name string) bool {
	if !strings.ContainsAny(glob, "*?[{") {
		return false
	}
	if !strings.Contains(glob, "/") {
		name = path.Base(name)
	}
	matched, _ := doublestar.Match(glob, name) // a malformed glob matches nothing
	return matched
}

// places yields every file and its folder.
func places(s *index.Snapshot) iter.Seq[string] {
	return func(yield func(string) bool) {
		last := "."
		for _, file := range s.Files {
			dir := path.Dir(file.Path)
			if !yield(file.Path) || dir != last && !yield(dir) {
				return
			}
			last = dir
		}
	}
}

// Fit says how well a name matches a query. A lower one is better.
type Fit int

// The fits. All but Exact disregard letter case.
const (
	Exact Fit = iota
	// Folded names are the query in another spelling, as parse_url is of parseURL.
	Folded
	Prefix
	// AllWords names hold every word of the query, in any order.
	AllWords
	NoFit
)

// Name is a query for a name.
type Name struct {
	text  string
	whole terms.Term
	parts []terms.Term
}

// NewName prepares a query for comparing with many names.
func NewName(text string) Name {
	n := Name{text: text, whole: terms.Of(text)}
	for token := range terms.Tokens(text) {
		n.parts = append(n.parts, token.Part)
	}
	return n
}

// Fit compares a name with the query.
func (n Name) Fit(name string) Fit {
	switch {
	case name == n.text:
		return Exact
	case len(n.parts) > 0 && terms.Of(name) == n.whole:
		return Folded
	case n.begins(name):
		return Prefix
	case n.within(name):
		return AllWords
	}
	return NoFit
}

func (n Name) begins(name string) bool {
	return len(name) >= len(n.text) && strings.EqualFold(name[:len(n.text)], n.text)
}

func (n Name) within(name string) bool {
	for _, part := range n.parts {
		found := false
		for token := range terms.Tokens(name) {
			found = found || token.Part == part || token.Place > 0 && token.Pair == part
		}
		if !found {
			return false
		}
	}
	return len(n.parts) > 0
}

// mayBeIn reports whether a bag has every word of the query.
func (n Name) mayBeIn(bag terms.Bag) bool {
	return bag.Count(n.whole) > 0 || !slices.ContainsFunc(n.parts, func(part terms.Term) bool { return bag.Count(part) == 0 })
}

// Paths returns the files whose paths match a query or a glob, best first.
func (s Scope) Paths(query string) []*index.File {
	name, lower := NewName(query), strings.ToLower(strings.TrimPrefix(query, "./"))
	var byFit [NoFit + 1][]*index.File
	for _, file := range s.Files {
		base := path.Base(file.Path)
		fit := name.Fit(strings.TrimSuffix(base, path.Ext(base)))
		switch full := "/" + strings.ToLower(file.Path); {
		case strings.HasSuffix(full, "/"+lower) || matchesGlob(query, file.Path):
			fit = Exact
		case fit == NoFit && (strings.Contains(full, lower) || name.within(file.Path)):
			byFit[NoFit] = append(byFit[NoFit], file)
		}
		if fit != NoFit {
			byFit[fit] = append(byFit[fit], file)
		}
	}
	return slices.Concat(byFit[:]...)
}

// Nearest returns the names of symbols and files that a query may be a slip for.
func (s Scope) Nearest(query string, limit int) []string {
	known := func(yield func(string) bool) {
		seen := map[string]bool{}
		for _, file := range s.Files {
			if !yield(path.Base(file.Path)) {
				return
			}
			for _, symbol := range file.Facts.Symbols {
				if !seen[symbol.Name] && !yield(symbol.Name) {
					return
				}
				seen[symbol.Name] = true
			}
		}
	}
	_, last := splitQualified(query)
	near := names.Nearest(query, known, limit)
	if len(near) == 0 && last != query {
		near = names.Nearest(cmp.Or(last, query), known, limit)
	}
	return near
}
