package cfamily

import "corbel/engine/lang"

// group walks the expressions in the brackets that open at i, and returns what the last stands for.
func (e *extractor) group(i int) lang.ExprID { return e.rest(i + 1) }

// rest walks expressions from i to the end of the group.
func (e *extractor) rest(i int) (value lang.ExprID) {
	for e.more(i) {
		if value, i = e.expression(i); !e.is(i, closer) {
			i++
		}
	}
	return value
}

// expression walks up to a comma, a semicolon or the end of the group. Operators are passed
// over: it stands for its first operand, or for the first branch of a condition.
func (e *extractor) expression(i int) (value lang.ExprID, end int) {
	for first, starred := true, false; e.more(i) && e.text(i) != "," && e.text(i) != ";"; {
		x, next := e.chain(i)
		if next == i {
			first, starred, i = first || e.text(i) == "?", e.text(i) == "*", i+1
			continue
		}
		if first {
			if value, first = x, false; starred {
				value = e.pointee(x)
			}
		}
		i = next
	}
	return value, i
}

// chain walks an operand with the calls, members and indexes after it. It returns i if none starts there.
func (e *extractor) chain(i int) (x lang.ExprID, next int) {
	if x, next = e.operand(i); next == i {
		return x, i
	}
	for i = next; ; {
		switch text := e.text(i); text {
		case "(":
			e.group(i)
			x, i = e.Call(x), e.after(i)
		case "[":
			e.group(i)
			x, i = e.overloaded(x, "operator[]"), e.after(i)
		case ".", "->":
			if i++; e.text(i) == "template" {
				i++
			}
			n := e.name(i, true)
			if !n.ok() {
				return lang.Unknown, i
			}
			if text == "->" {
				x = e.pointee(x)
			}
			x, i = e.member(x, n), n.end
		default:
			return x, i
		}
	}
}

func (e *extractor) member(x lang.ExprID, n name) lang.ExprID {
	kind := lang.Uses
	if e.text(n.end) == "(" && (e.cpp || x != lang.Unknown) { // C has no method to guess
		kind = lang.Calls
	}
	if n.last > n.start { // p->Base::f()
		return e.refer(n, kind, false)
	}
	x = e.UseMember(kind, x, e.lastPart(n), e.tokens[n.last].line)
	if e.is(n.last, identifier) && !n.simple() {
		x = e.Apply(x, e.typeArguments(n.last+2, n.end-1)...)
	}
	return x
}

// overloaded returns what an operator gives that, unless a class defines it, leaves the type as it is.
func (e *extractor) overloaded(x lang.ExprID, operator string) lang.ExprID {
	if !e.cpp || x == lang.Unknown || x == e.self {
		return x
	}
	return e.First("", e.Call(e.Member(x, operator)), x)
}

func (e *extractor) pointee(x lang.ExprID) lang.ExprID { return e.overloaded(x, "operator->") }

// element returns what a loop over x gives.
func (e *extractor) element(x lang.ExprID) lang.ExprID {
	return e.pointee(e.overloaded(x, "begin"))
}

func (e *extractor) operand(i int) (lang.ExprID, int) {
	switch t := e.tokens[i]; {
	case t.class == literal:
		return e.Outside(), i + 1
	case t.class == identifier || t.text == "::":
		n := e.name(i, true)
		if !n.ok() {
			break
		}
		if e.text(n.end) == "(" {
			return e.refer(n, lang.Calls, false), n.end
		}
		if e.cpp && e.text(n.end) == "{" && !e.isMacro(n) {
			e.group(n.end)
			return e.Call(e.refer(n, lang.Calls, false)), e.after(n.end)
		}
		return e.refer(n, lang.Uses, false), n.end
	case t.class == tag && e.is(i+1, identifier):
		return e.refer(name{i + 1, i + 1, i + 2}, lang.Uses, true), i + 2
	case t.text == "(":
		return e.parenthesised(i)
	case t.text == "[" && e.cpp:
		return e.lambda(i)
	case t.text == "{" && e.text(e.until(i+1, ";", ";")) == ";": // a block, as a macro's argument
		e.statements(i + 1)
		return lang.Unknown, e.after(i)
	case t.class == opener:
		return e.group(i), e.after(i)
	case (t.text == "." || t.text == "->") && e.is(i+1, identifier): // a designator
		return lang.Unknown, i + 2
	case t.class == keyword:
		return e.keywordOperand(i)
	}
	return lang.Unknown, i
}

func (e *extractor) keywordOperand(i int) (lang.ExprID, int) {
	switch e.text(i) {
	case "this":
		return e.self, i + 1
	case "new":
		if i++; e.text(i) == "(" {
			e.group(i)
			i = e.after(i)
		}
		if n := e.name(i, false); n.ok() {
			return e.refer(n, lang.Calls, true), n.end
		}
		return e.Outside(), i
	case "static_cast", "dynamic_cast", "const_cast", "reinterpret_cast":
		if end := e.angles(i+1, false); end > 0 && e.text(end) == "(" {
			e.group(end)
			return append(e.typeArguments(i+2, end-1), lang.Unknown)[0], e.after(end)
		}
	}
	return lang.Unknown, i
}

// parenthesised walks a cast with its operand, or else an expression in parentheses.
func (e *extractor) parenthesised(i int) (lang.ExprID, int) {
	end, inner := e.after(i), i+1
	if after := e.text(inner + 1); e.is(inner, identifier) && after != "*" && after != "::" && after != "<" && after != "const" && after != "&" {
		return e.group(i), end
	}
	h := e.head(inner)
	stars := h.end
	for e.text(stars) == "*" || e.text(stars) == "&" || e.is(stars, qualifier) {
		stars++
	}
	if !h.typed || stars != end-1 || stars == h.end && e.is(inner, identifier) {
		return e.group(i), end
	}
	t := e.typeOf(&h)
	if e.text(end) != "(" { // casts may follow one another without end, so leave the next to the caller
		_, end = e.chain(end)
	} else {
		e.group(end)
		end = e.after(end)
	}
	return t, end
}

func (e *extractor) lambda(i int) (lang.ExprID, int) {
	defer e.Close(e.Open())
	for capture := i; !e.is(capture, closer); capture = e.until(capture+1, ",", ",") {
		if equals := e.until(capture+1, "=", ","); e.text(equals) == "=" && e.is(equals-1, identifier) {
			value, _ := e.expression(equals)
			e.Bind(e.text(equals-1), value)
		}
	}
	i = max(e.after(i), e.angles(e.after(i), false))
	if e.text(i) == "(" {
		e.parameters(i, true)
		i = e.after(i)
	}
	result := lang.Unknown
	for e.tokens[i].class >= identifier && e.text(i+1) != "(" {
		i++
	}
	if e.text(i) == "->" {
		h := e.head(i + 1)
		result, i = e.typeOf(&h), e.declarator(h.end).end
	}
	if e.text(i) == "{" {
		i = e.statement(i)
	}
	return e.Func("", result), i
}
