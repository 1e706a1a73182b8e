package cfamily

import "corbel/engine/lang"

// variable declares a variable, a field or a typedef, and returns the position after its initial value.
func (e *extractor) variable(h *head, d declarator) int {
	s := lang.Symbol{Name: e.lastPart(d.name), Receiver: e.qualifier(d.name), Kind: lang.Variable, Parent: e.owner, Exported: e.shows(h)}
	value := d.end
	for e.attributes(value) > value || e.is(value, identifier) && e.tokens[value].line == e.tokens[value-1].line {
		if value = max(value+1, e.attributes(value)); e.text(value) == "(" {
			value = e.after(value)
		}
	}
	hasValue := e.text(value) == "=" || e.text(value) == "{" || e.text(value) == ":"
	switch {
	case h.typedef:
		if s.Kind, s.Exported = lang.Type, e.showsType(); h.tagged && h.base.ok() && e.lastPart(h.base) == s.Name {
			return value
		}
	case e.cpp && h.base.ok() && e.text(h.base.last) == "concept":
		s.Kind = lang.Type
	case !h.typed && !h.wrapped:
		return value
	case e.owner != e.namespace:
		s.Kind = lang.Field
	case h.constant && !d.pointer || h.constant && hasValue:
		s.Kind = lang.Constant
	}
	s.Forward = h.extern && !hasValue
	if h.body > 0 {
		s.Signature = lang.Signature(spell(e.tokens[h.start:h.body]) + " {…} " + spell(e.tokens[d.start:value]))
	} else if d.start > h.end { // one of a list
		s.Signature = lang.Signature(spell(e.tokens[h.start:h.end]) + " " + spell(e.tokens[d.start:value]))
	}
	id, end := e.declare(s, h.start, value, value), value
	e.within(id, func() {
		e.bindTemplate(id)
		var t lang.ExprID
		if e.inCode = true; d.isFunction() && !h.typedef { // the parentheses hold a constructor's arguments
			t = e.typeOf(h)
			e.group(d.params)
		} else {
			t = e.declaredType(h, d)
		}
		e.bounds(d)
		if hasValue {
			var initial lang.ExprID
			if initial, end = e.expression(value); h.auto {
				t = initial
			}
		}
		e.facts.Symbol(id).Type, e.facts.Symbol(id).EndLine = t, max(e.facts.Symbol(id).EndLine, e.tokens[end-1].line)
	})
	return end
}

// bounds walks the sizes of an array.
func (e *extractor) bounds(d declarator) {
	for i := d.name.end; e.text(i) == "["; i = e.after(i) {
		e.group(i)
	}
}
