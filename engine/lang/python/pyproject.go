package python

import (
	"maps"
	"path"
	"slices"

	"corbel/engine/document"
)

// setting is a value in a TOML document. One that is missing or of another type reads as empty.
type setting struct{ value any }

func (s setting) table() map[string]any {
	table, _ := s.value.(map[string]any)
	return table
}

func (s setting) at(keys ...string) setting {
	for _, key := range keys {
		s = setting{s.table()[key]}
	}
	return s
}

func (s setting) keys() []string { return slices.Sorted(maps.Keys(s.table())) }

func (s setting) text() string {
	text, _ := s.value.(string)
	return text
}

// items returns the elements of an array, or else the value itself.
func (s setting) items() []setting {
	values, ok := s.value.([]any)
	if !ok {
		return []setting{s}
	}
	items := make([]setting, len(values))
	for i, value := range values {
		items[i] = setting{value}
	}
	return items
}

func (s setting) texts() []string {
	var texts []string
	for _, item := range s.items() {
		if text := item.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func readPyproject(p *project, text string) (bool, error) {
	var tables map[string]any
	if err := document.DecodeTOML(text, &tables); err != nil {
		return false, err
	}
	root := setting{tables}
	metadata, tool := root.at("project"), root.at("tool")
	p.describe(metadata.at("name").text(), metadata.at("description").text())
	p.require(metadata.at("dependencies").texts()...)
	for _, groups := range []setting{metadata.at("optional-dependencies"), root.at("dependency-groups"), tool.at("pdm", "dev-dependencies")} {
		for _, group := range groups.keys() {
			p.require(groups.at(group).texts()...)
		}
	}

	readSetuptools(p, tool.at("setuptools"))
	readPoetry(p, tool.at("poetry"))
	readHatch(p, tool.at("hatch", "build"))
	readHatch(p, tool.at("hatch", "build", "targets", "wheel"))
	p.describe(tool.at("flit", "metadata", "module").text(), "")
	p.provide(tool.at("flit", "module", "name").texts()...)
	p.provide(tool.at("uv", "build-backend", "module-name").texts()...)
	p.require(tool.at("uv", "sources").keys()...)
	p.addSourceRoots(tool.at("uv", "build-backend", "module-root").text(), tool.at("pdm", "build", "package-dir").text(),
		tool.at("maturin", "python-source").text())
	for _, pytest := range []setting{tool.at("pytest"), tool.at("pytest", "ini_options")} {
		p.addPythonPath(pytest.at("pythonpath").text())
		p.extraRoots = append(p.extraRoots, p.folders(pytest.at("pythonpath").texts()...)...)
	}
	return true, nil
}

func readSetuptools(p *project, setuptools setting) {
	dirs := setuptools.at("package-dir")
	for _, name := range dirs.keys() {
		p.addPackageDir(name, dirs.at(name).text())
	}
	p.addSourceRoots(setuptools.at("packages", "find", "where").texts()...)
	p.provide(slices.Concat(setuptools.at("packages").texts(), setuptools.at("py-modules").texts(),
		setuptools.at("packages", "find", "include").texts())...)
}

func readPoetry(p *project, poetry setting) {
	p.describe(poetry.at("name").text(), poetry.at("description").text())
	for _, entry := range poetry.at("packages").items() {
		p.addSourceRoots(entry.at("from").text())
		p.provide(entry.at("include").texts()...)
	}
	p.require(poetry.at("dependencies").keys()...)
	p.require(poetry.at("dev-dependencies").keys()...)
	for _, group := range poetry.at("group").keys() {
		p.require(poetry.at("group", group, "dependencies").keys()...)
	}
}

func readHatch(p *project, build setting) {
	for _, dir := range build.at("packages").texts() {
		dir = path.Clean(dir)
		p.addSourceRoots(path.Join(".", path.Dir(dir))) // to Hatch a leading slash is the project's folder
		p.provide(path.Base(dir))
	}
	sources := build.at("sources")
	p.addSourceRoots(sources.texts()...)
	for _, dir := range sources.keys() {
		p.addPackageDir(sources.at(dir).text(), dir)
	}
}
