package rust

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/document"
	"corbel/engine/lang"
	"corbel/engine/phrase"
	"corbel/engine/slash"
)

const manifestName = "Cargo.toml"

// manifest is a Cargo.toml. A field of type any may be a table that defers to the workspace.
type manifest struct {
	dir string
	// library is the root of the package's library, if it has one.
	library *module
	// externs are the package's dependencies by the name that code uses. Those from outside the repository are nil.
	externs map[string]*manifest

	Package struct {
		Name                        string
		Description, Edition, Build any
		Workspace                   string
	}
	Workspace *struct {
		Package      struct{ Description, Edition any }
		Dependencies map[string]any
	}
	Lib                       target
	Bin, Test, Example, Bench []target
	Dependencies
	Target map[string]Dependencies
	Patch  map[string]map[string]any
}

type target struct{ Name, Path string }

// Dependencies are the tables of a package, or of one platform. The TOML decoder fills only exported embedded types.
type Dependencies struct {
	Normal   map[string]any `toml:"dependencies"`
	Dev      map[string]any `toml:"dev-dependencies"`
	Build    map[string]any `toml:"build-dependencies"`
	OldDev   map[string]any `toml:"dev_dependencies"`
	OldBuild map[string]any `toml:"build_dependencies"`
}

func (r *resolver) readManifest(name string) {
	m := &manifest{dir: path.Dir(name), externs: map[string]*manifest{}}
	text, err := r.tree.Read(name)
	if err == nil {
		err = document.DecodeTOML(text, m)
	}
	if err != nil {
		r.Fail(name, err)
		return
	}
	r.manifests[m.dir] = m
}

// workspace returns the manifest that m inherits from, which may be m.
func (r *resolver) workspace(m *manifest) *manifest {
	for dir := range slash.UpFrom(path.Join(m.dir, m.Package.Workspace)) {
		if above := r.manifests[dir]; above != nil && above.Workspace != nil {
			return above
		}
	}
	return m
}

// complete fills in what a package inherits, and finds its dependencies.
func (r *resolver) complete(m *manifest) {
	workspace := r.workspace(m)
	var shared map[string]any
	if w := workspace.Workspace; w != nil {
		shared = w.Dependencies
		if inherits(m.Package.Description) {
			m.Package.Description = w.Package.Description
		}
		if inherits(m.Package.Edition) {
			m.Package.Edition = w.Package.Edition
		}
	}
	all := []Dependencies{m.Dependencies}
	for _, platform := range slices.Sorted(maps.Keys(m.Target)) {
		all = append(all, m.Target[platform])
	}
	for _, d := range all {
		for _, table := range []map[string]any{d.Normal, d.Dev, d.Build, d.OldDev, d.OldBuild} {
			for _, key := range slices.Sorted(maps.Keys(table)) {
				if inherits(table[key]) {
					r.depend(m, key, shared[key], workspace.dir, workspace)
				} else {
					r.depend(m, key, table[key], m.dir, workspace)
				}
			}
		}
	}
}

func (m *manifest) describe() lang.Package {
	description, _ := m.Package.Description.(string)
	return lang.Package{Dir: m.dir, Name: m.Package.Name, Description: phrase.Flat(description), Manifest: path.Join(m.dir, manifestName)}
}

// depend adds a dependency whose path, if it has one, starts from dir.
func (r *resolver) depend(m *manifest, key string, dependency any, dir string, workspace *manifest) {
	renamed, at := field(dependency, "package"), field(dependency, "path")
	if at == "" {
		source := cmp.Or(field(dependency, "git"), field(dependency, "registry"), "crates-io")
		dir, at = workspace.dir, field(workspace.Patch[source][cmp.Or(renamed, key)], "path")
	}
	var found *manifest
	if at != "" {
		found = r.manifests[path.Join(dir, at)]
	}
	if found != nil && renamed == "" {
		key = cmp.Or(found.Lib.Name, key)
	}
	if key = crateName(key); m.externs[key] == nil {
		m.externs[key] = found
	}
}

func inherits(value any) bool {
	table, _ := value.(map[string]any)
	return table["workspace"] == true
}

func field(value any, key string) string {
	table, _ := value.(map[string]any)
	text, _ := table[key].(string)
	return text
}

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// roots lists where the package's crates other than its library may start.
// files gives the Rust files that lie in a folder, and the main.rs of each folder in it.
func (m *manifest) roots(files func(dir string) []string) []string {
	var roots []string
	for _, t := range slices.Concat(m.Bin, m.Test, m.Example, m.Bench) {
		if t.Path != "" {
			roots = append(roots, path.Join(m.dir, t.Path))
		}
	}
	build, _ := m.Package.Build.(string)
	roots = append(roots, path.Join(m.dir, "src/main.rs"), path.Join(m.dir, cmp.Or(build, "build.rs")))
	for _, dir := range []string{"src/bin", "tests", "examples", "benches"} {
		roots = append(roots, files(path.Join(m.dir, dir))...)
	}
	return roots
}
