package typescript

import (
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
	"corbel/engine/lazy"
)

// imports records the imports of the current part, at any depth.
func (x *extractor) imports() {
	for n := range x.root.Descendants() {
		switch n.Kind() {
		case "import_statement":
			x.importStatement(n)
		case "export_statement":
			x.reexport(n)
		case "call_expression":
			x.importCall(n)
		case "identifier", "type_identifier":
			if n.Text() == respelledImport {
				x.respelledImport(n)
			}
		case "comment":
			x.reference(n)
		}
	}
}

func (x *extractor) addImport(n syntax.Node, spec string, flags lang.ImportFlags, names []lang.Binding) {
	if spec != "" {
		x.importAt[n] = len(x.facts.Imports)
		x.facts.Imports = append(x.facts.Imports, lang.Import{Spec: spec, Line: x.line(n), Flags: flags, Names: names})
	}
}

func (x *extractor) importStatement(n syntax.Node) {
	var flags lang.ImportFlags
	if n.Child("type").OK() || n.Child("typeof").OK() {
		flags = lang.TypeOnly
	}
	if clause := n.Child("import_require_clause"); clause.OK() {
		if n.Parent().Kind() == "export_statement" {
			flags |= lang.Reexport
		}
		x.addImport(n, x.literal(clause.Field("source")), flags|lang.CommonJS, []lang.Binding{{As: clause.Nth(0).Text()}})
		return
	}
	var names []lang.Binding
	for c := range n.Child("import_clause").Named() {
		switch c.Kind() {
		case "identifier":
			names = append(names, lang.Binding{Name: "default", As: c.Text()})
		case "namespace_import":
			names = append(names, lang.Binding{As: c.Nth(0).Text()})
		case "named_imports":
			listed, typeOnly := specifiers(c)
			if len(names) == 0 {
				flags |= typeOnly
			}
			names = append(names, listed...)
		}
	}
	x.addImport(n, x.literal(n.Field("source")), flags, names)
}

func (x *extractor) reexport(n syntax.Node) {
	source := n.Field("source")
	if !source.OK() {
		return
	}
	names, flags := specifiers(n.Child("export_clause"))
	if group := n.Child("namespace_export"); group.OK() {
		_, name, _ := strings.Cut(group.Text(), "as")
		names = []lang.Binding{{As: unquote(strings.TrimSpace(name))}}
	} else if n.Child("*").OK() {
		names = []lang.Binding{{Name: "*"}}
	}
	if n.Child("type").OK() || strings.HasPrefix(x.written(n, source), "export type ") {
		flags = lang.TypeOnly
	}
	x.addImport(n, x.literal(source), flags|lang.Reexport, names)
}

// specifiers reads a list such as { a, type b as c }. The flag is TypeOnly if every name is marked so.
func specifiers(list syntax.Node) (names []lang.Binding, flags lang.ImportFlags) {
	types := 0
	for s := range list.Named() {
		name := unquote(s.Field("name").Text())
		if name == "" {
			continue
		}
		binding := lang.Binding{Name: name, As: name}
		if alias := s.Field("alias"); alias.OK() {
			binding.As = unquote(alias.Text())
		}
		if s.Child("type").OK() {
			types++
		}
		names = append(names, binding)
	}
	if types > 0 && types == len(names) {
		flags = lang.TypeOnly
	}
	return names, flags
}

func (x *extractor) respelledImport(n syntax.Node) {
	start, _ := n.Span()
	if rest, ok := strings.CutPrefix(x.src[start:], "import("); ok {
		argument, _, _ := strings.Cut(rest, ")")
		x.addImport(n, unquote(strings.TrimSpace(argument)), lang.TypeOnly, nil)
	}
}

var referencePath = lazy.Regexp(`^///\s*<reference\s+path\s*=\s*["']([^"']+)["']`)

// reference reads a /// <reference path> directive, which counts only above all code.
func (x *extractor) reference(comment syntax.Node) {
	if !strings.HasPrefix(comment.Text(), "///") || comment.Parent() != x.root {
		return
	}
	m := referencePath().FindStringSubmatch(comment.Text())
	if m == nil {
		return
	}
	if first := firstStatement(x.root); first.OK() && first.Line() <= comment.Line() {
		return
	}
	// The path is relative even without a leading dot.
	spec := m[1]
	if !isRelative(spec) && spec[0] != '/' {
		spec = "./" + spec
	}
	x.addImport(comment, spec, lang.TypeOnly, nil)
}

// literal returns the value of a string, or of a template with no substitution; else "".
func (p part) literal(n syntax.Node) string {
	if n.Kind() == "string" || n.Kind() == "template_string" && !n.Child("template_substitution").OK() {
		return unquote(p.written(n, syntax.Node{}))
	}
	return ""
}

func unquote(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && strings.ContainsRune("\"'`", rune(text[0])) {
		return text[1:last]
	}
	return text
}
