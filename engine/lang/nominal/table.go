package nominal

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// Hidden is the rank of a declaration that the importer cannot see.
const Hidden = -1

// Entry is a declaration with its file.
type Entry struct {
	Path  string
	Facts *lang.Facts
	*lang.Declaration
}

// Kind is that of the entry's symbol. A whole file counts as a class.
func (e Entry) Kind() lang.Kind {
	if e.Symbol == 0 {
		return lang.Class
	}
	return e.Facts.Symbol(e.Symbol).Kind
}

// Resolution leads to the entry or, if member is not empty, to that dotted name inside it.
func (e Entry) Resolution(member string) lang.Resolution {
	symbol := lang.Whole
	if e.Symbol != 0 {
		symbol = e.Facts.QualifiedName(e.Symbol)
	}
	if member != "" {
		symbol = Join(strings.TrimSuffix(symbol, lang.Whole), member)
	}
	return lang.Resolution{Status: lang.ToFile, Target: e.Path, Symbol: symbol}
}

// Table finds the repository's declarations by qualified name.
type Table struct {
	// Rank says how near a declaration is to the file that names it: lower is nearer, or Hidden.
	Rank func(from string, to Entry) int
	// Supertype resolves one of a file's imports, without regard to what the file inherits.
	Supertype func(file string, facts *lang.Facts, imp lang.Import) []Entry

	entries   map[string][]Entry
	names     map[string][]site
	members   map[*lang.Facts]map[member]lang.SymbolID
	ancestors map[*lang.Declaration][]Entry
}

// site is a symbol with its file.
type site struct {
	path  string
	facts *lang.Facts
	id    lang.SymbolID
}

// NewTable returns an empty table.
func NewTable() *Table {
	return &Table{
		entries: map[string][]Entry{}, names: map[string][]site{},
		members: map[*lang.Facts]map[member]lang.SymbolID{}, ancestors: map[*lang.Declaration][]Entry{},
	}
}

// AddFile adds a file's declarations.
func (t *Table) AddFile(file string, facts *lang.Facts) {
	for i := range facts.Declared {
		t.Add(Entry{file, facts, &facts.Declared[i]})
	}
	for i := range facts.Symbols {
		if s := &facts.Symbols[i]; s.Parent != 0 && s.Receiver == "" && s.Kind != lang.Function && !s.Kind.IsType() {
			t.names[s.Name] = append(t.names[s.Name], site{file, facts, lang.SymbolID(i + 1)})
		}
	}
}

// Add adds one declaration.
func (t *Table) Add(e Entry) { t.entries[e.Name] = append(t.entries[e.Name], e) }

// All returns every declaration of a qualified name. The caller must not change the slice.
func (t *Table) All(name string) []Entry { return t.entries[name] }

// HasMember reports whether a file can see a member of a name in any type: a method, or else a value.
func (t *Table) HasMember(from, name string, method bool) bool {
	return slices.ContainsFunc(t.names[name], func(m site) bool {
		s := m.facts.Symbol(m.id)
		return (s.Kind == lang.Method) == method && (s.Exported || path.Dir(m.path) == path.Dir(from)) &&
			t.Rank(from, Entry{m.path, m.facts, &lang.Declaration{Symbol: m.id}}) != Hidden
	})
}

// Find returns the declarations of a qualified name that are nearest to a file.
func (t *Table) Find(from, name string) []Entry { return t.Nearest(from, t.entries[name]) }

// Nearest returns the entries of the best rank.
func (t *Table) Nearest(from string, entries []Entry) (nearest []Entry) {
	best := Hidden
	for _, e := range entries {
		switch rank := t.Rank(from, e); {
		case rank == Hidden:
		case rank == best:
			nearest = append(nearest, e)
		case rank < best || best == Hidden:
			best, nearest = rank, append(nearest[:0], e)
		}
	}
	return nearest
}

// Member returns the symbol of a name that a type's body declares, or nil.
func (t *Table) Member(owner Entry, name string) *lang.Symbol {
	members := t.members[owner.Facts]
	if members == nil {
		members = make(map[member]lang.SymbolID, len(owner.Facts.Symbols))
		for i, s := range slices.Backward(owner.Facts.Symbols) {
			if s.Parent == 0 || owner.Facts.Symbol(s.Parent).Name != s.Name { // not a constructor
				members[member{s.Parent, s.Name}] = lang.SymbolID(i + 1)
			}
		}
		t.members[owner.Facts] = members
	}
	if id := members[member{owner.Symbol, name}]; id != 0 {
		return owner.Facts.Symbol(id)
	}
	return nil
}

// Ancestors returns the repository's types that a type inherits from, nearest first.
func (t *Table) Ancestors(e Entry) []Entry {
	all, known := t.ancestors[e.Declaration]
	if known || len(e.Supertypes) == 0 {
		return all
	}
	seen := map[*lang.Declaration]bool{e.Declaration: true}
	all = []Entry{e}
	for i := 0; i < len(all); i++ {
		for _, imp := range all[i].Supertypes {
			for _, super := range t.Supertype(all[i].Path, all[i].Facts, all[i].Facts.Imports[imp]) {
				if !seen[super.Declaration] {
					seen[super.Declaration], all = true, append(all, super)
				}
			}
		}
	}
	t.ancestors[e.Declaration] = all[1:]
	return all[1:]
}

// Inherited returns the ancestors of all of a file's types.
func (t *Table) Inherited(file string, facts *lang.Facts) (all []Entry) {
	seen := map[*lang.Declaration]bool{}
	for i := range facts.Declared {
		for _, e := range t.Ancestors(Entry{file, facts, &facts.Declared[i]}) {
			if !seen[e.Declaration] {
				seen[e.Declaration], all = true, append(all, e)
			}
		}
	}
	return all
}

// Nested returns the type of a name that one of owners declares or inherits.
func (t *Table) Nested(owners []Entry, name string) []Entry {
	for _, owner := range owners {
		if found := t.Find(owner.Path, Join(owner.Name, name)); found != nil {
			return found
		}
		for _, super := range t.Ancestors(owner) {
			if found := t.Find(super.Path, Join(super.Name, name)); found != nil {
				return found
			}
		}
	}
	return nil
}

// Descend follows a dotted name through nested types, and returns what is left of it.
func (t *Table) Descend(found []Entry, dotted string) ([]Entry, string) {
	for dotted != "" {
		name, rest, _ := strings.Cut(dotted, ".")
		inner := t.Nested(found, name)
		if inner == nil {
			break
		}
		found, dotted = inner, rest
	}
	return found, dotted
}

// Only resolves to member of the entries found, if all are in one file.
func Only(found []Entry, member string) lang.Resolution {
	if len(found) == 0 {
		return lang.Resolution{Status: lang.Nowhere}
	}
	if i := slices.IndexFunc(found, func(e Entry) bool { return e.Path != found[0].Path }); i > 0 {
		return lang.Resolution{Reason: fmt.Sprintf("declared in both %s and %s", found[0].Path, found[i].Path)}
	}
	return found[0].Resolution(member)
}

// Extension resolves a name after a receiver to the extensions found for it. The receiver's type is not
// known here and its own members come first, so a name that a member has too is in doubt.
func (t *Table) Extension(from, name string, called bool, found []Entry) lang.Resolution {
	to := Only(found, "")
	if to.Internal() && to.Target != from && t.HasMember(from, name, called) {
		to.Status, to.Reason = lang.Unresolved, "may be a member, or the extension in "+to.Target
	}
	return to
}
