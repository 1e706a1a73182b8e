package lang

// Facts is what one file says, before anything is known about other files.
type Facts struct {
	// Package is the package or namespace that the file declares, if its language has them.
	Package string
	// Doc is the file's own documentation, such as a package comment or a module
	// docstring. A licence header is not documentation.
	Doc string
	// Symbols are in source order, so a parent comes before its members.
	Symbols []Symbol
	Imports []Import
	// Exports are names of this file that its importers know by another, or
	// that it imported and passes on: Name is the name here, and As theirs.
	Exports []Binding
	// Declared lists what other files can reach by a qualified name, in a language that imports so.
	Declared []Declaration
	// Body is nil for a language that records no references. The index keeps it
	// apart, so it is nil in a snapshot's files too.
	Body *Body
	// Gap says why the file was read only in part, such as "syntax error at line 3".
	Gap string
}

// Declaration is a symbol under the name that other files find it by.
type Declaration struct {
	Name string
	// Symbol is 0 for a name that stands for the whole file.
	Symbol SymbolID
	// Supertypes are the positions in Facts.Imports of what a type inherits from.
	Supertypes []int32
}

// SymbolID is a position in Facts.Symbols, counted from 1. Zero is no symbol.
type SymbolID int32

// Add appends a symbol and returns its id.
func (f *Facts) Add(s Symbol) SymbolID {
	f.Symbols = append(f.Symbols, s)
	return SymbolID(len(f.Symbols))
}

// Symbol returns the symbol with a non-zero id. The pointer is good until the next Add.
func (f *Facts) Symbol(id SymbolID) *Symbol { return &f.Symbols[id-1] }

// QualifiedName returns a symbol's name after those of its owners, such as "Client.Do".
func (f *Facts) QualifiedName(id SymbolID) string {
	s := f.Symbol(id)
	name := s.Name
	if s.Receiver != "" {
		name = s.Receiver + "." + name
	}
	if s.Parent != 0 {
		name = f.QualifiedName(s.Parent) + "." + name
	}
	return name
}

// Symbol is a named declaration at the top of a file or inside a type or module.
// Local variables are not symbols.
type Symbol struct {
	Name string
	Kind Kind
	// Parent is the symbol whose body holds this one.
	Parent SymbolID
	// Receiver names the type of a method that is declared outside the type's body.
	Receiver string
	// Line and EndLine bound the declaration, without its doc comment. They count from 1.
	Line, EndLine int32
	// Signature is the declaration without its body; see [Signature].
	Signature string
	// Doc is the doc comment without its markers; see [Doc].
	Doc string
	// Exported says that code outside the file's package or module may use the symbol.
	Exported bool
	// Forward marks a declaration whose definition is elsewhere, such as a C prototype.
	Forward bool
	// Type, in the file's Body, is where the symbol's other members and its result
	// come from: a function's Func, a variable's or field's type or else its
	// value, what an alias names, or a type's supertypes.
	Type ExprID
}

// Kind is the sort of thing that a symbol is.
type Kind uint8

// The kinds of symbol. Each language takes the nearest: a struct is a Class, a trait an Interface.
const (
	Function Kind = iota
	Method
	Class
	Interface
	Enum
	Type
	Field
	Variable
	Constant
	// Macro is one that is invoked. A C macro without parameters is a Constant.
	Macro
	Module
	// Extension adds its members and supertypes to the type of its name, as Rust's impl does.
	Extension
	// Section is a heading of a document, with the text under it.
	Section
)

var kindNames = [...]string{"function", "method", "class", "interface", "enum", "type", "field", "variable", "constant", "macro", "module", "extension", "section"}

func (k Kind) String() string { return kindNames[k] }

// IsType reports whether a symbol of this kind is a type.
func (k Kind) IsType() bool { return Class <= k && k <= Type }

// Import is one dependency as the source spells it. It has one target, so a
// statement whose names can lead to several files gives an Import for each.
type Import struct {
	// Spec is the module as written: "./util", "net/http", "..timetable.routes".
	Spec  string
	Line  int32
	Flags ImportFlags
	// Scope is the namespace that the import is written in, where a file can have several.
	Scope string
	// Names are what the import binds.
	Names []Binding
}

// ImportFlags qualify an import.
type ImportFlags uint8

// The flags of an import.
const (
	// TypeOnly imports vanish at run time.
	TypeOnly ImportFlags = 1 << iota
	// Dynamic imports load on demand: import(), or an import inside a function.
	Dynamic
	// Reexport imports pass their names on to the file's own importers.
	Reexport
	// CommonJS marks require() as against import, which can resolve differently.
	CommonJS
	// Implicit imports are not written as imports: the code just names something
	// that may be in another file, as Java names a type of its own package.
	Implicit
	// Qualified marks a path that is written out in code, such as crate::db::open(),
	// where the language has a statement for importing. It is a dependency all the same.
	Qualified
	// Declares marks an import that uses nothing, and bears on what other files can name
	// even if it is Implicit, as Rust's `mod x;` does.
	Declares
)

// IsMention reports whether the import is only a name in code. Unless it names a
// supertype, it has no bearing on how other files' imports resolve.
func (i Import) IsMention() bool { return i.Flags&(Implicit|Qualified) != 0 && i.Flags&Declares == 0 }

// Binding is a name that an import brings into a file.
type Binding struct {
	// Name is the name in the target: "" for the module itself, "*" for all that it exports.
	Name string
	// As is the name in the importing file, or for a re-export the name that it
	// is passed on under. It is empty for "*", and where only the target can
	// tell, as for a Go package.
	As string
}
