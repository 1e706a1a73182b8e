package cfamily

import "corbel/engine/lang"

// declarations walks those of a file, a namespace or a class, from i to the end of the group.
func (e *extractor) declarations(i int) {
	for e.more(i) {
		if e.owner == e.namespace {
			e.macrosBefore(e.tokens[i].start)
		}
		i = max(e.declaration(i, i), e.after(i))
	}
}

// declaration walks the one at i, whose text begins at start, and returns the position after it.
func (e *extractor) declaration(start, i int) int {
	defer e.Close(e.Open())
	e.template = 0
	for e.is(i, keyword) && e.text(i) == "template" {
		end := e.angles(i+1, false)
		if end == 0 { // an instantiation declares nothing
			return e.until(i, ";", "{")
		}
		e.template, i = i+1, e.constraints(end)
	}
	if next := e.notDeclarator(start, i); next > i {
		return next
	}
	if end := e.wrappedFunction(start, i); end > 0 {
		return end
	}
	h := e.head(i)
	switch h.start = start; {
	case h.isFriend && e.text(e.until(i, ";", "{")) != "{", h.extern && e.text(h.end) == "template":
		return e.until(i, ";", ";")
	case e.text(h.end) == "{" && h.extern && !h.typed:
		e.declarations(h.end + 1)
		return e.after(h.end)
	case h.body > 0:
		if !e.record(&h) {
			return e.until(h.end, ";", ";")
		}
	case h.tagged && (h.typedef || e.text(h.end) == ";"):
		e.forward(&h)
	}
	for i = h.end; ; i++ {
		d := e.declarator(i)
		if !d.name.ok() {
			return i
		}
		if d.isFunction() && !h.typedef && !e.areArguments(&h, d.params) {
			i = e.function(&h, d)
		} else {
			i = e.variable(&h, d)
		}
		if e.text(i) != "," {
			return i
		}
	}
}

// notDeclarator walks what has no declarator, and returns i if something else stands there.
func (e *extractor) notDeclarator(start, i int) int {
	switch text, next := e.text(i), e.text(i+1); {
	case text == "@": // Objective-C, in a header
		if next == "interface" || next == "protocol" && e.text(e.until(i, ";", "@")) != ";" {
			for i = e.until(i+1, "@", "@"); !e.is(i, closer) && e.text(i+1) != "end"; {
				i = e.until(i+1, "@", "@")
			}
		}
		if e.is(i, closer) || e.is(i+1, closer) {
			return i
		}
		return i + 2
	case text == "static_assert" || text == "_Static_assert":
		return e.until(i, ";", ";")
	case !e.cpp:
	case text == "namespace" || text == "inline" && next == "namespace":
		return e.namespaceAt(i)
	case text == "using":
		return e.using(start, i)
	case text == "export" || text == "import" || text == "module":
		if text == "export" && next == "{" {
			e.declarations(i + 2)
		} else if text != "export" && e.owner == 0 && !e.is(e.until(i, ";", "("), opener) {
			return e.until(i, ";", ";")
		}
		if text == "export" {
			return i + 1
		}
	case text == "public" || text == "protected" || text == "private" || (text == "signals" || text == "Q_SIGNALS") && next == ":":
		e.hidden = text == "private" || e.owner != 0 && !e.facts.Symbol(e.owner).Exported
		return e.until(i, ":", ";")
	}
	if end := e.loneMacro(i); end > 0 && start == i {
		e.chain(i)
		return end
	}
	return i
}

// loneMacro returns the position after a macro that has its lines to itself and is no part of what follows, or 0.
func (e *extractor) loneMacro(i int) int {
	end := i + 1
	if !e.is(i, identifier) || !macroLike(e.text(i)) || e.isConstructor(name{i, i, end}) {
		return 0
	}
	if e.text(end) == "(" {
		end = e.after(end)
	}
	switch below := e.tokens[end].line - e.tokens[end-1].line; {
	case below == 0 || e.is(end, opener) || e.is(end, punctuation) && e.text(end) != "~":
		return 0
	case end > i+1 && e.wraps(i).name.ok():
		return 0
	case below == 1 && e.is(end, identifier) && !macroLike(e.text(end)) && e.text(end+1) == "(": // the type of a function's result
		if !e.is(end+2, identifier) || e.text(end+3) != ")" || e.text(end+4) != ";" {
			return 0
		}
	}
	return end
}

// constraints returns the position after a requires clause, if one starts at i.
func (e *extractor) constraints(i int) int {
	for more := e.text(i) == "requires"; more; more = e.text(i) == "&&" || e.text(i) == "||" {
		if i++; e.text(i) == "requires" {
			i = e.until(i, "{", ";")
		}
		if !e.is(i, closer) {
			i = max(e.after(i), e.name(i, false).end)
		}
	}
	return i
}

// declare adds a symbol whose text lies between two positions, and whose signature ends at a third.
func (e *extractor) declare(s lang.Symbol, start, signatureEnd, end int) lang.SymbolID {
	first := e.tokens[start]
	s.Line, s.EndLine = first.line, max(first.line, e.tokens[max(end-1, start)].line)
	s.Doc = e.doc(first.start, s.EndLine)
	if s.Signature == "" {
		s.Signature = spell(e.tokens[start:max(start, signatureEnd)])
	}
	id := e.facts.Add(s)
	if s.Receiver == "" && (s.Parent == 0 || e.facts.Symbol(s.Parent).Kind == lang.Module) {
		e.publish(id, s.Parent)
	}
	return id
}

// publish makes a symbol a member of a namespace, or of the global one for 0.
func (e *extractor) publish(id, namespace lang.SymbolID) {
	name := e.facts.Symbol(id).Name
	for ; namespace != 0; namespace = e.facts.Symbol(namespace).Parent {
		outer := e.facts.Symbol(namespace).Name
		if len(outer)+len(name) > lang.MaxSignature {
			return
		}
		name = outer + "." + name
	}
	e.facts.Declared = append(e.facts.Declared, lang.Declaration{Name: name, Symbol: id})
}

// within runs walk with references coming from id, and restores the place afterwards.
func (e *extractor) within(id lang.SymbolID, walk func()) {
	from, place, block := e.From, e.place, e.Open()
	e.From = id
	walk()
	e.From, e.place = from, place
	e.Close(block)
}

// bindTemplate makes the parameters of the template being declared those of id.
func (e *extractor) bindTemplate(id lang.SymbolID) {
	if e.template == 0 {
		return
	}
	i, end := e.template+1, e.angles(e.template, false)-1
	e.template = 0
	for position := 0; i < end; position, i = position+1, i+1 {
		param := ""
		for inDefault := false; i < end && e.text(i) != ","; i = max(e.after(i), e.angles(i, false)) {
			if inDefault = inDefault || e.text(i) == "="; !inDefault && e.is(i, identifier) {
				param = e.text(i)
			}
		}
		e.BindType(param, e.TypeParam(e.Symbol(id), position, lang.Unknown))
	}
}

// showsType reports whether other files can use a type or a constant that is declared here.
func (e *extractor) showsType() bool { return !e.hidden && (e.header || e.owner != e.namespace) }

// shows reports whether other files can use a function or a variable that is declared here.
func (e *extractor) shows(h *head) bool {
	return !e.hidden && (!h.static || e.header || e.owner != e.namespace)
}
