package typescript

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/slash"
	"corbel/engine/wildcard"
)

// noConfig governs the files that have no config above them.
var noConfig = &config{}

// configsOf returns the config that includes file, as an editor would pick it,
// and the nearest config above file. Where none includes it, both are the nearest.
func (r *resolver) configsOf(file string) (governing, nearest *config) {
	nearest = noConfig
	for dir := range slash.Above(file) {
		candidates := r.candidatesIn(dir)
		if nearest == noConfig && len(candidates) > 0 {
			nearest = candidates[len(candidates)-1]
		}
		for _, c := range candidates {
			if c.includes(file) {
				return c, nearest
			}
		}
	}
	return nearest, nearest
}

// candidatesIn lists a folder's tsconfig.json and jsconfig.json, each after the
// projects that it references, since those have the first claim on their sources.
func (r *resolver) candidatesIn(dir string) []*config {
	candidates, known := r.candidates[dir]
	if known {
		return candidates
	}
	seen := map[string]bool{}
	var visit func(file string)
	visit = func(file string) {
		if seen[file] {
			return
		}
		seen[file] = true
		c := r.config(file)
		for _, reference := range c.references {
			visit(reference)
		}
		candidates = append(candidates, c)
	}
	for _, name := range [...]string{"tsconfig.json", "jsconfig.json"} {
		if file := path.Join(dir, name); slices.Contains(r.configFiles[dir], file) {
			visit(file)
		}
	}
	r.candidates[dir] = candidates
	return candidates
}

func (c *config) includes(file string) bool {
	if slices.Contains(c.files, file) {
		return true
	}
	if !c.allowJS && isJavaScript(path.Ext(file)) {
		return false
	}
	matches := func(g glob) bool { return g.matches(file) }
	_, below := within(c.dir, file)
	return (below && !c.listed || slices.ContainsFunc(c.include, matches)) && !slices.ContainsFunc(c.exclude, matches)
}

// glob is an entry of "include" or "exclude". One that matches a folder matches
// all below it, except an include that ends in a wildcard.
type glob struct {
	// base is the part before the first wildcard, and pattern the rest.
	base, pattern string
}

// Only * and ? are wildcards to the compiler, and routes have names such as [id].
var literalBrackets = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

func newGlobs(entries []string, exclude bool) []glob {
	globs := make([]glob, len(entries))
	for i, entry := range entries {
		globs[i].base = entry
		if wild := strings.IndexAny(entry, "*?"); wild >= 0 {
			cut := strings.LastIndexByte(entry[:wild], '/') + 1
			globs[i] = glob{path.Clean(entry[:cut]), literalBrackets.Replace(entry[cut:])}
			if exclude || !strings.Contains(path.Base(entry), "*") {
				globs[i].pattern += "{,/**}"
			}
		}
	}
	return globs
}

func (g glob) matches(file string) bool {
	rest, ok := within(g.base, file)
	return ok && (g.pattern == "" || wildcard.Match(g.pattern, rest))
}
