package link

import "corbel/engine/lang"

// Bounds on the work for one reference. Past them, a value is unknown.
const (
	maxSteps = 20_000
	maxDepth = 400
)

// value is what an expression stands for.
type value struct {
	kind kind
	// guess is set if the way to the value went through a guess.
	guess bool
	// id is a lang.SymbolID for a symbol, and a lang.ExprID for a structure.
	id   int32
	unit *unit
	// env gives the type arguments in force inside the value.
	env *env
	// rivals are further symbols that the name could as well stand for.
	rivals *[]Symbol
}

type kind uint8

const (
	unknown kind = iota
	// outside is not the project's. With a unit, its members may be in that unit's prelude.
	outside
	symbol
	// module is a file, and namespace all the files that share one with the unit.
	module
	namespace
	// structure is an OpFunc, OpField or OpEither, whose parts are evaluated when asked for.
	structure
)

// env binds the type parameters of one generic symbol, and links to those of others.
type env struct {
	generic Symbol
	args    value
	outer   *env
}

type state uint8

const (
	untried state = iota
	underWay
	known
)

func (v value) symbol() Symbol            { return Symbol{v.unit.id, lang.SymbolID(v.id)} }
func (v value) declaration() *lang.Symbol { return v.unit.Facts.Symbol(lang.SymbolID(v.id)) }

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
	if u.states[id] == untried { // one that is under way is part of a cycle, and stays unknown here
		u.states[id] = underWay
		v := l.compute(u, id, nil)
		if l.fuel == 0 {
			u.states[id] = untried
			return v
		}
		u.values[id], u.states[id] = v, known
	}
	return u.values[id]
}

func (l *Linker) compute(u *unit, id lang.ExprID, in *env) value {
	switch e := u.expr(id); e.Op {
	case lang.OpOutside:
		return value{kind: outside}
	case lang.OpName:
		return l.lookUp(u, lang.SymbolID(e.X), e.Name)
	case lang.OpSymbol:
		return value{kind: symbol, unit: u, id: int32(e.X)}
	case lang.OpImport:
		return l.imported(u, binding{lang.Binding{As: e.Name}, int(e.X)})
	case lang.OpMember:
		x := l.eval(u, e.X, in)
		v, _ := l.member(x, e.Name)
		if e.Y == lang.NoField && v.kind == symbol && v.declaration().Kind == lang.Field {
			v = l.methodBeside(v)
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
			v.env = &env{v.symbol(), l.eval(u, e.Y, in), v.env}
		}
		return v
	case lang.OpTypeParam:
		return l.typeArgument(u, e, in)
	case lang.OpFirst:
		x := l.eval(u, e.X, in)
		if !x.declared() {
			if y := l.eval(u, e.Y, in); y.declared() || y.kind == symbol && x.kind != symbol {
				return y
			}
		}
		return x
	default:
		return value{kind: structure, unit: u, id: int32(id), env: in}
	}
}

// declared reports whether v is more than the prelude's stand-in for any outside thing of a name.
func (v value) declared() bool {
	return v.kind > outside && (v.kind != symbol || v.unit.id != preludeID || v.declaration().Parent != 0)
}

func (v value) expr() *lang.Expr { return v.unit.expr(lang.ExprID(v.id)) }

func (l *Linker) typeArgument(u *unit, param *lang.Expr, in *env) value {
	if owner := l.eval(u, param.Y, nil); owner.kind == symbol {
		for bound := in; bound != nil; bound = bound.outer {
			if bound.generic == owner.symbol() {
				if arg, ok := l.member(bound.args, param.Name); ok && arg.kind != unknown {
					return arg
				}
				break
			}
		}
	}
	return l.eval(u, param.X, in)
}

// typeOf evaluates a symbol's Type.
func (l *Linker) typeOf(v value) value { return l.eval(v.unit, v.declaration().Type, v.env) }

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
		main, _ := l.member(v, "default")
		return l.function(main)
	case symbol:
		return l.function(l.typeOf(l.called(v)))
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
		v, _ = l.member(v, "default")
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
