package cfamily

import "corbel/engine/lang"

// statements walks from i to the end of the group.
func (e *extractor) statements(i int) {
	defer e.Close(e.Open())
	for e.more(i) {
		i = e.statement(i)
	}
}

// statement walks the one at i, or its first part, and returns a later position.
func (e *extractor) statement(i int) int {
	switch text := e.text(i); {
	case text == "{":
		e.statements(i + 1)
		return e.after(i)
	case text == ";" || text == ",":
		return i + 1
	case e.is(i, identifier) && e.text(i+1) == ":": // a label
		return i + 2
	case !e.is(i, keyword):
	case text == "if" || text == "while" || text == "switch" || text == "for" || text == "catch":
		return e.control(i)
	case text == "else" || text == "do" || text == "try" || text == "default":
		return i + 1
	case text == "goto":
		return e.until(i, ";", ";")
	case text == "using":
		return e.using(i, i)
	case text == "namespace" && e.text(i+2) == "=":
		return e.namespaceAt(i)
	case text == "case":
		_, next := e.chain(i + 1)
		return e.until(next, ":", ";")
	}
	if e.text(i) == ":" {
		return i + 1
	}
	if next := e.local(i, false); next > i {
		return next
	}
	for { // a word after a whole operand starts a statement, as after a macro with no semicolon
		_, next := e.chain(i)
		isOperand := e.is(i, identifier)
		if i = max(next, e.after(i)); !e.more(i) || e.text(i) == ";" || isOperand && (e.tokens[i].class >= identifier || e.text(i) == "{") {
			return i
		}
	}
}

// control walks the parentheses of a statement such as if or for, and its block.
func (e *extractor) control(i int) int {
	isLoop, isCatch := e.text(i) == "for", e.text(i) == "catch"
	if i++; e.text(i) == "constexpr" {
		i++
	}
	if e.text(i) != "(" {
		return i
	}
	block, next := e.Open(), e.after(i)
	if isCatch {
		e.parameters(i, true)
	} else {
		e.rest(max(i+1, e.local(i+1, !isLoop)))
	}
	if isLoop && e.text(next) == "{" { // other locals last to the end of the block around, so that they reach an else
		next = e.statement(next)
		e.Close(block)
	}
	return next
}

// local walks a declaration inside code, and returns i if none starts there.
func (e *extractor) local(i int, needsValue bool) int {
	if e.is(i, identifier) {
		switch next := e.tokens[i+1]; next.text {
		case "::", "<", "*", "&", "&&":
		case "(":
			if e.text(i+2) != "*" || e.text(e.after(i+1)) != "(" {
				return i
			}
		default:
			if next.class < identifier || next.line > e.tokens[i].line && macroLike(e.text(i)) {
				return i
			}
		}
	}
	h := e.head(i)
	if !h.typed {
		return i
	}
	if h.body > 0 {
		e.localRecord(&h)
		i = h.end
	}
	for at := h.end; ; at = i + 1 {
		if h.auto && e.text(at) == "[" {
			return e.bindings(at)
		}
		if h.auto && e.is(at, punctuation) && e.text(at+1) == "[" {
			return e.bindings(at + 1)
		}
		d := e.declarator(at)
		next := e.text(d.end)
		hasValue := next == "=" || next == "{" || next == ":"
		if !d.name.simple() || !hasValue && (needsValue || next != ";" && next != "," && e.tokens[d.end].class < identifier) {
			return i
		}
		if i = e.localVariable(&h, d); e.text(i) != "," {
			return i
		}
	}
}

func (e *extractor) localVariable(h *head, d declarator) (end int) {
	word, next := e.text(d.name.start), e.text(d.end)
	if h.extern || d.isFunction() && !e.cpp && !h.typedef {
		e.localExtern(h, d)
		return d.end
	}
	if h.base.ok() && h.body == 0 && !d.pointer && !h.typedef && (d.isFunction() || next == "{") {
		h.known = e.refer(h.base, lang.Calls, true)
	}
	var t lang.ExprID
	if d.isFunction() && !h.typedef {
		if t = e.typeOf(h); h.auto {
			t = e.group(d.params)
		} else {
			e.group(d.params)
		}
	} else {
		t = e.declaredType(h, d)
	}
	if e.bounds(d); h.typedef {
		e.BindType(word, t)
	} else {
		e.Bind(word, t)
	}
	if next != "=" && next != "{" && next != ":" {
		return d.end
	}
	value, end := e.expression(d.end)
	if h.auto && next == ":" {
		e.Assign(word, e.element(value))
	} else if h.auto {
		e.Assign(word, value)
	}
	return end
}

func (e *extractor) inFunction() bool {
	return e.From != 0 && e.facts.Symbol(e.From).Kind <= lang.Method
}

// localExtern declares a prototype or an extern variable that stands inside a function.
func (e *extractor) localExtern(h *head, d declarator) {
	if !e.inFunction() {
		return
	}
	s := lang.Symbol{Name: e.text(d.name.start), Kind: lang.Variable, Parent: e.namespace, Exported: true, Forward: true}
	if d.isFunction() {
		s.Kind = lang.Function
	}
	e.declare(s, h.start, d.end, d.end)
}

// localRecord walks a type inside code. Only a class of C++ is a symbol, as it can have methods.
func (e *extractor) localRecord(h *head) {
	if e.cpp && h.base.ok() && e.inFunction() && e.text(h.record) != "enum" {
		e.within(e.From, func() {
			e.owner, e.hidden, e.inCode, e.fixture = e.From, true, false, lang.Unknown
			e.record(h)
		})
		e.BindType(e.text(h.base.last), h.known)
		return
	}
	if h.base.ok() {
		e.BindType(e.text(h.base.last), e.Outside())
	}
	if h.known = e.Outside(); e.text(h.record) != "enum" {
		e.statements(h.body + 1)
		return
	}
	for i := h.body; !e.is(i, closer); i = e.until(i+1, ",", ",") {
		e.Bind(e.text(i+1), h.known)
	}
}

// bindings walks "[key, value] = pair".
func (e *extractor) bindings(open int) int {
	value, end := e.expression(e.after(open))
	if e.text(e.after(open)) == ":" {
		value = e.element(value)
	}
	for i, position := open+1, 0; e.is(i, identifier); i, position = i+2, position+1 {
		t := lang.Unknown
		if position < 2 {
			t = e.Member(value, [...]string{"first", "second"}[position])
		}
		if e.Bind(e.text(i), t); e.text(i+1) != "," {
			break
		}
	}
	return end
}
