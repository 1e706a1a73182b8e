package link

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/slash"
)

// linkage is what the linker knows of all the files of a language with [lang.Scoping.Includes].
type linkage struct {
	// declared is keyed by qualified name.
	declared  map[string][]Symbol
	includers map[int][]int
	views     map[int]*view
}

// view is what a file sees: itself, and all that it includes.
type view struct {
	files  []int32 // sorted
	usings []lang.Binding
}

func (v *view) has(file int) bool {
	return lists.InSorted(v.files, int32(file))
}

func (u *unit) includes() bool { return u.dialect.Includes && u.id != preludeID }

func (l *Linker) linkage(d *dialect) *linkage {
	if d.linkage == nil {
		d.linkage = &linkage{declared: map[string][]Symbol{}, includers: map[int][]int{}, views: map[int]*view{}}
		for id := range l.units {
			if u := l.unit(id); u.dialect == d {
				for _, declaration := range u.Facts.Declared {
					d.linkage.declared[declaration.Name] = append(d.linkage.declared[declaration.Name], Symbol{id, declaration.Symbol})
				}
				for _, to := range u.Resolved {
					for _, target := range l.targets(to) {
						d.linkage.includers[target] = append(d.linkage.includers[target], id)
					}
				}
			}
		}
	}
	return d.linkage
}

func (l *Linker) view(u *unit) *view {
	views := l.linkage(u.dialect).views
	if views[u.id] == nil {
		v, seen := &view{files: []int32{int32(u.id)}}, map[int]bool{u.id: true}
		for i := 0; i < len(v.files); i++ {
			file := l.unit(int(v.files[i]))
			for _, using := range file.Facts.Exports {
				if file.dialect == u.dialect && (using.As != "*" || !slices.Contains(v.usings, using)) {
					v.usings = append(v.usings, using)
				}
			}
			for _, to := range file.Resolved {
				for _, id := range l.targets(to) {
					if !seen[id] {
						seen[id], v.files = true, append(v.files, int32(id))
					}
				}
			}
		}
		slices.Sort(v.files)
		views[u.id] = v
	}
	return views[u.id]
}

// lookUpIncluded is lookUp under [lang.Scoping.Includes].
func (l *Linker) lookUpIncluded(u *unit, scope lang.SymbolID, name string, onlyTypes bool) value {
	if !l.enter() {
		return value{}
	}
	defer l.leave()
	var namespaces []string
	for around := u.valueOf(scope); around.kind == symbol && around.id != 0 && around.unit.id != preludeID && l.enter(); {
		l.leave()
		d := around.declaration()
		if d.Kind == lang.Module {
			namespaces = append(namespaces, around.unit.Facts.QualifiedName(lang.SymbolID(around.id))+".")
		} else if d.Kind.IsType() {
			if v, ok := l.member(around, name); ok && (!onlyTypes || v.kind == symbol && v.declaration().Kind.IsType()) {
				return v
			}
		}
		if owner := l.ownerOf(around.symbol()); owner.kind == symbol && owner.unit.id != preludeID {
			around = owner
		} else {
			around.id = int32(d.Parent)
		}
	}
	namespaces = append(namespaces, "")

	// A file that does not include what it needs relies on the one that includes it.
	const maxIncluders = 4
	includers, guess := l.linkage(u.dialect).includers, false
	for from, steps := u, 0; ; steps++ {
		if v := l.seenFrom(from, namespaces, name, onlyTypes); v.kind == symbol {
			v.guess = v.guess || guess
			return v
		}
		next := includers[from.id]
		if len(next) == 0 || steps == maxIncluders {
			return u.fromOutside(name)
		}
		from, guess = l.unit(next[0]), guess || len(next) > 1
	}
}

// seenFrom finds a name in the first of some namespaces where u sees it, or else through a using.
func (l *Linker) seenFrom(u *unit, namespaces []string, name string, onlyTypes bool) value {
	in := l.view(u)
	find := func(name string) (v value) {
		for _, namespace := range namespaces {
			if v = l.qualified(u, namespace+name, onlyTypes, func(s Symbol) bool { return in.has(s.File) }); v.kind == symbol {
				break
			}
		}
		return v
	}
	v := find(name)
	for _, using := range in.usings {
		switch {
		case v.kind == symbol:
			return v
		case using.As == name:
			v = find(using.Name)
		case using.As == "*":
			v = find(using.Name + "." + name)
		}
	}
	return v
}

