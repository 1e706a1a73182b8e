package jvm

import (
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
)

// scope is what one file can name.
type scope struct {
	*resolver
	file, pkg string
	// single maps each name that an import binds to its full name.
	single    map[string]string
	wildcards []string
	// inherited is empty while supertypes are being resolved.
	inherited []nominal.Entry
}

func (r *resolver) newScope(file string, facts *lang.Facts) *scope {
	s := &scope{resolver: r, file: file, pkg: facts.Package, single: map[string]string{}}
	for _, imp := range facts.Imports {
		for _, b := range imp.Names {
			if b.Name == "*" {
				s.wildcards = append(s.wildcards, imp.Spec)
			} else {
				s.single[b.As] = imp.Spec
			}
		}
	}
	return s
}

func isValue(k lang.Kind) bool    { return k != lang.Function }
func isCallable(k lang.Kind) bool { return k == lang.Function || k.IsType() }

// mention resolves a name that the code uses without an import of its own.
func (s *scope) mention(spec string) lang.Resolution {
	name, called := strings.CutSuffix(spec, callMark)
	keep := isValue
	if called {
		keep = isCallable
	}
	if name, ok := strings.CutPrefix(name, extensionMark); ok {
		return s.extension(name, called)
	}
	found, rest := s.find(name, keep)
	if found == nil && !standardNames()[name] && !s.table.HasMember(s.file, name, called) {
		return s.extension(name, called) // on an implicit receiver
	}
	if found == nil {
		return lang.Resolution{Status: lang.Nowhere}
	}
	return nominal.Only(s.table.Descend(found, rest))
}

// find looks up the start of a dotted name in the compiler's order, and returns the rest too.
func (s *scope) find(dotted string, keep func(lang.Kind) bool) ([]nominal.Entry, string) {
	head, rest, _ := strings.Cut(dotted, ".")
	if full, ok := s.single[head]; ok {
		return s.qualified(s.file, full+dotted[len(head):])
	}
	for _, super := range s.inherited {
		if member := s.table.Member(super, head); member != nil && (member.Exported || super.Facts.Package == s.pkg) {
			if member.Kind.IsType() {
				return s.table.Find(super.Path, nominal.Join(super.Name, head)), rest
			}
			if !nominal.Capitalised(head) {
				return nil, ""
			}
		}
	}
	found := s.visible(head, keep)
	if types := ofKind(found, lang.Kind.IsType); types != nil { // a function may be named after the type that it makes
		found = types
	}
	if found != nil && rest != "" {
		if inner, left := s.qualified(s.file, nominal.Join(found[0].Name, rest)); inner != nil && len(found) == 1 {
			return inner, left
		}
	}
	if found == nil && rest != "" {
		return s.qualified(s.file, dotted)
	}
	return found, rest
}

// visible finds a name in the file's package, or else through its wildcard imports.
func (s *scope) visible(name string, keep func(lang.Kind) bool) []nominal.Entry {
	if found := s.table.Nearest(s.file, ofKind(s.table.All(nominal.Join(s.pkg, name)), keep)); found != nil {
		return found
	}
	var all []nominal.Entry
	for _, wildcard := range s.wildcards {
		all = append(all, ofKind(s.table.All(nominal.Join(wildcard, name)), keep)...)
	}
	return s.table.Nearest(s.file, slices.DeleteFunc(all, func(e nominal.Entry) bool {
		return e.Symbol != 0 && !e.Facts.Symbol(e.Symbol).Exported && e.Facts.Package != s.pkg
	}))
}

// extension resolves a name after a receiver.
func (s *scope) extension(name string, called bool) lang.Resolution {
	if full, ok := s.single[name]; ok {
		owner, name := nominal.Split(full)
		if to := nominal.Only(s.table.Find(s.file, nominal.Join(owner, extensionMark+name)), ""); to.Internal() {
			return to
		}
		return lang.Resolution{Status: lang.Nowhere} // the import statement has the outcome
	}
	found := s.visible(extensionMark+name, func(k lang.Kind) bool { return (k == lang.Function) == called })
	return s.table.Extension(s.file, name, called, found)
}
