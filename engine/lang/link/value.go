package link

import (
	"path"
	"slices"

	"corbel/engine/lang"
)

// value is what an expression stands for.
type value struct {
	kind kind
	// guess is set if the way to the value went through a guess.
	guess bool
	// held is set if the value is what a record's field holds, not the field itself.
	held bool
	// getter is set if the value is a method that was named as a property is, and so stands for its result.
	getter bool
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
// With no generic, args is the receiver that [lang.Builder.OwnClass] stands for.
type env struct {
	generic Symbol
	args    value
	// inferred says that args are those of a call, and not type arguments.
	inferred bool
	outer    *env
}

func (u *unit) valueOf(id lang.SymbolID) value { return value{kind: symbol, unit: u, id: int32(id)} }

func (l *Linker) valueOf(s Symbol) value { return l.unit(s.File).valueOf(s.ID) }

func (l *Linker) declaration(s Symbol) *lang.Symbol { return l.unit(s.File).Facts.Symbol(s.ID) }

func (v value) symbol() Symbol { return Symbol{v.unit.id, lang.SymbolID(v.id)} }

func (v value) declaration() *lang.Symbol { return v.unit.Facts.Symbol(lang.SymbolID(v.id)) }

func (v value) expr() *lang.Expr { return v.unit.expr(lang.ExprID(v.id)) }

// declared reports whether v is more than the prelude's stand-in for any outside thing of a name.
func (v value) declared() bool {
	return v.kind > outside && (v.kind != symbol || v.unit.id != preludeID || v.declaration().Parent != 0)
}

// isMethod reports whether v is one of the program's methods.
func (v value) isMethod() bool {
	return v.kind == symbol && v.unit.id != preludeID && !v.held && v.declaration().Kind == lang.Method
}

// foreignTo reports whether v is a symbol in a file whose extension is not u's.
func (v value) foreignTo(u *unit) bool {
	return v.kind == symbol && !v.held && v.unit.id != preludeID && path.Ext(v.unit.Path) != path.Ext(u.Path)
}

// withRivals returns v with all that other may stand for as further rivals.
func withRivals(v, other value) value {
	var all []Symbol
	for _, side := range []value{v, other} {
		if all = append(all, side.symbol()); side.rivals != nil {
			all = append(all, *side.rivals...)
		}
	}
	var rivals []Symbol
	for _, s := range all {
		if s != v.symbol() && !slices.Contains(rivals, s) {
			rivals = append(rivals, s)
		}
	}
	v.rivals = &rivals
	return v
}

// choose makes one value of the declarations that a name could stand for.
// Definitions win over forward declarations; those that differ become rivals.
func (l *Linker) choose(candidates []Symbol) (chosen value) {
	var rivals []Symbol
	for _, s := range candidates {
		v := l.valueOf(s)
		switch {
		case chosen.kind == unknown || chosen.declaration().Forward && !v.declaration().Forward:
			chosen = v
		case !v.declaration().Forward && !l.same(chosen.symbol(), s):
			rivals = append(rivals, s)
		}
	}
	if rivals != nil {
		chosen.rivals = &rivals
	}
	return chosen
}

// keep is lists.Keep for the many symbols of a common name: it copies only those that are wanted, and gives nil for none.
func keep(all []Symbol, wanted func(Symbol) bool) (kept []Symbol) {
	for _, s := range all {
		if wanted(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// prefer is keep, unless that leaves nothing.
func prefer(all []Symbol, wanted func(Symbol) bool) []Symbol {
	if len(all) > 1 {
		if kept := keep(all, wanted); kept != nil {
			return kept
		}
	}
	return all
}
