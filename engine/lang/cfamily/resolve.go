package cfamily

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/slash"
)

type resolver struct {
	*build
	// named lists the repository's files by their last name.
	named map[string][]string
}

func newResolver(tree lang.Tree) *resolver {
	r := &resolver{build: &build{tree: tree}}
	if slices.ContainsFunc(tree.Paths(), isCode) {
		r.build = readBuild(tree)
		for _, file := range tree.Paths() {
			put(&r.named, path.Base(file), file)
		}
	}
	return r
}

func isCode(file string) bool { return slices.Contains(extensions, path.Ext(file)) }

// include is one directive in a file.
type include struct {
	from, name   string
	angled, next bool
}

// Resolve implements lang.Resolver.
func (r *resolver) Resolve(file string, facts *lang.Facts) []lang.Resolution {
	all := make([]lang.Resolution, len(facts.Imports))
	for i, imp := range facts.Imports {
		inc := include{from: file}
		inc.name, inc.next = strings.CutPrefix(imp.Spec, includeNext)
		inc.angled = strings.HasPrefix(inc.name, "<")
		inc.name = path.Clean(strings.ReplaceAll(strings.Trim(inc.name, "<>"), `\`, "/"))
		all[i] = r.resolve(inc)
	}
	return all
}

func (r *resolver) resolve(inc include) lang.Resolution {
	if strings.HasSuffix(inc.name, "()") {
		return lang.Resolution{Reason: "a macro from elsewhere names the file"}
	}
	var found []string
	if r.named[path.Base(inc.name)] != nil && !path.IsAbs(inc.name) {
		found = closest(inc.from, r.search(inc))
	}
	switch len(found) {
	case 0:
		return r.missing(inc)
	case 1:
		return lang.Resolution{Status: lang.ToFile, Target: found[0]}
	}
	return lang.Resolution{Reason: "both " + found[0] + " and " + found[1] + " are in include folders"}
}

// search returns the files that the surest source of include folders leads to.
func (r *resolver) search(inc include) []string {
	if !inc.angled && !inc.next {
		if found := r.firstIn(inc, folders{{dir: path.Dir(inc.from)}}); found != nil {
			return found
		}
	}
	if exact, ok := r.compiled[inc.from]; ok {
		return r.firstIn(inc, exact...)
	}
	var own []folders
	for _, t := range r.targetsOf[inc.from] {
		own = append(own, r.searchPath(t))
	}
	if found := r.firstIn(inc, own...); found != nil {
		return found
	}
	// From here on the folders may be for other files, and cannot be trusted to replace the system's headers.
	system := isSystem(inc.name)
	if system && inc.angled && own != nil {
		return nil
	}
	for dir := range slash.Above(inc.from) {
		if found := r.firstIn(inc, r.declaredIn[dir]...); found != nil && (!system || !inc.angled || r.shadows(inc, dir)) {
			return found
		}
	}
	if system && inc.angled {
		return nil
	}
	if found := r.byCustom(inc); found != nil || system {
		return found
	}
	return r.anywhere(inc)
}

// shadows reports whether every list of folders that dir declares has a file of the name.
func (r *resolver) shadows(inc include, dir string) bool {
	return !slices.ContainsFunc(r.declaredIn[dir], func(list folders) bool { return r.firstIn(inc, list) == nil })
}

// firstIn returns the file that each list of folders leads to.
func (r *resolver) firstIn(inc include, lists ...folders) (found []string) {
	for _, list := range lists {
		branch := 0
		for _, f := range list {
			if f.quotedOnly && inc.angled || branch != 0 && (f.branch == 0 || f.branch == branch) {
				continue
			}
			if file := path.Join(f.dir, inc.name); r.tree.IsFile(file) && (!inc.next || file != inc.from) {
				if found, branch = append(found, file), f.branch; branch == 0 {
					break
				}
			}
		}
	}
	return found
}

// byCustom looks where projects keep headers, in the folders around the file. One name
// alone in angle brackets is as likely a third party's, so it has to be in an include folder.
func (r *resolver) byCustom(inc include) []string {
	if strings.HasPrefix(inc.name, "../") {
		return nil
	}
	for dir := range slash.Above(inc.from) {
		places := []folders{{{dir: path.Join(dir, "include")}}, {{dir: path.Join(dir, "inc")}}}
		if !inc.angled || strings.Contains(inc.name, "/") {
			places = append(places, folders{{dir: dir}}, folders{{dir: path.Join(dir, "src")}})
		}
		if found := r.firstIn(inc, places...); found != nil {
			return found
		}
	}
	return nil
}

// anywhere looks in every folder that the build offers to other parts of the repository.
func (r *resolver) anywhere(inc include) (found []string) {
	for _, file := range r.named[path.Base(inc.name)] {
		if dir, ok := strings.CutSuffix("./"+file, "/"+inc.name); ok && r.offered[path.Clean(dir)] && file != inc.from {
			found = append(found, file)
		}
	}
	return found
}

// missing says what an include that leads to no file is.
func (r *resolver) missing(inc include) lang.Resolution {
	if isSystem(inc.name) || path.IsAbs(inc.name) || inc.next {
		return lang.Resolution{Status: lang.Standard, Target: inc.name}
	}
	base := path.Base(inc.name)
	library, _, inFolder := strings.Cut(inc.name, "/")
	if _, exact := r.compiled[inc.from]; !exact && !r.generated[base] && (!inc.angled || inFolder) {
		for _, file := range r.named[base] {
			if strings.HasSuffix("/"+file, "/"+inc.name) {
				return lang.Resolution{Reason: "no known include folder leads to " + file}
			}
		}
	}
	switch {
	case r.isGenerated(base):
		return lang.Resolution{Status: lang.Nowhere}
	case !inc.angled && (!inFolder || library == ".." || r.ownsFolder(inc.from, library)):
		return lang.Resolution{Reason: "no such file beside it or in an include folder"}
	case !inFolder:
		library = strings.TrimSuffix(library, path.Ext(library))
	}
	return lang.Resolution{Status: lang.External, Target: library}
}

// isGenerated reports whether the repository has what the build makes a header of this name from.
func (r *resolver) isGenerated(base string) bool {
	stem, _, _ := strings.Cut(base, ".")
	templates := []string{base + ".in", base + ".cmake", base + ".cmake.in", base + ".meson", stem + ".y", stem + ".yy"}
	if strings.Contains(base, ".pb") {
		templates = append(templates, stem+".proto")
	} else if form, ok := strings.CutPrefix(stem, "ui_"); ok {
		templates = append(templates, form+".ui")
	}
	return r.generated[base] || path.Ext(base) == ".moc" || slices.ContainsFunc(templates, func(name string) bool { return r.named[name] != nil })
}

// ownsFolder reports whether a folder of the name lies where a file could include from it.
func (r *resolver) ownsFolder(from, name string) bool {
	for dir := range slash.Above(from) {
		if r.tree.IsDir(path.Join(dir, name)) || r.tree.IsDir(path.Join(dir, "include", name)) {
			return true
		}
	}
	return false
}

// closest returns, sorted and each once, those of some files that share the most folders with from.
func closest(from string, files []string) []string {
	slices.Sort(files)
	return slash.Closest(path.Dir(from), slices.Compact(files), func(file string) string { return file })
}
