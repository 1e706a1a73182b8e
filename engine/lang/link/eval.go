package link

import "corbel/engine/lang"

// Bounds on the work for one reference. Past them, a value is unknown.
const (
	maxSteps = 20_000
	maxDepth = 400
)

type state uint8

const (
	untried state = iota
	underWay
	known
)

// enter takes one step deeper, if the bounds allow. A step that was taken must be left.
func (l *Linker) enter() bool {
	if l.fuel <= 0 || l.depth >= maxDepth {
		l.fuel = 0
		return false
	}
	l.fuel--
	l.depth++
	return true
}

func (l *Linker) leave() { l.depth-- }

// start evaluates an expression with fresh bounds.
func (l *Linker) start(u *unit, id lang.ExprID) value {
	l.fuel = maxSteps
	return l.eval(u, id, nil)
}

// startAt returns a symbol as a value, with fresh bounds for the work on it.
func (l *Linker) startAt(s Symbol) value {
	l.fuel = maxSteps
	return l.valueOf(s)
}

func (l *Linker) eval(u *unit, id lang.ExprID, in *env) value {
	if id == lang.Unknown || !l.enter() {
		return value{}
	}
	defer l.leave()
	if u.states == nil {
		size := len(l.body(u).Exprs) + 1
		u.values, u.states = make([]value, size), make([]state, size)
	}
	if in != nil && u.expr(id).Op > lang.OpImport { // the result may depend on type arguments
		return l.compute(u, id, in)
	}
	if in != nil && u.includes() && u.expr(id).Op == lang.OpName { // a template's own typedef has its arguments
		v := l.eval(u, id, nil)
		if v.kind == symbol && v.env == nil && v.declaration().Parent != 0 {
			v.env = in
		}
		return v
	}
	switch u.states[id] {
	case known:
		return u.values[id]
	case underWay:
		l.cycle = min(l.cycle, int(u.values[id].id))
		return value{}
	}
	u.states[id], u.values[id].id = underWay, int32(l.depth)
	v, lasts := l.settle(func() value { return l.compute(u, id, nil) })
	if u.states[id] = untried; lasts {
		u.values[id], u.states[id] = v, known
	}
	return v
}

// settle runs work and reports whether its result may be kept: it may not if
// the work was cut short, or needed something that is itself waiting for it.
func (l *Linker) settle(work func() value) (v value, lasts bool) {
	before := l.cycle
	l.cycle = maxDepth + 1
	v = work()
	lasts = l.fuel > 0 && l.cycle >= l.depth
	l.cycle = min(l.cycle, before)
	return v, lasts
}

func (l *Linker) compute(u *unit, id lang.ExprID, in *env) value {
	switch e := u.expr(id); e.Op {
	case lang.OpOutside:
		return value{kind: outside}
	case lang.OpName:
		if u.includes() {
			return l.lookUpIncluded(u, lang.SymbolID(e.X), e.Name, e.Y == lang.OnlyTypes)
		}
		return l.lookUp(u, lang.SymbolID(e.X), e.Name)
	case lang.OpSymbol:
		return value{kind: symbol, unit: u, id: int32(e.X)}
	case lang.OpImport:
		for _, b := range u.Facts.Imports[e.X].Names {
			if b.As == e.Name && b.As != "" {
				return l.imported(u, binding{b, int(e.X)})
			}
		}
		return l.imported(u, binding{lang.Binding{As: e.Name}, int(e.X)})
	case lang.OpMember:
		x := l.eval(u, e.X, in)
		v, ok := l.member(x, e.Name)
		if u.dialect.Synonyms != nil && x.kind > outside && (!ok || v.foreignTo(u) && !v.declaration().Exported) {
			v = l.synonym(u, x, e.Name, v)
		}
		if !ok && isPosition(e.Name) {
			if element, ok := l.member(x, lang.Element); ok {
				v = element
			}
		}
		if e.Y == lang.NoField && v.kind == symbol && v.declaration().Kind == lang.Field {
			v = l.methodBeside(v)
		}
		if l.mentionsOwnClass(v) {
			v.env = &env{args: x, outer: v.env}
		}
		v.guess = v.guess || x.guess
		return v
	case lang.OpCall:
		x := l.eval(u, e.X, in)
		v := l.call(x)
		v.guess = v.guess || x.guess
		return v
	case lang.OpParams:
		f := l.function(l.eval(u, e.X, in))
		if f.kind != structure {
			return f
		}
		return l.eval(f.unit, f.expr().Y, f.env)
	case lang.OpApply:
		v := l.eval(u, e.X, in)
		if v.kind == symbol {
			v.env = &env{generic: v.symbol(), args: l.eval(u, e.Y, in), outer: v.env}
		}
		return v
	case lang.OpGiven:
		v := l.eval(u, e.X, in)
		if l.lacksTypeArguments(v) {
			v.env = &env{generic: v.symbol(), args: l.eval(u, e.Y, in), inferred: true, outer: v.env}
		}
		return v
	case lang.OpTypeParam:
		return l.typeArgument(u, id, in)
	case lang.OpFirst:
		x := l.eval(u, e.X, in)
		if !x.declared() && (x.kind != symbol || !u.dialect.Includes) { // there, an operator may give a stand-in
			if y := l.eval(u, e.Y, in); y.declared() || y.kind == symbol && x.kind != symbol {
				return y
			}
		}
		return x
	default:
		return value{kind: structure, unit: u, id: int32(id), env: in}
	}
}

// typeOf evaluates a symbol's Type.
func (l *Linker) typeOf(v value) value { return l.eval(v.unit, v.declaration().Type, v.env) }
