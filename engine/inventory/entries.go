package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
	"corbel/engine/lang"
	"corbel/engine/lazy"
	"corbel/engine/slash"
)

// EntryKind is the way that code is entered.
type EntryKind string

// The kinds of entry point, the most telling first.
const (
	// Program is declared by a manifest, or has its language's main function.
	Program EntryKind = "program"
	// Application is what a server or a browser loads.
	Application EntryKind = "application"
	// Library is what a package's importers load.
	Library EntryKind = "library"
	// Script can be run but is not the product: an example, a benchmark, a helper.
	Script EntryKind = "script"
)

// EntryPoint is a place where the repository's code starts to run.
type EntryPoint struct {
	Kind EntryKind `json:"kind"`
	Name string    `json:"name"`
	// Place is in the code or, if a manifest names a file that is built, in the manifest.
	Place
}

// EntryPoints returns them by kind, those nearest the root first.
func EntryPoints(s *index.Snapshot) (found []EntryPoint) {
	t := tree{s}
	for _, p := range Projects(s) {
		for _, file := range p.Manifests {
			found = append(found, t.declaredEntries(p, file)...)
		}
	}
	declared := map[string]bool{}
	for _, e := range found {
		declared[e.Path] = true
	}
	for _, f := range s.Files {
		if f.Role != index.Source {
			continue
		}
		for _, e := range t.entriesIn(f) {
			if !declared[e.Path] {
				declared[e.Path], found = true, append(found, e)
			}
		}
	}
	for i, e := range found {
		folders, _, _ := strings.Cut("/"+path.Dir(e.Path), "/src/main/") // below that are packages, such as com/example
		if slices.ContainsFunc(strings.Split(folders, "/"), isPeripheral) && e.Kind == Program {
			found[i].Kind = Script
		}
	}
	kinds := []EntryKind{Program, Application, Library, Script}
	slices.SortStableFunc(found, func(a, b EntryPoint) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
	})
	return found
}

// isPeripheral reports whether a folder of this name holds programs that are not the product.
func isPeripheral(folder string) bool {
	return slices.Contains([]string{"example", "examples", "samples", "doc", "docs", "benches", "benchmark", "benchmarks", "fuzz", "scripts", "hack"}, folder)
}

func (t tree) declaredEntries(p Project, file string) (found []EntryPoint) {
	m := t.manifest(path.Split(file))
	add := func(kind EntryKind, item manifest.Item, at Place) {
		if !slices.ContainsFunc(found, func(e EntryPoint) bool { return e.Path == at.Path && (kind != Program || e.Name == item.Name) }) || at.Path == "" {
			found = append(found, EntryPoint{kind, cmp.Or(item.Name, p.Name, path.Base(item.Value)), cmp.Or(at, Place{file, item.Line})})
		}
	}
	for _, item := range m.Programs {
		if p.Ecosystem == manifest.Cargo && item.Value == "" {
			item.Value = relative(p.Dir, cmp.Or(t.in(p.Dir, "src/bin/"+item.Name+".rs", "src/bin/"+item.Name+"/main.rs"), path.Join(p.Dir, "src/main.rs")))
		}
		add(Program, item, t.source(p, item.Value))
	}
	if start := manifest.Find(m.Scripts, "start"); p.Ecosystem == manifest.NPM {
		steps, _ := shell.Steps(start.Value)
		for _, step := range steps[max(0, len(steps)-1):] { // those before the last prepare for it
			for _, word := range step.Argv[1:] {
				if at := t.source(p, word); at.Path != "" && t.File(at.Path).Parsed() && !strings.Contains(word, "config") && strings.ContainsAny(word, "./") {
					add(Application, manifest.Item{}, at)
				}
			}
		}
	}
	kind := Library
	if m.Uses("electron") > 0 {
		kind = Application
	}
	for _, item := range m.Libraries {
		if at := t.source(p, item.Value); at.Path != "" || p.Ecosystem == manifest.NPM && item.Value != "index.js" { // which npm init writes unasked
			add(kind, item, at)
		}
	}
	return found
}

// source finds the code behind a file or a Python function that a manifest names.
func (t tree) source(p Project, target string) Place {
	if p.Ecosystem == manifest.Python {
		name, function, _ := strings.Cut(target, ":")
		name = strings.ReplaceAll(strings.TrimSpace(name), ".", "/")
		file := t.in(p.Dir, name+".py", name+"/__init__.py", "src/"+name+".py", "src/"+name+"/__init__.py")
		if file == "" {
			return Place{}
		}
		if i := slices.IndexFunc(t.File(file).Facts.Symbols, func(s lang.Symbol) bool { return s.Name == function && s.Parent == 0 }); i >= 0 {
			return Place{file, t.File(file).Facts.Symbols[i].Line}
		}
		return Place{file, 1}
	}
	names := []string{target}
	bare := strings.TrimSuffix(path.Clean(target), path.Ext(target))
	_, below, _ := strings.Cut(bare, "/")
	for _, name := range []string{bare, "src/" + below, below, "src/" + path.Base(bare), path.Base(bare)} { // from a build's output back to its source
		names = append(names, name+".ts", name+".tsx", name+".mts", name+".js", name+".mjs")
	}
	if file := t.in(p.Dir, names...); file != "" && target != "" {
		return Place{file, 1}
	}
	return Place{}
}

