package rust

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/slash"
)

// readCrates builds every crate's tree: from Cargo's targets, and then for the files that these do not reach.
func (r *resolver) readCrates() {
	var sources []string
	targets := map[string][]string{}
	for _, name := range r.tree.Paths() {
		if strings.HasSuffix(name, ".rs") {
			dir := path.Dir(name)
			sources, targets[dir] = append(sources, name), append(targets[dir], name)
			if path.Base(name) == "main.rs" {
				targets[path.Dir(dir)] = append(targets[path.Dir(dir)], name)
			}
		} else if path.Base(name) == manifestName {
			r.readManifest(name)
		}
	}
	var packages []*manifest
	for _, dir := range slices.Sorted(maps.Keys(r.manifests)) {
		if m := r.manifests[dir]; m.Package.Name != "" {
			r.complete(m)
			m.library = r.root(path.Join(dir, cmp.Or(m.Lib.Path, "src/lib.rs")), m)
			packages = append(packages, m)
			r.AddPackage(m.describe())
		}
	}
	for _, m := range packages {
		roots := m.roots(func(dir string) []string { return targets[dir] })
		// Cargo finds tests/util.rs as a target, but if a file beside it declares it, it is written as a module.
		declared := r.declaredBy(roots)
		for _, name := range slices.Concat(lists.Keep(roots, func(name string) bool { return !declared[name] }), roots) {
			r.root(name, m)
		}
	}
	r.adoptAll(slices.DeleteFunc(sources, func(name string) bool { return r.files[name] != nil }))
}

// adoptAll adopts first the files that may declare the others: those that none declares, the outer ones, and the roots.
func (r *resolver) adoptAll(sources []string) {
	declared := r.declaredBy(sources)
	rank := func(name string) int {
		rank := 2 * strings.Count(strings.TrimSuffix(name, "/mod.rs"), "/")
		if !isRoot(name) {
			rank++
		}
		if declared[name] {
			rank += 1 << 20
		}
		return rank
	}
	slices.SortStableFunc(sources, func(a, b string) int { return rank(a) - rank(b) })
	for _, name := range sources {
		r.adopt(name)
	}
}

func isRoot(name string) bool { return path.Base(name) == "lib.rs" || path.Base(name) == "main.rs" }

// declaredBy returns the files that any of roots would declare as modules, were it a crate's root.
func (r *resolver) declaredBy(roots []string) map[string]bool {
	declared := map[string]bool{}
	for _, name := range roots {
		if facts := r.tree.Facts(name); facts != nil {
			for _, imp := range facts.Imports {
				if s := parseSpec(imp.Spec); s.form == modFile {
					file := r.locate(&module{file: name, dir: path.Dir(name)}, s).Target
					declared[file] = file != name
				}
			}
		}
	}
	return declared
}

func (r *resolver) root(name string, m *manifest) *module {
	if known := r.files[name]; known != nil || !r.tree.IsFile(name) {
		return known
	}
	c := &crate{manifest: m, macros: map[string][]*module{}}
	c.root = &module{crate: c, file: name, dir: path.Dir(name)}
	r.load(c.root, isRoot(name))
	return c.root
}

// adopt places a file that no module declares. Among a crate's own files it is read
// as the module that it would be once declared, and elsewhere as a crate of its own.
func (r *resolver) adopt(name string) *module {
	if known := r.files[name]; known != nil {
		return known
	}
	dir := strings.TrimSuffix(strings.TrimSuffix(name, "/mod.rs"), ".rs")
	for above := range slash.Above(name) {
		if parent := r.owners[above]; parent != nil && !isRoot(name) {
			r.load(&module{crate: parent.crate, parent: parent, file: name, dir: dir}, false)
			return r.files[name]
		}
		if m := r.manifests[above]; m != nil && m.Package.Name != "" {
			return r.root(name, m)
		}
	}
	return r.root(name, nil)
}
