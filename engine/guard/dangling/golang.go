package dangling

import (
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/lang/link"
	"corbel/engine/lazy"
	"corbel/engine/slash"
)

// goPackage reports whether a package is provided. If not, it fills in the reference.
func (s *scene) goPackage(c *candidate, specs map[string]bool) bool {
	if slices.Contains(goPackages(), c.Name) {
		return true
	}
	required, governed := s.head.required(manifest.Go, c.Path)
	actual := slices.Concat(slices.Collect(maps.Keys(specs)), slices.Collect(maps.Keys(required)), goPackages())
	for _, p := range s.head.Packages() {
		for _, f := range s.head.Under(p.Dir) {
			if dialectOf(f) == golang && path.Base(p.Manifest) == "go.mod" {
				actual = append(actual, path.Join(p.Name, path.Dir(strings.TrimPrefix(f.Path, p.Dir+"/"))))
			}
		}
	}
	slices.Sort(actual)
	actual = slices.Compact(actual)
	slip, text := c.nearest(c.Name, slices.Values(actual)), s.head.text(c.file)
	if c.to.Status == lang.Standard {
		c.Certain, c.Problem = slip && governed, "the standard library has no package "+c.Name
		return !governed
	}
	goMod := s.head.File(inventory.Nearest(s.head.Snapshot, path.Dir(c.Path), "go.mod"))
	declared := !governed || s.head.IsDir("vendor/"+c.Name)
	for module := range slash.UpFrom(c.Name) {
		declared = declared || required[module] || strings.Contains(s.head.text(goMod), "\t"+module+" ")
	}
	if !declared {
		c.Certain, c.Problem = !neverBuilt().MatchString(text), "no go.mod requires a module that has "+c.Name
		return false
	}
	// The file uses the name of the package that was meant, and not that of the one that it spells.
	uses := func(spec string) bool { return qualifies(text, goName(spec)) }
	if len(c.imp.Names) == 1 && c.imp.Names[0].As != "" {
		uses = func(spec string) bool { return strings.Contains(strings.ToLower(c.imp.Names[0].As), goName(spec)) }
	}
	c.Certain, c.Problem = slip && specs[c.Nearest] && uses(c.Nearest) && !uses(c.Name), "the file uses "+goName(c.Nearest)+" and imports "+c.Name
	return !c.Certain
}

var (
	neverBuilt   = lazy.Regexp(`(?m)^//go:build ignore$`)
	majorVersion = lazy.Regexp(`[./]v\d+$`)
)

// qualifies reports whether a text has a name before a dot.
func qualifies(text, name string) bool {
	for _, after := range occurrences(text, name) {
		if strings.HasPrefix(after, ".") {
			return true
		}
	}
	return false
}

// goName guesses the name of a package from its path.
func goName(spec string) string {
	name := strings.TrimPrefix(path.Base(majorVersion().ReplaceAllString(spec, "")), "go-")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(name, "-go"), ".go"), "-", "")
}

// strayReceivers lists the Go methods whose types their package lacks.
func (d *side) strayReceivers(f *index.File) (misses []link.Miss) {
	if dialectOf(f) != golang {
		return nil
	}
	known := map[string]bool{"": true}
	for _, method := range f.Facts.Symbols {
		if !known[method.Receiver] && !hasTopName(d.goFiles(path.Dir(f.Path)), method.Receiver) {
			misses = append(misses, link.Miss{Name: method.Receiver, Line: method.Line})
		}
		known[method.Receiver] = true
	}
	return misses
}

func (s *scene) weighGoName(c *candidate) bool {
	files, open := s.goPackageOf(c.file)
	used := map[string]bool{}
	for _, other := range s.head.listed[c.file] {
		used[other.Name] = used[other.Name] || other.Kind == Symbol && other.miss.In == link.InScope
	}
	mayBePackage := qualifies(s.head.text(c.file), c.Name)
	actual := slices.Collect(namesOf(files))
	for imp, to := range s.head.Imports(s.head.id(c.file)) {
		switch name := goName(imp.Spec); {
		case len(imp.Names) == 0 || imp.Names[0].As != "":
		case imp.Names[0].Name == "*":
			open = true
		case to.Internal():
			actual = append(actual, name)
		case name == c.Name || mayBePackage && !used[name]: // only the package itself could tell its name
			return false
		default:
			actual = append(actual, name)
		}
	}
	c.nearest(c.Name, slices.Values(actual))
	c.Certain = !open && !neverBuilt().MatchString(s.head.text(c.file))
	return c.Certain
}

// goPackageOf returns the Go files beside one, under any build tags, and whether the package may have more than they show.
func (s *scene) goPackageOf(f *index.File) (files []*index.File, open bool) {
	dir := path.Dir(f.Path)
	files = s.head.goFiles(dir)
	open = slices.ContainsFunc(files, func(other *index.File) bool { return other.Skipped != "" || other.Facts.Gap != "" })
	return files, open || s.hidden(dir, func(name string) bool { return path.Ext(name) == ".go" }) || s.awaitsGenerator(files)
}

func (d *side) goFiles(dir string) (files []*index.File) {
	for _, f := range d.Under(dir) {
		if path.Dir(f.Path) == dir && path.Ext(f.Path) == ".go" {
			files = append(files, f)
		}
	}
	return files
}

// awaitsGenerator reports whether a package has a generator whose output git may ignore.
func (s *scene) awaitsGenerator(files []*index.File) bool {
	return !slices.ContainsFunc(files, func(f *index.File) bool { return f.Role == index.Generated }) &&
		slices.ContainsFunc(files, func(f *index.File) bool { return strings.Contains(s.head.text(f), "\n//go:generate ") }) &&
		slices.ContainsFunc(slices.Collect(slash.UpFrom(path.Dir(files[0].Path))), func(dir string) bool {
			return strings.Contains(s.head.text(s.head.File(path.Join(dir, ".gitignore")))+"\n", ".go\n")
		})
}
