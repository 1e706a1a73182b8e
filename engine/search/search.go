// Package search looks things up by name or by literal text. To find what
// matters to a task, use package rank.
package search

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/names"
	"corbel/engine/wildcard"
)

// MaxQuery is the longest query, in bytes.
const MaxQuery = 1000

// Scope is the files that a search looks at.
type Scope struct {
	snapshot *index.Snapshot
	// Files has the project's own code first.
	Files []*index.File
}

// Under returns the scope of a file, a folder, or a glob of either. It may be empty.
func Under(s *index.Snapshot, where string) Scope {
	where = norm.NFC.String(path.Clean(where))
	return scopeOf(s, func(_ index.ID, name string) bool {
		if where != "." {
			name = norm.NFC.String(name)
		}
		return where == "." || name == where || strings.HasPrefix(name, where+"/") ||
			matchesGlob(where, name) || strings.ContainsAny(where, globMarks) && matchesGlob(where+"/**", name)
	})
}

func scopeOf(s *index.Snapshot, holds func(index.ID, string) bool) Scope {
	var byRole [len(roleOrder)][]*index.File
	for id, file := range s.Files {
		if holds(index.ID(id), file.Path) {
			byRole[roleOrder[file.Role]] = append(byRole[roleOrder[file.Role]], file)
		}
	}
	return Scope{s, slices.Concat(byRole[:]...)}
}

// In is Under, or else the scope of a node's id. The empty string is the whole
// checkout. The error names the places that may be meant.
func In(s *index.Snapshot, where string) (Scope, error) {
	where = path.Clean(where)
	if scope := Under(s, where); len(scope.Files) > 0 || where == "." {
		return scope, nil
	}
	if m := graph.Of(s); m.Node(where) != nil {
		return scopeOf(s, func(id index.ID, _ string) bool {
			n := m.Owner(id)
			for n != nil && n.ID != where {
				n = n.Parent
			}
			return n != nil
		}), nil
	}
	if n := lens.Find(s, where); n != nil {
		return scopeOf(s, func(id index.ID, _ string) bool { return n.Has(id) }), nil
	}
	if near := names.Nearest(where, withFolders(s.Files), 3); len(near) > 0 {
		return Scope{}, fmt.Errorf("no file is at or under %q; %s", where, names.Closest(near))
	}
	return Scope{}, fmt.Errorf("no file is at or under %q; give a file, a folder or a glob from the top of the checkout", where)
}

var roleOrder = [...]int{
	index.Source: 0, index.Config: 1, index.Test: 2, index.Doc: 3, index.Generated: 4, index.Fixture: 5, index.Vendored: 6, index.Asset: 7,
}

const globMarks = "*?[{"

// matchesGlob takes a glob with no folder, such as "*.go", to mean any folder.
func matchesGlob(glob, name string) bool {
	if !strings.ContainsAny(glob, globMarks) {
		return false
	}
	if !strings.Contains(glob, "/") {
		name = path.Base(name)
	}
	return wildcard.Match(glob, name)
}

func (s Scope) idOf(file *index.File) index.ID {
	id, _ := s.snapshot.ID(file.Path)
	return id
}
