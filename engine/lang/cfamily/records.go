package cfamily

import "corbel/engine/lang"

// record declares the struct, union, enum or class whose body h holds. It reports
// whether the declarators after it are still to be read.
func (e *extractor) record(h *head) bool {
	isEnum := e.text(h.record) == "enum"
	s := lang.Symbol{Kind: lang.Class, Parent: e.owner, Exported: e.showsType()}
	if isEnum {
		s.Kind = lang.Enum
	}
	d := e.declarator(h.end)
	switch {
	case h.base.ok():
		if s.Name, s.Receiver = e.lastPart(h.base), e.qualifier(h.base); !e.cpp {
			s.Parent = 0 // a tag of C has no scope but the file's
		}
	case d.name.ok() && h.typedef:
		s.Name, h.base = e.lastPart(d.name), d.name
	case d.name.ok() && !isEnum: // the variable holds the members itself
		s.Name, s.Kind, s.Exported = e.lastPart(d.name), lang.Variable, e.shows(h)
		if e.owner != e.namespace {
			s.Kind = lang.Field
		}
	case isEnum:
		e.enumerators(h.body, e.owner, false)
		return true
	default:
		e.declarations(h.body + 1)
		return true
	}
	if h.base.start >= h.end || !h.base.ok() {
		s.Signature = lang.Signature(spell(e.tokens[h.start:h.body]) + " {…} " + s.Name)
	}
	id := e.declare(s, h.start, h.body, h.end)
	h.known = e.Symbol(id)
	e.within(id, func() {
		if e.bindTemplate(id); isEnum {
			e.enumerators(h.body, id, !e.is(h.record+1, tag))
			return
		}
		e.SetType(id, e.bases(h))
		if e.owner, e.self, e.hidden = id, h.known, !s.Exported || e.text(h.record) == "class"; e.cpp {
			e.scope = id
		}
		e.declarations(h.body + 1)
	})
	if s.Kind.IsType() {
		return true
	}
	if e.text(d.end) == "=" {
		e.within(id, func() {
			e.inCode = true
			e.expression(d.end)
		})
	}
	return false
}

func (e *extractor) bases(h *head) (all lang.ExprID) {
	if !h.base.ok() || h.base.end > h.body {
		return lang.Unknown
	}
	for i := e.until(h.base.end, ":", "{"); i < h.body; i = e.after(i) {
		if n := e.name(i, false); n.ok() && e.text(n.end) != "(" {
			all, i = e.Either(all, e.refer(n, lang.Extends, true)), n.end-1
		}
	}
	return all
}

// enumerators declares the constants in the body that opens at i. With leak set,
// they are also members of what is around their parent.
func (e *extractor) enumerators(i int, parent lang.SymbolID, leak bool) {
	exported := e.showsType()
	if leak && e.cpp && e.owner != e.namespace {
		around := e.facts.Symbol(e.owner) // a record lends its members without being a supertype
		around.Type = e.Either(around.Type, e.Field("", lang.Unknown, e.Symbol(parent)))
	}
	for ; !e.is(i, closer); i = e.until(i, ",", ",") {
		if i++; !e.is(i, identifier) {
			continue
		}
		if e.text(i+1) == "(" { // a macro that lists them
			e.chain(i)
			continue
		}
		end := e.until(i, ",", ",")
		id := e.declare(lang.Symbol{Name: e.text(i), Kind: lang.Constant, Parent: parent, Exported: exported}, i, end, end)
		if parent != e.namespace && (!e.cpp || leak && e.owner == e.namespace) {
			e.publish(id, e.namespace)
		}
		if e.text(i+1) == "=" {
			e.within(id, func() {
				e.inCode = true
				e.expression(i + 1)
			})
		}
	}
}

// forward declares a struct or a class that is named without its body, unless this file has that too.
func (e *extractor) forward(h *head) {
	if e.defined == nil {
		e.defined = map[string]bool{}
		for i, t := range e.tokens {
			if t.class == tag && (e.text(i+2) == "{" || e.text(i+2) == ":") {
				e.defined[e.text(i+1)] = true
			}
		}
	}
	if h.base.simple() && !e.defined[e.text(h.base.last)] {
		s := lang.Symbol{Name: e.text(h.base.last), Kind: lang.Class, Parent: e.owner, Exported: e.showsType(), Forward: true}
		if e.text(h.record) == "enum" {
			s.Kind = lang.Enum
		}
		s.Signature = spell(e.tokens[h.record:h.base.end]) + ";"
		e.declare(s, h.start, h.end, h.end)
	}
}
