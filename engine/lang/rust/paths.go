package rust

import (
	"cmp"
	"strings"
)

// maxLookUps bounds the chain of imports that one name is followed through.
const maxLookUps = 200

// follow resolves an import's path from the module m, as far as it names modules.
// declared tells the path of a use declaration from one in code.
func (r *resolver) follow(m *module, s spec, declared bool) place {
	if s.form == externCrate {
		if s.path == "self" {
			return place{module: m.crate.root}
		}
		if p := m.crate.dependency(s.path); p.found() {
			return p
		}
		return place{crate: s.path} // such as one of the compiler's own
	}
	path, global := strings.CutPrefix(strings.TrimSuffix(strings.TrimSuffix(s.path, "*"), "::"), "::")
	head, rest, _ := strings.Cut(path, "::")
	p := r.start(m, head, global, declared)
	for rest != "" && p.module != nil {
		if p.item != "" {
			p.item = dotted(p.item, strings.ReplaceAll(rest, "::", "."))
			break
		}
		var name string
		name, rest, _ = strings.Cut(rest, "::")
		switch next := r.member(p.module, name); {
		case next.isModule() && (declared || rest != ""): // in code, a path ends in an item
			p = next
		case next.found() || rest == "" || capitalised(name) || r.isOpen(p.module):
			p.item = name // the path's last module is its target, wherever that got the name from
		default:
			return place{reason: "no module " + name + " in " + p.module.file}
		}
	}
	return p
}

// start resolves the first name of a path.
func (r *resolver) start(m *module, name string, global, declared bool) place {
	root := m.crate.root
	switch name {
	case "crate":
		return place{module: root}
	case "self", "super", "":
		return r.member(m, cmp.Or(name, "self"))
	}
	var item place
	fromRoot := m.crate.is2015() && (global || declared)
	if fromRoot {
		m = root
	}
	// An item gives way to a crate of its name: a function or a macro is in another namespace.
	if _, named := m.uses[name]; (fromRoot || !global) && (named || m.children[name] != nil || m.items[name].IsType()) {
		if item = r.member(m, name); item.isModule() || item.crate != "" {
			return item
		}
	}
	for _, s := range root.uses[name] {
		if s.form == externCrate {
			return r.follow(root, s, true)
		}
	}
	if p := m.crate.dependency(name); p.found() {
		return p
	}
	switch item = r.member(m, name); {
	case item.isModule() || item.crate != "":
		return item
	case item.found() || capitalised(name):
		return place{module: m, item: name}
	case m.includer != nil && m.includer.includer == nil:
		return r.start(m.includer, name, global, declared)
	case m.crate.manifest == nil && declared:
		return place{crate: name}
	}
	for _, glob := range m.globs {
		if p := r.glob(m, glob); p.crate != "" && declared {
			return p
		}
	}
	return place{reason: "no module or dependency named " + name}
}

func (c *crate) is2015() bool {
	return c.manifest != nil && (c.manifest.Package.Edition == nil || c.manifest.Package.Edition == "2015")
}

// dependency returns the root of a crate that this one can name.
func (c *crate) dependency(name string) place {
	if m := c.manifest; m != nil {
		other, listed := m.externs[name]
		if !listed && name == crateName(cmp.Or(m.Lib.Name, m.Package.Name)) && m.library != nil {
			return place{module: m.library}
		}
		if other != nil && other.library != nil {
			return place{module: other.library}
		}
		if listed {
			return place{crate: name}
		}
	}
	if isStandard(name) {
		return place{crate: name}
	}
	return place{}
}

// isOpen reports whether a module imports names that cannot be listed.
func (r *resolver) isOpen(m *module) bool {
	for _, glob := range m.globs {
		if r.glob(m, glob).crate != "" {
			return true
		}
	}
	return false
}

type question struct {
	in   *module
	name string
}

// ask answers a question once. One that comes up again while it is being answered has no
// answer there, so only the outermost answer is sure to be whole, and only that is kept.
func (r *resolver) ask(q question, answer func() place) place {
	if known, ok := q.in.found[q.name]; ok {
		return known
	}
	if known := r.asked[q]; known != nil {
		return *known
	}
	if r.depth >= maxLookUps {
		return place{}
	}
	if r.depth == 0 {
		r.asked = map[question]*place{}
	}
	result := new(place)
	r.asked[q] = result
	r.depth++
	*result = answer()
	if r.depth--; r.depth == 0 {
		r.asked = nil
	}
	if r.depth == 0 || result.isModule() {
		put(&q.in.found, q.name, *result)
	}
	return *result
}

func (r *resolver) glob(m *module, glob spec) place {
	return r.ask(question{m, glob.path}, func() place { return r.follow(m, glob, true) })
}

// member returns what a name stands for in a module. A module wins over an item of its name.
func (r *resolver) member(m *module, name string) place {
	switch {
	case name == "self":
		return place{module: m}
	case name == "super":
		return place{module: m.parent, reason: "no module above " + m.file}
	case m.children[name] != nil:
		return place{module: m.children[name]}
	case m.items[name].IsType():
		return place{module: m, item: name}
	}
	return r.ask(question{m, name}, func() (found place) {
		for _, s := range m.uses[name] {
			p := r.follow(m, s, true)
			if p.isModule() {
				return p
			}
			if !found.found() {
				found = p
			}
		}
		if _, declared := m.items[name]; declared && !found.found() {
			found = place{module: m, item: name}
		}
		for _, glob := range m.globs {
			if found.found() {
				break
			}
			if from := r.glob(m, glob); from.isModule() {
				found = r.member(from.module, name)
			}
		}
		return found
	})
}
