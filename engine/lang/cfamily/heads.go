package cfamily

import (
	"strings"

	"corbel/engine/lang"
)

// head is what a declaration says before its first declarator. Reading it records nothing.
type head struct {
	start, end int
	// base is the type, if it has a name.
	base name
	// record is the position of the struct, union, enum or class keyword, and body that of its "{" or 0.
	record, body int
	tagged       bool
	// typed is set for any type, and wrapped if a macro's arguments may hold it, as in API(int) f().
	typed, wrapped                                    bool
	auto, static, extern, typedef, constant, isFriend bool
	// known is the type, once typeOf or a walk of its body has worked it out.
	known lang.ExprID
}

func (e *extractor) head(i int) head {
	h := head{start: i}
	for ; ; i = h.end {
		switch h.end = e.after(i); e.tokens[i].class {
		case primitive:
			h.typed, h.auto = true, e.text(i) == "auto"
			if !h.tagged {
				h.base = name{}
			}
		case qualifier:
			e.qualify(&h, i)
		case tag:
			if h.body > 0 { // a semicolon is missing
				h.end = i
				return h
			}
			e.tagged(&h, i)
		default:
			if h.end = e.attributes(i); h.end == i && !e.computedType(&h, i) && !e.specifier(&h, i) {
				return h
			}
		}
	}
}

func (e *extractor) qualify(h *head, i int) {
	switch e.text(i) {
	case "static":
		h.static = true
	case "typedef":
		h.typedef = true
	case "const", "constexpr":
		h.constant = true
	case "friend":
		h.isFriend = true
	case "extern":
		if h.extern = true; e.is(i+1, literal) {
			h.end++
		}
	case "explicit", "_Atomic":
		if e.text(i+1) == "(" {
			h.end, h.wrapped = e.after(i+1), true
		}
	}
}

// attributes returns the position after any that start at i.
func (e *extractor) attributes(i int) int {
	for {
		switch {
		case e.is(i, attribute):
			if i++; e.text(i) == "(" {
				i = e.after(i)
			}
		case e.text(i) == "[" && e.text(i+1) == "[":
			i = e.after(i)
		default:
			return i
		}
	}
}

func (e *extractor) computedType(h *head, i int) bool {
	if !e.is(i, keyword) || e.text(i+1) != "(" || e.text(i) != "decltype" && !strings.Contains(e.text(i), "typeof") {
		return false
	}
	h.typed, h.base, h.end = true, name{}, e.after(i+1)
	if e.text(h.end) == "::" {
		h.end = max(h.end, e.name(h.end, false).end)
	}
	return true
}

// specifier takes the name at i into h, unless it is the one being declared.
func (e *extractor) specifier(h *head, i int) bool {
	n := e.name(i, false)
	if !n.ok() || !e.is(n.last, identifier) || e.text(n.end) == "::" {
		return false
	}
	isMacro := e.isMacro(n)
	switch {
	case e.text(n.end) == "(" && !e.nestedDeclarator(n.end):
		if !isMacro || !e.continuesHead(e.after(n.end)) || !h.typed && e.isConstructor(n) {
			return false
		}
		h.wrapped, h.end = true, e.after(n.end)
		return true
	case !h.typed:
		h.base, h.typed = n, true
	case !e.continuesHead(n.end) && e.text(n.end) != "(" || e.annotated(h, n):
		return false
	case h.base.ok() && !h.tagged && (!isMacro || e.isMacro(h.base) && !isCallingConvention(e.text(n.last))):
		h.base = n
	}
	h.end = n.end
	return true
}

func (e *extractor) isMacro(n name) bool { return n.simple() && macroLike(e.text(n.start)) }

func isCallingConvention(macro string) bool {
	return strings.HasSuffix(macro, "API") || strings.Contains(macro, "CALL") || strings.HasPrefix(macro, "__")
}

// continuesHead reports whether the name being declared is still to come at i.
func (e *extractor) continuesHead(i int) bool {
	for e.is(i, qualifier) || e.attributes(i) > i {
		i = max(i+1, e.attributes(i))
	}
	switch e.text(i) {
	case "*", "&", "&&", "~", "operator", "decltype", "::", "...":
		return true
	case "override", "final":
		return false
	}
	return e.is(i, identifier) || e.is(i, primitive) || e.is(i, tag)
}

// annotated tells "Mutex mu GUARDED_BY(x);", where n is mu, from "API Status OPEN(x);", where it is Status.
func (e *extractor) annotated(h *head, n name) bool {
	word, i := e.text(n.last), n.end
	if !n.simple() || macroLike(word) || h.base.ok() && e.isMacro(h.base) && (word[0] <= 'Z' || strings.HasSuffix(word, "_t")) {
		return false
	}
	for e.is(i, identifier) && macroLike(e.text(i)) {
		if i++; e.text(i) == "(" {
			i = e.after(i)
		}
	}
	return i > n.end && !e.continuesHead(i)
}

func (e *extractor) isConstructor(n name) bool {
	return e.owner != e.namespace && !e.inCode && e.facts.Symbol(e.owner).Name == e.text(n.last)
}

// nestedDeclarator tells the parentheses of (*f)(int) and (*a)[2] from parameters.
func (e *extractor) nestedDeclarator(i int) bool {
	next := e.text(e.after(i))
	return next == "(" || next == "[" && (e.text(i+1) == "*" || e.text(i+1) == "&")
}

// tagged reads a type that starts with struct, union, enum or class, with its body if it has one.
func (e *extractor) tagged(h *head, i int) {
	h.typed, h.tagged, h.record, h.base = true, true, i, name{}
	if i++; e.text(h.record) == "enum" && e.is(i, tag) {
		i++
	}
	first, last := e.name(e.attributes(i), false), name{}
	h.base, h.end = first, max(first.end, i)
	for names := 0; ; names++ { // macros may stand before the name and after it
		n := e.name(e.attributes(i), false)
		if i = e.attributes(i); !n.ok() {
			break
		}
		switch i = n.end; {
		case e.text(i) == "(" && e.isMacro(n) && (names == 0 || e.isMacro(first)):
			if i = e.after(i); names == 0 {
				h.base, h.end = name{}, i
			}
		case e.text(n.last) == "final" && last.ok():
		case !last.ok() || e.isMacro(last):
			last = n
		case !e.isMacro(n): // a variable
			return
		}
	}
	if e.text(i) == ":" && !e.is(i+1, literal) {
		for i++; !e.is(i, closer) && e.text(i) != "{" && e.text(i) != ";"; {
			i = max(e.after(i), e.angles(i, false))
		}
	}
	if e.text(i) == "{" {
		h.base, h.body, h.end = last, i, e.after(i)
	} else if e.text(i) == ";" && (e.text(h.record) == "class" || e.text(h.record) == "enum" && last == first) {
		h.base, h.end = last, i
	}
}

// typeOf returns the type that h gives, and records the names in it.
func (e *extractor) typeOf(h *head) lang.ExprID {
	switch {
	case h.known != lang.Unknown || h.body > 0:
	case h.base.ok():
		h.known = e.refer(h.base, lang.Uses, true)
	case h.typed && !h.auto && !h.tagged && e.is(h.end-1, primitive):
		h.known = e.Outside()
	}
	return h.known
}
