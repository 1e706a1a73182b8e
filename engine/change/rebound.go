package change

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lazy"
)

// majorVersion matches the end of a Go import path that is no part of the package's name.
var majorVersion = lazy.Regexp(`[./]v\d+$`)

// origins returns where each name that a file imports comes from, and the imports that bind no name of their own.
func origins(s *index.Snapshot, file *index.File) (named map[string]string, nameless map[string]bool) {
	named, nameless = map[string]string{}, map[string]bool{}
	id, _ := s.ID(file.Path)
	for imp, to := range s.Imports(id) {
		if imp.Flags&(lang.Implicit|lang.Qualified) != 0 {
			continue
		}
		source := cmp.Or(to.Target, imp.Spec)
		if len(imp.Names) == 0 || imp.Names[0] == (lang.Binding{Name: "*"}) {
			nameless[source] = true
			continue
		}
		for _, b := range imp.Names {
			named[cmp.Or(b.As, path.Base(majorVersion().ReplaceAllString(imp.Spec, "")))] = source + " " + b.Name
		}
	}
	return named, nameless
}

// rebound returns the code of an edited file that may mean something else because its imports changed.
func (s *Set) rebound(f *File, declared map[string]*declaration) (affected []impact.Symbol) {
	if f.How != Edited {
		return nil
	}
	id, _ := s.Head.ID(f.New.Path)
	whole := impact.Symbol{File: int(id)}
	before, namelessBefore := origins(s.Base, f.Old)
	now, namelessNow := origins(s.Head, f.New)
	maps.DeleteFunc(before, func(name, origin string) bool { return now[name] == origin })
	uses := func(line string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(line, notWord), func(word string) bool { return before[word] != "" })
	}
	for _, name := range append(inOrder(declared), "") {
		if d := declared[name]; len(before) > 0 && slices.ContainsFunc(d.text, uses) {
			affected = append(affected, cmp.Or(d.symbol, whole))
		}
	}
	// An include that comes with an edit is taken to serve that edit.
	if affected == nil && f.Symbols == nil && !maps.Equal(namelessBefore, namelessNow) {
		return []impact.Symbol{whole}
	}
	return affected
}