// entriesIn finds the entry points that a file is by its language's conventions.
func (t tree) entriesIn(f *index.File) []EntryPoint {
	dir, name := path.Dir(f.Path), slash.Stem(f.Path)
	if (name == "main" || name == "__main__" || name == "Program") && dir != "." {
		name = path.Base(strings.TrimSuffix(dir, "/main"))
	}
	entry := func(kind EntryKind, name string, line int32) []EntryPoint {
		return []EntryPoint{{kind, name, Place{f.Path, line}}}
	}
	project := func(file string) string { return t.manifest(path.Dir(dir), file).Name }
	switch base := path.Base(dir) + "/" + path.Base(f.Path); {
	case base == "src/main.rs" && project("Cargo.toml") != "":
		return entry(Program, project("Cargo.toml"), 1)
	case base == "src/lib.rs" && project("Cargo.toml") != "":
		return entry(Library, project("Cargo.toml"), 1)
	case base == "lib/main.dart":
		return entry(Application, cmp.Or(project("pubspec.yaml"), name), 1)
	case base == "src/main.ts" && t.manifest(path.Dir(dir), packageJSON).Uses("@nestjs/core")+t.manifest(path.Dir(dir), packageJSON).Uses("@angular/core") > 0:
		return entry(Application, cmp.Or(project(packageJSON), name), 1)
	case strings.HasSuffix(dir, "src/bin") && path.Ext(base) == ".rs", path.Base(base) == "__main__.py", path.Base(base) == "manage.py", path.Base(base) == "Program.cs":
		return entry(Program, name, 1)
	case path.Base(base) == "wsgi.py", path.Base(base) == "asgi.py", path.Base(base) == "config.ru":
		return entry(Application, name, 1)
	case path.Base(base) == "index.html":
		script, _ := moduleScript(t.Snapshot, f)
		if file := t.in(dir, script); script != "" && file != "" {
			return []EntryPoint{{Application, cmp.Or(t.manifest(dir, packageJSON).Name, f.Path), Place{file, 1}}}
		}
	case f.Language == "Python" && f.Words.Count(mainTerm)+f.Words.Count(fastAPITerm)+f.Words.Count(flaskTerm) > 0:
		if e, _ := pythonEntry(t.Snapshot, f); e.Line > 0 {
			return entry(e.Kind, cmp.Or(e.Name, name), e.Line)
		}
	case f.Names.Count(mainTerm) > 0 && f.Parsed() && f.Parser().Name() != "typescript" && path.Base(base) != "build.rs":
		for _, s := range f.Facts.Symbols {
			isMain := s.Name == "main" && s.Kind == lang.Function && s.Parent == 0 && (f.Language != "Go" || f.Facts.Package == "main")
			if !s.Forward && (isMain || strings.EqualFold(s.Name, "main") && s.Kind == lang.Method && strings.Contains(s.Signature, "static ")) {
				if f.Language == "Go" {
					unversioned, _, _ := module.SplitPathVersion(cmp.Or(t.manifest(dir, "go.mod").Name, dir))
					name = path.Base(strings.TrimSuffix(unversioned, "/main"))
				}
				return entry(Program, name, s.Line)
			}
		}
	}
	return nil
}

var mainTerm, fastAPITerm, flaskTerm = terms.Of("main"), terms.Of("FastAPI"), terms.Of("Flask")

var (
	pythonStart = lazy.Regexp(`^(?:if\s+__name__\s*==\s*["']__main__["']|\s*(\w+)(?:\s*:\s*\w+)?\s*=\s*(?:\w+\.)?(?:FastAPI|Flask)\()`)
	scriptTag   = lazy.Regexp(`<script[^>]*\ssrc=["']/?([^"':]+\.(?:m?[jt]sx?))["']`)
)

var pythonEntry = index.PerContent(func(file, text string) (found EntryPoint, _ error) {
	for i, line := range strings.Split(text, "\n") {
		if !strings.Contains(line, "__main__") && !strings.Contains(line, "FastAPI(") && !strings.Contains(line, "Flask(") {
			continue
		}
		if match := pythonStart().FindStringSubmatch(line); match != nil && match[1] != "" {
			return EntryPoint{Application, slash.Stem(file) + ":" + match[1], Place{file, int32(i) + 1}}, nil
		} else if match != nil {
			found = EntryPoint{Script, "", Place{file, int32(i) + 1}}
		}
	}
	return found, nil
})

// moduleScript returns the last of a page's own scripts that is a module, as bundlers start from.
var moduleScript = index.PerContent(func(_, text string) (script string, _ error) {
	for _, at := range scriptTag().FindAllStringSubmatchIndex(text, -1) {
		if tag, _, _ := strings.Cut(text[at[0]:], ">"); strings.Contains(tag, "module") {
			script = strings.Clone(text[at[2]:at[3]])
		}
	}
	return script, nil
})
