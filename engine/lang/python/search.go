package python

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/slash"
)

// location is a folder to look for a module in.
type location struct {
	dir string
	// owner is set if the folder is another project's. Those have no order among themselves.
	owner *project
}

// searchPath is what stands in for sys.path, for the files of one folder.
type searchPath struct {
	// beside is the folder that running a file puts first, or that holds its
	// outermost package. It is "" where the folder is itself part of a package.
	beside string
	// testRoots are the folders that pytest inserts for the conftest.py files above.
	testRoots []location
	// projects enclose the folder, nearest first, and roots are theirs.
	projects []*project
	roots    []location
}

func (r *resolver) searchPath(dir string) *searchPath {
	if s := r.searchPaths[dir]; s != nil {
		return s
	}
	s := &searchPath{}
	for above := range slash.UpFrom(dir) {
		if p := r.projects[above]; p != nil {
			s.projects = append(s.projects, p)
			for _, root := range p.roots() {
				s.roots = append(s.roots, location{dir: root})
			}
		}
		if r.modules[member{above, "conftest"}].file != "" {
			s.testRoots = append(s.testRoots, location{dir: r.baseDir(above)})
		}
	}
	if base := r.baseDir(dir); !r.insidePackage(base) {
		s.beside = base
	}
	r.searchPaths[dir] = s
	return s
}

// insidePackage reports whether a folder without __init__.py is a namespace
// within a regular package, or within a folder that a project installs.
func (r *resolver) insidePackage(dir string) bool {
	for r.projects[dir] == nil && isIdentifier(split(dir).name) {
		dir = split(dir).dir
		if r.isPackage(dir) || r.sourceRoots[dir] {
			return true
		}
	}
	return false
}

// requires reports whether an enclosing project depends on a distribution, given by its normalized name.
func (s *searchPath) requires(name string) bool {
	return slices.ContainsFunc(s.projects, func(p *project) bool { return p.requires[name] })
}

// namespaceOf returns the top-level name under which an import could reach the
// folder s.beside as a namespace package, or "" if that folder is a root.
func (r *resolver) namespaceOf(s *searchPath) string {
	if s.beside == "" || slices.Contains(s.roots, location{dir: s.beside}) {
		return ""
	}
	for dir := range slash.UpFrom(s.beside) {
		if at := split(dir); slices.Contains(s.roots, location{dir: at.dir}) {
			if _, shadowed := r.modules[member{s.beside, at.name}]; !shadowed {
				return at.name
			}
			break
		}
	}
	return ""
}

// importsFrom reports whether a file imports from the top-level package of that name.
func importsFrom(facts *lang.Facts, name string) bool {
	return facts != nil && name != "" && slices.ContainsFunc(facts.Imports, func(imp lang.Import) bool { return topName(imp.Spec) == name })
}

// usedAsPackage reports whether any code treats the folder s.beside as a package.
// It reads every file's facts, so it is only for settling a clash of names.
func (r *resolver) usedAsPackage(s *searchPath) bool {
	used, known := r.namespaces[s.beside]
	if name := r.namespaceOf(s); !known && name != "" {
		used = slices.ContainsFunc(r.sources, func(file string) bool {
			facts := r.tree.Facts(file)
			return importsFrom(facts, name) || facts != nil && split(file).dir == s.beside &&
				slices.ContainsFunc(facts.Imports, func(imp lang.Import) bool { return strings.HasPrefix(imp.Spec, ".") })
		})
		r.namespaces[s.beside] = used
	}
	return used
}

// isTest reports whether pytest would load a file, or a test would.
func isTest(file string) bool {
	name := path.Base(file)
	return name == "conftest.py" || strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py") || isUnder(file, "tests", "test")
}

func isUnder(file string, folders ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(name string) bool { return slices.Contains(folders, name) })
}

func topName(spec string) string {
	name, _, _ := strings.Cut(spec, ".")
	return name
}
