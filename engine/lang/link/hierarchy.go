package link

import (
	"slices"

	"corbel/engine/lang"
)

// Subtypes returns the types that directly extend or implement a type.
func (l *Linker) Subtypes(target Symbol) []Edge {
	l.mu.Lock()
	defer l.mu.Unlock()
	edges := slices.DeleteFunc(l.to(target), func(e Edge) bool { return e.Kind < lang.Extends })
	methods := l.required(l.startAt(target))
	if len(methods) == 0 {
		return edges
	}
	// Whatever implements the interface has its rarest method.
	rarest := slices.MinFunc(methods, func(a, b value) int {
		return len(l.symbolsNamed(a.declaration().Name)) - len(l.symbolsNamed(b.declaration().Name))
	})
	for _, s := range l.symbolsNamed(rarest.declaration().Name) {
		l.fuel = maxSteps
		if owner := l.ownerOf(s); l.satisfies(owner, methods) {
			edges = append(edges, implements(owner, target))
		}
	}
	return slices.Compact(edges)
}

func implements(subtype value, target Symbol) Edge {
	return Edge{From: subtype.symbol(), To: target, Kind: lang.Implements, Line: subtype.declaration().Line}
}

// Overridden returns the methods of supertypes and interfaces that a method
// stands in for: a call of one of them may run it.
func (l *Linker) Overridden(method Symbol) (found []Symbol) {
	l.mu.Lock()
	defer l.mu.Unlock()
	v := l.startAt(method)
	name := v.declaration().Name
	owner := l.ownerOf(method)
	if v.declaration().Kind != lang.Method || owner.kind != symbol || name == v.unit.dialect.Constructor {
		return nil
	}
	if !v.unit.dialect.Structural {
		for _, super := range l.ancestors(owner) {
			if m, ok := super.unit.child(lang.SymbolID(super.id), name); ok {
				if m = l.called(m); !v.unit.dialect.MethodsApart || !holdsValue(m.declaration()) {
					found = append(found, m.symbol())
				}
			}
		}
		return found
	}
	for _, s := range l.symbolsNamed(name) {
		other := l.startAt(s)
		if parent := other.declaration().Parent; parent != 0 && l.satisfies(owner, l.required(l.startAt(Symbol{s.File, parent}))) {
			found = append(found, s)
		}
	}
	return found
}

// overrides reports whether method a is declared in a subtype of the type that declares b.
func (l *Linker) overrides(a, b value) bool {
	sub, super := l.ownerOf(a.symbol()), l.ownerOf(b.symbol())
	return sub.kind == symbol && super.kind == symbol && !sub.unit.dialect.Structural &&
		slices.ContainsFunc(l.ancestors(sub), func(v value) bool { return v.symbol() == super.symbol() })
}

// inSubtypes guesses what a method means by calling one that its own type lacks: those of the type's subtypes.
func (l *Linker) inSubtypes(caller Symbol, receiver value, name string) value {
	if receiver.kind != symbol || receiver.unit.id == preludeID {
		return value{}
	}
	if own := l.ownerOf(caller); own.kind != symbol || !l.same(own.symbol(), receiver.symbol()) {
		return value{}
	}
	if _, has := l.member(receiver, name); has {
		return value{}
	}
	from := l.unit(caller.File)
	found := l.choose(keep(l.symbolsNamed(name), func(s Symbol) bool {
		method := l.startAt(s)
		if !method.isMethod() || method.unit.dialect != from.dialect || method.unit.Test && !from.Test {
			return false
		}
		owner := l.ownerOf(s)
		return owner.kind == symbol && slices.ContainsFunc(l.ancestors(owner), func(super value) bool {
			return l.same(super.symbol(), receiver.symbol())
		})
	}))
	found.guess = true
	return found
}

// ancestors returns the program's types that v inherits from, nearest first.
func (l *Linker) ancestors(v value) []value {
	all := []value{v}
	for i := 0; i < len(all); i++ {
		for _, part := range append(l.parts(all[i]), all[i]) {
			for _, super := range l.alternatives(l.typeOf(part)) {
				if !slices.ContainsFunc(all, func(known value) bool { return known.symbol() == super.symbol() }) {
					all = append(all, super)
				}
			}
		}
	}
	return all[1:]
}

// alternatives returns the program's symbols among the sides of an OpEither, or v itself.
func (l *Linker) alternatives(v value) []value {
	switch {
	case v.kind == symbol && v.unit.id != preludeID:
		return []value{v}
	case v.kind == module && l.enter():
		defer l.leave()
		main, _ := l.member(v, "default")
		return l.alternatives(main)
	case v.kind == structure && v.expr().Op == lang.OpEither && l.enter():
		defer l.leave()
		return append(l.alternatives(l.eval(v.unit, v.expr().X, v.env)), l.alternatives(l.eval(v.unit, v.expr().Y, v.env))...)
	}
	return nil
}

// required returns the methods of an interface that is implemented by having
// them, with those of the program's interfaces that it embeds.
func (l *Linker) required(v value) (methods []value) {
	if !v.unit.dialect.Structural || v.declaration().Kind != lang.Interface {
		return nil
	}
	for _, part := range append(l.ancestors(v), v) {
		symbols := part.unit.Facts.Symbols
		for i := int(part.id); i < len(symbols) && symbols[i].Parent == lang.SymbolID(part.id); i++ {
			methods = append(methods, value{kind: symbol, unit: part.unit, id: int32(i + 1)})
		}
	}
	return methods
}

// satisfies reports whether a concrete type has all of methods, each with the same shape.
func (l *Linker) satisfies(v value, methods []value) bool {
	if len(methods) == 0 || v.kind != symbol || v.unit.dialect != methods[0].unit.dialect || v.declaration().Kind == lang.Interface {
		return false
	}
	return !slices.ContainsFunc(methods, func(want value) bool {
		got, ok := l.member(v, want.declaration().Name)
		return !ok || got.kind != symbol || got.declaration().Kind != lang.Method || l.shape(got) != l.shape(want)
	})
}

func (l *Linker) shape(method value) string {
	if f := l.function(method); f.kind == structure {
		return f.expr().Name
	}
	return ""
}
