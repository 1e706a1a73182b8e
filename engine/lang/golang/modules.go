package golang

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"corbel/engine/lang"
	"corbel/engine/slash"
)

// module is one go.mod.
type module struct {
	dir, path string
	// local maps the module paths that this module's code finds in the repository to their folders.
	local map[string]string
	// requires holds the paths of the modules that it depends on.
	requires map[string]bool
}

// readModules reads every go.mod, then lets each go.work join its members.
func (r *resolver) readModules() {
	var workspaces []string
	for _, name := range r.tree.Paths() {
		switch path.Base(name) {
		case "go.mod":
			r.readModule(name)
		case "go.work":
			workspaces = append(workspaces, name)
		}
	}
	for _, name := range workspaces {
		r.readWorkspace(name)
	}
}

func (r *resolver) readModule(name string) {
	text, err := r.tree.Read(name)
	m := &module{dir: path.Dir(name), path: modfile.ModulePath([]byte(text)), local: map[string]string{}, requires: map[string]bool{}}
	var file *modfile.File
	if err == nil {
		file, err = parseModule(name, text)
	}
	if err != nil {
		r.report(name, err)
	} else {
		for _, required := range file.Require {
			m.requires[required.Mod.Path] = true
		}
		m.replace(m.dir, file.Replace)
	}
	if m.path != "" {
		m.local[m.path] = m.dir
		r.modules[m.dir] = m
		r.AddPackage(lang.Package{Dir: m.dir, Name: m.path, Manifest: name})
	}
}

// parsed keeps the last reading of each go.mod by its path, as a resolver is made whenever a file comes or goes.
var parsed sync.Map

func parseModule(name, text string) (*modfile.File, error) {
	type reading struct {
		text string
		file *modfile.File
	}
	if last, ok := parsed.Load(name); ok && last.(reading).text == text {
		return last.(reading).file, nil
	}
	file, err := modfile.Parse(name, []byte(text), anyVersion)
	if err == nil {
		parsed.Store(name, reading{text, file})
	}
	return file, err
}

// anyVersion accepts a version as it is written, since none affects an import's target.
func anyVersion(_, version string) (string, error) { return version, nil }

func (m *module) replace(base string, replacements []*modfile.Replace) {
	for _, replacement := range replacements {
		dir := path.Join(base, strings.ReplaceAll(replacement.New.Path, `\`, "/"))
		if modfile.IsDirectoryPath(replacement.New.Path) && !path.IsAbs(replacement.New.Path) && !slash.Within(dir, "..") {
			m.local[replacement.Old.Path] = dir
		}
	}
}

func (r *resolver) readWorkspace(name string) {
	text, err := r.tree.Read(name)
	var file *modfile.WorkFile
	if err == nil {
		file, err = modfile.ParseWork(name, []byte(text), anyVersion)
	}
	if err != nil {
		r.report(name, err)
		return
	}
	var members []*module
	for _, use := range file.Use {
		if m := r.modules[path.Join(path.Dir(name), use.Path)]; m != nil {
			members = append(members, m)
		}
	}
	for _, m := range members {
		m.replace(path.Dir(name), file.Replace)
		for _, other := range members {
			m.local[other.path] = other.dir
		}
	}
}

func (r *resolver) report(name string, err error) {
	if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
		err = fmt.Errorf("line %d: %w", list[0].Pos.Line, list[0].Err)
	}
	r.Fail(name, err)
}
