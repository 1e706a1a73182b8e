package typescript

import (
	"cmp"
	"slices"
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
		if n.Child("default").OK() {
			x.exportAs(n.Field("declaration").Field("name").Text(), "default", in)
		}
	case n.Field("value").OK():
		x.defaultExport(n.Field("value"), in)
	case n.Child("=").OK():
		x.defaultExport(n.Nth(0), in)
	default:
		names, _ := specifiers(n.Child("export_clause"))
		for _, b := range names {
			x.exportAs(b.Name, b.As, in)
		}
	}
}

// exportAs records that importers know a top-level name as another, or as itself.
func (x *extractor) exportAs(name, as string, in scope) {
	if in.parent == 0 && name != "" {
		x.exported[name] = true
		x.facts.Exports = append(x.facts.Exports, lang.Binding{Name: name, As: as})
	}
}

// defaultExport records the value that stands for the whole module.
func (x *extractor) defaultExport(value syntax.Node, in scope) {
	if callee := strings.TrimPrefix(value.Field("function").Text(), "React."); callee == "memo" || callee == "forwardRef" {
		if component := value.Field("arguments").Nth(0); component.Kind() == "identifier" {
			value = component // rendering the wrapper renders it
		}
	}
	name := unwrap(value).Text()
	if unwrap(value).Kind() != "identifier" {
		name = defaultName(value)
		x.value(in, name, lang.Constant, value)
	}
	x.exportAs(name, "default", in)
}

// defaultName is the name of the symbol for a default export.
func defaultName(value syntax.Node) string {
	return cmp.Or(unwrap(value).Field("name").Text(), "default")
}

// assignment records a CommonJS export, or a method.
func (x *extractor) assignment(n syntax.Node, in scope) {
	target, value := n.Field("left"), n.Field("right")
	for value.Kind() == "assignment_expression" {
		value = value.Field("right")
	}
	in.exported = true
	name, isExport := commonJSExport(target)
	switch {
	case !isExport:
		x.assignedMethod(target, value, in)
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
			x.exportAs(n.Text(), n.Text(), in)
		case "method_definition":
			x.add(in, unquote(n.Field("name").Text()), lang.Function, n.Field("body"))
		case "pair":
			x.namedExport(unquote(n.Field("key").Text()), n.Field("value"), in)
		}
	}
}

func (x *extractor) namedExport(name string, value syntax.Node, in scope) {
	if value.Kind() == "identifier" {
		if x.exportAs(value.Text(), name, in); value.Text() == name {
			return
		}
	}
	x.value(in, name, lang.Variable, value)
}

// topLevel returns the function, class or variable of a name at the top of the file, or 0.
func (x *extractor) topLevel(name string) (id lang.SymbolID) {
	for _, kind := range [...]lang.Kind{lang.Function, lang.Class, lang.Variable, lang.Constant} {
		id = cmp.Or(id, x.declared[declaration{name: name, kind: kind}])
	}
	return id
}

// receiverOf returns the A of A.m and of A.prototype.m.
func receiverOf(target syntax.Node) string {
	return strings.TrimSuffix(target.Field("object").Text(), ".prototype")
}

// assignedMethod records a function that is put on a prototype, or on something that the file declares.
func (x *extractor) assignedMethod(target, value syntax.Node, in scope) {
	class := receiverOf(target)
	if !isFunction(value) || class == target.Field("object").Text() && x.topLevel(class) == 0 {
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
			id := x.topLevel(s.Receiver)
			s.Exported = id == 0 || x.facts.Symbol(id).Exported
		}
	}
	// A symbol that keeps its name is found without help.
	x.facts.Exports = slices.DeleteFunc(x.facts.Exports, func(b lang.Binding) bool {
		return b.Name == b.As && b.As != "default" && x.topLevel(b.Name) != 0
	})
}
