package typescript

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// rawConfig is a tsconfig or jsconfig as written.
type rawConfig struct {
	json jsonValue
	// bases are the files that it extends.
	bases []string
}

// config is a tsconfig or jsconfig with all that it extends. Its paths start at
// the repository's root, and are empty where unset.
type config struct {
	dir                             string
	baseURL                         string
	rootDir, outDir, declarationDir string
	rootDirs                        []string
	conditions                      []string
	allowJS                         bool

	// paths maps patterns to targets below baseURL or else pathsDir.
	paths    patternMap
	pathsDir string

	// listed says that "files" or "include" is given; otherwise all of dir is included.
	listed           bool
	files            []string
	include, exclude []glob
	references       []string
}

// maxBases bounds the files that one config takes settings from.
const maxBases = 100

func (r *resolver) config(file string) *config {
	if c := r.configs[file]; c != nil {
		return c
	}
	c := &config{dir: path.Dir(file), allowJS: strings.HasPrefix(path.Base(file), "jsconfig")}
	r.configs[file] = c
	budget := maxBases
	r.inherit(c, []string{file}, &budget)
	for _, reference := range r.rawConfig(file).json.get("references").list() {
		if reference.text("path") == "" {
			continue
		}
		target := c.locate(c.dir, reference.text("path"))
		if !r.tree.IsFile(target) {
			target = path.Join(target, "tsconfig.json")
		}
		if r.tree.IsFile(target) {
			c.references = append(c.references, target)
		}
	}
	return c
}

// inherit applies the last file of chain to c, after the files that it extends.
func (r *resolver) inherit(c *config, chain []string, budget *int) {
	file := chain[len(chain)-1]
	raw := r.rawConfig(file)
	for _, base := range raw.bases {
		if *budget--; *budget < 0 {
			r.problems[chain[0]] = fmt.Sprintf("extends more than %d files", maxBases)
		} else if slices.Contains(chain, base) {
			r.problems[file] = "extends itself through " + base
		} else {
			r.inherit(c, append(chain, base), budget)
		}
	}
	c.apply(path.Dir(file), raw.json)
}

func (r *resolver) rawConfig(file string) *rawConfig {
	if raw := r.rawConfigs[file]; raw != nil {
		return raw
	}
	raw := &rawConfig{json: r.readJSON(file)}
	r.rawConfigs[file] = raw
	for _, spec := range raw.json.get("extends").texts() {
		if base, expected := r.baseConfig(path.Dir(file), slashed(spec)); base != "" {
			raw.bases = append(raw.bases, base)
		} else if expected {
			r.problems[file] = fmt.Sprintf("extends %q, which does not exist", spec)
		}
	}
	return raw
}

// baseConfig finds the file that "extends" names, and says whether the repository should hold it.
func (r *resolver) baseConfig(dir, spec string) (file string, expected bool) {
	endings := []string{"", ".json", "/tsconfig.json"}
	if isRelative(spec) {
		target := path.Join(dir, spec)
		// Frameworks generate a base in a hidden folder, such as .svelte-kit.
		generated := strings.HasPrefix(path.Base(path.Dir(target)), ".") && !r.tree.IsDir(path.Dir(target))
		return r.first(target, endings), !generated && installedPackage(target) == ""
	}
	name, subpath := splitPackage(spec)
	m, _ := r.linked(dir, name)
	if m == nil {
		return "", false
	}
	targets, _ := m.exports.targets(subpath, []string{"types", "require", "node"})
	if subpath == "." {
		targets = append(targets, m.json.get("tsconfig").texts()...)
	}
	for _, target := range append(targets, subpath) {
		if file := r.first(path.Join(m.dir, target), endings); file != "" {
			return file, true
		}
	}
	return "", true
}

// apply overrides c with the settings of a file in dir.
func (c *config) apply(dir string, json jsonValue) {
	for key, value := range json.get("compilerOptions").members() {
		switch key {
		case "baseUrl":
			c.baseURL = c.folder(dir, value)
		case "rootDir":
			c.rootDir = c.folder(dir, value)
		case "outDir":
			c.outDir = c.folder(dir, value)
		case "declarationDir":
			c.declarationDir = c.folder(dir, value)
		case "rootDirs":
			c.rootDirs = c.locateAll(dir, value)
		case "customConditions":
			c.conditions = value.texts()
		case "allowJs", "checkJs":
			c.allowJS = value.is('t') || key == "checkJs" && c.allowJS
		case "paths":
			c.paths, c.pathsDir = newPatternMap(value), dir
		}
	}
	for key, value := range json.members() {
		switch key {
		case "files":
			c.files, c.listed = c.locateAll(dir, value), true
		case "include":
			c.include, c.listed = newGlobs(c.locateAll(dir, value), false), true
		case "exclude":
			c.exclude = newGlobs(c.locateAll(dir, value), true)
		}
	}
}

// locate turns a path written in dir into one from the repository's root.
func (c *config) locate(dir, written string) string {
	if rest, ok := strings.CutPrefix(written, "${configDir}"); ok {
		dir, written = c.dir, rest
	}
	return path.Join(dir, slashed(written))
}

func (c *config) folder(dir string, value jsonValue) string {
	if !value.is('"') {
		return ""
	}
	return c.locate(dir, value.String())
}

func (c *config) locateAll(dir string, value jsonValue) []string {
	located := value.texts()
	for i, written := range located {
		located[i] = c.locate(dir, written)
	}
	return located
}

func slashed(written string) string { return strings.ReplaceAll(written, `\`, "/") }

// aliased lists where paths or baseUrl say to look for spec. isAlias is set if
// a pattern claims spec, other than one that matches everything.
func (c *config) aliased(spec string) (targets []string, isAlias bool) {
	key, value, star := c.paths.match(spec)
	if !value.present() {
		if c.baseURL == "" || strings.HasPrefix(spec, "/") {
			return nil, false
		}
		return []string{join(c.baseURL, spec)}, false
	}
	dir := cmp.Or(c.baseURL, c.pathsDir)
	for _, target := range value.texts() {
		targets = append(targets, c.locate(dir, strings.Replace(target, "*", star, 1)))
	}
	return targets, key != "*"
}

// merged lists the places that rootDirs make one with target.
func (c *config) merged(target string) []string {
	rest := ""
	for _, root := range c.rootDirs {
		if below, ok := within(root, target); ok && (rest == "" || len(below) < len(rest)) {
			rest = below
		}
	}
	if rest == "" {
		return nil
	}
	var places []string
	for _, root := range c.rootDirs {
		places = append(places, join(root, rest))
	}
	return places
}
