package lang

// Builder builds a file's Body while an extractor walks its syntax. Equal
// expressions get equal ids. Local names never reach the Body: the builder
// replaces each by the expression that it was bound to.
type Builder struct {
	// From is the symbol that the walk is in. The extractor keeps it current.
	From SymbolID

	facts  *Facts
	body   *Body
	ids    map[Expr]ExprID
	used   map[[2]int32]struct{}
	locals map[string]ExprID
	hidden []former
}

// former is what a name stood for before it was bound again.
type former struct {
	name  string
	expr  ExprID
	bound bool
}

// NewBuilder gives facts an empty Body and returns its builder.
func NewBuilder(facts *Facts) *Builder {
	facts.Body = &Body{}
	return &Builder{facts: facts, body: facts.Body, ids: map[Expr]ExprID{}, used: map[[2]int32]struct{}{}, locals: map[string]ExprID{}}
}

func (b *Builder) intern(e Expr) ExprID {
	id, ok := b.ids[e]
	if !ok {
		b.body.Exprs = append(b.body.Exprs, e)
		id = ExprID(len(b.body.Exprs))
		b.ids[e] = id
	}
	return id
}

// SetType gives a symbol, if id is one, its Type.
func (b *Builder) SetType(id SymbolID, t ExprID) {
	if id != 0 {
		b.facts.Symbol(id).Type = t
	}
}

// Open starts a block. Close, with its result, ends it and unbinds its names.
func (b *Builder) Open() int { return len(b.hidden) }

// Close ends the block that Open started.
func (b *Builder) Close(block int) {
	for i := len(b.hidden) - 1; i >= block; i-- {
		if old := b.hidden[i]; old.bound {
			b.locals[old.name] = old.expr
		} else {
			delete(b.locals, old.name)
		}
	}
	b.hidden = b.hidden[:block]
}

// Bind makes name a local of the current block that stands for expr, which may be Unknown.
func (b *Builder) Bind(name string, expr ExprID) {
	old, bound := b.locals[name]
	b.hidden, b.locals[name] = append(b.hidden, former{name, old, bound}), expr
}

// Assign changes what a local name stands for, until the block that bound it ends.
func (b *Builder) Assign(name string, expr ExprID) {
	if _, bound := b.locals[name]; bound {
		b.locals[name] = expr
	}
}

// Bound returns the names bound since Open started block, with what they stand for now.
func (b *Builder) Bound(block int) []Local {
	var bound []Local
	for _, old := range b.hidden[block:] {
		bound = append(bound, Local{old.name, b.locals[old.name]})
	}
	return bound
}

// Local is a local name and what it stands for.
type Local struct {
	Name string
	Expr ExprID
}

// Local returns what a local name stands for.
func (b *Builder) Local(name string) (ExprID, bool) {
	expr, ok := b.locals[name]
	return expr, ok
}

// typeMark keeps local types apart from variables.
const typeMark = "type "

// BindType is Bind for a type parameter or a local type, in a language where variables do not hide those.
func (b *Builder) BindType(name string, t ExprID) { b.Bind(typeMark+name, t) }

// LocalType returns what BindType bound a name to.
func (b *Builder) LocalType(name string) (ExprID, bool) { return b.Local(typeMark + name) }

// Ref records that the code on line refers to expr. Of the Uses of one thing in
// one symbol, only the first is kept.
func (b *Builder) Ref(kind RefKind, expr ExprID, line int32) {
	if expr == Unknown || b.isOutside(expr) {
		return
	}
	if kind == Uses {
		key := [2]int32{int32(b.From), int32(expr)}
		if _, seen := b.used[key]; seen {
			return
		}
		b.used[key] = struct{}{}
	}
	b.body.Refs = append(b.body.Refs, Ref{kind, expr, line, b.From})
}

// UseAlias is for a local name that stands for expr. It records a reference if
// the local is an import, or a member that was taken out under its own name.
func (b *Builder) UseAlias(kind RefKind, name string, expr ExprID, line int32) {
	if expr == Unknown {
		return
	}
	e := b.body.Exprs[expr-1]
	switch {
	case e.Op == OpImport, e.Op == OpMember && e.X != Unknown && b.body.Exprs[e.X-1].Op == OpImport:
	case e.Op != OpMember || e.Name != name || kind != Calls:
		return
	}
	b.Ref(kind, expr, line)
}

// UseMember returns x.name and records a reference to it.
func (b *Builder) UseMember(kind RefKind, x ExprID, name string, line int32) ExprID {
	expr := b.Member(x, name)
	if x != Unknown || kind == Calls { // only a call is ever guessed at
		b.Ref(kind, expr, line)
	}
	return expr
}

// UseMethod is UseMember for a call of x.name, in a language where a field can have the name of a method.
func (b *Builder) UseMethod(x ExprID, name string, line int32) ExprID {
	if b.isOutside(x) {
		return x
	}
	expr := b.intern(Expr{Op: OpMember, Name: name, X: x, Y: NoField})
	b.Ref(Calls, expr, line)
	return expr
}
