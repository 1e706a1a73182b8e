package lens

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"corbel/engine/index"
	"corbel/engine/lazy"
)

// Evidence is a line that supports a claim.
type Evidence struct {
	Path string `json:"path"`
	Line int32  `json:"line"`
	// What says in a few words what is there.
	What string `json:"what,omitempty"`
}

func (e Evidence) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s:%d %s", e.Path, e.Line, e.What))
}

func filesAt(s *index.Snapshot, evidence []Evidence) (files []index.ID) {
	for _, e := range evidence {
		if id, ok := s.ID(e.Path); ok {
			files = append(files, id)
		}
	}
	return sorted(files)
}

// expressions has a function for each that compiles it once.
var expressions sync.Map

// matches returns the lines of a file that an expression finds, each with its groups.
func matches(s *index.Snapshot, f *index.File, expression string) (found []Evidence) {
	compiled, _ := expressions.LoadOrStore(expression, lazy.Regexp(expression))
	source, _ := s.Source(f) // a file that is not read shows nothing, and status names it
	line, last := int32(1), 0
	for _, at := range compiled.(func() *regexp.Regexp)().FindAllStringSubmatchIndex(source, -1) {
		var groups []string
		for i := 2; i < len(at); i += 2 {
			if at[i] >= 0 {
				groups = append(groups, strings.Clone(source[at[i]:at[i+1]]))
			}
		}
		line, last = line+int32(strings.Count(source[last:at[0]], "\n")), at[0]
		found = append(found, Evidence{f.Path, line, strings.Join(groups, ".")})
	}
	return found
}

// isOwn reports whether a file is the project's, and not of its tests.
func isOwn(f *index.File) bool {
	return f.Role != index.Fixture && f.Role != index.Vendored && f.Role != index.Test
}

func isProduct(f *index.File) bool { return f.Role == index.Source || f.Role == index.Generated }
