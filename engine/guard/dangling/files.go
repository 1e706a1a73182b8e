package dangling

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lazy"
	"corbel/engine/slash"
)

// imports lists those that lead to no file, and those of the outside, which need a manifest or a standard.
func (d *side) imports(f *index.File) (all []*candidate) {
	dialect := dialectOf(f)
	for imp, to := range d.Imports(d.id(f)) {
		c := &candidate{Reference: Reference{Kind: Package, Name: imp.Spec, Line: imp.Line}, imp: imp, to: to, weigh: (*scene).weighPackage}
		switch {
		case imp.IsMention():
		case to.Status == lang.Unresolved:
			c.Kind, c.Name, c.weigh = File, strings.TrimPrefix(c.Name, "mod "), (*scene).weighFile
			if dialect == python && strings.Trim(imp.Spec, ".") == "" && len(imp.Names) > 0 {
				c.Name += imp.Names[0].Name
			}
			all = append(all, c)
		case (to.Status == lang.External || to.Status == lang.Standard) && (dialect == golang || dialect == python || dialect == script):
			all = append(all, c)
		}
	}
	return all
}

func (s *scene) weighFile(c *candidate) bool {
	c.Problem, c.Removed = "no file or module "+c.Name, false
	if old := s.base.File(c.Path); old != nil {
		for imp, to := range s.base.Imports(s.base.id(old)) {
			if imp.Spec == c.imp.Spec && slices.Equal(imp.Names, c.imp.Names) && to.Internal() && len(s.head.Targets(to.Target)) == 0 {
				c.Removed, c.Home = true, s.set.Moves()[to.Target]
			}
		}
	}
	sought, dialect := c.to.Sought, dialectOf(c.file)
	if sought == "" {
		return s.weighUnplaced(c)
	}
	slip := c.Home == "" && s.nearFile(c, sought)
	if slip { // that git ignores some name further down does not explain it
		sought = s.firstMissing(sought)
	}
	if s.unlisted(sought) {
		return false
	}
	// Another distribution may add to a Python package that has no __init__.py.
	shared := dialect == python && !strings.HasPrefix(c.Name, ".") && s.head.File(path.Dir(sought)+"/__init__.py") == nil
	c.Certain = !s.head.tolerated(c) && !isSample(c.Path) && (slip || c.Removed || !shared) && !s.mayBeMade(sought, slip) && !mockedModule().MatchString(s.head.text(c.file))
	return true
}

// weighUnplaced is for an import whose target has no one place. A build may make that, unless
// the change removed it, or it misspells a name of the project with a word that is new to it.
func (s *scene) weighUnplaced(c *candidate) bool {
	name, actual := lastName(c.Name), s.head.allNames(c.file)
	if c.Removed {
		c.Certain = c.Home == "" && !s.head.tolerated(c) && !s.declares(name)
		return true
	}
	if dialectOf(c.file) == script {
		specs, _ := s.base.specs(c.file, lang.ToFile)
		name, actual = c.Name, maps.Keys(specs)
	} else if namesFile().MatchString(c.Name) {
		name, actual = moduleName(c.Name), func(yield func(string) bool) {
			for _, f := range s.head.Files {
				if f.Parser() == c.file.Parser() && !yield(moduleName(f.Path)) {
					return
				}
			}
		}
	}
	fresh := !s.base.mentioned(name, anyFile)
	near := c.nearest(name, actual)
	c.Certain = fresh && misspells(name, c.Nearest) && !s.declares(name) && !s.head.tolerated(c) && !isSample(c.Path)
	return fresh || near
}

// firstMissing returns a path up to its first part that does not exist.
func (s *scene) firstMissing(sought string) string {
	for dir := path.Dir(sought); dir != "." && dir != "/" && !s.head.IsDir(dir); dir = path.Dir(dir) {
		sought = dir
	}
	return sought
}

var (
	mockedModule = lazy.Regexp(`virtual: *true|\bsys\.modules\[.*\] *=`)
	namesFile    = lazy.Regexp(`/|\.(?:h|hh|hpp|hxx|inc|php|rb)$`)
)

// nearFile looks for the nearest name among the neighbours of the first part of a path that is missing, and then anywhere.
func (s *scene) nearFile(c *candidate, sought string) (slip bool) {
	name := moduleName(sought)
	sought = s.firstMissing(sought)
	dir, actual := path.Dir(sought), map[string]string{}
	for _, f := range s.head.Under(dir) {
		entry, _, _ := strings.Cut(strings.TrimPrefix(f.Path, dir+"/"), "/")
		actual[entry], actual[strings.TrimSuffix(entry, path.Ext(entry))] = path.Join(dir, entry), path.Join(dir, entry)
	}
	delete(actual, "")
	slip = c.nearest(path.Base(sought), maps.Keys(actual))
	if c.Nearest = actual[c.Nearest]; !slip {
		for _, f := range s.head.Files {
			if f.Role == index.Source && f.Parser() == c.file.Parser() && moduleName(f.Path) == name && f != c.file {
				c.Nearest = f.Path
				break
			}
		}
	}
	return slip
}

