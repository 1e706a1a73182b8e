package link

import (
	"strings"

	"corbel/engine/lang"
)

// lookUp returns what a name that is not local stands for inside scope.
func (l *Linker) lookUp(u *unit, scope lang.SymbolID, name string) value {
	if u.includes() { // only what a symbol belongs to is looked up this way
		return l.lookUpIncluded(u, scope, name, true)
	}
	if !l.enter() {
		return value{}
	}
	defer l.leave()
	for ; scope != 0; scope = u.Facts.Symbol(scope).Parent {
		around := u.valueOf(scope)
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
	if v, ok := l.ambient(u, name); ok {
		return v
	}
	if v := u.fromOutside(name); v.kind == symbol || u.dialect.Global == nil {
		return v
	}
	if v, ok := l.provided(u, name); ok {
		return v
	}
	return l.global(u, name)
}

// provided finds an export that a framework lets u use without an import.
func (l *Linker) provided(u *unit, name string) (value, bool) {
	if u.dialect.Provided == nil {
		return value{}, false
	}
	isFile := func(path string) bool { return len(l.program.Targets(path)) == 1 }
	var sure, likely []Symbol
	for _, s := range l.symbolsNamed(name) {
		other := l.unit(s.File)
		if d := other.Facts.Symbol(s.ID); other.dialect != u.dialect || d.Parent != 0 || !d.Exported {
			continue
		}
		if provided, certain := u.dialect.Provided(u.Path, other.Path, isFile); provided && certain {
			sure = append(sure, s)
		} else if provided {
			likely = append(likely, s)
		}
	}
	if sure != nil {
		return l.choose(sure), true
	}
	if likely == nil {
		return value{}, false
	}
	v := l.choose(likely)
	v.guess = true
	return v, true
}

func (l *Linker) ambient(u *unit, name string) (value, bool) {
	if u.dialect.Ambient != nil {
		for _, path := range u.dialect.Ambient(u.Path, name) {
			for _, id := range l.program.Targets(path) {
				if v, ok := l.exported(l.unit(id), name, map[*unit]bool{}); ok {
					return v, true
				}
			}
		}
	}
	return value{}, false
}

// global returns the symbol of a name that all files of u's language see, or an outside value.
func (l *Linker) global(u *unit, name string) value {
	key := sharedKey{dialect: u.dialect, name: name, global: true}
	found, ok := l.shared[key]
	if !ok {
		found = l.choose(keep(l.symbolsNamed(name), func(s Symbol) bool {
			return l.unit(s.File).dialect == u.dialect && l.unit(s.File).isGlobal(s.ID)
		}))
		l.shared[key] = found
	}
	if found.kind != symbol {
		return value{kind: outside, unit: u}
	}
	return found
}

func (u *unit) isGlobal(id lang.SymbolID) bool {
	return u.dialect.Global != nil && u.dialect.Global(u.Path, u.Facts, id)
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
