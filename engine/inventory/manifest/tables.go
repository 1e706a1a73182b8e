package manifest

// These manifests are plain tables of names and versions.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/document"
)

// require records a table of dependencies, each a version or a table that may have one.
func (m *Manifest) require(table document.Value, dev bool) {
	for _, d := range table.Items {
		if d.Key == "" {
			continue
		}
		protocol, _, _ := strings.Cut(d.Text, ":")
		local := d.At("path").OK() || slices.Contains([]string{"workspace", "file", "link", "portal"}, protocol)
		m.Dependencies = append(m.Dependencies, Dependency{d.Key, cmp.Or(d.Text, d.At("version").Text), dev, local, d.Line})
	}
}

func readPackageJSON(m *Manifest, root document.Value) {
	m.Name = root.At("name").Text
	for _, group := range []string{"dependencies", "optionalDependencies", "peerDependencies", "devDependencies"} {
		m.require(root.At(group), group == "devDependencies")
	}
	if readMembers(m, root.At("workspaces")); m.Members == nil {
		m.Members = slices.DeleteFunc(items(root.At("workspaces")), func(member Item) bool { return member.Name != "" })
	}
	m.Scripts = items(root.At("scripts"))
	for _, program := range items(root.At("bin")) {
		program.Name = cmp.Or(program.Name, path.Base(m.Name))
		m.Programs = append(m.Programs, program)
	}
	main := root.At("exports")
	for main.Items != nil {
		main = firstOf(main.At("."), main.At("import"), main.At("default"), main.At("require"))
	}
	if main = firstOf(main, root.At("main"), root.At("module")); main.Text != "" {
		m.Libraries = []Item{{m.Name, main.Text, main.Line}}
	}
	for _, key := range []string{"packageManager", "jest", "mocha", "ava"} {
		if v := root.At(key); v.OK() {
			m.Tools = append(m.Tools, Item{key, v.Text, v.Line})
		}
	}
}

func firstOf(values ...document.Value) document.Value {
	if i := slices.IndexFunc(values, document.Value.OK); i >= 0 {
		return values[i]
	}
	return document.Value{}
}

func readMembers(m *Manifest, root document.Value) { m.Members = items(root.At("packages")) }

func readCargo(m *Manifest, root document.Value) {
	m.Name = root.At("package", "name").Text
	for _, owner := range append([]document.Value{root, root.At("workspace")}, root.At("target").Items...) {
		for _, group := range []string{"dependencies", "build-dependencies", "dev-dependencies"} {
			m.require(owner.At(group), group != "dependencies")
		}
	}
	m.Members = items(root.At("workspace", "members"))
	for _, excluded := range items(root.At("workspace", "exclude")) {
		m.Members = append(m.Members, Item{"", "!" + excluded.Value, excluded.Line})
	}
	targets := func(tables ...document.Value) (found []Item) {
		for _, t := range tables {
			if t.OK() {
				found = append(found, Item{cmp.Or(t.At("name").Text, m.Name), t.At("path").Text, t.Line})
			}
		}
		return found
	}
	m.Programs, m.Tests, m.Libraries = targets(root.At("bin").Items...), targets(root.At("test").Items...), targets(root.At("lib"))
	m.Tools = items(root.At("package"))
}

func readPubspec(m *Manifest, root document.Value) {
	m.Name, m.Members = root.At("name").Text, items(root.At("workspace"))
	m.require(root.At("dependencies"), false)
	m.require(root.At("dev_dependencies"), true)
}

func readComposer(m *Manifest, root document.Value) {
	m.Name, m.Scripts, m.Programs = root.At("name").Text, items(root.At("scripts")), items(root.At("bin"))
	m.require(root.At("require"), false)
	m.require(root.At("require-dev"), true)
	// PHP itself and its extensions have no vendor.
	m.Dependencies = slices.DeleteFunc(m.Dependencies, func(d Dependency) bool { return !strings.Contains(d.Name, "/") })
}

func readProjectFile(m *Manifest, root document.Value) {
	if sdk := root.At("@Sdk"); sdk.OK() {
		m.Tools = []Item{{sdk.Text, "", sdk.Line}}
	}
	for _, group := range root.Items {
		for _, item := range group.Items {
			if name := item.At("@Include").Text; item.Key == "PackageReference" && name != "" {
				m.Dependencies = append(m.Dependencies, Dependency{Name: name, Version: cmp.Or(item.At("@Version").Text, item.At("Version").Text), Line: item.Line})
			}
		}
	}
}
