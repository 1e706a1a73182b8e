package cfamily

import (
	"slices"
	"strings"

	"corbel/engine/lang"
)

// declarator is one of the things that a declaration declares.
type declarator struct {
	name name
	// params is the position of the "(" of a function or of a pointer to one, or 0.
	params int
	// pointer is set if there is a "*" or a "&", and indirect if one keeps it from being a function.
	pointer, indirect bool
	start, end        int
}

func (d declarator) isFunction() bool { return d.params > 0 && !d.indirect }

func (e *extractor) declarator(i int) (d declarator) {
	for d.start = i; ; {
		text, n := e.text(i), name{}
		if i = e.attributes(i); text != e.text(i) {
			continue
		}
		if text == "*" || text == "&" || text == "&&" || text == "^" || text == "..." || e.is(i, qualifier) {
			d.pointer, i = d.pointer || !e.is(i, qualifier), i+1
			continue
		}
		switch n = e.name(i, false); {
		case n.ok() && e.text(n.end) == "::": // a pointer to a member
			i = n.end + 1
			continue
		case n.simple() && (e.text(n.end) == "*" || e.isMacro(n) && e.continuesHead(n.end)):
			i = n.end
			continue
		case n.ok():
			d.name, i = n, n.end
		case text == "(" && (e.nestedDeclarator(i) || e.text(i+1) == "*"):
			inner := e.declarator(i + 1)
			d.name, d.params, i = inner.name, inner.params, e.after(i)
			d.indirect = inner.indirect || inner.pointer && inner.params == 0
		}
		break
	}
	if e.is(i, identifier) && e.text(i+1) == "(" && e.text(i+2) == "(" && e.after(i+2) == e.after(i+1)-1 && wrapsParameters(e.text(i)) {
		d.params, i = i+2, e.after(i+1)
	}
	for ; e.text(i) == "(" || e.text(i) == "["; i = e.after(i) {
		if e.text(i) == "(" && d.params == 0 {
			d.params = i
		}
	}
	d.end = i
	return d
}

// wrapsParameters knows the macros that hide a prototype's parameters from compilers before ANSI C, as in f OF((int a)).
func wrapsParameters(macro string) bool {
	return slices.Contains([]string{"OF", "P", "ARGS", "ANSI_ARGS", "PARAMS", "PROTO"}, strings.Trim(macro, "_"))
}

// parameters walks the list that opens at i and returns its types. With bind set, their names become locals.
func (e *extractor) parameters(i int, bind bool) (types []lang.ExprID) {
	for ; !e.is(i, closer); i = e.until(i, ",", ",") {
		h := e.head(i + 1)
		d := e.declarator(h.end)
		t := e.declaredType(&h, d)
		if types, i = append(types, t), d.end; bind && d.name.ok() {
			e.Bind(e.text(d.name.last), t)
		}
		if e.text(i) == "=" {
			_, i = e.expression(i + 1)
		}
	}
	return types
}

// declaredType returns the type of what is not a function. Pointers and arrays stand for what they hold.
func (e *extractor) declaredType(h *head, d declarator) lang.ExprID {
	if d.params == 0 {
		return e.typeOf(h)
	}
	return e.Func("", e.typeOf(h), e.parameters(d.params, false)...)
}
