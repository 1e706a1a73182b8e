package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

type resolver struct {
	lang.Manifests
	tree lang.Tree
	// manifests are keyed by folder.
	manifests map[string]*manifest
	// files gives each file's module, and owners the module that a folder's files belong to.
	files, owners map[string]*module
	// asked holds the look-ups that the outermost one has led to, and depth counts those under way.
	asked map[question]*place
	depth int
}

func newResolver(tree lang.Tree) *resolver {
	r := &resolver{tree: tree, manifests: map[string]*manifest{}, files: map[string]*module{}, owners: map[string]*module{}}
	r.readCrates()
	return r
}

// Resolve implements lang.Resolver.
func (r *resolver) Resolve(name string, facts *lang.Facts) []lang.Resolution {
	top := r.adopt(name)
	if top == nil { // a file that is yet to be written
		top = &module{crate: &crate{}, file: name, dir: path.Dir(name)}
		top.crate.root = top
	}
	all := make([]lang.Resolution, len(facts.Imports))
	for i, imp := range facts.Imports {
		s := parseSpec(imp.Spec)
		switch m := top.inside(s.scope); {
		case s.form == modFile || s.form == includeFile:
			all[i] = r.locate(top, s)
		case strings.HasSuffix(s.path, "!"):
			all[i] = r.macro(m, strings.TrimSuffix(s.path, "!")).resolution()
		default:
			all[i] = r.follow(m, s, imp.Flags&lang.Qualified == 0).resolution()
		}
		// A path in code may start with a name that a macro or a glob from outside supplies.
		if all[i].Status == lang.Unresolved && imp.Flags&(lang.Implicit|lang.Qualified) != 0 {
			all[i] = lang.Resolution{Status: lang.Nowhere}
		}
	}
	return all
}

// place is where a path leads: to a module, to an item in one, out of the repository, or, with a reason, to nothing.
type place struct {
	module *module
	// item is a dotted name in module.
	item string
	// crate is the name of a crate from outside.
	crate  string
	reason string
}

func (p place) isModule() bool { return p.module != nil && p.item == "" }

func (p place) found() bool { return p.module != nil || p.crate != "" }

func (p place) resolution() lang.Resolution {
	switch {
	case p.module != nil:
		return lang.Resolution{Status: lang.ToFile, Target: p.module.file, Symbol: cmp.Or(dotted(p.module.inner, p.item), lang.Whole)}
	case isStandard(p.crate):
		return lang.Resolution{Status: lang.Standard, Target: p.crate}
	case p.crate != "":
		return lang.Resolution{Status: lang.External, Target: p.crate}
	}
	return lang.Resolution{Reason: p.reason}
}

func isStandard(crate string) bool {
	return slices.Contains([]string{"std", "core", "alloc", "proc_macro", "test"}, crate)
}

// macro finds the definition of a macro. A bare name that is not imported is in
// scope by #[macro_use], from its own crate or from one that the root names.
func (r *resolver) macro(m *module, name string) place {
	crates, fallback := []*crate{m.crate}, place{}
	if uses := m.uses[name]; len(uses) > 0 {
		name = uses[0].path
	}
	if strings.Contains(name, "::") {
		if fallback = r.follow(m, spec{path: name}, false); fallback.module == nil {
			return fallback
		}
		m, name = fallback.module, lastSegment(name)
		crates[0], fallback.item = m.crate, name
	} else {
		for _, extern := range m.crate.externs {
			if p := m.crate.dependency(extern); p.module != nil {
				crates = append(crates, p.module.crate)
			}
		}
	}
	for _, c := range crates {
		definitions := c.macros[name]
		if i := slices.IndexFunc(definitions, func(in *module) bool { return in.file == m.file }); i >= 0 {
			return place{module: definitions[i], item: name}
		}
		if len(definitions) > 0 {
			if slices.ContainsFunc(definitions, func(in *module) bool { return in.file != definitions[0].file }) {
				break
			}
			return place{module: definitions[0], item: name}
		}
	}
	return fallback
}
