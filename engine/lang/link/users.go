package link

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// maxFilters is the most names for which asking each file about each is quicker than reading its references.
const maxFilters = 40

// To returns the references to any of targets, in the order of the files, with
// that target as their To. Overloads count as one symbol, and a constructor is
// called by calling its class.
func (l *Linker) To(targets ...Symbol) []Edge {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.to(targets...)
}

// sought is a symbol whose references count as references to target.
type sought struct {
	Symbol
	target Symbol
}

// to looks only at the files, and the references in them, that spell one of the targets' names.
func (l *Linker) to(targets ...Symbol) (edges []Edge) {
	byName, spelt := map[string][]sought{}, map[string]bool{}
	for _, target := range targets {
		for _, s := range l.seek(target) {
			names := l.spellings(s)
			byName[names[0]] = append(byName[names[0]], sought{s, target})
			for _, name := range names {
				spelt[name] = true
			}
		}
	}
	var found []Edge
	for u := range l.mentioning(spelt) {
		for _, ref := range l.body(u).Refs {
			if name := u.expr(ref.Expr).Name; name != "" && !spelt[name] {
				continue
			}
			found = l.appendEdges(found[:0], u, ref)
			for _, edge := range found {
				for _, s := range byName[l.declaration(edge.To).Name] {
					if (s.Symbol == s.target || ref.Kind == lang.Calls) && l.same(edge.To, s.Symbol) {
						edge.To = s.target
						edges = append(edges, edge)
						break
					}
				}
			}
		}
	}
	return slices.Compact(edges)
}

// seek returns target and, if it is a constructor, its class.
func (l *Linker) seek(target Symbol) []Symbol {
	v := l.startAt(target)
	if d := v.declaration(); d.Kind == lang.Method && (d.Name == v.unit.dialect.Constructor || d.Name == v.unit.ownerName(target.ID)) {
		if class := l.ownerOf(target); class.kind == symbol && class.unit.id != preludeID {
			return []Symbol{target, class.symbol()}
		}
	}
	return []Symbol{target}
}

// mentioning yields the files that may contain one of names.
func (l *Linker) mentioning(names map[string]bool) iter.Seq[*unit] {
	var filters []func(int) bool
	for name := range names {
		filters = append(filters, l.program.Mentions(name))
	}
	return func(yield func(*unit) bool) {
		for file := range l.units {
			mentions := len(filters) > maxFilters || slices.ContainsFunc(filters, func(filter func(int) bool) bool { return filter(file) })
			if mentions && !yield(l.unit(file)) {
				return
			}
		}
	}
}

// spellings returns a symbol's name and every name that imports and exports may turn it into.
func (l *Linker) spellings(target Symbol) []string {
	u := l.unit(target.File)
	names := []string{u.Facts.Symbol(target.ID).Name}
	if u.dialect.Synonyms != nil {
		names = append(names, u.dialect.Synonyms(names[0])...)
	}
	if u.Facts.Symbol(target.ID).Kind == lang.Method && !u.dialect.ImplicitSelf {
		return names
	}
	keys := []string{aliasKey(u.Path, names[0])}
	for i := 0; i < len(keys); i++ {
		for _, alias := range l.aliasesOf(keys[i]) {
			if !slices.Contains(keys, alias) {
				keys = append(keys, alias)
				if alias[0] == '/' {
					alias = "default"
				}
				names = append(names, alias)
			}
		}
	}
	return names
}

// aliasKey keeps the default exports of different files apart.
func aliasKey(path, name string) string {
	if name == "default" {
		return "/" + path
	}
	return name
}

func (l *Linker) aliasesOf(key string) []string {
	if l.aliases != nil {
		return l.aliases[key]
	}
	l.aliases = map[string][]string{}
	add := func(from, to string) {
		if from != to && to != "" && !slices.Contains(l.aliases[from], to) {
			l.aliases[from] = append(l.aliases[from], to)
		}
	}
	for id := range l.units {
		file := l.program.File(id)
		for _, b := range file.Facts.Exports {
			add(aliasKey(file.Path, b.Name), aliasKey(file.Path, b.As))
		}
		for i, imp := range file.Facts.Imports {
			symbol := file.Resolved[i].Symbol
			if name := symbol[strings.LastIndexByte(symbol, '.')+1:]; len(name) <= len(imp.Spec) {
				if spelt := imp.Spec[len(imp.Spec)-len(name):]; strings.EqualFold(spelt, name) { // some languages ignore case
					add(name, spelt)
				}
			}
			for _, b := range imp.Names {
				if to := file.Resolved[i]; to.Status == lang.ToFile {
					add(aliasKey(to.Target, cmp.Or(b.Name, "default")), aliasKey(file.Path, b.As))
				}
			}
		}
	}
	return l.aliases[key]
}
