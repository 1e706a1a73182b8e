package link

import "corbel/engine/lang"

// typeArgument returns what a type parameter stands for where the arguments in are in force.
func (l *Linker) typeArgument(u *unit, id lang.ExprID, in *env) value {
	param := u.expr(id)
	for bound := in; bound != nil && isOwnClass(param); bound = bound.outer {
		if bound.generic.ID == 0 {
			return bound.args
		}
	}
	owner := l.eval(u, param.Y, nil)
	for bound := in; bound != nil && owner.kind == symbol; bound = bound.outer {
		if bound.generic != owner.symbol() {
			continue
		}
		var arg value
		if !bound.inferred {
			arg, _ = l.member(bound.args, param.Name)
		} else if f := l.function(owner); f.kind == structure && f.unit == u {
			arg = l.infer(u, id, f.expr().Y, func() value { return bound.args })
		}
		if arg.kind != unknown {
			return arg
		}
		break
	}
	return l.eval(u, param.X, in)
}

func isOwnClass(e *lang.Expr) bool { return e.Op == lang.OpTypeParam && e.Name == "" }

// mentionsOwnClass reports whether v is a member whose type depends on its receiver's.
func (l *Linker) mentionsOwnClass(v value) bool {
	if v.kind != symbol || v.held || v.declaration().Parent == 0 || v.declaration().Type == lang.Unknown {
		return false
	}
	u := v.unit
	if u.withOwnClass == nil {
		exprs := l.body(u).Exprs
		u.withOwnClass = make([]bool, len(exprs)+1)
		for i := range exprs {
			switch e := &exprs[i]; e.Op {
			case lang.OpFunc, lang.OpField, lang.OpEither, lang.OpApply, lang.OpMember:
				u.withOwnClass[i+1] = u.withOwnClass[e.X] || e.Op != lang.OpMember && u.withOwnClass[e.Y]
			default:
				u.withOwnClass[i+1] = isOwnClass(e)
			}
		}
	}
	return u.withOwnClass[v.declaration().Type]
}

// lacksTypeArguments reports whether v is a generic function that was given none.
func (l *Linker) lacksTypeArguments(v value) bool {
	if v.kind != symbol || v.declaration().Kind > lang.Method || v.env != nil && v.env.generic == v.symbol() {
		return false
	}
	u := v.unit
	if u.generics == nil {
		u.generics = map[lang.SymbolID]bool{}
		for _, e := range l.body(u).Exprs {
			if e.Op == lang.OpTypeParam && e.Y != lang.Unknown && u.expr(e.Y).Op == lang.OpSymbol {
				u.generics[lang.SymbolID(u.expr(e.Y).X)] = true
			}
		}
	}
	return u.generics[lang.SymbolID(v.id)]
}

// infer finds the type parameter param in the declared type, and returns what
// the actual value has in its place. It works out only that part of the value.
func (l *Linker) infer(u *unit, param, declared lang.ExprID, actual func() value) value {
	if declared < param || !l.enter() { // an expression comes after its parts
		return value{}
	}
	defer l.leave()
	if declared == param {
		return actual()
	}
	var found value
	switch e := u.expr(declared); e.Op {
	case lang.OpFunc:
		return l.infer(u, param, e.X, func() value { return l.call(actual()) })
	case lang.OpApply:
		return l.inferArgument(u, param, e, actual)
	case lang.OpEither:
		if found = l.infer(u, param, e.X, actual); found.kind <= outside {
			found = better(found, l.infer(u, param, e.Y, actual))
		}
	case lang.OpField: // the rest holds the earlier parameters
		if found = l.infer(u, param, e.Y, actual); found.kind <= outside {
			found = better(found, l.infer(u, param, e.X, func() value { return l.memberIfAny(actual(), e.Name) }))
		}
	}
	return found
}

// inferArgument is infer for a declared type such as List<T>.
func (l *Linker) inferArgument(u *unit, param lang.ExprID, apply *lang.Expr, actual func() value) value {
	generic := l.eval(u, apply.X, nil)
	if generic.kind != symbol || apply.Y < param {
		return value{}
	}
	for v := actual(); v.kind == symbol && l.enter(); v = l.typeOf(v) {
		l.leave()
		if v.symbol() == generic.symbol() && v.env != nil && v.env.generic == v.symbol() {
			return l.infer(u, param, apply.Y, func() value { return v.env.args })
		}
	}
	only := u.expr(apply.Y)
	if only.Y != lang.Unknown {
		return value{}
	}
	if t := generic.declaration().Type; t != lang.Unknown && l.body(generic.unit).Exprs[t-1].Op == lang.OpTypeParam {
		return l.infer(u, param, only.X, actual) // the generic is just its argument
	}
	if _, isCollection := l.member(generic, lang.Element); isCollection {
		return l.infer(u, param, only.X, func() value { return l.memberIfAny(actual(), lang.Element) })
	}
	return value{}
}

func (l *Linker) memberIfAny(v value, name string) value {
	if m, ok := l.member(v, name); ok || v.kind == outside {
		return m
	}
	return value{}
}

// better returns whichever of two values says more, or the first.
func better(a, b value) value {
	if b.kind > a.kind {
		return b
	}
	return a
}
