package ruby

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
)

type resolver struct {
	*projects
	table *nominal.Table
	// namespaces holds every constant that has another inside it, which an autoloader may make from a folder.
	namespaces map[string]bool
	places     map[string]place
	ancestry   map[string][]string
}

// place is what a file's path says of it.
type place struct {
	// project is the folder of the innermost project around it.
	project string
	// tests is the project's spec or test folder, if the file is in it.
	tests string
	// constant is the squashed name that the file defines by custom, if it is under a root of a project.
	constant string
	// shipped is set if the file is on a gem's load path, and alone if it is a test that nothing requires.
	shipped, alone bool
}

func newResolver(tree lang.Tree) *resolver {
	r := &resolver{projects: readProjects(tree), table: nominal.NewTable(), namespaces: map[string]bool{}, places: map[string]place{}, ancestry: map[string][]string{}}
	r.table.Rank = r.rank
	extensions := Language{}.Extensions()
	for _, name := range tree.Paths() {
		if slices.Contains(extensions, path.Ext(name)) {
			if facts := tree.Facts(name); facts != nil {
				r.addFile(name, facts)
			}
		}
	}
	return r
}

func (r *resolver) addFile(file string, facts *lang.Facts) {
	r.places[file] = r.placeOf(file)
	for i, d := range facts.Declared {
		r.table.Add(nominal.Entry{Path: file, Facts: facts, Declaration: &facts.Declared[i]})
		for outer, _ := nominal.Split(d.Name); outer != "" && !r.places[file].alone; outer, _ = nominal.Split(outer) {
			r.namespaces[outer] = true
		}
	}
	for _, imp := range facts.Imports {
		if p, dir := r.byDir[r.places[file].project], path.Join(path.Dir(file), imp.Spec); imp.Scope == loadPath && !slices.Contains(p.added, dir) {
			p.added = append(p.added, dir)
		}
	}
}

func (r *resolver) placeOf(file string) place {
	at := place{project: r.around(file)[0]}
	inside := strings.Split(strings.TrimPrefix(file, at.project+"/"), "/")
	switch first := inside[0]; {
	case first == "spec" || first == "test" || first == "tests" || first == "features":
		at.tests, at.alone = path.Join(at.project, first), strings.HasSuffix(file, "_spec.rb") || strings.HasSuffix(file, "_test.rb")
	case first == "app" && len(inside) > 2: // Zeitwerk's roots are app/* and app/*/concerns
		if inside = inside[2:]; inside[0] == "concerns" {
			inside = inside[1:]
		}
		at.constant, at.shipped = squash(strings.TrimSuffix(path.Join(inside...), ".rb")), r.byDir[at.project].isGem
	}
	for _, dir := range r.around(file) {
		for _, root := range r.byDir[dir].paths {
			if feature, ok := strings.CutPrefix(file, root+"/"); ok && at.constant == "" {
				at.constant, at.shipped = squash(strings.TrimSuffix(feature, ".rb")), r.byDir[dir].isGem
			}
		}
	}
	return at
}

// Resolve implements lang.Resolver.
func (r *resolver) Resolve(file string, facts *lang.Facts) []lang.Resolution {
	if _, known := r.places[file]; !known {
		r.places[file] = r.placeOf(file)
	}
	resolved, required := make([]lang.Resolution, len(facts.Imports)), map[string]bool{}
	for i, imp := range facts.Imports {
		if imp.Flags&lang.Implicit == 0 {
			resolved[i] = r.require(file, imp)
			required[resolved[i].Target] = true
		}
	}
	for i, imp := range facts.Imports {
		if imp.Flags&lang.Implicit != 0 {
			resolved[i] = lookup{r, file, required}.constant(imp)
		}
	}
	return resolved
}

// feature resolves a path under the first of some folders that has it.
func (r *resolver) feature(from, spec string, dirs ...string) lang.Resolution {
	for _, dir := range dirs {
		name := path.Join(dir, spec)
		if ext := path.Ext(name); ext != ".rb" && ext != ".rake" {
			name += ".rb"
		}
		if name != from && r.tree.IsFile(name) {
			return lang.Resolution{Status: lang.ToFile, Target: name}
		}
	}
	return lang.Resolution{Reason: "no such file"}
}

func (r *resolver) require(file string, imp lang.Import) lang.Resolution {
	switch {
	case imp.Scope == loadPath:
		return lang.Resolution{Status: lang.Nowhere}
	case strings.HasPrefix(imp.Spec, "/"):
		return lang.Resolution{Reason: "an absolute path"}
	case imp.Scope == fromFile:
		return r.feature(file, imp.Spec, path.Dir(file))
	case imp.Scope == fromRoot || strings.HasPrefix(imp.Spec, "./") || strings.HasPrefix(imp.Spec, "../"): // from the working directory
		return r.feature(file, imp.Spec, r.around(file)...)
	}
	var own []string
	for _, dir := range r.around(file) {
		own = slices.Concat(own, r.byDir[dir].paths, r.byDir[dir].added)
	}
	if tests := r.places[file].tests; tests != "" { // RSpec and Rake's test task add it
		own = append(own, tests)
	}
	if to := r.feature(file, imp.Spec, own...); to.Internal() {
		return to
	}
	spec := strings.TrimSuffix(imp.Spec, ".rb")
	first, _, _ := strings.Cut(spec, "/")
	if to, ok := r.inOtherGem(file, spec, isStandard(spec)); ok {
		return to
	}
	for prefix := spec; prefix != "."; prefix = path.Dir(prefix) {
		if gem := r.outside[squash(prefix)]; gem != "" && !isStandard(prefix) {
			return lang.Resolution{Status: lang.External, Target: gem}
		}
	}
	if isStandard(spec) {
		return lang.Resolution{Status: lang.Standard, Target: spec}
	}
	for _, dir := range own {
		if first != spec && r.tree.IsDir(path.Join(dir, first)) {
			return lang.Resolution{Reason: "no such file in " + path.Join(dir, first) + "; it may be compiled, or another gem's"}
		}
	}
	if beside := r.feature(file, spec, path.Dir(file)); beside.Internal() {
		return lang.Resolution{Reason: beside.Target + " is not on a known load path"}
	}
	return lang.Resolution{Status: lang.External, Target: first}
}

// inOtherGem looks for a feature in the repository's gems. One that the file's project needs is preferred.
func (r *resolver) inOtherGem(file, spec string, onlyNeeded bool) (lang.Resolution, bool) {
	var needed, others []string
	for _, gem := range r.gems {
		switch to := r.feature(file, spec, gem.paths...); {
		case !to.Internal():
		case r.Reaches(r.Of(file), gem.module):
			needed = append(needed, to.Target)
		case !onlyNeeded && r.outside[squash(spec)] == "":
			others = append(others, to.Target)
		}
	}
	if needed == nil {
		needed = others
	}
	switch len(needed) {
	case 0:
		return lang.Resolution{}, false
	case 1:
		return lang.Resolution{Status: lang.ToFile, Target: needed[0]}, true
	}
	return lang.Resolution{Reason: "both " + needed[0] + " and " + needed[1] + " match"}, true
}
