package langtest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/link"
)

// refs lists each file's references. One that a search from its target does not find is marked.
func (r *Repo) refs() string {
	var out strings.Builder
	linker := link.New(program{r})
	name := func(s link.Symbol) string {
		if s.ID == 0 {
			return "(top)"
		}
		return r.facts[r.paths[s.File]].QualifiedName(s.ID)
	}
	for file, from := range r.paths {
		for _, edge := range linker.From(file) {
			fmt.Fprintf(&out, "%s:%d %s %s %s %s", from, edge.Line, name(edge.From), edge.Kind, r.paths[edge.To.File], name(edge.To))
			if edge.Guess {
				out.WriteString(" (guess)")
			}
			if !slices.ContainsFunc(linker.To(edge.To), func(e link.Edge) bool { return e.From == edge.From && e.Line == edge.Line }) {
				out.WriteString(" (NOT FOUND FROM THE TARGET)")
			}
			out.WriteString("\n")
		}
		for i := range (program{r}).File(file).Facts.Symbols {
			method := link.Symbol{File: file, ID: lang.SymbolID(i + 1)}
			for _, super := range linker.Overridden(method) {
				fmt.Fprintf(&out, "%s %s overrides %s %s\n", from, name(method), r.paths[super.File], name(super))
			}
		}
	}
	return out.String()
}

// program is a Repo as a link.Program, whose files are numbered as in Paths.
type program struct{ *Repo }

func (p program) Len() int { return len(p.paths) }

func (p program) File(id int) link.File {
	name := p.paths[id]
	if p.facts[name] == nil {
		return link.File{Path: name, Facts: &lang.Facts{}}
	}
	return link.File{Path: name, Facts: p.facts[name], Resolved: p.resolved[name], Language: p.language}
}

func (p program) Body(id int) *lang.Body {
	if body := p.File(id).Facts.Body; body != nil {
		return body
	}
	return &lang.Body{}
}

func (p program) Targets(target string) (ids []int) {
	if id, ok := slices.BinarySearch(p.paths, target); ok {
		return []int{id}
	}
	for id, name := range p.paths {
		if path.Dir(name) == target && p.facts[name] != nil && !strings.Contains(name, "_test.") {
			ids = append(ids, id)
		}
	}
	return ids
}

func (p program) Mentions(name string) func(int) bool {
	name = strings.TrimLeft(name, "@") // the index knows words only
	return func(id int) bool { return strings.Contains(p.files[p.paths[id]], name) }
}
