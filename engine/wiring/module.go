package wiring

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/slash"
	"corbel/engine/wiring/sketch"
)

var sketchOf = index.PerContent(func(file, source string) ([]*sketch.Node, error) { return sketch.Read(file, source), nil })

// module is a file whose top level has run, or is running.
type module struct {
	*index.File
	id  index.ID
	top *scope
	// bindings has the imports under each name that they bind, "*" included.
	bindings map[string][]binding
	// searching guards against modules that pass on one another's names.
	searching map[string]bool
}

type binding struct {
	lang.Import
	to   lang.Resolution
	name string
}

// goPackage is a package of the repository, by its folder.
type goPackage string

func (mod *module) isGo() bool     { return strings.HasSuffix(mod.Path, ".go") }
func (mod *module) isPython() bool { return strings.HasSuffix(mod.Path, ".py") }
func (mod *module) isJVM() bool    { return isJVM(mod.File) }
func (mod *module) dir() string    { return path.Dir(mod.Path) }

func isJVM(f *index.File) bool { return f.Language == "Java" || f.Language == "Kotlin" }

// load runs a file's top level, once.
func (m *machine) load(id index.ID) *module {
	if mod := m.modules[id]; mod != nil {
		return mod
	}
	mod := &module{File: m.Files[id], id: id, bindings: map[string][]binding{}, searching: map[string]bool{}}
	mod.top, m.modules[id] = &scope{module: mod}, mod
	for imp, to := range m.Imports(id) {
		if imp.Flags&lang.Implicit != 0 && to.Status == lang.ToFile {
			name := strings.TrimSuffix(imp.Spec, "()")
			mod.bindings[name] = append(mod.bindings[name], binding{imp, to, ""})
		}
		for _, b := range imp.Names {
			as := b.As
			if b.Name == "*" {
				as = "*"
			} else if as == "" && mod.isGo() {
				as = m.packageName(imp.Spec, to)
			}
			mod.bindings[as] = append(mod.bindings[as], binding{imp, to, b.Name})
		}
	}
	if sketch.Reads(mod.Path) && mod.Role != index.Vendored {
		top, _ := sketchOf(m.Snapshot, mod.File) // a file that has just changed is read at the next call
		m.steps = min(m.steps, freeSteps) - stepsPerWord*mod.Words.Len()
		m.depth++
		m.body(top, mod.top)
		m.depth--
	}
	return mod
}

// open returns what get finds in a file: now if the file has to be read anyway, or else when needed.
func (m *machine) open(id index.ID, get func(*module) value) value {
	compute := func() value { return get(m.load(id)) }
	if m.modules[id] != nil || m.roots[id] && m.depth < maxDepth {
		return compute()
	}
	return &deferred{compute: compute}
}

func (m *machine) packageName(spec string, to lang.Resolution) string {
	if ids := m.Targets(to.Target); to.Internal() && len(ids) > 0 {
		return m.Files[ids[0]].Facts.Package
	}
	return path.Base(unversioned(spec))
}

// unversioned drops the major version from the path of a Go module.
func unversioned(spec string) string {
	if version, ok := strings.CutPrefix(path.Base(spec), "v"); ok && spec != path.Base(spec) {
		if _, err := strconv.Atoi(version); err == nil {
			return path.Dir(spec)
		}
	}
	return spec
}

// imported returns what an import binds.
func (m *machine) imported(from *module, b binding) value {
	id, inside := m.ID(b.to.Target)
	switch {
	case b.to.Status == lang.ToDir:
		return goPackage(b.to.Target)
	case b.to.Status != lang.ToFile || !inside:
		if b.name == "" || b.name == "default" || from.isJVM() {
			return outside(unversioned(b.Spec))
		}
		return outside(b.Spec + "." + b.name)
	}
	return m.open(id, func(mod *module) value {
		var found value = mod
		whole, replaced := mod.top.vars[sketch.Default]
		switch name := b.name; {
		case b.to.Symbol == lang.Whole:
		case b.to.Symbol != "":
			for name := range strings.SplitSeq(b.to.Symbol, ".") {
				found = m.member(found, name)
			}
		case name != "":
			found = m.member(mod, name)
		case replaced && b.Flags&lang.CommonJS != 0:
			found = whole
		}
		return found
	})
}

