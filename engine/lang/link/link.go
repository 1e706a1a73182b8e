// Package link works out which declaration each reference in a lang.Body stands for.
//
// It is the same for every language, and lazy: it decodes only the files that a
// question leads to. Nothing that it finds is stored, so nothing can go stale.
package link

import (
	"sync"

	"corbel/engine/lang"
)

// Program is the files to link, numbered from 0.
type Program interface {
	Len() int
	// File describes a file, and Body decodes its references.
	File(id int) File
	Body(id int) *lang.Body
	// Targets returns the files that a Resolution's Target stands for.
	Targets(target string) []int
	// Mentions reports whether a file may contain an identifier. It may err towards yes.
	Mentions(name string) func(id int) bool
}

// File is one file of a Program.
type File struct {
	Path     string
	Facts    *lang.Facts
	Resolved []lang.Resolution
	// Language is nil for a file that was not parsed.
	Language lang.Language
	// Test is set for tests and their fixtures, which the rest of the code cannot reach.
	Test bool
}

// Symbol is a symbol of a Program. With ID 0 it is the code at the top of the file.
type Symbol struct {
	File int
	ID   lang.SymbolID
}

// Edge is a reference with its target.
type Edge struct {
	From, To Symbol
	Kind     lang.RefKind
	// Line is in From's file.
	Line int32
	// Guess is set if the target was chosen by its name alone, or is one of several.
	Guess bool
}

// Linker answers questions about one Program. It is safe for concurrent use.
type Linker struct {
	mu       sync.Mutex // guards all that follows, and every unit
	program  Program
	units    []*unit
	dialects map[string]*dialect
	// named and aliases are built on first use.
	named   map[string][]Symbol
	aliases map[string][]string
	shared  map[sharedKey]value
	partsOf map[Symbol][]Symbol
	// fuel and depth bound the work on one reference.
	fuel, depth int
	// inherited holds the searches among a symbol's supertypes that are under way.
	inherited []search
	// cycle is the least depth of work under way that deeper work has asked for again.
	cycle int
}

// New returns a linker, having done no work yet.
func New(program Program) *Linker {
	return &Linker{
		program: program, units: make([]*unit, program.Len()),
		dialects: map[string]*dialect{}, shared: map[sharedKey]value{}, partsOf: map[Symbol][]Symbol{},
	}
}

// From returns the references in a file that lead to a symbol of the program, in the order recorded.
func (l *Linker) From(file int) []Edge {
	l.mu.Lock()
	defer l.mu.Unlock()
	var edges []Edge
	u := l.unit(file)
	for _, ref := range l.body(u).Refs {
		edges = l.appendEdges(edges, u, ref)
	}
	return edges
}

func (l *Linker) appendEdges(edges []Edge, u *unit, ref lang.Ref) []Edge {
	edge := Edge{From: Symbol{u.id, ref.From}, Kind: ref.Kind, Line: ref.Line}
	v := l.start(u, ref.Expr)
	if v.kind == module && ref.Kind != lang.Uses { // module.exports = function
		v = l.mainOf(v)
	}
	if ref.Kind == lang.Calls {
		v = l.called(v)
	}
	expr := u.expr(ref.Expr)
	if expr.Op == lang.OpFirst {
		expr = u.expr(expr.X)
	}
	if v.kind <= outside && ref.Kind == lang.Calls && expr.Op == lang.OpMember && u.dialect.CallsDown && ref.From != 0 {
		if below := l.inSubtypes(edge.From, l.start(u, expr.X), expr.Name); below.kind == symbol {
			v = below
		}
	}
	if v.kind == unknown && ref.Kind == lang.Calls && expr.Op == lang.OpMember {
		receiver := l.start(u, expr.X)
		if _, has := l.member(receiver, expr.Name); !has && receiver.kind != module && receiver.kind != namespace {
			v = l.guess(u, expr.Name)
		}
	}
	if v.kind != symbol || v.unit.id == preludeID {
		return edges
	}
	// A record's field is no symbol. It names what it holds only if it is called after it.
	if v.held && expr.Op == lang.OpMember && v.declaration().Name != expr.Name {
		return edges
	}
	if twin, ok := v.twin(); ok && ref.Kind == lang.Calls && v.declaration().Kind != lang.Class && v.declaration().Kind.IsType() {
		v = twin
	}
	edge.To, edge.Guess = v.symbol(), v.guess || v.rivals != nil
	edges = append(edges, edge)
	if v.rivals != nil {
		for _, edge.To = range *v.rivals {
			edges = append(edges, edge)
		}
	}
	return edges
}

// guess returns the only method of a name in u's language, if the name is not one
// that the language's own types use. Only a test can mean a method of a test.
func (l *Linker) guess(u *unit, name string) (only value) {
	if u.dialect.common[name] {
		return value{}
	}
	for _, s := range l.symbolsNamed(name) {
		if other := l.unit(s.File); other.dialect == u.dialect && other.Facts.Symbol(s.ID).Kind == lang.Method {
			if only.kind == symbol && !l.same(only.symbol(), s) {
				return value{}
			}
			if only.kind != symbol {
				only = value{kind: symbol, unit: other, id: int32(s.ID), guess: true}
			}
		}
	}
	if only.kind == symbol && only.unit.Test && !u.Test {
		return value{}
	}
	return only
}

func (l *Linker) symbolsNamed(name string) []Symbol {
	if l.named == nil {
		l.named = map[string][]Symbol{}
		for file := range l.units {
			symbols := l.program.File(file).Facts.Symbols
			for i := range symbols {
				l.named[symbols[i].Name] = append(l.named[symbols[i].Name], Symbol{file, lang.SymbolID(i + 1)})
			}
		}
	}
	return l.named[name]
}

// same reports whether two symbols are one to their users: overloads, the parts of
// a type, or a forward declaration and its definition.
func (l *Linker) same(a, b Symbol) bool {
	if a == b {
		return true
	}
	ua, ub := l.unit(a.File), l.unit(b.File)
	sa, sb := ua.Facts.Symbol(a.ID), ub.Facts.Symbol(b.ID)
	if ua.dialect.MethodsApart && holdsValue(sa) != holdsValue(sb) {
		return false
	}
	if sa.Name == sb.Name && sa.Kind.IsType() && sb.Kind.IsType() && ua.isGlobal(a.ID) && ub.isGlobal(b.ID) {
		return true
	}
	if sa.Name != sb.Name || ua != ub && !ua.sharesNamespace(ub) || ua.Facts.QualifiedName(a.ID) != ub.Facts.QualifiedName(b.ID) {
		return false
	}
	return ua == ub || ua.shows(sa) && ub.shows(sb) &&
		(sa.Forward || sb.Forward || sa.Kind == sb.Kind && (sa.Kind.IsType() || sa.Kind == lang.Module))
}
