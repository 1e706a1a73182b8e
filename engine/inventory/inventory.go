// Package inventory says what a repository is made of and how it runs: its
// projects, entry points, commands, dependencies and services.
//
// Nothing is computed until it is asked for. What is read from a file is kept
// while the file's content stays the same, so an edit costs only that file.
package inventory

import (
	"fmt"
	"path"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/slash"
)

// Place is the evidence for a finding.
type Place struct {
	Path string `json:"path"`
	Line int32  `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.Path, p.Line) }

// ReadManifest is manifest.Read for a file of a snapshot. The caller must not change the result.
var ReadManifest = index.PerContent(manifest.Read)

// tree is a snapshot, with the questions that are asked of its folders.
type tree struct{ *index.Snapshot }

// manifest returns what can be read of a folder's manifest, which is nothing if it is missing.
func (t tree) manifest(dir, name string) *manifest.Manifest {
	if f := t.File(path.Join(dir, name)); f != nil {
		if m, _ := ReadManifest(t.Snapshot, f); m != nil {
			return m
		}
	}
	return &manifest.Manifest{}
}

// in returns the path of the first of names that a folder has, or "".
func (t tree) in(dir string, names ...string) string {
	for _, name := range names {
		if file := path.Join(dir, name); t.File(file) != nil {
			return file
		}
	}
	return ""
}

// Nearest returns the path of the first of names in a folder, or else in the nearest above it that has one, or "".
func Nearest(s *index.Snapshot, dir string, names ...string) string {
	return tree{s}.nearest(dir, names...)
}

// nearest is in for a folder and then each above it.
func (t tree) nearest(dir string, names ...string) string {
	for dir := range slash.UpFrom(dir) {
		if file := t.in(dir, names...); file != "" {
			return file
		}
	}
	return ""
}

// imports reports whether a file imports a module or something under it.
func imports(f *index.File, module string) bool {
	for _, imp := range f.Facts.Imports {
		if isUnder(imp.Spec, module) {
			return true
		}
	}
	return false
}

// isUnder reports whether name is module or a part of it, in any language's spelling.
func isUnder(name, module string) bool {
	rest, ok := strings.CutPrefix(name, module)
	return ok && (rest == "" || strings.ContainsRune(`/.:\`, rune(rest[0])))
}

// relative spells a path under dir from there, so that it cannot be taken for an option.
func relative(dir, file string) string {
	if file == dir {
		return "."
	}
	if file = strings.TrimPrefix(file, dir+"/"); strings.ContainsRune("-@+", rune(file[0])) {
		return "./" + file
	}
	return file
}

// own reports whether a file belongs to the project, and not to its tests' data or a copy of another's work.
func own(f *index.File) bool { return f.Role != index.Fixture && f.Role != index.Vendored }

// Problems lists the manifests, Compose files and Dockerfiles that could not be read in full.
func Problems(s *index.Snapshot) (problems []lang.Problem) {
	note := func(file string, err error) {
		if err != nil {
			problems = append(problems, lang.Problem{Path: file, Reason: strings.TrimPrefix(err.Error(), file+" is ")})
		}
	}
	for _, file := range manifestFiles(s) {
		_, err := ReadManifest(s, s.File(file))
		note(file, err)
	}
	for _, file := range containerFiles(s) {
		_, err := readContainers(s, s.File(file))
		note(file, err)
	}
	return problems
}
