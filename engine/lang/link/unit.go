package link

import "corbel/engine/lang"

// preludeID is the file number of a language's prelude.
const preludeID = -1

// dialect is what the linker keeps for one language.
type dialect struct {
	lang.Scoping
	prelude *unit
	// common holds the names that the prelude declares.
	common map[string]bool
	// linkage is built on first use, under Includes.
	linkage *linkage
}

// unit is a file, with what has been worked out about it.
type unit struct {
	File
	id        int
	dialect   *dialect
	namespace string

	// These are filled on first use.
	body     *lang.Body
	values   []value
	states   []state
	children map[child]lang.SymbolID
	// methods gives the method that each field in children hides; see [lang.Scoping.MethodsApart].
	methods map[lang.SymbolID]lang.SymbolID
	twins   map[lang.SymbolID]lang.SymbolID
	// receivers holds the Receiver of each symbol that has one.
	receivers map[string]bool
	generics  map[lang.SymbolID]bool
	// withOwnClass is by expression, and holds for those that are made of a [lang.Builder.OwnClass].
	withOwnClass []bool
	bindings     map[string][]binding
}

type child struct {
	parent lang.SymbolID
	name   string
}

// binding is a lang.Binding with the position of its import.
type binding struct {
	lang.Binding
	index int
}

func (l *Linker) unit(id int) *unit {
	if l.units[id] == nil {
		u := &unit{File: l.program.File(id), id: id}
		if u.dialect = l.dialect(u.Language); u.dialect.Namespace != nil {
			u.namespace = u.dialect.Namespace(u.Path, u.Facts)
		}
		l.units[id] = u
	}
	return l.units[id]
}

func (l *Linker) dialect(language lang.Language) *dialect {
	name := ""
	if language != nil {
		name = language.Name()
	}
	if l.dialects[name] != nil {
		return l.dialects[name]
	}
	d := &dialect{common: map[string]bool{}}
	d.prelude = &unit{File: File{Facts: &lang.Facts{}}, id: preludeID, dialect: d}
	if scoped, ok := language.(lang.Scoped); ok {
		d.Scoping = scoped.Scoping()
		if facts, err := language.Extract(language.Extensions()[0], d.Prelude); err == nil {
			d.prelude.Facts, d.prelude.body = facts, facts.Body
			d.prelude.Resolved = make([]lang.Resolution, len(facts.Imports))
		}
	}
	for _, s := range d.prelude.Facts.Symbols {
		d.common[s.Name] = true
	}
	l.dialects[name] = d
	return d
}

func (l *Linker) body(u *unit) *lang.Body {
	if u.body == nil {
		u.body = l.program.Body(u.id)
	}
	return u.body
}

// expr returns an expression of a unit whose body is loaded.
func (u *unit) expr(id lang.ExprID) *lang.Expr { return &u.body.Exprs[id-1] }

func (u *unit) sharesNamespace(other *unit) bool {
	return u.dialect == other.dialect && u.dialect.Namespace != nil && u.namespace == other.namespace
}

// shows reports whether other files can see one of u's symbols.
func (u *unit) shows(s *lang.Symbol) bool {
	if u.dialect.Includes && s.Parent != 0 && u.Facts.Symbol(s.Parent).Kind == lang.Module {
		return s.Exported
	}
	return s.Exported || s.Parent != 0 || !u.dialect.FilePrivate
}

// child returns the symbol of a name that is declared in parent, or at the top for 0.
func (u *unit) child(parent lang.SymbolID, name string) (value, bool) {
	if u.children == nil {
		u.children = make(map[child]lang.SymbolID, len(u.Facts.Symbols))
		u.receivers = map[string]bool{}
		for i, s := range u.Facts.Symbols {
			key := child{s.Parent, s.Name}
			if s.Receiver != "" {
				u.receivers[s.Receiver] = true
			}
			// A constructor has its class's name, but the name still means the class.
			if s.Receiver != "" || s.Kind == lang.Extension || s.Kind == lang.Method && s.Parent != 0 && u.Facts.Symbol(s.Parent).Name == s.Name {
				continue
			}
			switch known := u.children[key]; {
			case known == 0 || u.Facts.Symbol(known).Forward && !s.Forward:
				u.children[key] = lang.SymbolID(i + 1)
			case u.Facts.Symbol(known).Kind.IsType() != s.Kind.IsType() || s.Kind == lang.Module:
				if u.twins == nil {
					u.twins = map[lang.SymbolID]lang.SymbolID{}
				}
				u.twins[known] = lang.SymbolID(i + 1)
			case u.dialect.MethodsApart:
				u.keepApart(key, known, lang.SymbolID(i+1))
			}
		}
	}
	id := u.children[child{parent, name}]
	if id == 0 {
		return value{}, false
	}
	return u.valueOf(id), true
}

// keepApart files the second symbol of a name, if one of the two is a field and the other a method.
func (u *unit) keepApart(key child, field, method lang.SymbolID) {
	if !holdsValue(u.Facts.Symbol(field)) {
		field, method = method, field
	}
	if holdsValue(u.Facts.Symbol(field)) && u.Facts.Symbol(method).Kind <= lang.Method && u.methods[field] == 0 {
		if u.methods == nil {
			u.methods = map[lang.SymbolID]lang.SymbolID{}
		}
		u.children[key], u.methods[field] = field, method
	}
}

// twin returns the later declaration of a name that is both a type and a value, or a module too.
func (v value) twin() (value, bool) {
	v.id = int32(v.unit.twins[lang.SymbolID(v.id)])
	return v, v.id != 0
}

// bound returns the imports that bind a name in u. The name "*" gives the wildcards.
func (l *Linker) bound(u *unit, name string) []binding {
	if u.bindings == nil {
		u.bindings = map[string][]binding{}
		for i, imp := range u.Facts.Imports {
			for _, b := range imp.Names {
				as := b.As
				if as == "" && b.Name == "*" {
					as = "*"
				} else if to := u.Resolved[i]; as == "" && to.Status == lang.ToDir {
					if first := l.packageFile(to.Target); first != nil {
						as = first.Facts.Package
					}
				}
				u.bindings[as] = append(u.bindings[as], binding{b, i})
			}
		}
	}
	return u.bindings[name]
}

// packageFile returns a file of the package in dir. A program that lies beside the package is not of it.
func (l *Linker) packageFile(dir string) (found *unit) {
	for _, id := range l.program.Targets(dir) {
		if found = l.unit(id); found.Facts.Package != "main" && found.Facts.Package != "" {
			break
		}
	}
	return found
}
