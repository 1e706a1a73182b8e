package link

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
)

// lookUp returns what a name that is not local stands for inside scope.
func (l *Linker) lookUp(u *unit, scope lang.SymbolID, name string) value {
	if !l.enter() {
		return value{}
	}
	defer l.leave()
	for ; scope != 0; scope = u.Facts.Symbol(scope).Parent {
		around := value{kind: symbol, unit: u, id: int32(scope)}
		switch d := around.declaration(); {
		case d.Kind == lang.Module || u.dialect.ImplicitSelf && d.Kind.IsType():
		case u.dialect.ImplicitSelf && d.Receiver != "":
			around = l.ownerOf(around.symbol())
		default:
			continue
		}
		if v, ok := l.member(around, name); ok {
			return v
		}
	}
	own, declared := u.child(0, name)
	if declared && !own.declaration().Forward {
		return own
	}
	if v, ok := l.throughImports(u, name, false, map[*unit]bool{}); ok {
		return v
	}
	if v, ok := l.inNamespace(u, name); ok {
		return v
	}
	if declared {
		return own
	}
	return u.fromOutside(name)
}

func (l *Linker) lookUpDotted(u *unit, scope lang.SymbolID, name string) value {
	first, rest, _ := strings.Cut(name, ".")
	return l.descend(l.lookUp(u, scope, first), rest)
}

// descend follows a dotted name from v.
func (l *Linker) descend(v value, dotted string) value {
	for name := range strings.SplitSeq(dotted, ".") {
		if name != "" {
			v, _ = l.member(v, name)
		}
	}
	return v
}

// fromOutside returns the prelude's stand-in for an outside name, if it has one.
func (u *unit) fromOutside(name string) value {
	if v, ok := u.dialect.prelude.child(0, name); ok {
		return v
	}
	return value{kind: outside, unit: u}
}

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
		return value{}
	case len(targets) == 0:
		return u.fromOutside(cmp.Or(b.Name, b.As))
	case to.Status == lang.ToDir:
		return l.descend(value{kind: namespace, unit: l.packageFile(to.Target)}, name)
	default:
		target := l.unit(targets[0])
		if v, ok := target.withReceiver(to.Symbol); ok {
			return v
		}
		return l.descend(value{kind: module, unit: target}, name)
	}
}

// withReceiver finds a function that is declared outside its receiver's body by its qualified name.
func (u *unit) withReceiver(qualified string) (value, bool) {
	if dot := strings.LastIndexByte(qualified, '.'); dot > 0 {
		for i := range u.Facts.Symbols {
			s, id := &u.Facts.Symbols[i], lang.SymbolID(i+1)
			if s.Receiver != "" && s.Name == qualified[dot+1:] && u.Facts.QualifiedName(id) == qualified {
				return value{kind: symbol, unit: u, id: int32(id)}, true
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

// inNamespace finds a top-level name in the files that share u's namespace.
func (l *Linker) inNamespace(u *unit, name string) (value, bool) {
	if u.dialect.Namespace == nil || u.id == preludeID {
		return value{}, false
	}
	key := sharedKey{dialect: u.dialect, namespace: u.namespace, name: name}
	found, ok := l.shared[key]
	if !ok {
		var candidates []Symbol
		for _, s := range l.symbolsNamed(name) {
			if other := l.unit(s.File); u.sharesNamespace(other) {
				if d := other.Facts.Symbol(s.ID); d.Parent == 0 && d.Receiver == "" && d.Kind != lang.Extension && other.shows(d) {
					candidates = append(candidates, s)
				}
			}
		}
		found = l.choose(candidates)
		l.shared[key] = found
	}
	return found, found.kind == symbol
}
