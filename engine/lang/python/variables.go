package python

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// assignment walks one, inside the symbol that it declares if it does, and returns its value.
func (w *walker) assignment(n syntax.Node) (value lang.ExprID) {
	left, right, annotation := n.Field("left"), n.Field("right"), n.Field("type")
	id := w.symbolFor(left)
	from := id
	if w.frame.inFunction {
		from = 0
	}
	var declared lang.ExprID
	w.within(from, func() {
		declared = w.typeOf(annotation)
		if lastName(annotation.Text()) == "TypeAlias" {
			value = w.typeOf(right)
		} else {
			value = w.expr(right)
		}
	})
	if lastName(right.Field("function").Text()) == "TypeVar" {
		w.typeVars[left.Text()] = true
	}
	switch {
	case declared == lang.Unknown:
	case id != 0:
		w.facts.Symbol(id).Type = declared
	case left.Kind() == "identifier":
		w.frame.declare(left.Text(), declared)
	}
	if right.OK() || id == 0 {
		w.bind(left, value)
	}
	return value
}

// symbolFor returns the variable or field that assigning to target sets, or 0.
func (w *walker) symbolFor(target syntax.Node) lang.SymbolID {
	var id lang.SymbolID
	switch target.Kind() {
	case "identifier":
		name := target.Text()
		if w.frame.globals[name] {
			id = w.named[qualified{0, name}]
		} else if !w.frame.inFunction {
			id = w.named[qualified{w.class.id, name}]
		}
	case "attribute":
		if self, _ := w.Local(target.Field("object").Text()); w.class.id != 0 && self == w.class.self {
			id = w.named[qualified{w.class.id, target.Field("attribute").Text()}]
		}
	}
	if id == 0 || w.facts.Symbol(id).Kind < lang.Type {
		return 0
	}
	return id
}

// bind gives each name of a target its part of value. A symbol keeps the first value that it is given.
func (w *walker) bind(target syntax.Node, value lang.ExprID) {
	id := w.symbolFor(target)
	if id != 0 && w.facts.Symbol(id).Type == lang.Unknown {
		w.facts.Symbol(id).Type = value
	}
	switch target.Kind() {
	case "identifier":
		if name := target.Text(); id == 0 && !w.frame.globals[name] {
			w.Bind(name, w.Either(value, w.frame.declared[name]))
		} else {
			w.enterInClass(id)
		}
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		position, afterStar := 0, false
		for item := range target.Named() {
			afterStar = afterStar || item.Kind() == "list_splat_pattern"
			if afterStar {
				w.bind(item, w.Member(value, lang.Element))
			} else {
				w.bind(item, w.Nth(value, position))
			}
			position++
		}
	case "list_splat_pattern":
		w.bind(target.Nth(0), w.listOf(value))
	case "as_pattern_target", "parenthesized_expression":
		w.bind(target.Nth(0), value)
	default:
		if id == 0 || w.facts.Symbol(id).Line != target.Line() { // a declaration is no reference
			w.expr(target)
		}
	}
}

// hideGlobals binds the names that a function's statements set, since each is
// local from the function's first line on.
func (w *walker) hideGlobals(body syntax.Node) {
	hide := func(name string) {
		if w.isGlobal(name) && !w.frame.globals[name] {
			if _, isLocal := w.Local(name); !isLocal {
				w.Bind(name, lang.Unknown)
			}
		}
	}
	for n := range ownStatements(body) {
		switch n.Kind() {
		case "function_definition", "class_definition":
			hide(n.Field("name").Text())
		case "global_statement":
			for name := range n.Named() {
				if w.frame.globals == nil {
					w.frame.globals = map[string]bool{}
				}
				w.frame.globals[name.Text()] = true
			}
		default:
			for target := range assignments(n) {
				hide(target.Text())
			}
		}
	}
}

// isGlobal reports whether the module itself declares or imports a name.
func (w *walker) isGlobal(name string) bool {
	return w.named[qualified{0, name}] != 0 || w.imported[name]
}

// name returns what a bare name stands for, and records a reference unless it is local or built in.
func (w *walker) name(kind lang.RefKind, n syntax.Node) lang.ExprID {
	name := n.Text()
	expr, isLocal := w.Local(name)
	switch member := w.frame.members[name]; {
	case member != 0:
		expr = w.Symbol(member)
	case isLocal && kind == lang.Calls && name == "cls":
	case isLocal:
		w.UseAlias(kind, name, expr, w.line(n))
		return expr
	default:
		module, _ := w.module(name)
		if expr = cmp.Or(module, w.NameIn(0, name)); !w.isGlobal(name) && !w.imported[""] && (builtins()[name] || w.quoted != 0) {
			return expr
		}
	}
	w.Ref(kind, expr, w.line(n))
	return expr
}
