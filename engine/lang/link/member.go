package link

import "corbel/engine/lang"

// member returns v.name. If there is no such member, the value is outside when
// all of v is known, and unknown when a guess could be right.
func (l *Linker) member(v value, name string) (value, bool) {
	if !l.enter() {
		return value{}, false
	}
	defer l.leave()
	if v.getter {
		v.getter = false
		v = l.call(v)
	}
	switch v.kind {
	case outside:
		if v.unit != nil {
			return v.unit.fromOutside(name), false
		}
		return v, false
	case symbol:
		return l.memberOfSymbol(v, name)
	case module:
		return l.memberOfModule(v.unit, name)
	case namespace:
		return l.inNamespace(v.unit, name)
	case structure:
		return l.memberOfStructure(v, name)
	}
	return value{}, false
}

// synonym returns the member of x that u knows by name although its own language does not, or else otherwise.
func (l *Linker) synonym(u *unit, x value, name string, otherwise value) value {
	for _, other := range u.dialect.Synonyms(name) {
		if v, ok := l.member(x, other); ok && v.foreignTo(u) {
			v.getter = v.isMethod()
			return v
		}
	}
	return otherwise
}

func (l *Linker) memberOfStructure(v value, name string) (value, bool) {
	e := v.expr()
	for e.Op == lang.OpField && e.Name != name && e.Y != lang.Unknown && v.unit.expr(e.Y).Op == lang.OpField {
		e = v.unit.expr(e.Y)
	}
	switch {
	case e.Op == lang.OpField && e.Name == name:
		content := l.eval(v.unit, e.X, v.env)
		content.held = true
		return content, true
	case e.Op == lang.OpField && e.Y != lang.Unknown:
		return l.member(l.eval(v.unit, e.Y, v.env), name)
	case e.Op == lang.OpEither:
		return l.memberOfEither(v, name)
	case e.Op == lang.OpField && isPosition(name): // a tuple leaves out what is unknown
		return value{}, false
	}
	return value{kind: outside}, false
}

func isPosition(name string) bool { return "0" <= name && name < ":" }

func (l *Linker) memberOfEither(v value, name string) (value, bool) {
	e := v.expr()
	first, inFirst := l.member(l.eval(v.unit, e.X, v.env), name)
	if inFirst && first.kind != unknown && !first.isMethod() {
		return first, true
	}
	second, inSecond := l.member(l.eval(v.unit, e.Y, v.env), name)
	switch {
	case inFirst && first.isMethod():
		if !inSecond || !second.isMethod() || first.symbol() == second.symbol() {
			return first, true
		}
		if e.Name == lang.Alternative {
			return withRivals(first, second), true
		}
		if l.overrides(second, first) { // two supertypes have an ancestor in common
			return second, true
		}
		return first, true
	case inSecond || first.kind != unknown:
		return second, inSecond
	}
	return first, inFirst
}

// search is a look for a member among the supertypes of a symbol, or in its type.
type search struct {
	in    Symbol
	env   *env
	name  string
	depth int
}

func (l *Linker) memberOfSymbol(v value, name string) (value, bool) {
	declaration := v.declaration()
	if declaration.Kind == lang.Module && v.unit.includes() {
		return l.memberOfNamespace(v, name)
	}
	m, ok := v.unit.child(lang.SymbolID(v.id), name)
	open := declaration.Kind.IsType() || declaration.Kind == lang.Module
	// A function or an object can be given methods too, in its own file.
	if (open || declaration.Parent == 0 && v.unit.receivers[declaration.Name]) && (!ok || m.declaration().Forward) {
		if elsewhere := l.memberElsewhere(v, name, false); elsewhere.kind == symbol {
			m, ok = elsewhere, true
		}
	}
	if ok {
		m.env = v.env
		return m, true
	}

	for _, s := range l.inherited {
		if s.in == v.symbol() && s.env == v.env && s.name == name { // as in x = x or y
			l.cycle = min(l.cycle, s.depth)
			return value{kind: outside}, false
		}
	}
	l.inherited = append(l.inherited, search{v.symbol(), v.env, name, l.depth})
	defer func() { l.inherited = l.inherited[:len(l.inherited)-1] }()
	if twin, ok := v.twin(); ok {
		if m, ok := l.member(twin, name); ok {
			return m, true
		}
	}
	missing := value{kind: outside}
	if declaration.Type != lang.Unknown || !open || declaration.Kind == lang.Type {
		if missing, ok = l.member(l.typeOf(v), name); ok {
			return missing, true
		}
	}
	if declaration.Kind == lang.Extension {
		return l.member(l.ownerOf(v.symbol()), name)
	}
	if open {
		for _, part := range l.parts(v) {
			if m, ok := l.member(l.typeOf(part), name); ok {
				return m, true
			}
		}
	}
	return missing, false
}
