package link

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// throughImports finds a name that u's imports bind. With passedOn set it
// considers only what u's own importers can see.
func (l *Linker) throughImports(u *unit, name string, passedOn bool, seen map[*unit]bool) (value, bool) {
	visible := func(b binding) bool {
		return !passedOn || u.dialect.ImportsAreMembers || u.Facts.Imports[b.index].Flags&lang.Reexport != 0
	}
	var fallback value
	bound := false
	for _, b := range l.bound(u, name) { // of several, as in try and except, the project's own wins
		if visible(b) && u.Resolved[b.index].Status != lang.Nowhere {
			if fallback, bound = l.imported(u, b), true; fallback.kind > outside {
				return fallback, true
			}
		}
	}
	if bound {
		return fallback, true
	}
	for _, b := range l.bound(u, "*") {
		if !visible(b) || name == "default" {
			continue
		}
		var v value
		var ok bool
		if all := l.imported(u, b); all.kind == module {
			v, ok = l.exported(all.unit, name, seen)
			if u.dialect.WildcardsTakeExported && v.kind == symbol && v.unit == all.unit && !v.declaration().Exported {
				continue
			}
		} else {
			v, ok = l.member(all, name)
		}
		if ok {
			return v, true
		}
	}
	return value{}, false
}

// imported returns what one of u's bindings stands for.
func (l *Linker) imported(u *unit, b binding) value {
	to := u.Resolved[b.index]
	name := cmp.Or(to.Symbol, strings.TrimSuffix(b.Name, "*"))
	switch targets := l.targets(to); {
	case to.Status == lang.Unresolved:
		if ids := l.program.Targets(to.Target); to.Target != "" && len(ids) == 1 {
			v := l.importedFrom(l.unit(ids[0]), name, u, b)
			v.guess = true
			return v
		}
		return value{}
	case len(targets) == 0:
		return u.fromOutside(cmp.Or(b.Name, b.As))
	case to.Status == lang.ToDir:
		return l.descend(value{kind: namespace, unit: l.packageFile(to.Target)}, name)
	default:
		return l.importedFrom(l.unit(targets[0]), name, u, b)
	}
}

// importedFrom returns what binding b of u gets from target, where it stands for name.
func (l *Linker) importedFrom(target *unit, name string, u *unit, b binding) value {
	if v, rest := target.withReceiver(u.Resolved[b.index].Symbol); v.kind == symbol {
		return l.descend(v, rest)
	}
	whole := value{kind: module, unit: target}
	switch {
	case name == "default": // a module that has no default export is its own
		if v, ok := l.member(whole, name); ok {
			return v
		}
		return whole
	case name == lang.Whole && b.Name != "": // a package may bind the name of a submodule to something else
		if outer, ok := l.submodule(target, lang.Outer); ok && outer.unit != u {
			if v, _ := l.member(outer, b.Name); v.kind == symbol {
				return v
			}
		}
	}
	return l.descend(whole, name)
}

// withReceiver finds the longest start of a qualified name that is declared outside
// its receiver's body, and returns the rest of the name too.
func (u *unit) withReceiver(qualified string) (v value, rest string) {
	if !strings.Contains(qualified, ".") {
		return value{}, ""
	}
	for i := range u.Facts.Symbols {
		if s := &u.Facts.Symbols[i]; s.Receiver != "" && strings.Contains(qualified, s.Name) {
			left, ok := strings.CutPrefix(qualified, u.Facts.QualifiedName(lang.SymbolID(i+1)))
			if ok && (left == "" || left[0] == '.') && (v.kind == unknown || len(left) < len(rest)) {
				v, rest = value{kind: symbol, unit: u, id: int32(i + 1)}, left
			}
		}
	}
	return v, rest
}

// memberOfModule returns what u exports under a name, or else a submodule, or
// else a member of its default export.
func (l *Linker) memberOfModule(u *unit, name string) (value, bool) {
	key := sharedKey{name: name, owner: Symbol{File: u.id}}
	if v, ok := l.shared[key]; ok {
		return v, true
	}
	var ok bool
	v, lasts := l.settle(func() (v value) {
		if v, ok = l.exported(u, name, map[*unit]bool{}); ok {
			return v
		}
		if v, ok = l.submodule(u, name); ok || name == "default" {
			return v
		}
		if slices.ContainsFunc(u.Facts.Exports, func(b lang.Binding) bool { return b.As == "default" }) || l.passesOnDefault(u) {
			main, _ := l.memberOfModule(u, "default")
			if v, ok = l.member(main, name); ok {
				return v
			}
		}
		return value{}
	})
	if ok && lasts {
		l.shared[key] = v
	}
	return v, ok
}

func (l *Linker) passesOnDefault(u *unit) bool {
	return slices.ContainsFunc(l.bound(u, "default"), func(b binding) bool { return u.Facts.Imports[b.index].Flags&lang.Reexport != 0 })
}

func (l *Linker) submodule(u *unit, name string) (value, bool) {
	if u.dialect.Submodule != nil {
		for _, path := range u.dialect.Submodule(u.Path, name) {
			if ids := l.program.Targets(path); len(ids) == 1 {
				return value{kind: module, unit: l.unit(ids[0])}, true
			}
		}
	}
	return value{}, false
}

func (l *Linker) targets(to lang.Resolution) []int {
	if !to.Internal() {
		return nil
	}
	return l.program.Targets(to.Target)
}

// exported returns what importers of u get for a name. seen stops wildcards that go in a circle.
func (l *Linker) exported(u *unit, name string, seen map[*unit]bool) (value, bool) {
	if seen[u] {
		return value{}, false
	}
	seen[u] = true
	for _, export := range u.Facts.Exports {
		if export.As == name {
			return l.lookUpDotted(u, 0, export.Name), true
		}
	}
	if v, ok := u.child(0, name); ok && u.shows(v.declaration()) {
		return v, true
	}
	return l.throughImports(u, name, true, seen)
}
