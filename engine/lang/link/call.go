package link

import "corbel/engine/lang"

// function returns the OpFunc structure behind v, or else an outside or unknown value.
func (l *Linker) function(v value) value {
	if !l.enter() {
		return value{}
	}
	defer l.leave()
	switch v.kind {
	case outside:
		return value{kind: outside}
	case module:
		return l.function(l.mainOf(v))
	case symbol:
		f := l.function(l.typeOf(l.called(v)))
		if twin, ok := v.twin(); ok && f.kind != structure {
			return l.function(twin)
		}
		return f
	case structure:
		switch e := v.expr(); e.Op {
		case lang.OpFunc:
			return v
		case lang.OpEither:
			if f := l.function(l.eval(v.unit, e.X, v.env)); f.kind == structure {
				return f
			}
			return l.function(l.eval(v.unit, e.Y, v.env))
		}
	}
	return value{}
}

// mainOf returns what is run by calling a module.
func (l *Linker) mainOf(module value) value {
	name := "default"
	if main := module.unit.dialect.Main; main != nil {
		name = main(module.unit.Path)
	}
	v, _ := l.member(module, name)
	return v
}

// called returns the method that a field of the same name hides, if there is one, and otherwise v.
func (l *Linker) called(v value) value {
	if v.kind != symbol || !v.unit.dialect.MethodsApart || !holdsValue(v.declaration()) {
		return v
	}
	if method := v.unit.methods[lang.SymbolID(v.id)]; method != 0 {
		v.id = int32(method)
	} else if owner := v.declaration().Parent; owner != 0 && l.enter() {
		defer l.leave()
		inherited, _ := l.member(l.eval(v.unit, v.unit.Facts.Symbol(owner).Type, v.env), v.declaration().Name)
		if inherited = l.called(inherited); inherited.kind == symbol && inherited.declaration().Kind == lang.Method {
			return inherited
		}
	}
	return v
}

func holdsValue(s *lang.Symbol) bool { return lang.Field <= s.Kind && s.Kind <= lang.Constant }

// call returns what calling v gives.
func (l *Linker) call(v value) value {
	if v.kind == module {
		v = l.mainOf(v)
	}
	if v.kind == symbol && v.declaration().Kind == lang.Class {
		return v
	}
	f := l.function(v)
	switch {
	case f.kind == structure:
		return l.eval(f.unit, f.expr().X, f.env)
	case v.kind == symbol && v.declaration().Kind.IsType(): // a conversion
		return v
	case v.kind == symbol && v.declaration().Kind > lang.Method && l.enter(): // a variable may hold a class
		defer l.leave()
		return l.call(l.typeOf(v))
	}
	return f
}
