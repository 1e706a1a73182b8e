package python

import (
	"fmt"
	"slices"

	"corbel/engine/lists"
)

// found is the outcome of looking for one module. With no file it is a
// namespace package, and with no dirs either it is missing.
type found struct {
	file string
	// dirs hold the module's submodules.
	dirs []location
	// rivals are the files that match equally well, if there are several.
	rivals []string
}

func (f found) exists() bool { return f.file != "" || len(f.dirs) > 0 || len(f.rivals) > 0 }

// find looks for name as Python's path finder does: the first module or regular
// package wins, and failing that all folders of that name form a namespace.
func (r *resolver) find(s *searchPath, dirs []location, name string) found {
	var portions, holders []location
	for _, in := range dirs {
		m := r.modules[member{in.dir, name}]
		if portion := (location{m.dir, in.owner}); m.dir != "" && !slices.Contains(portions, portion) {
			portions = append(portions, portion)
		}
		if m.file != "" && (len(holders) == 0 || holders[0].owner != nil) {
			holders = append(holders, in)
		}
	}
	if len(holders) == 0 {
		return found{dirs: portions}
	}
	moduleIn := func(in location) module { return r.modules[member{in.dir, name}] }
	if first := moduleIn(holders[0]); first.dir != "" && len(portions) > 1 && r.extendsPath(first.file) {
		return found{file: first.file, dirs: portions}
	}
	if holders = s.preferRequired(holders); len(holders) > 1 {
		var rivals []string
		for _, in := range holders {
			rivals = append(rivals, moduleIn(in).file)
		}
		return found{rivals: rivals}
	}
	m := moduleIn(holders[0])
	if m.dir == "" {
		return found{file: m.file}
	}
	return found{file: m.file, dirs: []location{{m.dir, holders[0].owner}}}
}

// preferRequired narrows several projects' folders to those of declared dependencies, if any are.
func (s *searchPath) preferRequired(dirs []location) []location {
	if len(dirs) == 1 {
		return dirs
	}
	if required := lists.Keep(dirs, func(in location) bool { return s.requires(normalize(in.owner.Name)) }); len(required) > 0 {
		return required
	}
	return dirs
}

// extendsPath reports whether a package's __init__ merges it with others of its name, in the way older than namespace packages.
func (r *resolver) extendsPath(file string) bool {
	facts := r.tree.Facts(file)
	return importsFrom(facts, "pkgutil") || importsFrom(facts, "pkg_resources")
}

// descend follows names down from a module. It returns the deepest module that exists, and the names that are left.
func (r *resolver) descend(s *searchPath, at found, names []string) (found, []string) {
	for len(names) > 0 {
		next := r.find(s, at.dirs, names[0])
		if !next.exists() {
			break
		}
		at, names = next, names[1:]
	}
	return at, names
}

// folder returns the package that a folder makes.
func (r *resolver) folder(dir string) found {
	return found{file: r.initFile(dir), dirs: []location{{dir: dir}}}
}

func ambiguity(rivals []string) string {
	if more := len(rivals) - 2; more > 0 {
		return fmt.Sprintf("matches %s, %s and %d more", rivals[0], rivals[1], more)
	}
	return fmt.Sprintf("matches both %s and %s", rivals[0], rivals[1])
}
