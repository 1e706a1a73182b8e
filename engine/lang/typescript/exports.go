package typescript

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// export records what an export statement declares, or the names that it lists.
func (x *extractor) export(n syntax.Node, in scope) {
	in.exported = true
	switch {
	case n.Field("source").OK():
	case n.Field("declaration").OK():
		x.statement(n.Field("declaration"), in)
	case n.Field("value").OK():
		x.defaultExport(n.Field("value"), in)
	case n.Child("=").OK():
		x.defaultExport(n.Nth(0), in)
	case in.parent == 0:
		names, _ := specifiers(n.Child("export_clause"))
		for _, b := range names {
			x.exported[b.Name] = true
		}
	}
}

// defaultExport records the value that stands for the whole module.
func (x *extractor) defaultExport(value syntax.Node, in scope) {
	inner := unwrap(value)
	if inner.Kind() != "identifier" {
		x.value(in, cmp.Or(inner.Field("name").Text(), "default"), lang.Constant, value)
	} else if in.parent == 0 {
		x.exported[inner.Text()] = true
	}
}

// assignment records a CommonJS export, or a method put on a prototype.
func (x *extractor) assignment(n syntax.Node, in scope) {
	target, value := n.Field("left"), n.Field("right")
	for value.Kind() == "assignment_expression" {
		value = value.Field("right")
	}
	in.exported = true
	name, isExport := commonJSExport(target)
	switch {
	case !isExport:
		x.prototypeMethod(target, value, in)
	case isModule(value) || value.Text() == "void 0" || name == "__esModule":
		// A re-export, or what a compiler writes ahead of the real exports.
	case name != "":
		x.namedExport(name, value, in)
	case value.Kind() == "object":
		x.exportedObject(value, in)
	default:
		x.defaultExport(value, in)
	}
}

// exportedObject records each property of module.exports = {...} as an export.
func (x *extractor) exportedObject(object syntax.Node, in scope) {
	for n := range object.Named() {
		in.outer = n
		switch n.Kind() {
		case "shorthand_property_identifier":
			x.exported[n.Text()] = true
		case "method_definition":
			x.add(in, unquote(n.Field("name").Text()), lang.Function, n.Field("body"))
		case "pair":
			x.namedExport(unquote(n.Field("key").Text()), n.Field("value"), in)
		}
	}
}

func (x *extractor) namedExport(name string, value syntax.Node, in scope) {
	if value.Kind() == "identifier" {
		if x.exported[value.Text()] = true; value.Text() == name {
			return
		}
	}
	x.value(in, name, lang.Variable, value)
}

func (x *extractor) prototypeMethod(target, value syntax.Node, in scope) {
	class, ok := strings.CutSuffix(target.Field("object").Text(), ".prototype")
	if !ok || !isFunction(value) {
		return
	}
	// The method is declared outside the type's body, so it has a receiver and no parent.
	if name := target.Field("property").Text(); name != "" {
		delete(x.declared, declaration{name: name, kind: lang.Method})
		x.facts.Symbol(x.add(in, name, lang.Method, value.Field("body"))).Receiver = class
	}
}

// commonJSExport returns the name that an assignment to target exports: "" for module.exports itself.
func commonJSExport(target syntax.Node) (name string, ok bool) {
	if text := target.Text(); text == "module.exports" || text == "exports" {
		return "", true
	}
	object, name := target.Field("object").Text(), target.Field("property").Text()
	return name, name != "" && (object == "exports" || object == "module.exports")
}

// markExported applies the export lists, and hides the members of what stays private.
func (x *extractor) markExported() {
	for i := range x.facts.Symbols {
		s := &x.facts.Symbols[i]
		if s.Parent != 0 {
			s.Exported = s.Exported && x.facts.Symbol(s.Parent).Exported
		} else if s.Receiver == "" {
			s.Exported = s.Exported || x.exported[s.Name]
		}
	}
	for i := range x.facts.Symbols {
		if s := &x.facts.Symbols[i]; s.Receiver != "" {
			id := x.declared[declaration{name: s.Receiver, kind: lang.Function}]
			s.Exported = id == 0 || x.facts.Symbol(id).Exported
		}
	}
}
