package python

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// importer resolves the imports of one file.
type importer struct {
	*resolver
	file string
	path *searchPath
	// beside and testRoots are those parts of path that apply to this file.
	beside    string
	testRoots []location
}

func (im *importer) relative(spec, name string) lang.Resolution {
	below := strings.TrimLeft(spec, ".")
	dir := im.file
	for range len(spec) - len(below) {
		if dir == "." {
			return lang.Resolution{Reason: "climbs above the repository"}
		}
		dir = split(dir).dir
	}
	var names []string
	if below != "" {
		names = strings.Split(below, ".")
	}
	at, missing := im.descend(im.path, im.packageAt(dir), names)
	return im.conclude(at, missing, name)
}

// packageAt returns the package in dir, with the parts that other roots add to it if it is a namespace.
func (im *importer) packageAt(dir string) found {
	if im.initFile(dir) == "" {
		for _, root := range im.path.roots {
			name, under := strings.CutPrefix(dir, root.dir+"/")
			if !under && root.dir != "." {
				continue
			}
			names := strings.Split(name, "/")
			at, missing := im.descend(im.path, found{dirs: slices.Concat(im.path.roots, im.offered(im.path, names[0]))}, names)
			if len(missing) == 0 && slices.Contains(at.dirs, location{dir: dir}) {
				return at
			}
		}
	}
	return im.folder(dir)
}

func (im *importer) absolute(spec, name string) lang.Resolution {
	top := topName(spec)
	rank, sibling := standardLibrary()[top], im.hasSibling(top)
	if rank == preloaded || rank == standard && (!sibling || im.modules[member{im.beside, top}].file == "") {
		return lang.Resolution{Status: lang.Standard, Target: top}
	}
	if at, below, ok := im.renamedPackage(spec); ok {
		at, missing := im.descend(im.path, at, below)
		return im.conclude(at, missing, name)
	}
	names := strings.Split(spec, ".")
	at, missing := im.lookUp(spec, names, sibling)
	if len(missing) == len(names) || spec == top && name == "" && im.isMereFolder(at) {
		return im.outside(top)
	}
	resolution := im.conclude(at, missing, name)
	if at.file == "" && at.rivals == nil && !resolution.Internal() && im.sharesNamespace(append(names, name)) {
		return lang.Resolution{Status: lang.External, Target: top}
	}
	return resolution
}

// lookUp follows the names of spec from the file's roots. Most answers hold for the whole project, and are kept.
func (im *importer) lookUp(spec string, names []string, sibling bool) (found, []string) {
	var own []location
	if sibling {
		own = append(own, location{dir: im.beside})
	}
	for _, root := range im.testRoots {
		if _, ok := im.modules[member{root.dir, names[0]}]; ok {
			own = append(own, root)
		}
	}
	key := member{im.path.projects[0].Dir, spec}
	shared := len(own) == 0 && topName(split(im.file).name) != names[0]
	if kept, ok := im.lookUps[key]; ok && shared {
		return kept.at, kept.missing
	}
	dirs := slices.DeleteFunc(slices.Concat(own, im.path.roots, im.offered(im.path, names[0])), func(in location) bool {
		m := im.modules[member{in.dir, names[0]}]
		return m.file == im.file && m.dir == "" // a module does not mean itself
	})
	at, missing := im.descend(im.path, found{dirs: dirs}, names)
	if shared {
		im.lookUps[key] = lookUp{at, missing}
	}
	return at, missing
}

// isMereFolder reports whether a top-level module is a namespace that no project
// installs, such as a folder docker/. An installed package of that name would win.
func (im *importer) isMereFolder(at found) bool {
	return at.file == "" && at.rivals == nil &&
		!slices.ContainsFunc(at.dirs, func(in location) bool { return in.owner != nil || im.sourceRoots[split(in.dir).dir] })
}

// hasSibling reports whether a top-level name means a module in im.beside.
func (im *importer) hasSibling(name string) bool {
	m, ok := im.modules[member{im.beside, name}]
	if !ok || m.file == im.file && m.dir == "" {
		return false
	}
	if standardLibrary()[name] == notStandard && !im.thirdParty(im.path, normalize(name)) {
		return true
	}
	// A well-known name is shadowed only for a script that lies right beside its namesake.
	return im.beside == split(im.file).dir && im.beside == im.path.beside && !im.usedAsPackage(im.path)
}

// renamedPackage finds the longest start of spec that a manifest maps to a folder.
func (im *importer) renamedPackage(spec string) (at found, below []string, ok bool) {
	if len(im.renamers) == 0 {
		return found{}, nil, false
	}
	names := strings.Split(spec, ".")
	for count := len(names); count > 0; count-- {
		for _, p := range slices.Concat(im.path.projects, im.renamers) {
			dir, renamed := p.renamed[strings.Join(names[:count], ".")]
			if renamed && (slices.Contains(im.path.projects, p) || im.path.requires(normalize(p.Name))) {
				return im.folder(dir), names[count:], true
			}
		}
	}
	return found{}, nil, false
}

// outside classifies a top-level name that no root holds.
func (im *importer) outside(top string) lang.Resolution {
	if standardLibrary()[top] != notStandard {
		return lang.Resolution{Status: lang.Standard, Target: top}
	}
	namesakes, dir := im.topLevel[top], split(im.file).dir
	switch sibling := im.modules[member{dir, top}].file; {
	case sibling == im.file && im.mayBeRoot(dir):
		namesakes--
	case sibling != im.file && sibling != "" && !im.isPackage(dir):
		namesakes++
	}
	if namesakes > 0 && !im.thirdParty(im.path, normalize(top)) {
		return lang.Resolution{Reason: "a module of this name exists, but under no import root of this file"}
	}
	return lang.Resolution{Status: lang.External, Target: top}
}

// sharesNamespace reports whether a dependency is named after a part of a
// module's name, as protobuf is after google.protobuf, and may thus supply it.
func (im *importer) sharesNamespace(names []string) bool {
	for i := range names {
		if im.thirdParty(im.path, normalize(names[i])) || im.thirdParty(im.path, normalize(strings.Join(names[:i+1], "_"))) {
			return true
		}
	}
	return false
}

// conclude picks the target of `from MODULE import name`, given how far the
// search for MODULE got. The target is the deepest module that is named.
func (im *importer) conclude(at found, missing []string, name string) lang.Resolution {
	symbol := ""
	if len(missing) == 0 && name != "" && name != "*" {
		if at, missing = im.descend(im.path, at, []string{name}); len(missing) == 0 {
			symbol = lang.Whole
		} else if at.file != "" {
			missing = nil // not a submodule, so something that the module defines
		}
	}
	switch {
	case at.rivals != nil:
		return lang.Resolution{Reason: ambiguity(at.rivals)}
	case len(missing) > 0 && len(at.dirs) > 1:
		return lang.Resolution{Reason: "no module " + missing[0] + " in any part of the namespace"}
	case len(missing) > 0 && len(at.dirs) == 1:
		return lang.Resolution{Reason: "no module " + missing[0] + " in " + at.dirs[0].dir + "/", Sought: path.Join(at.dirs[0].dir, missing[0])}
	case len(missing) > 0:
		return lang.Resolution{Reason: at.file + " is not a package"}
	case at.file == "" || at.file == im.file:
		return lang.Resolution{Status: lang.Nowhere}
	}
	return lang.Resolution{Status: lang.ToFile, Target: at.file, Symbol: symbol}
}
