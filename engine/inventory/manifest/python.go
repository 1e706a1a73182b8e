package manifest

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	python "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"corbel/engine/document"
	"corbel/engine/lang/syntax"
	"corbel/engine/lazy"
)

var pythonGrammar = syntax.NewGrammar(python.Language())

// requirement matches a name, its extras, and its versions up to a marker, a URL or an option.
var requirement = lazy.Regexp(`^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:$|[;@\\]|--|\(?([<>=!~][^;)\\]*))`)

// PythonName spells a distribution's name as package indexes compare it.
func PythonName(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

func (m *Manifest) requirePython(spec string, dev bool, line int32) {
	if match := requirement().FindStringSubmatch(strings.TrimSpace(spec)); match != nil {
		version, _, _ := strings.Cut(match[2], "--")
		m.Dependencies = append(m.Dependencies, Dependency{Name: PythonName(match[1]), Version: strings.Join(strings.Fields(version), ""), Dev: dev, Line: line})
	}
}

func (m *Manifest) requireTables(runtime document.Value, dev ...document.Value) {
	m.require(runtime, false)
	for _, table := range dev {
		m.require(table, true)
	}
	for i := range m.Dependencies {
		m.Dependencies[i].Name = PythonName(m.Dependencies[i].Name)
	}
	m.Dependencies = slices.DeleteFunc(m.Dependencies, func(d Dependency) bool { return d.Name == "python" })
}

func readPyproject(m *Manifest, root document.Value) {
	project, tool := root.At("project"), root.At("tool")
	poetry := tool.At("poetry")
	m.Name = cmp.Or(project.At("name").Text, poetry.At("name").Text)
	require := func(list document.Value, dev bool) {
		for _, spec := range list.Items {
			m.requirePython(spec.Text, dev, spec.Line)
		}
	}
	require(project.At("dependencies"), false)
	for _, extra := range project.At("optional-dependencies").Items {
		require(extra, isDevGroup(extra.Key))
	}
	for _, group := range slices.Concat(root.At("dependency-groups").Items, tool.At("pdm", "dev-dependencies").Items) {
		require(group, true)
	}
	require(tool.At("uv", "dev-dependencies"), true)
	groups := []document.Value{poetry.At("dev-dependencies")}
	for _, group := range poetry.At("group").Items {
		groups = append(groups, group.At("dependencies"))
	}
	m.requireTables(poetry.At("dependencies"), groups...)
	m.Members = items(tool.At("uv", "workspace", "members"))
	m.Programs = slices.Concat(items(project.At("scripts")), items(project.At("gui-scripts")), items(poetry.At("scripts")))
	m.Tools = items(tool)
	if system := root.At("build-system"); system.OK() {
		m.Tools = append(m.Tools, Item{system.Key, "", system.Line})
	}
}

func readPipfile(m *Manifest, root document.Value) {
	m.requireTables(root.At("packages"), root.At("dev-packages"))
}

func readRequirements(m *Manifest, text string, dev bool) error {
	for i, line := range strings.Split(text, "\n") {
		spec, _, _ := strings.Cut(line, "#")
		m.requirePython(spec, dev, int32(i)+1)
	}
	return nil
}

func (m *Manifest) addConsoleScript(entry string, line int32) {
	if name, target, found := strings.Cut(entry, "="); found {
		m.Programs = append(m.Programs, Item{strings.TrimSpace(name), strings.TrimSpace(target), line})
	}
}

// readSetupConfig goes line by line, as INI libraries do not tell where a value was.
func readSetupConfig(m *Manifest, text string) error {
	var section, key string
	for i, line := range strings.Split(text, "\n") {
		number, value := int32(i)+1, strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			section, key = strings.Trim(value, "[]"), ""
			m.Tools = append(m.Tools, Item{strings.TrimPrefix(section, "tool:"), "", number})
			continue
		case line[0] == value[0]:
			key, value, _ = strings.Cut(value, "=")
			key = strings.TrimSpace(key)
		}
		value, _, _ = strings.Cut(value, " #")
		switch {
		case section == "metadata" && key == "name":
			m.Name = strings.TrimSpace(value)
		case section == "options" && key == "install_requires":
			m.requirePython(value, false, number)
		case section == "options.extras_require":
			m.requirePython(value, isDevGroup(key), number)
		case section == "options.entry_points" && key == "console_scripts":
			m.addConsoleScript(value, number)
		}
	}
	return nil
}

// readSetupScript reads the constant arguments of setup().
func readSetupScript(m *Manifest, text string) error {
	tree, err := pythonGrammar.Parse(text)
	if err != nil {
		return err
	}
	constants := map[string]syntax.Node{}
	strs := func(n syntax.Node) (found []syntax.Node) {
		for inner := range cmp.Or(constants[n.Text()], n).Descendants() {
			if holder := inner.Parent().Parent().Kind(); inner.Kind() == "string_content" && (holder == "list" || holder == "tuple") {
				found = append(found, inner)
			}
		}
		return found
	}
	for n := range tree.Root().Descendants() {
		name, value := n.Field("name").Text(), n.Field("value")
		switch {
		case n.Kind() == "assignment":
			constants[n.Field("left").Text()] = n.Field("right")
		case n.Kind() != "keyword_argument" || !strings.HasSuffix(n.Parent().Parent().Field("function").Text(), "setup"):
		case name == "name":
			m.Name = cmp.Or(constants[value.Text()], value).Child("string_content").Text()
		case name == "install_requires" || name == "tests_require" || name == "extras_require":
			for _, spec := range strs(value) {
				group := spec.Parent().Parent().Parent().Field("key").Text()
				m.requirePython(spec.Text(), name == "tests_require" || isDevGroup(group), spec.Line())
			}
		case name == "entry_points":
			for _, entry := range strs(value) {
				if strings.Contains(entry.Parent().Parent().Parent().Field("key").Text(), "_scripts") {
					m.addConsoleScript(entry.Text(), entry.Line())
				}
			}
		}
	}
	if tree.Gap != "" {
		return errors.New(tree.Gap)
	}
	return nil
}
