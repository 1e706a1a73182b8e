package typescript

import (
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// resolver reads manifests and configs as it meets them, and remembers every answer.
type resolver struct {
	tree lang.Tree
	// manifestDirs are the folders with a package.json, sorted.
	manifestDirs []string
	// configFiles lists each folder's tsconfig*.json and jsconfig*.json.
	configFiles map[string][]string

	manifests  map[string]*manifest           // by folder; nil where there is none
	workspaces map[string]*workspace          // by folder; nil where there is none
	rawConfigs map[string]*rawConfig          // by path
	configs    map[string]*config             // by path
	candidates map[string][]*config           // by folder
	aliases    map[string][]alias             // by folder
	components map[string]map[string][]string // by Nuxt project and name
	answers    map[request]lang.Resolution
	problems   map[string]string
}

// request holds all that the resolution of an import depends on.
type request struct {
	dir, spec string
	config    *config
	// typed is set where the compiler resolves, which prefers TypeScript to JavaScript.
	typed    bool
	commonJS bool
}

// NewResolver implements lang.Language.
func (Language) NewResolver(tree lang.Tree) lang.Resolver {
	r := &resolver{
		tree: tree, configFiles: map[string][]string{},
		manifests: map[string]*manifest{}, workspaces: map[string]*workspace{},
		rawConfigs: map[string]*rawConfig{}, configs: map[string]*config{}, candidates: map[string][]*config{},
		aliases: map[string][]alias{}, components: map[string]map[string][]string{},
		answers: map[request]lang.Resolution{}, problems: map[string]string{},
	}
	for _, file := range tree.Paths() {
		if !strings.HasSuffix(file, ".json") || installedPackage(file) != "" {
			continue
		}
		switch dir, name := path.Dir(file), path.Base(file); {
		case name == "package.json":
			r.manifestDirs = append(r.manifestDirs, dir)
		case strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig"):
			r.configFiles[dir] = append(r.configFiles[dir], file)
		}
	}
	slices.Sort(r.manifestDirs)
	return r
}

// Resolve implements lang.Resolver.
func (r *resolver) Resolve(file string, facts *lang.Facts) []lang.Resolution {
	if len(facts.Imports) == 0 {
		return nil
	}
	governing, nearest := r.configsOf(file)
	ext, dir := path.Ext(file), path.Dir(file)
	out := make([]lang.Resolution, len(facts.Imports))
	for i, imp := range facts.Imports {
		if imp.Flags&lang.Implicit != 0 {
			out[i] = r.component(dir, imp.Spec)
			continue
		}
		q := request{
			dir: dir, spec: imp.Spec, config: governing,
			typed:    !isJavaScript(ext) || imp.Flags&lang.TypeOnly != 0,
			commonJS: imp.Flags&lang.CommonJS != 0 || ext == ".cts" && imp.Flags&lang.Dynamic == 0,
		}
		// Test runners apply a project's aliases to the tests that it excludes from its build.
		if out[i] = r.answer(q); out[i].Status == lang.Unresolved && nearest != governing {
			q.config = nearest
			if to := r.answer(q); to.Internal() {
				out[i] = to
			}
		}
	}
	return out
}

func (r *resolver) answer(q request) lang.Resolution {
	to, known := r.answers[q]
	if !known {
		to = r.resolve(q)
		r.answers[q] = to
	}
	return to
}

func (r *resolver) resolve(q request) lang.Resolution {
	// Bundlers take loaders before a specifier and a query after it.
	if strings.Contains(q.spec, "loader") || strings.HasPrefix(q.spec, "!") {
		q.spec = q.spec[strings.LastIndexByte(q.spec, '!')+1:]
	}
	q.spec, _, _ = strings.Cut(q.spec, "?")
	if isRelative(q.spec) {
		return r.relative(q)
	}
	targets, isAlias := q.config.aliased(q.spec)
	for _, target := range targets {
		if file := r.load(target, q.typed); file != "" {
			return toFile(file)
		}
	}
	to := r.bare(q)
	if to.Internal() || to.Status == lang.Standard {
		return to
	}
	for _, target := range targets {
		if file := r.sourceOf(target); file != "" {
			return toFile(file)
		}
		if name := installedPackage(target); name != "" && isAlias {
			return external(name)
		}
	}
	name, _ := splitPackage(q.spec)
	if owner, _ := r.dependency(q.dir, name); owner != nil {
		return to
	}
	if target, ok := r.bundlerAlias(q); ok {
		if file := r.load(target, q.typed); file != "" {
			return toFile(file)
		}
		targets, isAlias = []string{target}, true
	}
	if isAlias {
		to = unresolved("the path alias matches no file")
		if len(targets) > 0 {
			to.Sought = targets[0]
		}
		return to
	}
	if q.config.baseURL != "" && name != q.spec && r.tree.IsDir(path.Join(q.config.baseURL, name)) {
		return lang.Resolution{Reason: "no such file under baseUrl", Sought: path.Join(q.config.baseURL, q.spec)}
	}
	return to
}

func (r *resolver) relative(q request) lang.Resolution {
	target := join(q.dir, q.spec)
	if file := r.load(target, q.typed); file != "" {
		return toFile(file)
	}
	for _, merged := range q.config.merged(target) {
		if file := r.load(merged, q.typed); file != "" {
			return toFile(file)
		}
	}
	if name := installedPackage(target); name != "" {
		return external(name)
	}
	if strings.HasPrefix(target, "../") {
		return unresolved("outside the repository")
	}
	if file := r.sourceOf(target); file != "" {
		return toFile(file)
	}
	if strings.TrimSuffix(path.Base(target), ".js") == "$types" && r.framework(q.dir, svelteKit) != nil {
		return lang.Resolution{Status: lang.Nowhere}
	}
	return lang.Resolution{Reason: "no such file", Sought: target}
}

// bare resolves a specifier that is neither relative nor matched by the config.
func (r *resolver) bare(q request) lang.Resolution {
	if to, ok := runtimeModule(q.spec); ok {
		return to
	}
	if to, ok := r.frameworkAlias(q); ok {
		return to
	}
	if strings.HasPrefix(q.spec, "#") {
		return r.subpathImport(q)
	}
	return r.packageImport(q)
}

// Packages implements lang.Resolver.
func (r *resolver) Packages() []lang.Package {
	var packages []lang.Package
	for _, dir := range r.manifestDirs {
		if m := r.manifest(dir); m.name != "" {
			packages = append(packages, lang.Package{Dir: dir, Name: m.name, Description: m.json.text("description"), Manifest: path.Join(dir, "package.json")})
		}
	}
	return packages
}

// Problems implements lang.Resolver.
func (r *resolver) Problems() []lang.Problem {
	var problems []lang.Problem
	for _, file := range slices.Sorted(maps.Keys(r.problems)) {
		problems = append(problems, lang.Problem{Path: file, Reason: r.problems[file]})
	}
	return problems
}

func toFile(file string) lang.Resolution { return lang.Resolution{Status: lang.ToFile, Target: file} }

func external(name string) lang.Resolution {
	return lang.Resolution{Status: lang.External, Target: name}
}

func unresolved(reason string) lang.Resolution {
	return lang.Resolution{Status: lang.Unresolved, Reason: reason}
}
