// Package nominal holds what Java, Kotlin, C# and Ruby have in common: code reaches a
// type by its qualified name, wherever its file is, and often with no import.
//
// An extractor notes each name that its file does not declare as a mention, an
// Implicit import. A resolver looks mentions up in a Table of all declarations.
package nominal

import (
	"slices"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// maxReceivers is how many of the innermost implicit receivers a bare name is tried on.
const maxReceivers = 3

// Writer builds a file's facts in two walks. The first declares the symbols, so
// that the second can tell the file's own names from those of other files.
type Writer struct {
	*lang.Builder
	Facts *lang.Facts
	// Scope is given to each import; see [lang.Import.Scope].
	Scope string
	Place

	symbols  map[syntax.Node]lang.SymbolID
	types    map[member]lang.SymbolID
	members  map[member]bool
	declared map[lang.SymbolID]int
	imported map[string]int
	mentions map[[2]string]int
}

// Place is where in a file the walk is.
type Place struct {
	// Owner is the innermost type that is a symbol.
	Owner lang.SymbolID
	// Self and Super are what "this" and "super" stand for.
	Self, Super lang.ExprID
	// Receivers have members that bare names reach before those of Owner, innermost last.
	Receivers []lang.ExprID
}

type member struct {
	owner lang.SymbolID
	name  string
}

// NewWriter returns a writer of the facts of a parsed file.
func NewWriter(tree *syntax.Tree) *Writer {
	facts := &lang.Facts{Gap: tree.Gap}
	return &Writer{
		Builder: lang.NewBuilder(facts), Facts: facts,
		symbols: map[syntax.Node]lang.SymbolID{}, types: map[member]lang.SymbolID{}, members: map[member]bool{},
		declared: map[lang.SymbolID]int{}, imported: map[string]int{}, mentions: map[[2]string]int{},
	}
}

// Declare adds the symbol that node declares, unless a syntax error left it nameless.
// suffix follows a type's name wherever the type is meant, as "<>" does in C#.
func (w *Writer) Declare(node syntax.Node, s lang.Symbol, suffix string) lang.SymbolID {
	if s.Name == "" {
		return 0
	}
	id := w.Facts.Add(s)
	w.symbols[node] = id
	if key := (member{s.Parent, s.Name + suffix}); !s.Kind.IsType() {
		w.members[key] = w.members[key] || s.Receiver == ""
	} else if w.types[key] == 0 {
		w.types[key] = id
	}
	return id
}

// Publish lets other files find a symbol by name, inside its parent or else in namespace.
func (w *Writer) Publish(id, parent lang.SymbolID, namespace, name string) {
	if i, ok := w.declared[parent]; ok && parent != 0 {
		namespace = w.Facts.Declared[i].Name
	}
	w.declared[id] = len(w.Facts.Declared)
	w.Facts.Declared = append(w.Facts.Declared, lang.Declaration{Name: Join(namespace, name), Symbol: id})
}

// Enter moves the walk into a declaration. It returns the symbol, which is 0 for
// a local declaration, and the function that moves back out.
func (w *Writer) Enter(node syntax.Node) (id lang.SymbolID, leave func()) {
	from, place, block := w.From, w.Place, w.Open()
	if id = w.symbols[node]; id != 0 {
		if w.From = id; w.Facts.Symbol(id).Kind.IsType() {
			w.Place = Place{Owner: id, Self: w.Symbol(id), Super: w.Outside()}
		}
	}
	return id, func() {
		w.From, w.Place = from, place
		w.Close(block)
	}
}

// SymbolAt returns the symbol that a node declares, or 0.
func (w *Writer) SymbolAt(node syntax.Node) lang.SymbolID { return w.symbols[node] }

// Inherit notes that the type id has the members of super.
func (w *Writer) Inherit(id lang.SymbolID, super lang.ExprID) {
	i, ok := w.declared[id]
	if id == 0 || !ok || super == lang.Unknown {
		return
	}
	expr := w.Facts.Body.Exprs[super-1]
	if expr.Op == lang.OpApply {
		expr = w.Facts.Body.Exprs[expr.X-1]
	}
	if expr.Op == lang.OpImport {
		w.Facts.Declared[i].Supertypes = append(w.Facts.Declared[i].Supertypes, int32(expr.X))
	}
}

// Receive makes x what "this" and, first of all, bare names refer to, until the walk leaves the declaration.
func (w *Writer) Receive(x lang.ExprID) {
	outer := w.Receivers[max(0, len(w.Receivers)-maxReceivers+1):]
	w.Self, w.Receivers = x, append(slices.Clip(outer), x)
}

// AddImport records an import statement.
func (w *Writer) AddImport(imp lang.Import) {
	for _, b := range imp.Names {
		w.imported[b.As] = len(w.Facts.Imports)
	}
	imp.Scope = w.Scope
	w.Facts.Imports = append(w.Facts.Imports, imp)
}

// Imported returns what an import statement binds to a name.
func (w *Writer) Imported(name string) (lang.ExprID, bool) {
	if i, ok := w.imported[name]; ok {
		return w.Import(i, name), true
	}
	return lang.Unknown, false
}

// Mention returns what the resolver makes of spec, whose last name is name.
func (w *Writer) Mention(spec, name string, line int32) lang.ExprID {
	if name == "" {
		return lang.Unknown
	}
	key := [2]string{w.Scope, spec}
	i, ok := w.mentions[key]
	if !ok {
		i = len(w.Facts.Imports)
		w.mentions[key] = i
		w.AddImport(lang.Import{Spec: spec, Line: line, Flags: lang.Implicit})
	}
	return w.Import(i, name)
}

// OwnType returns the type of this file that a name, with its suffix, stands for here.
func (w *Writer) OwnType(name string) lang.SymbolID {
	for owner := w.Owner; ; owner = w.Facts.Symbol(owner).Parent {
		if id := w.types[member{owner, name}]; id != 0 || owner == 0 {
			return id
		}
	}
}

// OwnMember reports whether a function or a value of this file has the name here.
func (w *Writer) OwnMember(name string) bool {
	for owner := w.Owner; ; owner = w.Facts.Symbol(owner).Parent {
		if found := w.members[member{owner, name}]; found || owner == 0 {
			return found
		}
	}
}

// Bare records and returns a name that is not local. It is a member of a receiver
// or of a type around it, or failing that it is elsewhere, which may be Unknown.
func (w *Writer) Bare(kind lang.RefKind, name string, elsewhere lang.ExprID, line int32) lang.ExprID {
	expr := w.First(name, w.NameIn(w.Owner, name), elsewhere)
	for _, receiver := range w.Receivers {
		if receiver != lang.Unknown && receiver != w.Outside() {
			expr = w.First(name, w.Member(receiver, name), expr)
		}
	}
	w.Ref(kind, expr, line)
	return expr
}

// MemberOr records and returns x.name, or elsewhere if x has no such member.
func (w *Writer) MemberOr(kind lang.RefKind, x lang.ExprID, name string, elsewhere lang.ExprID, line int32) lang.ExprID {
	if elsewhere == lang.Unknown {
		return w.UseMember(kind, x, name, line)
	}
	expr := w.First(name, w.Member(x, name), elsewhere)
	w.Ref(kind, expr, line)
	return expr
}

// Array is an array of items.
func (w *Writer) Array(item lang.ExprID) lang.ExprID { return w.Field(lang.Element, item, w.Outside()) }
