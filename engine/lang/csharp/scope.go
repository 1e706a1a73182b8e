package csharp

import (
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lists"
)

// scope is what one file can name.
type scope struct {
	*resolver
	file string
	// usings are by the namespace that they are written in.
	usings map[string]*usings
	// parts are the other parts of the file's types, and inherited their ancestors.
	parts, inherited []nominal.Entry
	// inherits is false while supertypes are being resolved, and what types inherit is not yet known.
	inherits bool
}

// meaning is what a name stands for: a namespace, some types, or neither.
type meaning struct {
	types       []nominal.Entry
	namespace   string
	isNamespace bool
}

type usings struct {
	namespaces []string
	static     []nominal.Entry
	aliases    map[string]meaning
}

func (r *resolver) newScope(file string, facts *lang.Facts, inherits bool) *scope {
	s := &scope{resolver: r, file: file, inherits: inherits, usings: map[string]*usings{}}
	global := r.loose
	if owners := r.owners[file]; owners != nil {
		global = owners[0].usings
	}
	for _, imp := range global {
		s.use("", imp)
	}
	for _, imp := range facts.Imports {
		if imp.Flags&lang.Implicit == 0 && imp.Scope != rootMark {
			s.use(imp.Scope, imp)
		}
	}
	return s
}

func (s *scope) use(namespace string, imp lang.Import) {
	target := s.target(imp)
	if s.usings[namespace] == nil {
		s.usings[namespace] = &usings{aliases: map[string]meaning{}}
	}
	switch u := s.usings[namespace]; {
	case imp.Names == nil:
		if target.isNamespace && !slices.Contains(u.namespaces, target.namespace) {
			u.namespaces = append(u.namespaces, target.namespace)
		}
	case imp.Names[0].Name == "*":
		u.static = append(u.static, target.types...)
	default:
		u.aliases[imp.Names[0].As] = target
	}
}

// target returns what a using names. The usings beside it have no say in that.
func (s *scope) target(imp lang.Import) meaning {
	return s.find(strings.TrimPrefix(imp.Scope, rootMark), imp.Spec, false)
}

func (s *scope) findAround(facts *lang.Facts) {
	s.inherited = s.table.Inherited(s.file, facts)
	for _, d := range facts.Declared {
		for _, part := range s.table.All(d.Name) {
			if part.Path != s.file && part.Kind().IsType() && s.rank(s.file, part) == sameProject {
				s.parts, s.inherited = append(s.parts, part), append(s.inherited, s.table.Ancestors(part)...)
			}
		}
	}
}

// find looks up a dotted name that is written in a namespace, in the compiler's order.
// inCode is false for the name in a using.
func (s *scope) find(namespace, dotted string, inCode bool) meaning {
	dotted, fromRoot := strings.CutPrefix(dotted, rootMark)
	head, rest, _ := strings.Cut(dotted, ".")
	var m meaning
	if fromRoot {
		m = s.inside("", head)
	} else {
		m = s.simple(namespace, head, inCode)
	}
	for name := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '.' }) {
		switch {
		case m.isNamespace:
			m = s.inside(m.namespace, name)
		case s.inherits || m.types == nil:
			m = meaning{types: s.table.Nested(m.types, name)}
		default:
			m = meaning{types: s.table.Find(s.file, nominal.Join(m.types[0].Name, name))}
		}
	}
	return m
}

// inside finds a type or a namespace in a namespace.
func (s *scope) inside(namespace, name string) meaning {
	full := nominal.Join(namespace, name)
	if types := s.table.Find(s.file, full); types != nil {
		return meaning{types: types}
	}
	_, known := s.namespaces[full]
	return meaning{namespace: full, isNamespace: known}
}

