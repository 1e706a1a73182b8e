package python

import (
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// addImports adds an Import for each name that the module imports, at any depth.
// It returns the position of the first that each statement or call gave.
//
// `import a.b` binds the module as "a.b". `from a import b` has the Spec "a" and
// binds the name b, which may turn out to be a submodule.
func addImports(facts *lang.Facts, module syntax.Node) map[syntax.Node]int {
	var found []lang.Import
	first := map[syntax.Node]int{}
	loaders := []string{"__import__", "importlib.import_module"}
	for n := range module.Descendants() {
		switch n.Kind() {
		case "import_statement", "import_from_statement", "future_import_statement":
			first[n] = len(found)
			for _, imp := range statementImports(n) {
				found = append(found, imp)
				if loader := loaderName(imp); loader != "" && !slices.Contains(loaders, loader) {
					loaders = append(loaders, loader)
				}
			}
		case "assignment":
			if n.Field("left").Text() == "pytest_plugins" {
				found = append(found, plugins(n)...)
			}
		case "call":
			if slices.Contains(loaders, n.Field("function").Text()) {
				if spec := loadedModule(n); spec != "" {
					first[n] = len(found)
					found = append(found, lang.Import{Spec: spec, Line: n.Line(), Flags: importFlags(n) | lang.Dynamic})
				}
			}
		}
	}
	facts.Imports = found
	return first
}

func statementImports(statement syntax.Node) []lang.Import {
	from := dottedName(statement.Field("module_name"))
	if statement.Kind() == "future_import_statement" {
		from = "__future__"
	}
	var found []lang.Import
	flags := importFlags(statement)
	for n := range statement.Named() {
		binding := lang.Binding{Name: dottedName(n), As: dottedName(n)}
		switch {
		case n.Kind() == "wildcard_import":
			binding.As = ""
		case n.Kind() == "aliased_import":
			binding = lang.Binding{Name: dottedName(n.Field("name")), As: n.Field("alias").Text()}
		case n.FieldName() != "name":
			continue
		}
		spec := from
		if statement.Kind() == "import_statement" {
			spec, binding.Name = binding.Name, ""
		}
		if spec != "" {
			found = append(found, lang.Import{Spec: spec, Line: statement.Line(), Flags: flags, Names: []lang.Binding{binding}})
		}
	}
	return found
}

// dottedName drops the spaces and line continuations that a module's name may hold.
func dottedName(n syntax.Node) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || r == '\\' {
			return -1
		}
		return r
	}, n.Text())
}

// loaderName returns the name under which imp makes importlib.import_module callable, if it does.
func loaderName(imp lang.Import) string {
	switch binding := imp.Names[0]; {
	case imp.Spec == "importlib" && binding.Name == "import_module":
		return binding.As
	case imp.Spec == "importlib" && binding.Name == "":
		return binding.As + ".import_module"
	}
	return ""
}

// loadedModule returns the module that a call of a loader names, or "" if only running it can tell.
func loadedModule(call syntax.Node) string {
	spec, ok := literal(argument(call, 0, "name"))
	name := strings.TrimLeft(spec, ".")
	if !ok || argument(call, 4, "level").OK() || !isDottedName(name) {
		return ""
	}
	anchor := argument(call, 1, "package")
	if name == spec || anchor.Text() == "__package__" || anchor.Text() == "__name__" {
		return spec
	}
	base, ok := literal(anchor)
	parts := strings.Split(base, ".")
	keep := len(parts) - (len(spec) - len(name) - 1)
	if !ok || keep < 1 || !isDottedName(base) {
		return ""
	}
	return strings.Join(append(parts[:keep], name), ".")
}

func isDottedName(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !isIdentifier(part) })
}

func importFlags(n syntax.Node) lang.ImportFlags {
	var flags lang.ImportFlags
	for ; n.OK(); n = n.Parent() {
		switch {
		case n.Kind() == "function_definition":
			flags |= lang.Dynamic
		case n.FieldName() == "consequence" && onlyForTypes(n.Parent().Field("condition")):
			flags |= lang.TypeOnly
		case n.FieldName() == "alternative":
			if condition := n.Parent().Field("condition"); condition.Kind() == "not_operator" && onlyForTypes(condition.Field("argument")) {
				flags |= lang.TypeOnly
			}
		}
	}
	return flags
}

// onlyForTypes reports whether a condition can hold only for a type checker.
func onlyForTypes(condition syntax.Node) bool {
	switch condition.Kind() {
	case "identifier", "attribute":
		return lastName(condition.Text()) == "TYPE_CHECKING"
	case "parenthesized_expression":
		return onlyForTypes(condition.Nth(0))
	case "boolean_operator":
		return condition.Child("and").OK() && (onlyForTypes(condition.Field("left")) || onlyForTypes(condition.Field("right")))
	}
	return false
}
