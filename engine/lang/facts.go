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
	// Gap says why the file was read only in part, such as "syntax error at line 3".
	Gap string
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
	Module
)

var kindNames = [...]string{"function", "method", "class", "interface", "enum", "type", "field", "variable", "constant", "module"}

func (k Kind) String() string { return kindNames[k] }

// Import is one dependency as the source spells it. It has one target, so a
// statement whose names can lead to several files gives an Import for each.
type Import struct {
	// Spec is the module as written: "./util", "net/http", "..timetable.routes".
	Spec  string
	Line  int32
	Flags ImportFlags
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
)

// Binding is a name that an import brings into a file.
type Binding struct {
	// Name is the name in the target: "" for the module itself, "*" for all that it exports.
	Name string
	// As is the name in the importing file, or for a re-export the name that it
	// is passed on under. It is empty for "*", and where only the target can
	// tell, as for a Go package.
	As string
}
