// Package xref answers who calls, uses, extends and implements what in a snapshot.
package xref

import (
	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/lang"
	"corbel/engine/lang/link"
)

// Of returns the linker of a snapshot. Its file numbers are the snapshot's ids.
var Of = index.PerSnapshot(func(s *index.Snapshot) *link.Linker { return link.New(program{s}) })

// program is a snapshot as a link.Program.
type program struct{ *index.Snapshot }

func (p program) Len() int               { return len(p.Files) }
func (p program) Body(id int) *lang.Body { return p.Files[id].Body() }

func (p program) File(id int) link.File {
	file := p.Files[id]
	return link.File{
		Path: file.Path, Facts: file.Facts, Resolved: p.Resolutions(index.ID(id)), Language: file.Parser(),
		Test: file.Role.ServesTests(),
	}
}

func (p program) Targets(target string) []int {
	ids := p.Snapshot.Targets(target)
	targets := make([]int, len(ids))
	for i, id := range ids {
		targets[i] = int(id)
	}
	return targets
}

func (p program) Mentions(name string) func(int) bool {
	for token := range terms.Tokens(name) {
		if token.Last {
			return func(id int) bool { return p.Files[id].Parsed() && p.Files[id].Words.Count(token.Whole) > 0 }
		}
	}
	return func(id int) bool { return p.Files[id].Parsed() } // a name such as "$"
}
