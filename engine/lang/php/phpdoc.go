package php

import (
	"iter"
	"maps"
	"strings"

	"corbel/engine/lang"
)

// maxDocType is the length of the longest type that is read from a doc comment.
const maxDocType = 300

// tagged returns the type that a doc comment gives with a tag such as "@param".
// If variable is not empty, the tag must be about it, or a @var that names none.
func (e *extractor) tagged(comment, tag, variable string) lang.ExprID {
	for {
		_, after, found := strings.Cut(comment, tag)
		if comment = after; !found {
			return lang.Unknown
		}
		if after == "" || after[0] != ' ' && after[0] != '\t' { // another tag, such as @param-out
			continue
		}
		line, _, _ := strings.Cut(after[:min(len(after), maxDocType)], "\n")
		text, rest := cutOutside(strings.TrimLeft(line, " \t"), " \t*")
		name, _ := cutOutside(strings.TrimLeft(rest, " \t&"), " \t*")
		switch {
		case text == variable && text != "": // @var $cart Cart
			return e.docType(name)
		case variable == "" || name == variable || tag == "@var" && !strings.HasPrefix(name, "$"):
			return e.docType(text)
		}
	}
}

// cutOutside cuts text at the first of chars that no brackets enclose.
func cutOutside(text, chars string) (before, after string) {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '<' || c == '(' || c == '{':
			depth++
		case c == '>' || c == ')' || c == '}':
			depth--
		case depth <= 0 && strings.IndexByte(chars, c) >= 0:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// docType reads a type such as ?Cart, Cart|null, Item[] or array<int, Item>. The last
// argument of a generic type is taken as what it holds. A comment adds no import.
func (e *extractor) docType(text string) lang.ExprID {
	text = strings.TrimLeft(text, "? ")
	if first, rest := cutOutside(text, "|&"); rest != "" {
		if text[len(first)] == '&' {
			return e.Either(e.docType(first), e.docType(rest))
		}
		return e.Union(e.docType(first), e.docType(rest))
	}
	if item, ok := strings.CutSuffix(text, "[]"); ok {
		return e.listOf(e.docType(item))
	}
	if strings.HasPrefix(text, "(") {
		return e.docType(strings.TrimSuffix(text[1:], ")"))
	}
	if generic, arguments, ok := strings.Cut(text, "<"); ok {
		var args []lang.ExprID
		for arg, rest := "", strings.TrimSuffix(arguments, ">"); rest != "" || args == nil; args = append(args, e.docType(arg)) {
			arg, rest = cutOutside(rest, ",")
		}
		switch generic {
		case "class-string":
			return args[0]
		case "array", "list", "iterable", "non-empty-array", "non-empty-list":
			return e.listOf(args[len(args)-1])
		}
		return e.Either(e.listOf(args[len(args)-1]), e.Apply(e.docName(generic), args...))
	}
	return e.docName(strings.TrimSpace(text))
}

func (e *extractor) docName(name string) lang.ExprID {
	if param, ok := e.templates[name]; ok {
		return param
	}
	switch name {
	case "static", "$this":
		return e.OwnClass(e.Symbol(e.class.id))
	case "self":
		return e.Symbol(e.class.id)
	case "array", "list", "iterable":
		return e.listOf(lang.Unknown)
	case "", "mixed", "object", "null":
		return lang.Unknown
	case "string", "int", "float", "bool", "false", "true", "void", "callable":
		return e.Outside()
	}
	if a := e.aliases[keyOf(aClass, name)]; a != nil {
		a.asName = true
		return e.Import(a.index, name)
	}
	full := e.qualify(name)
	last := lastPart(full)
	if a := e.aliases[keyOf(aClass, last)]; a != nil && e.facts.Imports[a.index].Spec == full {
		return e.docName(last)
	} else if i, ok := e.imported[full]; ok {
		return e.Import(i, last)
	} else if isBuiltIn(strings.ToLower(full)) {
		return e.Outside()
	} else if a == nil && full == e.namespace+last {
		return e.NameIn(e.module, last)
	}
	return lang.Unknown
}

// tagLines yields what follows each use of a tag, or of its forms with a suffix such as -read.
func tagLines(comment, tag string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(comment) {
			if _, after, found := strings.Cut(line, tag); found {
				_, after = cutOutside(after[:min(len(after), maxDocType)], " \t")
				if !yield(strings.TrimSpace(after)) {
					return
				}
			}
		}
	}
}

// declareTemplates takes up the @template tags of a class or function, until its result is called.
func (e *extractor) declareTemplates(comment string, owner lang.SymbolID) (leave func()) {
	outer, i := e.templates, 0
	for line := range tagLines(comment, "@template") {
		if i == 0 {
			e.templates = map[string]lang.ExprID{}
			maps.Copy(e.templates, outer)
		}
		name, rest := cutOutside(line, " \t*")
		bound := lang.Unknown
		if rest, ok := strings.CutPrefix(rest, "of "); ok {
			rest, _ = cutOutside(rest, " \t*")
			bound = e.docType(rest)
		}
		e.templates[name] = e.TypeParam(e.Symbol(owner), i, bound)
		i++
	}
	return func() { e.templates = outer }
}

// magicMembers returns what a class has by its @property, @method and @mixin tags.
func (e *extractor) magicMembers(comment string) (all lang.ExprID) {
	for line := range tagLines(comment, "@mixin") {
		mixin, _ := cutOutside(line, " \t*")
		all = e.Either(all, e.docType(mixin))
	}
	for line := range tagLines(comment, "@property") {
		text, rest := cutOutside(line, " \t")
		name, _ := cutOutside(strings.TrimSpace(rest), " \t*")
		all = e.Field(name, e.docType(text), all)
	}
	for line := range tagLines(comment, "@method") {
		head, _, _ := strings.Cut(line, "(")
		if at := strings.LastIndexByte(head, ' '); at > 0 {
			all = e.Field(head[at+1:], e.Func("", e.docType(strings.TrimPrefix(head[:at], "static "))), all)
		}
	}
	return all
}
