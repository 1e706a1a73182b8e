package cfamily

import (
	"strings"

	"corbel/engine/lang"
)

// namespaceAt walks a namespace. The members of one that is inline or has no name belong to the one around it.
func (e *extractor) namespaceAt(start int) int {
	const maxParts = 16
	body := e.until(start, "{", ";")
	if e.text(body) != "{" {
		if target := e.name(min(start+3, body), false); e.text(start+2) == "=" && target.ok() {
			e.alias(target, e.text(start+1))
		}
		return body
	}
	e.within(e.From, func() {
		named := false
		for i := e.attributes(start + 1); e.text(start) != "inline" && e.is(i, identifier) && i < start+2*maxParts; i += 2 {
			s := lang.Symbol{Name: e.text(i), Kind: lang.Module, Parent: e.namespace, Exported: true}
			id := e.declare(s, start, body, e.after(body))
			if e.owner, e.namespace, e.scope, named = id, id, id, true; e.text(i+1) != "::" {
				break
			}
		}
		e.hidden = e.hidden || !named && !e.header && e.text(start) != "inline"
		e.declarations(body + 1)
	})
	return e.after(body)
}

// alias lets the file and those that include it know target by another name, or all its members for "*".
func (e *extractor) alias(target name, as string) {
	if full := dotted(e.qualifier(target), e.lastPart(target)); full != "std" && !strings.HasPrefix(full, "std.") {
		e.facts.Exports = append(e.facts.Exports, lang.Binding{Name: full, As: as})
	}
}

func (e *extractor) using(start, i int) int {
	end := e.until(i, ";", ";")
	if e.text(i+1) == "namespace" || e.text(i+1) == "enum" {
		if target := e.name(i+2, false); target.ok() {
			e.alias(target, "*")
		}
		return end
	}
	n := e.name(i+1, false)
	if !n.ok() {
		return end
	}
	equals := e.until(n.end, "=", ";")
	if e.text(equals) != "=" {
		if e.inCode || e.owner == e.namespace { // a class already has the members of its bases
			e.alias(n, e.lastPart(n))
		}
		return end
	}
	h := e.head(equals + 1)
	if e.inCode {
		e.BindType(e.text(n.last), e.typeOf(&h))
		return end
	}
	id := e.declare(lang.Symbol{Name: e.lastPart(n), Kind: lang.Type, Parent: e.owner, Exported: e.showsType()}, start, end, end)
	e.within(id, func() {
		e.bindTemplate(id)
		e.SetType(id, e.declaredType(&h, e.declarator(h.end)))
	})
	return end
}
