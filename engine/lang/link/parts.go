package link

import (
	"strings"

	"corbel/engine/lang"
)

// methodBeside returns the method that a field's type has by the field's name.
func (l *Linker) methodBeside(field value) value {
	owner, name := l.ownerOf(field.symbol()), field.declaration().Name
	if owner.kind != symbol {
		return value{}
	}
	for _, super := range append([]value{owner}, l.ancestors(owner)...) {
		if m := l.memberElsewhere(super, name, true); m.kind == symbol {
			m.env = field.env
			return m
		}
	}
	return value{kind: outside}
}

// sharedKey keys what is looked up across files: a member of owner, or with no
// owner a top-level name of a namespace.
type sharedKey struct {
	dialect         *dialect
	namespace, name string
	owner           Symbol
	global          bool
	noField         bool
}

// memberElsewhere finds a member that is declared outside its owner's body.
func (l *Linker) memberElsewhere(owner value, name string, noField bool) value {
	if owner.unit.id == preludeID {
		return value{}
	}
	key := sharedKey{name: name, owner: owner.symbol(), noField: noField}
	found, ok := l.shared[key]
	if ok {
		return found
	}
	var candidates []Symbol
	ownerName := owner.declaration().Name
	for _, s := range l.symbolsNamed(name) {
		u := l.unit(s.File)
		if u.dialect != owner.unit.dialect || u.ownerName(s.ID) != ownerName || u.Facts.Symbol(s.ID).Kind == lang.Extension {
			continue
		}
		if noField && u.Facts.Symbol(s.ID).Kind == lang.Field {
			continue
		}
		if other := l.ownerOf(s); other.kind == symbol && other.unit.id != preludeID && l.same(other.symbol(), owner.symbol()) {
			candidates = append(candidates, s)
		}
	}
	if found = l.choose(candidates); l.fuel > 0 {
		l.shared[key] = found
	}
	return found
}

// ownerName is the last name of what a symbol is a member of, or "".
func (u *unit) ownerName(id lang.SymbolID) string {
	s := u.Facts.Symbol(id)
	if s.Receiver == "" && s.Parent != 0 {
		return u.Facts.Symbol(s.Parent).Name
	}
	return s.Receiver[strings.LastIndexByte(s.Receiver, '.')+1:]
}

// ownerOf returns the type or module that a symbol is a member of, or that an Extension extends.
func (l *Linker) ownerOf(s Symbol) value {
	u := l.unit(s.File)
	switch d := u.Facts.Symbol(s.ID); {
	case d.Kind == lang.Extension:
		return l.lookUpDotted(u, d.Parent, d.Name)
	case d.Receiver != "":
		return l.lookUpDotted(u, d.Parent, d.Receiver)
	case d.Parent == 0:
		return value{}
	case u.Facts.Symbol(d.Parent).Kind == lang.Extension:
		return l.ownerOf(Symbol{s.File, d.Parent})
	default:
		return u.valueOf(d.Parent)
	}
}

// parts returns the other declarations that give a type supertypes: its
// extensions, and the rest of a partial or reopened type.
func (l *Linker) parts(v value) (parts []value) {
	if v.unit.id == preludeID {
		return nil
	}
	found, ok := l.partsOf[v.symbol()]
	if !ok {
		if found = l.findParts(v); l.fuel > 0 {
			l.partsOf[v.symbol()] = found
		}
	}
	for _, s := range found {
		parts = append(parts, value{kind: symbol, unit: l.unit(s.File), id: int32(s.ID), env: v.env})
	}
	return parts
}

func (l *Linker) findParts(v value) (parts []Symbol) {
	for _, s := range l.symbolsNamed(v.declaration().Name) {
		part := l.valueOf(s)
		if s == v.symbol() || part.unit.dialect != v.unit.dialect || part.declaration().Type == lang.Unknown {
			continue
		}
		whole := part
		if part.declaration().Kind == lang.Extension {
			whole = l.ownerOf(s)
		}
		if whole.kind == symbol && whole.unit.id != preludeID && l.same(whole.symbol(), v.symbol()) {
			parts = append(parts, s)
		}
	}
	return parts
}
