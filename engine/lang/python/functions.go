package python

import (
	"cmp"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// frame is what the walk knows of the module, class body or function that it is in.
type frame struct {
	inFunction bool
	// members holds what a class's body has defined so far. It is nil elsewhere.
	members map[string]lang.SymbolID
	// declared holds the annotations of locals, and globals the names in `global` statements.
	declared map[string]lang.ExprID
	globals  map[string]bool

	returns, yields few
	isGenerator     bool
}

func (f *frame) declare(name string, annotation lang.ExprID) {
	if f.declared == nil {
		f.declared = map[string]lang.ExprID{}
	}
	f.declared[name] = annotation
}

// few is the union of the first maxFew values of a series, such as a function's returns or a list's items.
type few struct {
	union lang.ExprID
	count int
}

const maxFew = 4

func (w *walker) among(f few, value lang.ExprID) few {
	if value == lang.Unknown || value == f.union || f.count == maxFew {
		return f
	}
	return few{w.Union(f.union, value), f.count + 1}
}

func (w *walker) functionDefinition(n syntax.Node) {
	id := w.defined[n]
	var function lang.ExprID
	w.within(id, func() {
		w.decorate(n)
		function = w.function(n, id)
	})
	if id == 0 {
		w.define(n, function)
		return
	}
	w.facts.Symbol(id).Type = function
	w.enterInClass(id)
	w.offerFixture(n, id)
}

// define binds a function or class that is no symbol.
func (w *walker) define(n syntax.Node, value lang.ExprID) {
	if w.frame.members == nil {
		w.Bind(n.Field("name").Text(), value)
	}
}

// decorate walks a definition's decorators, each of which is called.
func (w *walker) decorate(n syntax.Node) {
	for decorator := range decorators(n) {
		if part := decorator.Field("attribute").Text(); part != "setter" && part != "deleter" {
			w.use(lang.Calls, decorator)
		}
	}
}

// function walks a definition and returns its type, or for a property that of its value.
func (w *walker) function(n syntax.Node, id lang.SymbolID) lang.ExprID {
	defer w.Close(w.Open())
	outer, inner := w.frame, &frame{inFunction: true}
	w.generic = generic{owner: id}
	w.typeParameters(n.Field("type_parameters"))
	locals, params := w.parameters(n, inner)
	w.generic = generic{}
	declared := w.typeOf(n.Field("return_type"))

	w.frame = inner
	for _, local := range locals {
		w.Bind(local.Name, local.Expr)
	}
	w.hideGlobals(n.Field("body"))
	w.statements(n.Field("body"))
	w.frame = outer

	result := cmp.Or(declared, inner.returns.union)
	if w.class.id != 0 && result == w.class.self {
		result = w.OwnClass(w.class.self)
	}
	if inner.isGenerator {
		result = cmp.Or(declared, w.listOf(inner.yields.union))
	}
	for decorator := range decorators(n) {
		switch lastName(cmp.Or(decorator.Field("function"), decorator).Text()) {
		case "property", "cached_property", "abstractproperty", "classproperty", "hybrid_property":
			return result
		case "contextmanager", "asynccontextmanager":
			enter := w.Func("", w.Member(result, lang.Element))
			result = w.Field("__enter__", enter, w.Field("__aenter__", enter, lang.Unknown))
		case "fixture":
			if inner.isGenerator {
				result = w.Member(result, lang.Element)
			}
		}
	}
	return w.Func("", result, params...)
}

// parameters returns the value of each of a function's, and the declared types of those that a call passes.
func (w *walker) parameters(function syntax.Node, inner *frame) (locals []lang.Local, types []lang.ExprID) {
	takesSelf := w.frame.members != nil && !decorated(function, "staticmethod")
	takesFixtures := takesFixtures(function)
	for p := range function.Field("parameters").Named() {
		name := parameterName(p)
		declared, fallback := w.typeOf(p.Field("type")), w.expr(p.Field("value"))
		if declared != lang.Unknown {
			inner.declare(name.Text(), declared)
		}
		value := cmp.Or(declared, fallback)
		switch {
		case name.Kind() == "list_splat_pattern":
			name, value = name.Nth(0), w.listOf(declared)
		case name.Kind() == "dictionary_splat_pattern":
			name, value = name.Nth(0), w.dictOf(w.Outside(), declared)
		case takesSelf:
			value = w.Either(w.class.self, declared)
		case takesFixtures && name.Kind() == "identifier" && !p.Field("value").OK():
			value = w.Either(declared, w.fixture(function, name))
			fallthrough
		default:
			types = append(types, declared)
		}
		locals, takesSelf = append(locals, lang.Local{Name: name.Text(), Expr: value}), false
	}
	return locals, types
}

func parameterName(p syntax.Node) syntax.Node {
	if p.Kind() == "typed_parameter" {
		return p.Nth(0)
	}
	return cmp.Or(p.Field("name"), p)
}

// lambda walks one whose parameters have the types that the function type expected declares.
func (w *walker) lambda(n syntax.Node, expected lang.ExprID) lang.ExprID {
	defer w.Close(w.Open())
	var locals []lang.Local
	for p := range n.Field("parameters").Named() {
		name := parameterName(p)
		locals = append(locals, lang.Local{
			Name: cmp.Or(name.Nth(0), name).Text(), Expr: w.Either(w.expr(p.Field("value")), w.Param(expected, len(locals))),
		})
	}
	outer := w.frame
	w.frame = &frame{inFunction: true}
	for _, local := range locals {
		w.Bind(local.Name, local.Expr)
	}
	result := w.expr(n.Field("body"))
	w.frame = outer
	return w.Func("", result)
}