// unlisted reports whether a file at a path, with some extension, would be absent from the index although it is there.
func (s *scene) unlisted(sought string) bool {
	if strings.HasPrefix(sought+"/", "../") || path.IsAbs(sought) {
		return true
	}
	for dir := range slash.Above(sought) {
		if f := s.head.File(dir); f != nil && f.Skipped != "" { // a submodule or a link
			return true
		}
	}
	forms := []string{sought}
	for _, ending := range []string{".ts", ".tsx", ".js", ".d.ts", ".json", ".py", ".rs", "/index.ts", "/index.js", "/__init__.py", "/" + path.Base(sought) + ".go"} {
		forms = append(forms, sought+ending)
	}
	if f := s.head.File(sought); f != nil && f.Skipped != "" || slices.ContainsFunc(forms, func(file string) bool { return !s.head.Settings.Indexes(file) }) {
		return true
	}
	if visible, err := s.head.Repo.Unignored(s.ctx, forms); err != nil || len(visible) < len(forms) {
		return true
	}
	return s.sparse(sought) || s.hidden(path.Dir(sought), func(name string) bool { return moduleName(name) == moduleName(sought) }) ||
		s.hidden(sought, func(name string) bool { return path.Ext(name) == ".go" })
}

// sparse reports whether a sparse checkout leaves out a file or a folder, which git marks with S.
func (s *scene) sparse(sought string) bool {
	listed, err := s.head.Repo.Run(s.ctx, "", "--literal-pathspecs", "ls-files", "-t", "-z", "--", path.Dir(sought))
	return err != nil || slices.ContainsFunc([]string{"\x00", ".", "/"}, func(next string) bool { return strings.Contains("\x00"+listed, "\x00S "+sought+next) })
}

// hidden reports whether a folder of the working tree holds a wanted file that git ignores or the settings leave out.
func (s *scene) hidden(dir string, wanted func(name string) bool) bool {
	entries, _ := os.ReadDir(filepath.Join(s.head.Repo.Root, dir)) // what cannot be read holds nothing
	var files []string
	for _, entry := range entries {
		if file := path.Join(dir, entry.Name()); !entry.IsDir() && wanted(entry.Name()) && s.head.File(file) == nil {
			if files = append(files, file); !s.head.Settings.Indexes(file) {
				return true
			}
		}
	}
	visible, err := s.head.Repo.Unignored(s.ctx, files)
	return err != nil || len(visible) < len(files)
}

var builtName = lazy.Regexp(`(?i)(?:^|[/_.-])(?:gen|generated|autogen|codegen|pb|pb2|grpc|dist|build|out|_version|\+types|\$\w+)(?:$|[/_.-])`)

// mayBeMade reports whether a build could make a file that is missing: its name says so, a source
// of another kind has its name, or the build's own files speak of it.
func (s *scene) mayBeMade(sought string, slip bool) bool {
	missing, name := strings.TrimPrefix(sought, path.Dir(s.firstMissing(sought))+"/"), moduleName(sought)
	if !slip && builtName().MatchString(missing) {
		return true
	}
	for _, f := range s.head.Under(path.Dir(sought)) {
		beside := path.Dir(f.Path) == path.Dir(sought) && moduleName(f.Path) == name || path.Dir(f.Path) == sought
		if beside && slices.Contains([]string{".pyx", ".c", ".cc", ".cpp", ".rs", ".in", ".proto", ".res", ".coffee", ".templ", ".y", ".g4", ".ui", ".graphql", ".peggy", ".tmpl", ".so"}, path.Ext(f.Path)) {
			return true
		}
	}
	tail := path.Base(path.Dir(sought)) + "/" + name
	return s.head.mentioned(tail, isBuildFile) || s.head.mentioned(strings.Replace(tail, "/", ".", 1), isBuildFile) && s.base.File(sought+".py") == nil
}

func isBuildFile(f *index.File) bool {
	base := path.Base(f.Path)
	return slices.Contains([]string{"setup.py", "pyproject.toml", "Makefile", "CMakeLists.txt", "meson.build", "build.rs", "BUILD", "BUILD.bazel", "codegen.yml", "codegen.ts"}, base) ||
		strings.HasPrefix(base, "buf.gen.")
}

// isSample reports whether code is a pattern to copy from, whose references hold somewhere else.
func isSample(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool {
		return strings.Contains(dir, "{{") || dir == "snippets" || dir == "scaffold" || dir == "template" && path.Ext(file) != ".go" || strings.HasPrefix(dir, "template-")
	})
}
