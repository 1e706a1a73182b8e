package jvm

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

// The forms of a mention's Spec, besides a dotted name.
const (
	// extensionMark comes before a name that follows a receiver, in mentions and in declarations.
	extensionMark = "."
	// callMark follows a name that is called.
	callMark = "()"
)

// file is what the extractors of both languages share.
type file struct{ *nominal.Writer }

func (f file) addImport(spec, alias string, wildcard bool, line int32) {
	if spec == "" {
		return
	}
	_, name := nominal.Split(spec)
	binding := lang.Binding{Name: name, As: name}
	if wildcard {
		binding = lang.Binding{Name: "*"}
	} else if alias != "" {
		binding.As = alias
	}
	f.AddImport(lang.Import{Spec: spec, Line: line, Names: []lang.Binding{binding}})
}

// namedType records and returns the type of a dotted name.
func (f file) namedType(kind lang.RefKind, dotted string, line int32) lang.ExprID {
	head, rest, _ := strings.Cut(dotted, ".")
	t, local := f.LocalType(head)
	if local {
		return t
	}
	if own := f.OwnType(head); own != 0 {
		t = f.Symbol(own)
		for name := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
			t = f.Member(t, name)
		}
	} else if t, _ = f.Imported(dotted); t == lang.Unknown {
		_, name := nominal.Split(dotted)
		t = f.Mention(dotted, name, line)
	}
	f.Ref(kind, t, line)
	return t
}

// foreign reports whether only another file, and no import, can declare a bare name.
func (f file) foreign(name string) bool {
	_, imported := f.Imported(name)
	_, local := f.Local(name)
	return !imported && !local && !f.OwnMember(name) && f.OwnType(name) == 0
}

// qualified returns the mention of a type that an expression names with its package, or Unknown.
// chain is a selection whose first child is what it selects from.
func (f file) qualified(chain syntax.Node, name string, line int32) lang.ExprID {
	if !nominal.Capitalised(name) {
		return lang.Unknown
	}
	spec, part := name, chain.Nth(0)
	for ; part.Kind() == chain.Kind() && !nominal.Capitalised(part.Nth(1).Text()); part = part.Nth(0) {
		spec = identifier(part.Nth(1)) + "." + spec
	}
	if part.Kind() != "identifier" || nominal.Capitalised(part.Text()) || !f.foreign(identifier(part)) {
		return lang.Unknown
	}
	return f.Mention(identifier(part)+"."+spec, name, line)
}

// dotted spells a name without its spaces, comments, annotations and type arguments.
func dotted(node syntax.Node) (name string) {
	if kind := node.Kind(); kind == "identifier" || kind == "type_identifier" {
		return identifier(node)
	}
	for child := range node.Named() {
		switch child.Kind() {
		case "identifier", "type_identifier", "scoped_identifier", "scoped_type_identifier", "generic_type", "qualified_identifier":
			if part := dotted(child); part != "" {
				name = nominal.Join(name, part)
			}
		}
	}
	return name
}

// identifier is a name without its mark, and without the backticks that Kotlin allows around it.
func identifier(node syntax.Node) string {
	return strings.Trim(strings.TrimPrefix(node.Text(), nameMark), "`")
}

// signature is a declaration up to body, or whole, without the annotations among its modifiers.
func signature(node, body syntax.Node) string {
	head, modifiers := node.TextBefore(body), node.Child("modifiers")
	if strings.Contains(modifiers.Text(), "@") {
		start, _ := node.Span()
		_, end := modifiers.Span()
		keywords := ""
		for modifier := range modifiers.Children() {
			if !strings.HasSuffix(modifier.Kind(), "annotation") && !modifier.IsComment() {
				keywords += modifier.Text() + " "
			}
		}
		head = keywords + head[min(end-start, len(head)):]
	}
	return lang.Signature(strings.TrimRight(head, "=; \t\n"))
}

// has reports whether a declaration has a modifier.
func has(node syntax.Node, keyword string) bool {
	for modifier := range node.Child("modifiers").Children() {
		if modifier.Text() == keyword {
			return true
		}
	}
	return false
}
