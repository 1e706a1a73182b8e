package php

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

type resolver struct {
	lang.Manifests
	tree lang.Tree
	// projects has every folder that was asked about, with the nearest project around it.
	projects map[string]*project

	// declared lists the declarations of each key in one file and, with no file, in all.
	declared    map[inFile][]declaration
	definitions map[inFile][]definition
	// namespaces is true for those that declare something, and false for those only above them.
	namespaces map[string]bool
	answers    map[inFile]lang.Resolution // by project folder and Spec
}

type inFile struct{ file, key string }

type declaration struct{ file, symbol string }

func (d declaration) resolution() lang.Resolution {
	return lang.Resolution{Status: lang.ToFile, Target: d.file, Symbol: d.symbol}
}

// defined marks the key of a namespace's constant as a global one, which it is if define() made it.
const defined = "?"

func newResolver(tree lang.Tree) *resolver {
	r := &resolver{
		tree: tree, projects: map[string]*project{".": {Package: lang.Package{Dir: "."}}}, namespaces: map[string]bool{},
		declared: map[inFile][]declaration{}, definitions: map[inFile][]definition{}, answers: map[inFile]lang.Resolution{},
	}
	var projects []*project
	for _, name := range tree.Paths() {
		if strings.HasSuffix(name, ".php") || strings.HasSuffix(name, ".phtml") {
			r.add(name, tree.Facts(name))
		} else if path.Base(name) == "composer.json" {
			p := r.readProject(name)
			r.projects[p.Dir], projects = p, append(projects, p)
		}
	}
	for _, p := range projects {
		if p.Dir != "." {
			p.parent = r.projectOf(path.Dir(p.Dir))
		}
		if p.Name != "" && !strings.Contains("/"+p.Dir, "/vendor/") {
			r.AddPackage(p.Package)
		}
	}
	return r
}

func (r *resolver) add(file string, facts *lang.Facts) {
	if facts == nil {
		return
	}
	declare := func(key string, d declaration) {
		if own := (inFile{file, key}); r.declared[own] == nil {
			r.declared[own], r.declared[inFile{key: key}] = []declaration{d}, append(r.declared[inFile{key: key}], d)
		}
	}
	for i, s := range facts.Symbols {
		namespace := facts.Package
		if s.Parent != 0 {
			if namespace = facts.Symbol(s.Parent).Name; facts.Symbol(s.Parent).Kind != lang.Module {
				continue
			}
		}
		d, name := declaration{file, facts.QualifiedName(lang.SymbolID(i + 1))}, strings.TrimPrefix(namespace+`\`+s.Name, `\`)
		switch {
		case s.Kind.IsType():
			declare(keyOf(aClass, name), d)
			r.addNamespace(strings.ToLower(namespace))
		case s.Kind == lang.Function:
			declare(keyOf(aFunction, name), d)
		case s.Kind == lang.Constant:
			declare(keyOf(aConstant, name), d)
			declare(defined+keyOf(aConstant, s.Name), d)
		}
	}
	for _, imp := range facts.Imports {
		if rest, ok := strings.CutPrefix(imp.Spec, aDefine); ok {
			name, template, _ := strings.Cut(rest, " ")
			for _, where := range []inFile{{file, name}, {key: name}} {
				r.definitions[where] = append(r.definitions[where], definition{file, template})
			}
		}
	}
}

func namespaceOf(name string) string { return name[:max(0, strings.LastIndexByte(name, '\\'))] }

func (r *resolver) addNamespace(name string) {
	if name == "" || r.namespaces[name] {
		return
	}
	for r.namespaces[name] = true; name != ""; name = namespaceOf(name) {
		if _, known := r.namespaces[name]; !known {
			r.namespaces[name] = false
		}
	}
}

func (r *resolver) projectOf(dir string) *project {
	if r.projects[dir] == nil {
		r.projects[dir] = r.projectOf(path.Dir(dir))
	}
	return r.projects[dir]
}

// Resolve implements lang.Resolver.
func (r *resolver) Resolve(file string, facts *lang.Facts) []lang.Resolution {
	all, near := make([]lang.Resolution, len(facts.Imports)), []string{file}
	for i, imp := range facts.Imports {
		if template, ok := strings.CutPrefix(imp.Spec, anInclude); ok {
			if all[i] = r.include(file, template); all[i].Internal() {
				near = append(near, all[i].Target)
			}
		}
	}
	for i, imp := range facts.Imports {
		if strings.HasPrefix(imp.Spec, aDefine) {
			all[i].Status = lang.Nowhere
		} else if !strings.HasPrefix(imp.Spec, anInclude) {
			all[i] = r.name(near, imp)
		}
	}
	return all
}

// keysOf returns the keys that a Spec may stand for, in the order that PHP tries them.
func keysOf(spec string) (sort, name string, keys []string) {
	sort = spec[:strings.IndexByte(spec, ' ')+1]
	name = spec[len(sort):]
	if namespace, global, ok := strings.Cut(name, "]"); ok {
		name, keys = global, []string{keyOf(sort, strings.TrimPrefix(namespace, "[")+global)}
	}
	if keys = append(keys, keyOf(sort, name)); sort == aConstant {
		keys = append(keys, defined+keyOf(sort, name))
	}
	return sort, name, keys
}

// name resolves a class, function or constant for near[0], which includes the rest of near.
func (r *resolver) name(near []string, imp lang.Import) lang.Resolution {
	sort, name, keys := keysOf(imp.Spec)
	if sort == aClass && isBuiltIn(keys[0]) {
		return lang.Resolution{Status: lang.Standard, Target: strings.TrimSuffix(name, `\`)}
	}
	i := slices.IndexFunc(keys, func(key string) bool { return r.declared[inFile{key: key}] != nil })
	key := keys[max(i, 0)]
	for _, file := range near {
		if own := r.declared[inFile{file, key}]; own != nil {
			return own[0].resolution()
		}
	}
	p := r.projectOf(path.Dir(near[0]))
	answer, ok := r.answers[inFile{p.Dir, imp.Spec}]
	if !ok {
		if i >= 0 {
			answer = r.choose(p, key, r.declared[inFile{key: key}])
		} else {
			answer = r.elsewhere(p, sort, name)
		}
		r.answers[inFile{p.Dir, imp.Spec}] = answer
	}
	return answer
}
