// Package dangling finds the references that a change leaves leading nowhere.
//
// It lists what leads nowhere in each file that the change can affect, and drops what did so before,
// in that file or another: something unseen must supply that. The rest is weighed against the text
// itself, so that a gap in what corbel understands of a language gives a doubt and not a certainty.
package dangling

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"corbel/engine/change"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lang/link"
)

// Kind is the sort of thing that a reference names.
type Kind string

// The kinds. A Variable is one of the environment, and a Key one of the configuration.
const (
	File     Kind = "file"
	Package  Kind = "package"
	Symbol   Kind = "symbol"
	Script   Kind = "script"
	Variable Kind = "variable"
	Key      Kind = "key"
)

// Reference is a place that names something which was not found.
type Reference struct {
	Kind Kind
	Name string
	Path string
	Line int32
	// Certain is set if nothing that corbel cannot see could supply it. Problem then says what is wrong.
	Certain bool
	Problem string
	// Removed says that the change took away what it names.
	Removed bool
	// Nearest is the closest real name, and Home the file where the thing is after all. Either may be empty.
	Nearest, Home string
}

// candidate is a reference before it is weighed.
type candidate struct {
	Reference
	// target tells it from others of its name, and is the same in both snapshots.
	target string
	// weigh fills in the rest of the Reference, and reports whether it is worth telling.
	weigh func(*scene, *candidate) bool

	file *index.File
	imp  lang.Import
	to   lang.Resolution
	miss link.Miss
}

func (c *candidate) same(other *candidate) bool {
	return c.Kind == other.Kind && c.Name == other.Name && c.target == other.target
}

// scene is a change being looked at.
type scene struct {
	ctx        context.Context
	set        *change.Set
	base, head *side
	// lost has the names that some changed file no longer declares.
	lost map[string]bool
}

// maxPrecedents is the most files that are searched for an earlier reference of the same kind.
const maxPrecedents = 40

// Added returns the references that lead nowhere after a change and did not before, in order of path and line.
func Added(ctx context.Context, set *change.Set) (found []Reference, err error) {
	s := &scene{ctx: ctx, set: set, base: newSide(set.Base), head: newSide(set.Head), lost: map[string]bool{}}
	for file, old := range s.affected() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		var seen []*candidate
		for _, c := range s.head.candidates(file) {
			if file == old && c.Kind == Symbol && c.miss.In != link.InModule && !s.lost[c.Name] {
				continue
			}
			if slices.ContainsFunc(seen, c.same) || slices.ContainsFunc(s.base.candidates(old), c.same) {
				continue
			}
			seen, c.Removed = append(seen, c), s.lost[c.Name] && old != nil && s.base.has(old, c.Name)
			if c.weigh(s, c) && !s.hasPrecedent(c) {
				found = append(found, c.Reference)
			}
		}
	}
	for _, f := range set.Files {
		found = append(found, s.settings(f)...)
	}
	slices.SortFunc(found, func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
	return found, cmp.Or(s.head.err, s.base.err)
}

// affected returns the files of Head in which a reference may have come to dangle, each with its version in Base or nil.
func (s *scene) affected() map[*index.File]*index.File {
	files := map[*index.File]*index.File{}
	for _, f := range s.set.Files {
		if f.New != nil {
			files[f.New] = f.Old
		}
	}
	add := func(f *index.File) {
		if _, changed := files[f]; f != nil && !changed {
			files[f] = f
		}
	}
	for _, f := range s.set.Files {
		if f.Old == nil {
			continue
		}
		lost := s.base.declared(f.Old)
		if f.How == change.Edited {
			kept := s.head.declared(f.New)
			maps.DeleteFunc(lost, func(name string, _ bool) bool { return kept[name] })
		}
		if maps.Copy(s.lost, lost); len(lost) > 0 || f.How != change.Edited {
			id, _ := s.base.ID(f.Old.Path)
			for _, importer := range s.base.Importers(id) {
				add(s.head.File(s.base.Files[importer].Path))
			}
		}
		if f.How != change.Edited {
			s.lost[path.Base(f.Old.Path)] = true
		}
	}
	for name := range s.lost {
		for f := range s.head.mayMention(name) {
			add(f)
		}
	}
	return files
}

func (s *scene) hasPrecedent(c *candidate) bool {
	searched := 0
	for f := range s.base.mayMention(c.Name) {
		if f.Parser() != c.file.Parser() {
			continue
		}
		same := func(old *candidate) bool { return c.same(old) && c.to.Sought == old.to.Sought }
		if slices.ContainsFunc(s.base.candidates(f), same) {
			return true
		}
		if searched++; searched == maxPrecedents {
			break
		}
	}
	return false
}

// candidates lists all that leads nowhere in a file, which may be nil.
func (d *side) candidates(f *index.File) []*candidate {
	all, known := d.listed[f]
	if known || f == nil || f.Skipped != "" {
		return all
	}
	if f.Role == index.Source || f.Role == index.Test {
		all = append(d.imports(f), d.symbols(f)...)
	}
	if f.Role == index.Source || f.Role == index.Config || f.Role == index.Doc {
		all = append(all, d.scripts(f)...)
	}
	for _, c := range all {
		c.file, c.Path = f, f.Path
	}
	d.listed[f] = all
	return all
}
