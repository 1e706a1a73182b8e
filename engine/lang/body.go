package lang

// Body records what a file's code refers to, in a form that is the same for
// every language. It holds just enough of each expression to tell which
// declaration a name or a member stands for; package link works that out.
// Types and values are not told apart: a variable stands for its type, or else for
// its initial value. Build one with a [Builder].
type Body struct {
	Exprs []Expr
	Refs  []Ref
}

// ExprID is a position in Body.Exprs, counted from 1.
type ExprID int32

// Unknown is the expression of which nothing is known.
const Unknown ExprID = 0

// Prune drops the expressions of f's Body that no reference and no symbol leads to.
func (f *Facts) Prune() {
	if f.Body == nil {
		return
	}
	exprs, renumbered := f.Body.Exprs, make([]ExprID, len(f.Body.Exprs)+1)
	const needed = 1
	for _, ref := range f.Body.Refs {
		renumbered[ref.Expr] = needed
	}
	for i := range f.Symbols {
		renumbered[f.Symbols[i].Type] = needed
	}
	for id := len(exprs); id > 0; id-- { // an expression comes after its parts
		if e := exprs[id-1]; renumbered[id] == needed && e.Op > OpImport {
			renumbered[e.X], renumbered[e.Y] = needed, needed
		}
	}
	renumbered[Unknown] = Unknown
	kept := exprs[:0]
	for i, e := range exprs {
		if renumbered[i+1] == needed {
			if e.Op > OpImport {
				e.X, e.Y = renumbered[e.X], renumbered[e.Y] // NoField keeps the first expression, and so itself
			}
			kept = append(kept, e)
			renumbered[i+1] = ExprID(len(kept))
		}
	}
	f.Body.Exprs = kept
	for i, ref := range f.Body.Refs {
		f.Body.Refs[i].Expr = renumbered[ref.Expr]
	}
	for i := range f.Symbols {
		f.Symbols[i].Type = renumbered[f.Symbols[i].Type]
	}
}

// Expr is one step of an expression. [Builder] has a method for each Op, which says what its fields hold.
type Expr struct {
	Op   Op
	Name string
	X, Y ExprID
}

// Op is the form of an Expr.
type Op uint8

// The forms of expression. In those after OpImport, X and Y are expressions.
const (
	OpOutside Op = iota
	OpName
	OpSymbol
	OpImport
	OpMember
	OpCall
	OpFunc
	OpParams
	OpField
	OpEither
	OpApply
	OpTypeParam
	OpFirst
	OpGiven
)

// NoField is the Y of an OpMember that passes over fields.
const NoField ExprID = 1

// OnlyTypes is the Y of an OpName that passes over all but types and modules.
const OnlyTypes ExprID = 1

// Alternative is the Name of an OpEither of which only one side holds at a time.
const Alternative = "|"

// Outer names the member of a module that is the module around it. See [Scoping.Submodule].
const Outer = ".."

// Element names the member that a collection gives when it is indexed or
// iterated. A prelude declares it as a field.
const Element = "__element"

// Ref is a place where code names something that may be declared in the repository.
type Ref struct {
	Kind RefKind
	Expr ExprID
	// Line is that of the name itself: in a.b().c(), of b or of c.
	Line int32
	// From is the innermost symbol around the place, if any.
	From SymbolID
}

// RefKind is the way that code uses what it names.
type RefKind uint8

// The kinds of reference. Constructing a class and rendering a component are Calls.
const (
	Uses RefKind = iota
	Calls
	Extends
	Implements
)

var refKindNames = [...]string{"reference", "call", "extends", "implements"}

func (k RefKind) String() string { return refKindNames[k] }

// Scoping holds a language's rules for finding what a name stands for. A name
// that is not local is looked for in the modules around it, at the top of its
// file, among its file's imports, in its namespace, and last in the prelude.
type Scoping struct {
	// Namespace returns a key that is equal for files that see one another's
	// top-level symbols without an import, and in which a type or module of the
	// same qualified name is the same one. It is nil if each file stands alone.
	Namespace func(path string, facts *Facts) string
	// FilePrivate says that only Exported top-level symbols are seen from other files.
	FilePrivate bool
	// ImplicitSelf says that a bare name can be a member of a type around it.
	ImplicitSelf bool
	// MethodsApart says that a field and a method can share a name, and a call means the method.
	MethodsApart bool
	// ImportsAreMembers says that whatever a file imports can be imported from it,
	// not only what has the flag Reexport.
	ImportsAreMembers bool
	// WildcardsTakeExported says that "*" imports only those of a file's own symbols that are Exported.
	WildcardsTakeExported bool
	// Structural says that a type implements an interface by having its methods.
	// Methods match by name, and by the shape given to [Builder.Func].
	Structural bool
	// CallsDown says that a type can call a method of its own that only its subtypes declare, as a mixin does.
	CallsDown bool
	// Includes says that an import is textual, as in C. A file sees what it and all that
	// it includes list in Facts.Declared, and a Forward symbol there stands for its
	// definition in any file. Facts.Exports holds using declarations, with As "*" for a directive.
	Includes bool
	// Global reports whether every file sees a symbol without importing it. Global
	// types of one name are one type. It is nil if there are none.
	Global func(path string, facts *Facts, id SymbolID) bool
	// Ambient returns the files, nearest first, whose exports a file sees under a name
	// without importing them. It is nil if there are never any.
	Ambient func(path, name string) []string
	// Provided reports whether a framework lets the file from use the exports of the file to
	// without an import, and whether that is certain. It is nil if none ever does.
	Provided func(from, to string, isFile func(string) bool) (provided, certain bool)
	// Submodule returns the files that may be the member name of the module in a
	// file, although the file does not declare it. It is nil if there are never any.
	Submodule func(path, name string) []string
	// Synonyms returns the other names that code may spell for a name. A member is
	// also found under them from a file with another extension, as Kotlin's x.size
	// is Java's x.getSize(). It is nil if there are never any.
	Synonyms func(name string) []string
	// Main names the member that a call of the module in a file stands for. If it is nil, that is "default".
	Main func(path string) string
	// Constructor is the name of the method that calling a class runs, where that is not the class's name.
	Constructor string
	// Prelude is source, for the first of the language's extensions, that declares
	// the outside types through which the project's own types flow, such as lists,
	// maps and promises. Its top-level symbols stand in for any outside thing of
	// the same name, and its members' names are too common to guess by.
	Prelude string
}
