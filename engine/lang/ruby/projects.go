package ruby

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
	"corbel/engine/slash"
)

// project is a folder with a gemspec or a Gemfile, or the repository's root.
type project struct {
	module *nominal.Module
	isGem  bool
	// paths are its folders on the load path, and added those that its code puts there.
	paths, added []string
}

// projects reads gemspecs, Gemfiles and their locks.
type projects struct {
	*nominal.Modules
	tree  lang.Tree
	byDir map[string]*project
	gems  []*project
	// outside holds the names of others' gems, by their squashed forms.
	outside map[string]string
}

func readProjects(tree lang.Tree) *projects {
	p := &projects{Modules: nominal.NewModules(), tree: tree, byDir: map[string]*project{}, outside: map[string]string{}}
	var own []string
	for _, name := range tree.Paths() {
		if strings.HasSuffix(name, ".gemspec") {
			own = append(own, p.readGemspec(name))
		}
	}
	for _, name := range tree.Paths() {
		switch path.Base(name) {
		case "Gemfile", "gems.rb":
			p.readGemfile(name)
		case "Gemfile.lock", "gems.locked":
			p.readLock(name)
		}
	}
	if p.outside["rails"] != "" || p.outside["actionpack"] != "" {
		maps.Copy(p.outside, railsGems)
	}
	maps.DeleteFunc(p.outside, func(_, gem string) bool { return slices.Contains(own, gem) })
	p.at(".")
	for dir, each := range p.byDir {
		if each.paths == nil {
			each.paths = []string{path.Join(dir, "lib")}
		}
	}
	return p
}

// squash makes the name of a gem, of a file and of a constant comparable: activerecord, active_record and ActiveRecord.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '/' || r == '.' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

func (p *projects) at(dir string) *project {
	if p.byDir[dir] == nil {
		p.byDir[dir] = &project{}
	}
	return p.byDir[dir]
}

func (p *projects) parse(manifest string) syntax.Node {
	text, err := p.tree.Read(manifest)
	var tree *syntax.Tree
	if err == nil {
		tree, err = parser.Parse(text)
	}
	if err != nil {
		p.Fail(manifest, err)
		return syntax.Node{}
	}
	if tree.Gap != "" && path.Ext(manifest) == "" { // the others are sources, whose gaps are listed anyway
		p.Fail(manifest, errors.New(tree.Gap))
	}
	return tree.Root()
}

// readGemspec adds a gem and returns its name.
func (p *projects) readGemspec(manifest string) string {
	dir, root := path.Dir(manifest), p.parse(manifest)
	gem, about := p.at(dir), lang.Package{Dir: dir, Name: slash.Stem(manifest), Manifest: manifest}
	for node := range root.Descendants() {
		value := node.Field("right")
		text, _ := literal(value)
		switch node.Field("left").Field("method").Text() {
		case "name":
			about.Name = cmp.Or(text, about.Name)
		case "summary":
			about.Description = text
		case "require_path", "require_paths":
			for _, item := range append(slices.Collect(value.Named()), value) {
				if folder, ok := literal(item); ok {
					gem.paths = append(gem.paths, path.Join(dir, folder))
				}
			}
		}
	}
	if gem.module = p.Add(about, about.Name); !gem.isGem {
		gem.isGem, p.gems = true, append(p.gems, gem)
	}
	p.need(gem, root, "add_dependency", "add_runtime_dependency", "add_development_dependency")
	return about.Name
}

func (p *projects) readGemfile(manifest string) {
	dir := path.Dir(manifest)
	app := p.at(dir)
	app.module = p.Add(lang.Package{Dir: dir, Name: path.Base(dir), Manifest: manifest})
	p.need(app, p.parse(manifest), "gem")
}

// need notes the gems that a manifest names in calls of some methods.
func (p *projects) need(by *project, manifest syntax.Node, methods ...string) {
	for node := range manifest.Descendants() {
		if name, ok := literal(node.Field("arguments").Nth(0)); ok && slices.Contains(methods, node.Field("method").Text()) {
			by.module.Needs, p.outside[squash(name)] = append(by.module.Needs, name), name
		}
	}
}

// readLock notes the gems that others depend on, each on a line such as "    rack (3.1.0)".
func (p *projects) readLock(lock string) {
	text, err := p.tree.Read(lock)
	if err != nil {
		p.Fail(lock, err)
	}
	for line := range strings.Lines(text) {
		if name, _, ok := strings.Cut(line, " ("); ok && strings.HasPrefix(name, "    ") {
			name = strings.TrimSpace(name)
			p.outside[squash(name)] = name
		}
	}
}

// around returns the folders of the projects that hold a file, innermost first.
func (p *projects) around(file string) (dirs []string) {
	for dir := range slash.Above(file) {
		if p.byDir[dir] != nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