// required returns what require(spec) or import(spec) gives.
func (m *machine) required(from *module, spec string) value {
	for imp, to := range m.Imports(from.id) {
		if imp.Spec == spec {
			return m.imported(from, binding{imp, to, ""})
		}
	}
	return nil
}

// global finds a name that no scope declares. line tells apart imports that bind the same name.
func (m *machine) global(mod *module, name string, line int32) (value, bool) {
	if bound := mod.bindings[name]; bound != nil {
		i := max(0, len(slices.DeleteFunc(slices.Clone(bound), func(b binding) bool { return line > 0 && b.Line > line }))-1)
		return m.imported(mod, bound[i]), true
	}
	if mod.isGo() {
		return m.inPackage(mod.dir(), name)
	}
	if mod.searching[name] || mod.isJVM() {
		return nil, false
	}
	mod.searching[name] = true
	defer delete(mod.searching, name)
	for _, b := range mod.bindings["*"] {
		if id, ok := m.ID(b.to.Target); ok && b.to.Status == lang.ToFile && m.offers(id, name, map[index.ID]bool{}) {
			return m.open(id, func(mod *module) value { return m.member(mod, name) }), true
		}
	}
	return nil, false
}

// offers reports, from the index alone, whether a file or one that it passes on may have a name.
func (m *machine) offers(id index.ID, name string, seen map[index.ID]bool) bool {
	if seen[id] {
		return false
	}
	seen[id] = true
	if mentions(m.Files[id], name) {
		return true
	}
	for imp, to := range m.Imports(id) {
		if next, ok := m.ID(to.Target); ok && len(imp.Names) > 0 && imp.Names[0].Name == "*" && m.offers(next, name, seen) {
			return true
		}
	}
	return false
}

// export returns what other files get under a name.
func (m *machine) export(mod *module, name string) (value, bool) {
	whole, replaced := mod.top.vars[sketch.Default]
	if name == "default" && replaced {
		return whole, true
	}
	if found, ok := mod.top.vars[name]; ok {
		return found, true
	}
	if m.depth > maxDepth {
		return nil, false
	}
	m.depth++
	defer func() { m.depth-- }()
	if found, ok := m.global(mod, name, 0); ok || !replaced && name != "default" {
		return found, ok
	}
	if name == "default" {
		return mod, true
	}
	return m.member(whole, name), false
}

// inPackage finds a top-level name of a Go package, or a method as "Type.Name".
func (m *machine) inPackage(dir, name string) (value, bool) {
	homes := m.packages[dir]
	if homes == nil {
		homes = map[string]index.ID{}
		m.packages[dir] = homes
		// Of the declarations for different builds, the longest is the least likely to be a stub.
		lengths := map[string]int32{}
		for id, f := range m.Under(dir) {
			if path.Dir(f.Path) != dir || path.Ext(f.Path) != ".go" {
				continue
			}
			for i, s := range f.Facts.Symbols {
				if s.Parent != 0 {
					continue
				}
				key := f.Facts.QualifiedName(lang.SymbolID(i + 1))
				if longest, taken := lengths[key]; !taken || f.Role != index.Test && (s.EndLine-s.Line > longest || m.Files[homes[key]].Role == index.Test) {
					homes[key], lengths[key] = id, s.EndLine-s.Line
				}
			}
		}
	}
	id, ok := homes[name]
	if !ok {
		return nil, false
	}
	return m.open(id, func(mod *module) value { return mod.top.vars[name] }), true
}

// pythonModule finds a module that a string names, from the folders around a file.
func (m *machine) pythonModule(from *module, dotted string) *module {
	name := strings.ReplaceAll(dotted, ".", "/")
	for dir := range slash.Above(from.Path) {
		for _, file := range []string{name + ".py", name + "/__init__.py", "apps/" + name + ".py"} {
			if id, ok := m.ID(path.Join(dir, file)); ok && id != from.id {
				return m.load(id)
			}
		}
	}
	return nil
}
