package python

import (
	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// class is what the walk knows of the class that it is in.
type class struct {
	// id is 0 for a class that is no symbol.
	id          lang.SymbolID
	self, bases lang.ExprID
}

func (w *walker) classDefinition(n syntax.Node) {
	id, block := w.defined[n], w.Open()
	outerClass, outerFrame := w.class, w.frame
	var self lang.ExprID
	w.within(id, func() {
		w.decorate(n)
		bases := w.bases(n, id)
		if self = w.Symbol(id); id == 0 {
			self = w.localClass(n, bases)
		}
		w.class, w.frame = class{id, self, bases}, &frame{inFunction: outerFrame.inFunction, members: map[string]lang.SymbolID{}}
		w.statements(n.Field("body"))
		if id != 0 {
			w.facts.Symbol(id).Type = w.Either(w.iterated(id), bases)
			w.completeFields(id, bases)
		}
	})
	w.class, w.frame = outerClass, outerFrame
	w.Close(block)
	if w.enterInClass(id); id == 0 {
		w.define(n, w.Either(w.Func("", self), self))
	}
}

// enterInClass lets the rest of a class's body use one of its members by a bare name.
func (w *walker) enterInClass(id lang.SymbolID) {
	if id != 0 && w.frame.members != nil {
		w.frame.members[w.facts.Symbol(id).Name] = id
	}
}

// bases walks a class's header, binds its type parameters and returns its supertypes.
func (w *walker) bases(n syntax.Node, id lang.SymbolID) (all lang.ExprID) {
	kind := lang.Extends
	if id == 0 {
		kind = lang.Uses
	}
	w.generic = generic{owner: id}
	defer func() { w.generic = generic{} }()
	w.typeParameters(n.Field("type_parameters"))
	for base := range n.Field("superclasses").Named() {
		if name := lastName(base.Text()); name == "Generic" || name == "Protocol" {
			for _, param := range typeArguments(base) {
				w.bindTypeParam(param.Text(), w.expr(param))
			}
		}
	}
	for base := range n.Field("superclasses").Named() {
		switch base.Kind() {
		case "subscript":
			all = w.Either(all, w.Apply(w.use(kind, base.Field("value")), w.typesOf(typeArguments(base))...))
		case "keyword_argument":
			w.expr(base)
		default:
			all = w.Either(all, w.use(kind, base))
		}
	}
	return all
}

// localClass stands for a class that is no symbol: its own members hide those that it inherits.
func (w *walker) localClass(n syntax.Node, bases lang.ExprID) lang.ExprID {
	self := w.Either(bases, w.Outside())
	for member := range ownStatements(n.Field("body")) {
		if name := member.Field("name"); name.OK() {
			self = w.Field(name.Text(), w.Outside(), self)
		}
	}
	return self
}

// iterated returns a record with the element that a class's own methods give to a loop, if they do.
func (w *walker) iterated(class lang.SymbolID) lang.ExprID {
	for _, name := range []string{"__next__", "__anext__", "__iter__", "__aiter__"} {
		if method := w.named[qualified{class, name}]; method != 0 {
			item := w.Call(w.Member(w.Symbol(class), name))
			if name == "__iter__" || name == "__aiter__" {
				item = w.Member(item, lang.Element)
			}
			return w.Field(lang.Element, item, lang.Unknown)
		}
	}
	return lang.Unknown
}

// completeFields makes an enum's members its instances, and gives a field that
// a class sets again the type that a base class declares for it.
func (w *walker) completeFields(class lang.SymbolID, bases lang.ExprID) {
	isEnum, end := w.facts.Symbol(class).Kind == lang.Enum, w.facts.Symbol(class).EndLine
	for i := int(class); i < len(w.facts.Symbols) && w.facts.Symbols[i].Parent >= class && w.facts.Symbols[i].Line <= end; i++ {
		switch s := &w.facts.Symbols[i]; {
		case s.Parent != class || s.Kind < lang.Field:
		case isEnum && s.Kind == lang.Constant:
			s.Type = w.Symbol(class)
		case bases != lang.Unknown:
			s.Type = w.Either(w.orAnything(s.Type), w.Member(bases, s.Name))
		}
	}
}

// orAnything is cmp.Or(x, w.Anything()), but adds no expression where x is known.
func (w *walker) orAnything(x lang.ExprID) lang.ExprID {
	if x == lang.Unknown {
		return w.Anything()
	}
	return x
}
