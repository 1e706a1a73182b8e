package golang

import (
	"path"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/slash"
)

type resolver struct {
	lang.Manifests
	tree lang.Tree
	// modules is by folder.
	modules map[string]*module
	// packages holds the folders that have a Go file.
	packages map[string]bool
	// known has the outcomes so far of imports that are not relative.
	known map[importIn]lang.Resolution
}

type importIn struct {
	module *module
	spec   string
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver {
	r := &resolver{tree: tree, modules: map[string]*module{}, packages: map[string]bool{}, known: map[importIn]lang.Resolution{}}
	for _, name := range tree.Paths() {
		if strings.HasSuffix(name, ".go") {
			r.packages[slash.Dir(name)] = true
		}
	}
	r.readModules()
	return r
}

func (r *resolver) Resolve(name string, facts *lang.Facts) []lang.Resolution {
	dir := slash.Dir(name)
	m := r.moduleOf(dir)
	resolved := make([]lang.Resolution, len(facts.Imports))
	for i, imp := range facts.Imports {
		var known bool
		if strings.HasPrefix(imp.Spec, ".") {
			resolved[i] = r.packageAt(path.Join(dir, imp.Spec))
		} else if resolved[i], known = r.known[importIn{m, imp.Spec}]; !known {
			resolved[i] = r.resolve(m, imp.Spec)
			r.known[importIn{m, imp.Spec}] = resolved[i]
		}
	}
	return resolved
}

// noModule holds the files that have no go.mod above them.
var noModule = &module{}

func (r *resolver) moduleOf(dir string) *module {
	for dir := range slash.UpFrom(dir) {
		if m := r.modules[dir]; m != nil {
			return m
		}
	}
	return noModule
}

func (r *resolver) resolve(m *module, spec string) lang.Resolution {
	// The longest module path wins, whether the module is here or is downloaded.
	for prefix, more := spec, true; more; prefix, more = parent(prefix) {
		if dir, ok := m.local[prefix]; ok {
			return r.packageAt(path.Join(dir, spec[len(prefix):]))
		}
		if m.requires[prefix] {
			return lang.Resolution{Status: lang.External, Target: prefix}
		}
	}
	if first, _, _ := strings.Cut(spec, "/"); !strings.Contains(first, ".") {
		return lang.Resolution{Status: lang.Standard, Target: spec}
	}
	if m == noModule {
		return lang.Resolution{Reason: "the file is in no module"}
	}
	for _, other := range r.modules {
		if slash.Within(spec, other.path) {
			return lang.Resolution{Reason: "no go.work or replace leads to this module of the repository"}
		}
	}
	return lang.Resolution{Status: lang.External, Target: spec}
}

func parent(importPath string) (string, bool) {
	i := strings.LastIndexByte(importPath, '/')
	return importPath[:max(i, 0)], i > 0
}

func (r *resolver) packageAt(dir string) lang.Resolution {
	if !r.packages[dir] {
		return lang.Resolution{Reason: "no Go file in " + dir, Sought: dir}
	}
	return lang.Resolution{Status: lang.ToDir, Target: dir}
}
