package dangling

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lazy"
)

// withWildcards returns a file and those that it takes all names from, or with passedOn those
// whose names it passes on. open says that some of them could not be read, or are not the project's.
func (d *side) withWildcards(f *index.File, passedOn bool) (files []*index.File, open bool) {
	files = []*index.File{f}
	for i := 0; i < len(files); i++ {
		open = open || !files[i].Parsed() || files[i].Skipped != "" || files[i].Facts.Gap != ""
		for imp, to := range d.Imports(d.id(files[i])) {
			if len(imp.Names) == 0 || imp.Names[0].Name != "*" || !passedOn && imp.Flags&lang.Reexport != 0 {
				continue
			}
			if to.Status != lang.ToFile {
				open = true
			} else if next := d.File(to.Target); !slices.Contains(files, next) {
				files = append(files, next)
			}
		}
	}
	return files, open
}

var (
	commonExports  = lazy.Regexp(`\bmodule\.exports\b|\bexports\.\w|\bexport *=`)
	dynamicExports = lazy.Regexp(`\bexports(?: *[\[,)])|\bexport *=|\bmodule\.exports *= *[^ {]|(?s:\bmodule\.exports *= *\{.*(?:\.\.\.|\]:))`)
	lineComments   = lazy.Regexp(`(?m)^\s*(?://|\* ).*`)
	hasExports     = lazy.Regexp(`(?m)^\s*export\b`)
)

// weighExport is for a name that a module of the project does not have.
func (s *scene) weighExport(c *candidate) bool {
	module := s.head.Files[c.miss.Module]
	c.Problem, c.Home = module.Path+" has no "+c.Name, s.homeOf(c)
	if c.Home != "" {
		c.Removed = false
	}
	if dialectOf(module) == golang {
		files, open := s.goPackageOf(module)
		c.nearest(c.Name, namesOf(files))
		c.Certain, c.Problem = true, "the package in "+path.Dir(module.Path)+" has no "+c.Name
		return !open && !hasTopName(files, c.Name)
	}
	files, open := s.head.withWildcards(module, true)
	if module.Skipped != "" || !module.Parsed() || s.head.transforms(c.file, module) {
		return false
	}
	if c.miss.Imported {
		c.Line = s.head.lineOf(c)
	}
	switch dialectOf(module) {
	case python:
		if !s.lacksInPython(c, files) {
			return false
		}
	case script:
		if !s.lacksInScript(c, files) {
			return false
		}
	default:
		c.nearest(c.Name, namesOf(files))
		return !s.head.anyHas(files, c.Name) && !open
	}
	c.Certain = c.Certain && !open && !s.head.tolerated(c)
	return !open || c.Removed
}

// lacksInPython reports whether a name seems to be missing from a module, which is the first of the files that it has names from.
// It sets Certain as if those were all.
func (s *scene) lacksInPython(c *candidate, files []*index.File) bool {
	module, actual := files[0], slices.Collect(namesOf(files))
	isPackage, inside := moduleName(module.Path) == "__init__", path.Join(module.Dir(), c.Name)
	if isPackage {
		for _, f := range s.head.Under(module.Dir()) {
			entry, _, _ := strings.Cut(strings.TrimPrefix(f.Path, module.Dir()+"/"), "/")
			actual = append(actual, moduleName(entry))
		}
	}
	slip := c.nearest(c.Name, slices.Values(actual))
	if isPackage && (s.head.IsDir(inside) || s.unlisted(inside) || s.mayBeMade(inside, slip)) {
		return false
	}
	patched := s.head.mentioned(c.Name, func(f *index.File) bool { return dialectOf(f) == python && assigns(s.head.text(f), c.Name) })
	if slices.ContainsFunc(files, func(f *index.File) bool { return s.head.mayDefineIn(f, c.Name) }) || patched && !c.miss.Imported {
		return false
	}
	c.Certain = (slip || !s.head.anyText(files, dynamicPython().MatchString)) && path.Ext(module.Path) == ".py"
	return true
}

// lacksInScript is lacksInPython for JavaScript and TypeScript.
func (s *scene) lacksInScript(c *candidate, files []*index.File) bool {
	module, written, isDefault := files[0], s.head.anyHas(files, c.Name), c.Name == "default"
	c.nearest(c.Name, namesOf(files))
	if strings.HasSuffix(module.Path, ".d.ts") || path.Ext(module.Path) == ".vue" || path.Ext(module.Path) == ".svelte" || c.Name == "then" {
		return false
	}
	mayExportUnseen := func(text string) bool {
		text = lineComments().ReplaceAllString(text, "")
		return dynamicExports().MatchString(text) || commonExports().MatchString(text) && (written || isDefault)
	}
	exported := regexp.MustCompile(`\bexport\b[^;(]*[^\w$.]` + regexp.QuoteMeta(c.Name) + `(?:$|[^\w$])|\bexport ` + regexp.QuoteMeta(c.Name) + `\b`)
	if s.head.anyText(files, mayExportUnseen) || written && !isDefault && s.head.anyText(files, exported.MatchString) {
		return false
	}
	if text := s.head.text(module); !hasExports().MatchString(text) && !commonExports().MatchString(text) && !c.Removed {
		return false
	}
	if isDefault {
		c.Problem, c.Home = module.Path+" has no default export", ""
	} else if written {
		c.Problem = module.Path + " does not export " + c.Name
	}
	augmented := s.head.mentioned(c.Name, func(f *index.File) bool {
		return !slices.Contains(files, f) && strings.Contains(s.head.text(f), "declare module")
	})
	mocked := s.head.File(path.Join(module.Dir(), "__mocks__", path.Base(module.Path))) != nil ||
		c.file.Role == index.Test && (assigns(s.head.text(c.file), c.Name) || strings.Contains(s.head.text(c.file), c.Name+":"))
	c.Certain = (!augmented || isDefault) && !mocked
	return true
}

func (d *side) anyText(files []*index.File, test func(text string) bool) bool {
	return slices.ContainsFunc(files, func(f *index.File) bool { return test(d.text(f)) })
}

func (d *side) anyHas(files []*index.File, name string) bool {
	return d.anyText(files, func(text string) bool { return hasWord(text, name) })
}

// transforms reports whether a file has a bundler make something else of a module, as "./job.ts?worker" does.
func (d *side) transforms(f, module *index.File) bool {
	for imp, to := range d.Imports(d.id(f)) {
		if to.Target == module.Path && strings.ContainsAny(imp.Spec, "?!") {
			return true
		}
	}
	return false
}

// lineOf returns the line of an imported name, in a statement of several lines.
func (d *side) lineOf(c *candidate) int32 {
	for i, line := range strings.Split(d.text(c.file), "\n") {
		if int32(i+1) >= c.Line && c.Name != "default" && hasWord(line, c.Name) {
			return int32(i + 1)
		}
	}
	return c.Line
}
