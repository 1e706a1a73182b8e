package python

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// project is a folder that Python code is built or run from.
type project struct {
	lang.Package
	// sourceRoots hold the packages that the project installs, if they are not in Dir itself.
	sourceRoots []string
	// extraRoots are on the path of the project's own files only.
	extraRoots []string
	// renamed maps a package to a folder of another name.
	renamed map[string]string
	// provides and requires hold normalized names: of the top-level modules that
	// the manifests list, and of the distributions that they depend on.
	provides, requires map[string]bool
}

// manifests are the files that make a folder a project. The first to give a name is its Manifest.
var manifests = [...]struct {
	name string
	read func(p *project, text string) (isManifest bool, err error)
}{
	{"pyproject.toml", readPyproject},
	{"setup.cfg", readINI},
	{"setup.py", readSetupScript},
	{"pytest.ini", readINI},
	{"tox.ini", readINI},
	{"requirements.txt", readRequirements},
	{"manage.py", func(_ *project, text string) (bool, error) { return strings.Contains(text, "django"), nil }},
}

// findProjects reads the manifests in every folder that has Python code under it.
// The repository's root always counts as a project.
func (r *resolver) findProjects() {
	dirs := map[string]bool{".": true}
	for at := range r.modules {
		dirs[at.dir] = true
	}
	candidates := manifestDirs(r.tree.Paths())
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		src := r.modules[member{dir, "src"}]
		hasSrc := src.dir != "" && src.file == "" && !r.isPackage(dir)
		if !candidates[dir] && !hasSrc && dir != "." {
			continue
		}
		p, found := r.readProject(dir)
		switch {
		case hasSrc && p.Name != "":
			p.sourceRoots = append(p.sourceRoots, src.dir)
		case hasSrc:
			p.extraRoots = append(p.extraRoots, src.dir)
		}
		if !found && !hasSrc && dir != "." {
			continue
		}
		if r.projects[dir] = p; p.Name != "" {
			r.AddPackage(p.Package)
		}
	}
}

func manifestDirs(paths []string) map[string]bool {
	dirs := map[string]bool{}
	for _, file := range paths {
		at := split(file)
		for i := range manifests {
			if at.name == manifests[i].name {
				dirs[at.dir] = true
			}
		}
	}
	return dirs
}

// readProject reads the manifests in dir, and reports whether they make it a project.
func (r *resolver) readProject(dir string) (p *project, found bool) {
	p = &project{Package: lang.Package{Dir: dir}, renamed: map[string]string{}, provides: map[string]bool{}, requires: map[string]bool{}}
	for _, manifest := range manifests {
		file := path.Join(dir, manifest.name)
		if !r.tree.IsFile(file) {
			continue
		}
		isManifest := false
		text, err := r.tree.Read(file)
		if err == nil {
			isManifest, err = manifest.read(p, text)
		}
		if err != nil {
			r.Fail(file, err)
		}
		if p.Name != "" && p.Manifest == "" {
			p.Manifest = file
		}
		// Settings and requirements inside a package do not make it a place to import from.
		found = found || (isManifest || err != nil) && (!r.isPackage(dir) || p.Name != "" || manifest.name == "manage.py")
	}
	return p, found
}

// roots lists the folders that the project's own files import from, in order.
func (p *project) roots() []string {
	return slices.Concat(p.sourceRoots, []string{p.Dir}, p.extraRoots)
}

func (p *project) describe(name, description string) {
	p.Name, p.Description = cmp.Or(p.Name, name), cmp.Or(p.Description, description)
}

// folders turns paths written in a manifest into the repository's, leaving out those that lie outside it.
func (p *project) folders(written ...string) []string {
	var dirs []string
	for _, dir := range written {
		dir = strings.ReplaceAll(strings.TrimSpace(dir), `\`, "/")
		if joined := path.Join(p.Dir, dir); dir != "" && !path.IsAbs(dir) && fs.ValidPath(joined) {
			dirs = append(dirs, joined)
		}
	}
	return dirs
}

func (p *project) addSourceRoots(written ...string) {
	for _, dir := range p.folders(written...) {
		if dir != p.Dir {
			p.sourceRoots = append(p.sourceRoots, dir)
		}
	}
}

// addPackageDir records one entry of setuptools' package_dir.
func (p *project) addPackageDir(name, written string) {
	dirs := p.folders(written)
	switch {
	case name == "":
		p.addSourceRoots(written)
	case len(dirs) > 0:
		p.renamed[name] = dirs[0]
	}
}

func (p *project) provide(modules ...string) {
	for _, name := range modules {
		if end := strings.IndexAny(name, "./*"); end >= 0 {
			name = name[:end]
		}
		p.provides[normalize(name)] = true
	}
}

// require records requirements such as "Flask[async]>=3".
func (p *project) require(requirements ...string) {
	for _, name := range requirements {
		name = strings.TrimSpace(name)
		if end := strings.IndexAny(name, " \t[(<>=!~;@#"); end >= 0 {
			name = name[:end]
		}
		if name != "" {
			p.requires[normalize(name)] = true
		}
	}
}

var separators = strings.NewReplacer("-", "_", ".", "_")

// normalize gives the spellings of a distribution's name, and of its likely module, one form.
func normalize(name string) string { return separators.Replace(strings.ToLower(name)) }
