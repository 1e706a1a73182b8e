package rust

import (
	"path"
	"strings"

	"corbel/engine/lang"
)

// crate is a tree of modules that is compiled as one.
type crate struct {
	root *module
	// manifest is nil for a crate that Cargo does not build.
	manifest *manifest
	// macros gives the modules that define each macro, and externs are the crates that extern crate names.
	macros  map[string][]*module
	externs []string
}

// module is a file, or a module inside one. A file that several crates declare belongs to the first.
type module struct {
	crate  *crate
	parent *module
	// includer is the module whose text this file is part of, through include!.
	includer *module
	file     string
	// inner is the dotted name of an inline module in its file.
	inner string
	// dir is the folder where a file keeps its own modules.
	dir string

	children map[string]*module
	// items gives the kind of each thing that is declared here, types before others.
	items map[string]lang.Kind
	uses  map[string][]spec
	globs []spec
	// found remembers what names stand for here.
	found map[string]place
}

// load reads a file's declarations, and those of the modules that it declares.
// With owns set, the module stands for its folder.
func (r *resolver) load(top *module, owns bool) {
	r.files[top.file] = top
	if owns && r.owners[top.dir] == nil {
		r.owners[top.dir] = top
	}
	facts := r.tree.Facts(top.file)
	if facts == nil {
		return
	}
	top.declare(facts.Symbols)
	for _, imp := range facts.Imports {
		s := parseSpec(imp.Spec)
		switch m := top.inside(s.scope); {
		case imp.Flags&lang.Qualified != 0:
		case s.form == modFile || s.form == includeFile:
			r.loadChild(top, m, s, owns)
		case lastSegment(s.scope) == blockScope:
		case s.binds() == "*":
			m.globs = append(m.globs, s)
		case s.form == externCrate:
			m.crate.externs = append(m.crate.externs, s.path)
			fallthrough
		default:
			put(&m.uses, s.binds(), append(m.uses[s.binds()], s))
		}
	}
}

// loadChild adds to m, a module of the file top, the module that s declares. Of several by one name, the first stays.
func (r *resolver) loadChild(top, m *module, s spec, owns bool) {
	file := r.locate(top, s).Target
	if file == "" {
		return
	}
	child := r.files[file]
	if child == nil {
		child = &module{crate: m.crate, parent: m, file: file, dir: path.Dir(file)}
		if s.searches() && path.Base(file) != "mod.rs" {
			child.dir = strings.TrimSuffix(file, ".rs")
		}
		if s.form == includeFile {
			child.parent, child.includer = m.parent, m
		}
		r.load(child, owns)
	}
	if s.form == includeFile {
		for name, inner := range child.children {
			put(&m.children, name, inner)
		}
	} else if m.children[s.path] == nil {
		put(&m.children, s.path, child)
	}
}

// declare adds a file's inline modules and items.
func (m *module) declare(symbols []lang.Symbol) {
	modules := map[lang.SymbolID]*module{0: m}
	for i, s := range symbols {
		switch in := modules[s.Parent]; {
		case in == nil || s.Kind == lang.Extension:
		case s.Kind == lang.Module:
			if in.children[s.Name] == nil {
				put(&in.children, s.Name, &module{crate: m.crate, parent: in, file: m.file, inner: dotted(in.inner, s.Name)})
			}
			modules[lang.SymbolID(i+1)] = in.children[s.Name]
		case s.Kind == lang.Macro:
			m.crate.macros[s.Name] = append(m.crate.macros[s.Name], in)
			fallthrough
		case !in.items[s.Name].IsType():
			put(&in.items, s.Name, s.Kind)
		}
	}
}

// inside returns the inline module of a file that a scope names.
func (m *module) inside(scope string) *module {
	for name := range strings.SplitSeq(scope, "::") {
		if child := m.children[name]; child != nil && child.file == m.file {
			m = child
		}
	}
	return m
}

// locate finds the file that s names in the file top.
func (r *resolver) locate(top *module, s spec) lang.Resolution {
	at := path.Join(top.dir, s.at)
	if strings.HasPrefix(s.at, "./") {
		at = path.Join(path.Dir(top.file), s.at)
	}
	if s.searches() {
		plain, nested := path.Join(at, s.path+".rs"), path.Join(at, s.path, "mod.rs")
		switch hasPlain, hasNested := r.tree.IsFile(plain), r.tree.IsFile(nested); {
		case hasPlain && hasNested:
			return lang.Resolution{Reason: "both " + plain + " and " + nested + " exist"}
		case hasPlain:
			at = plain
		case hasNested:
			at = nested
		default:
			return lang.Resolution{Reason: "no file " + plain + " or " + nested, Sought: path.Join(at, s.path)}
		}
	} else if !r.tree.IsFile(at) {
		return lang.Resolution{Reason: "no file " + at}
	}
	return lang.Resolution{Status: lang.ToFile, Target: at, Symbol: lang.Whole}
}

func put[V any](table *map[string]V, key string, value V) {
	if *table == nil {
		*table = map[string]V{}
	}
	(*table)[key] = value
}

func dotted(a, b string) string { return strings.Trim(a+"."+b, ".") }