// memberOfNamespace finds a name that was written with its namespace. That needs no look at the includes.
func (l *Linker) memberOfNamespace(namespace value, name string) (value, bool) {
	u := namespace.unit
	qualified := u.Facts.QualifiedName(lang.SymbolID(namespace.id))
	shown := func(s Symbol) bool { return s.File == u.id || l.declaration(s).Exported }
	v := l.qualified(u, qualified+"."+name, false, shown)
	// A Forward namespace is opened by a macro, so what is in it seems to be global.
	if v.kind != symbol && slices.ContainsFunc(l.linkage(u.dialect).declared[qualified], func(s Symbol) bool { return l.declaration(s).Forward }) {
		v = l.qualified(u, name, false, shown)
	}
	if v.kind != symbol {
		return value{kind: outside}, false
	}
	return v, true
}

// Prototypes returns the forward declarations of a function or a variable.
func (l *Linker) Prototypes(definition Symbol) []Symbol {
	l.mu.Lock()
	defer l.mu.Unlock()
	v := l.startAt(definition)
	if !v.unit.includes() || l.isType(definition) || v.declaration().Forward || isMacro(v.declaration()) {
		return nil
	}
	return keep(l.symbolsNamed(v.declaration().Name), func(s Symbol) bool {
		if !l.declaration(s).Forward || l.isType(s) {
			return false
		}
		if l.fuel = maxSteps; v.declaration().Receiver == "" {
			return l.same(s, definition)
		}
		a, b := l.ownerOf(s), l.ownerOf(definition) // a using may have let the definition leave out a namespace
		return a.kind == symbol && b.kind == symbol && a.unit.id != preludeID && b.unit.id != preludeID && l.same(a.symbol(), b.symbol())
	})
}

// qualified returns the definition of what a qualified name stands for in u, where only some symbols are visible.
func (l *Linker) qualified(u *unit, name string, onlyTypes bool, visible func(Symbol) bool) value {
	all := l.linkage(u.dialect).declared[name]
	isDefined := func(s Symbol) bool { return !l.declaration(s).Forward }
	seen := keep(all, func(s Symbol) bool { return visible(s) && (!onlyTypes || l.isType(s)) })
	if seen == nil {
		return value{}
	}
	seen = prefer(seen, func(s Symbol) bool { return !l.isType(s) }) // the function stat hides struct stat
	defined := keep(seen, isDefined)
	if defined == nil {
		return l.definition(u, seen, all)
	}
	v := l.nearest(u, prefer(defined, func(s Symbol) bool { return s.File == u.id }))
	// A macro beside a prototype stands in for the function under some condition.
	if prototypes := slices.DeleteFunc(seen, isDefined); len(prototypes) > 0 && isMacro(v.declaration()) {
		if function := l.definition(u, prototypes, all); !function.declaration().Forward {
			return withRivals(function, v)
		}
	}
	return v
}

// isMacro goes by the signature, as a macro without parameters has the kind of a constant.
func isMacro(s *lang.Symbol) bool { return strings.HasPrefix(s.Signature, "#") }

func (l *Linker) isType(s Symbol) bool {
	kind := l.declaration(s).Kind
	return kind.IsType() || kind == lang.Module
}

// definition returns which of all the symbols of a name the forward declarations that u has seen lead to, or else the first of those.
func (l *Linker) definition(u *unit, seen, all []Symbol) value {
	forward := l.valueOf(seen[0])
	implements := func(s Symbol) bool {
		in := l.view(l.unit(s.File))
		return slices.ContainsFunc(seen, func(declaration Symbol) bool { return in.has(declaration.File) })
	}
	defined := keep(all, func(s Symbol) bool {
		d := l.declaration(s)
		if l.isType(s) || l.isType(seen[0]) {
			return l.isType(s) && l.isType(seen[0]) && !d.Forward && (d.Exported || implements(s))
		}
		return !d.Forward && d.Exported && forward.declaration().Exported && !isMacro(d)
	})
	if defined != nil {
		return l.nearest(u, prefer(defined, implements))
	}
	if owner := l.ownerOf(seen[0]); owner.kind == symbol { // as in void ns::f() { }
		if v := l.memberElsewhere(owner, forward.declaration().Name, false); v.kind == symbol {
			return v
		}
	}
	return forward
}

// nearest chooses among definitions by the folders that they share with u. That is a
// guess, as only the build knows which of them it takes.
func (l *Linker) nearest(u *unit, defined []Symbol) value {
	first := l.valueOf(defined[0])
	if first.declaration().Kind == lang.Module || defined[0].File == defined[len(defined)-1].File {
		return first
	}
	defined = slash.Closest(path.Dir(u.Path), defined, func(s Symbol) string { return l.unit(s.File).Path })
	v := l.choose(slices.CompactFunc(defined, func(a, b Symbol) bool { return a.File == b.File }))
	v.guess = true
	return v
}
