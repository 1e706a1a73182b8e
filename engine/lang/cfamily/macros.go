package cfamily

import (
	"strings"

	"corbel/engine/lang"
)

// macrosBefore declares those that are defined before an offset, and walks their bodies as code.
func (e *extractor) macrosBefore(offset int32) {
	for len(e.macros) > 0 && e.macros[0][0].start < offset {
		tokens := e.tokens
		e.macro(e.macros[0])
		e.tokens, e.macros = tokens, e.macros[1:]
	}
}

func (e *extractor) macro(definition []token) {
	first, last := definition[0], definition[len(definition)-1]
	s := lang.Symbol{Name: first.text, Kind: lang.Constant, Line: first.line, EndLine: last.line, Exported: e.header}
	s.Doc = e.doc(int32(strings.LastIndexByte(e.src[:first.start], '#')), first.line)
	e.tokens, _ = nest(definition, e.cpp)
	body, shown := 1, 1
	if e.text(1) == "(" && int(e.tokens[1].start) == int(first.start)+len(first.text) {
		s.Kind, body, shown = lang.Macro, e.after(1), e.after(1)
	} else if last.line == first.line {
		shown = len(e.tokens) - lookAhead
	}
	s.Signature = lang.Signature("#define " + spell(e.tokens[:shown]))
	id := e.facts.Add(s)
	e.publish(id, 0)
	// What stands between BEGIN_NAMESPACE and END_NAMESPACE seems global, and is reached through the namespace too.
	if e.text(body) == "namespace" && e.is(body+1, identifier) && e.text(body+2) == "{" && e.text(int(e.tokens[body+2].pair)) == "" {
		s.Name, s.Kind, s.Forward, s.Signature = e.text(body+1), lang.Module, true, "namespace "+e.text(body+1)
		e.publish(e.facts.Add(s), 0)
		return
	}
	e.within(id, func() {
		e.place = place{inCode: true}
		for i := 2; i < body; i++ {
			e.Bind(e.text(i), lang.Unknown)
			e.BindType(e.text(i), lang.Unknown)
		}
		for i := body; i < len(e.tokens)-lookAhead; i++ { // a name that is pasted together is not known
			if e.is(i, identifier) && (e.text(i-1) == "##" || e.text(i+1) == "##") {
				e.tokens[i].class = literal
			}
		}
		e.statements(body)
	})
}
