package guard

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/plan"
	"corbel/engine/slash"
	"corbel/engine/store"
)

// Boundary is where a piece of work may edit.
type Boundary struct {
	// Paths is empty for anywhere. The tests of what it names are inside too.
	Paths []plan.Pattern `json:"paths,omitempty"`
	// Firm says that a person set or approved it.
	Firm bool `json:"firm,omitempty"`
}

// Allows reports whether a file, which need not exist, is inside. So is any test that s
// does not have yet, and all of .corbel, for which see Protected.
func (b Boundary) Allows(s *index.Snapshot, name string) bool {
	if len(b.Paths) == 0 || b.names(name) || store.InDir(name) {
		return true
	}
	role, file := index.RoleOf(name), s.File(name)
	if file != nil {
		role = file.Role
	}
	switch role {
	case index.Test:
		return file == nil || b.tests(s, name)
	case index.Fixture:
		return file == nil || b.feeds(s, name)
	}
	return false
}

func (b Boundary) names(file string) bool {
	return plan.Match(b.Paths, file)
}

// tests reports whether a test imports a file that is inside, is named after one, or shares its package.
func (b Boundary) tests(s *index.Snapshot, test string) bool {
	id, _ := s.ID(test)
	for _, edge := range s.Edges(id) {
		if slices.ContainsFunc(s.Targets(edge.To), func(to index.ID) bool { return b.names(s.Files[to].Path) }) {
			return true
		}
	}
	subject := subjectOf(test)
	return slices.ContainsFunc(plan.Files(s, b.Paths...), func(id index.ID) bool {
		inside := s.Files[id]
		samePackage := inside.Language == "Go" && path.Dir(inside.Path) == path.Dir(test)
		return inside.Role == index.Source && (samePackage || subjectOf(inside.Path) == subject)
	})
}

// feeds reports whether a fixture belongs to a folder with a test that is inside.
func (b Boundary) feeds(s *index.Snapshot, fixture string) bool {
	for dir := range slash.Above(fixture) {
		hasTests := false
		for _, file := range s.Under(dir) {
			if file.Role == index.Test {
				if hasTests = true; b.names(file.Path) || b.tests(s, file.Path) {
					return true
				}
			}
		}
		if hasTests {
			break
		}
	}
	return false
}

// subjectOf returns the words of a file's name, or of its folder's if it stands for that, less those that mark a test.
func subjectOf(file string) string {
	stem := slash.Stem(file)
	if slices.Contains([]string{"__init__", "index", "mod", "lib"}, stem) {
		stem = path.Base(strings.TrimSuffix(path.Dir(file), "/src"))
	}
	var words []string
	for token := range terms.Tokens(stem) {
		if word := strings.ToLower(stem[token.Start:token.End]); !slices.Contains([]string{"test", "tests", "spec", "unittest"}, word) {
			words = append(words, word)
		}
	}
	return strings.Join(words, "_")
}