func (s *scope) simple(namespace, name string, inCode bool) meaning {
	if inCode {
		for _, around := range [][]nominal.Entry{s.parts, s.inherited} {
			for _, owner := range around {
				if nested := s.table.Find(s.file, nominal.Join(owner.Name, name)); nested != nil {
					return meaning{types: nested}
				}
			}
		}
	}
	for ; ; namespace, _ = nominal.Split(namespace) {
		if m := s.inside(namespace, name); m.types != nil || m.isNamespace {
			return m
		}
		if u := s.usings[namespace]; u != nil && inCode {
			if alias, ok := u.aliases[name]; ok {
				return alias
			}
			if types := s.opened(u, name); types != nil {
				return meaning{types: types}
			}
		}
		if namespace == "" {
			return meaning{}
		}
		inCode = true
	}
}

// opened finds a name in the namespaces and types that some usings open.
func (s *scope) opened(u *usings, name string) []nominal.Entry {
	var all []nominal.Entry
	for _, namespace := range u.namespaces {
		all = append(all, s.table.All(namespace+"."+name)...)
	}
	for _, owner := range u.static {
		all = append(all, s.table.All(owner.Name+"."+name)...)
	}
	return s.table.Nearest(s.file, all)
}

// mention resolves a name that the code uses.
func (s *scope) mention(imp lang.Import) lang.Resolution {
	if name, ok := strings.CutPrefix(imp.Spec, attributeMark); ok {
		if types := s.find(imp.Scope, name+"Attribute", true).types; types != nil {
			return s.one(types, "")
		}
		// The type of the very name may be no attribute, and the one meant a library's.
		return s.one(lists.Keep(s.find(imp.Scope, name, true).types, s.isAttribute), "")
	}
	if strings.HasPrefix(imp.Spec, extensionMark) {
		return s.extension(imp.Scope, imp.Spec)
	}
	if name, next, ok := strings.Cut(imp.Spec, valueMark); ok {
		return s.value(imp.Scope, name, next)
	}
	return s.one(s.find(imp.Scope, imp.Spec, true).types, "")
}

func (s *scope) isAttribute(e nominal.Entry) bool {
	return slices.ContainsFunc(append([]nominal.Entry{e}, s.table.Ancestors(e)...), func(e nominal.Entry) bool {
		return slices.ContainsFunc(e.Supertypes, func(i int32) bool { return strings.HasSuffix(e.Facts.Imports[i].Spec, "Attribute") })
	})
}

// having returns those of owners that declare a member.
func (s *scope) having(owners []nominal.Entry, name string) (found []nominal.Entry) {
	for _, owner := range owners {
		if s.table.Member(owner, name) != nil {
			found = append(found, owner)
		}
	}
	return found
}

// value resolves a name in an expression. It is taken for a type only if that has the member
// next, as a library's base class may have a property of the same name.
func (s *scope) value(namespace, name, next string) lang.Resolution {
	if parts := s.having(s.parts, name); parts != nil {
		return parts[0].Resolution(name)
	}
	if s.having(s.inherited, name) != nil && s.table.Nested(s.inherited, name) == nil {
		return lang.Resolution{Status: lang.Nowhere}
	}
	if next != "" {
		types := s.find(namespace, name, true).types
		for _, t := range types {
			if next == anyMember || s.table.Member(t, next) != nil || s.having(s.table.Ancestors(t), next) != nil {
				return s.one(types, "")
			}
		}
	}
	for ; ; namespace, _ = nominal.Split(namespace) {
		if u := s.usings[namespace]; u != nil {
			if owners := s.having(u.static, name); owners != nil {
				return s.one(owners, name)
			}
		}
		if namespace == "" {
			return lang.Resolution{Status: lang.Nowhere}
		}
	}
}

// extension resolves a name that is called on a receiver.
func (s *scope) extension(namespace, spec string) lang.Resolution {
	for ; ; namespace, _ = nominal.Split(namespace) {
		found := s.table.Find(s.file, nominal.Join(namespace, spec))
		if u := s.usings[namespace]; found == nil && u != nil {
			found = s.opened(u, spec)
		}
		if found != nil || namespace == "" {
			return s.table.Extension(s.file, strings.TrimPrefix(spec, extensionMark), true, found)
		}
	}
}
