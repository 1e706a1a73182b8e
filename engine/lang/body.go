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
