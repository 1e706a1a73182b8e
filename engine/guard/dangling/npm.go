package dangling

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lazy"
	"corbel/engine/slash"
)

var (
	packageName = lazy.Regexp(`^(?:@[\w.-]+/)?\w[\w.-]*$`)
	// frameworkModule matches the modules that well-known tools and hosts supply.
	frameworkModule = lazy.Regexp(`^(?:@(?:theme|theme-original|theme-init|site|generated|docusaurus|ember|glimmer|salesforce)/|(?:meteor|k6|vscode|pnpapi|lwc|electron|uno\.css|windi\.css)$)`)
	wildcardModule  = lazy.Regexp(`declare module ['"]([^'"]*)\*([^'"]*)['"]`)
)

// npmPackage is goPackage for npm.
func (s *scene) npmPackage(c *candidate, imported map[string]bool) bool {
	name := c.to.Target
	required, governed := s.head.required(manifest.NPM, c.Path)
	types := "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
	if !governed || required[name] || required[types] || !strings.HasPrefix(c.Name, name) || !packageName().MatchString(name) || frameworkModule().MatchString(name) {
		return true
	}
	for _, f := range s.head.Files {
		if strings.HasSuffix(f.Path, ".d.ts") {
			for _, m := range wildcardModule().FindAllStringSubmatch(s.head.text(f), -1) {
				if m[1] != "" && strings.HasPrefix(c.Name, m[1]) && strings.HasSuffix(c.Name, m[2]) {
					return true
				}
			}
		}
	}
	maps.Copy(required, imported)
	c.nearest(name, maps.Keys(required))
	installed := false
	for dir := range slash.Above(c.Path) {
		_, err := os.Stat(filepath.Join(s.head.Repo.Root, dir, "node_modules", name))
		// A folder of that name may be on the module path of a bundler.
		installed = installed || err == nil || s.head.IsDir(path.Join(dir, name)) && !strings.HasPrefix(name, "@")
	}
	// A lockfile names what another package brings along, and a tool's settings or a declaration name an alias.
	named := false
	for f := range s.head.mayMention(name) {
		if base := path.Base(f.Path); f.Role == index.Config || strings.Contains(base, "lock") || strings.Contains(base, "config.") || strings.HasSuffix(base, ".d.ts") || strings.HasPrefix(base, ".") {
			for before, after := range occurrences(s.head.text(f), name) {
				named = named || !importLine().MatchString(before) && opensName().MatchString(before) && closesName().MatchString(after)
			}
		}
	}
	c.Certain, c.Problem = !installed && !named, "no package.json declares "+name
	return false
}

var (
	importLine = lazy.Regexp(`\b(?:from|import|require) ?\(?['"]$`)
	opensName  = lazy.Regexp(`(?:^\s*|['"^]|node_modules/|^\s*/)$`)
	closesName = lazy.Regexp(`^(?:['"@:$]|/[*(])`)
)
