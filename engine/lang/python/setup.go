package python

import (
	"errors"
	"path"
	"strings"

	"gopkg.in/ini.v1"

	"corbel/engine/lang/syntax"
)

// readINI reads setuptools' and pytest's sections of setup.cfg, pytest.ini or tox.ini.
func readINI(p *project, text string) (bool, error) {
	if !strings.Contains(text, "[metadata]") && !strings.Contains(text, "[options") && !strings.Contains(text, "pytest]") {
		return false, nil
	}
	options := ini.LoadOptions{AllowPythonMultilineValues: true, SkipUnrecognizableLines: true, IgnoreInlineComment: true, IgnoreContinuation: true}
	file, err := ini.LoadSources(options, []byte(withoutComments(text)))
	if err != nil {
		return false, err
	}
	value := func(section, key string) string { return strings.TrimSpace(file.Section(section).Key(key).Value()) }
	list := func(section, key string) []string {
		return strings.FieldsFunc(value(section, key), func(r rune) bool { return r == '\n' || r == ',' })
	}
	p.describe(value("metadata", "name"), value("metadata", "description"))
	for _, entry := range list("options", "package_dir") {
		name, dir, _ := strings.Cut(entry, "=")
		p.addPackageDir(strings.TrimSpace(name), dir)
	}
	p.addSourceRoots(value("options.packages.find", "where"))
	p.require(list("options", "install_requires")...)
	p.addPythonPath(value("pytest", "pythonpath") + " " + value("tool:pytest", "pythonpath"))
	return true, nil
}

// withoutComments drops blank and comment lines, which Python allows inside a value of several lines.
func withoutComments(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if bare := strings.TrimSpace(line); bare != "" && bare[0] != '#' && bare[0] != ';' {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// addPythonPath adds the folders of pytest's pythonpath, written as one string.
func (p *project) addPythonPath(dirs string) {
	p.extraRoots = append(p.extraRoots, p.folders(strings.Fields(dirs)...)...)
}

// readSetupScript reads the constant arguments of setup(), and runs nothing.
func readSetupScript(p *project, text string) (bool, error) {
	if !strings.Contains(text, "setuptools") && !strings.Contains(text, "distutils") && !strings.Contains(text, "skbuild") {
		return false, nil
	}
	tree, err := parser.Parse(text)
	if err != nil {
		return false, err
	}
	constants := map[string]syntax.Node{}
	for statement := range ownStatements(tree.Root()) {
		for target, assignment := range assignments(statement) {
			constants[target.Text()] = assignment.Field("right")
		}
	}
	for n := range tree.Root().Descendants() {
		if n.Kind() == "call" {
			readSetupCall(p, n, constants)
		}
	}
	if tree.Gap != "" {
		return true, errors.New(tree.Gap)
	}
	return true, nil
}

func readSetupCall(p *project, call syntax.Node, constants map[string]syntax.Node) {
	value := func(position int, keyword string) syntax.Node {
		n := argument(call, position, keyword)
		if constant, ok := constants[n.Text()]; ok {
			return constant
		}
		return n
	}
	text := func(n syntax.Node) string {
		if text, ok := literal(n); ok {
			return text
		}
		return ""
	}
	list := func(keyword string) []string {
		texts, _ := literals(value(-1, keyword))
		return texts
	}
	switch lastName(call.Field("function").Text()) {
	case "find_packages", "find_namespace_packages":
		p.addSourceRoots(text(value(0, "where")))
	case "setup":
		p.describe(text(value(-1, "name")), text(value(-1, "description")))
		for pair := range value(-1, "package_dir").Named() {
			if name, ok := literal(pair.Field("key")); ok {
				p.addPackageDir(name, text(pair.Field("value")))
			}
		}
		p.provide(append(list("packages"), list("py_modules")...)...)
		p.require(list("install_requires")...)
	}
}

// readRequirements records the distributions in a requirements file, and imports from the folders that it installs.
func readRequirements(p *project, text string) (bool, error) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		editable := strings.HasPrefix(line, "-e") || strings.HasPrefix(line, "--editable")
		if !editable && !strings.HasPrefix(line, ".") {
			p.require(line)
			continue
		}
		dir, _, _ := strings.Cut(strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(line, "--editable"), "-e"), " ="), "[")
		p.extraRoots = append(p.extraRoots, p.folders(path.Join(dir, "src"), dir)...)
	}
	return true, nil
}
