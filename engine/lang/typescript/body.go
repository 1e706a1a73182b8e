package typescript

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// walker records what the code of a part refers to, once its symbols and imports are known.
type walker struct {
	*lang.Builder
	x *extractor
	// namespace is the innermost one around the walk.
	namespace lang.SymbolID
	frame     frame
	class     class
}

// declare walks what n declares under name, inside its symbol if it has one.
// It returns that symbol, or else the result of walk.
func (w *walker) declare(name string, n syntax.Node, walk func() lang.ExprID) (_ lang.ExprID, isSymbol bool) {
	id := w.x.symbolAt(w.From, name, n)
	if id == 0 {
		return walk(), false
	}
	outer := w.From
	w.From = id
	w.setType(id, walk())
	w.From = outer
	return w.Symbol(id), true
}

// setType keeps the first type that a symbol is given, as that of its first overload.
func (w *walker) setType(id lang.SymbolID, expr lang.ExprID) {
	s := w.x.facts.Symbol(id)
	s.Type = cmp.Or(s.Type, expr)
}

// define is declare for a name that is a local if it is no symbol.
func (w *walker) define(name syntax.Node, walk func() lang.ExprID) {
	if expr, isSymbol := w.declare(name.Text(), name, walk); !isSymbol {
		w.Bind(name.Text(), expr)
	}
}

func (w *walker) statements(block syntax.Node) {
	for n := range block.Named() {
		w.statement(n)
	}
}

func (w *walker) statement(n syntax.Node) {
	switch n.Kind() {
	case "expression_statement":
		w.statement(n.Nth(0))
	case "lexical_declaration", "variable_declaration":
		for d := range n.Named() {
			w.variable(d)
		}
	case "return_statement":
		w.returns(w.expr(n.Nth(0), w.frame.expected))
	case "statement_block":
		w.block(n)
	case "if_statement":
		w.ifStatement(n)
	case "for_statement", "switch_body":
		defer w.Close(w.Open())
		w.statements(n)
	case "for_in_statement":
		w.loop(n)
	case "catch_clause":
		defer w.Close(w.Open())
		w.bind(n.Field("parameter"), lang.Unknown)
		w.block(n.Field("body"))
	case "while_statement", "do_statement", "try_statement", "finally_clause", "else_clause", "switch_statement", "switch_case",
		"switch_default", "labeled_statement", "with_statement", "ambient_declaration", "class_static_block", "ERROR":
		w.statements(n)
	case "export_statement":
		w.export(n)
	case "import_statement":
	default:
		w.declaration(n)
	}
}

func (w *walker) declaration(n syntax.Node) {
	switch n.Kind() {
	case "function_declaration", "generator_function_declaration", "function_signature":
		w.define(n.Field("name"), func() lang.ExprID { return w.function(n, lang.Unknown, lang.Unknown) })
	case "class_declaration", "abstract_class_declaration":
		w.define(n.Field("name"), func() lang.ExprID { return w.classType(n) })
	case "interface_declaration", "type_alias_declaration":
		w.define(n.Field("name"), func() lang.ExprID { return w.namedType(n) })
	case "enum_declaration":
		w.define(n.Field("name"), func() lang.ExprID {
			for member := range n.Field("body").Named() {
				w.expr(member.Field("value"), lang.Unknown)
			}
			return w.Outside()
		})
	case "internal_module", "module":
		w.module(unquote(n.Field("name").Text()), n.Field("body"))
	default:
		w.expr(n, lang.Unknown)
	}
}

func (w *walker) module(name string, body syntax.Node) {
	defer w.Close(w.Open())
	outer := w.namespace
	w.declare(name, body, func() lang.ExprID {
		w.namespace = w.From
		w.statements(body)
		return lang.Unknown
	})
	w.namespace = outer
}

// block walks a block, all of which is the scope of the names that it declares.
func (w *walker) block(n syntax.Node) {
	if n.Parent().Kind() == "ambient_declaration" {
		w.module("global", n)
		return
	}
	defer w.Close(w.Open())
	for s := range n.Named() {
		switch kind := s.Kind(); {
		case kind == "lexical_declaration" || kind == "variable_declaration":
			for d := range s.Named() {
				for name := range boundNames(d.Field("name")) {
					w.Bind(name.Text(), lang.Unknown)
				}
			}
		case strings.HasSuffix(kind, "_declaration"):
			w.Bind(s.Field("name").Text(), lang.Unknown)
		}
	}
	w.statements(n)
}

func (w *walker) export(n syntax.Node) {
	value := n.Field("value")
	if n.Child("=").OK() {
		value = n.Nth(0)
	}
	if value.OK() {
		w.declare(defaultName(value), value, func() lang.ExprID { return w.expr(value, lang.Unknown) })
	}
	w.statement(n.Field("declaration"))
}

func (w *walker) variable(declarator syntax.Node) {
	walk := func() lang.ExprID { return w.initialised(declarator) }
	if name := declarator.Field("name"); name.Kind() == "identifier" {
		w.define(name, walk)
	} else {
		w.bind(name, walk())
	}
}

// initialised returns the declared type of a variable or field, or else its value.
func (w *walker) initialised(n syntax.Node) lang.ExprID {
	declared := w.typeOf(n.Field("type"))
	value := w.expr(n.Field("value"), declared)
	if isFunction(n.Field("value")) { // its type may be one that the prelude does not know
		return w.Either(declared, value)
	}
	return cmp.Or(declared, value)
}

func (w *walker) loop(n syntax.Node) {
	defer w.Close(w.Open())
	item := w.Member(w.expr(n.Field("right"), lang.Unknown), lang.Element)
	if n.Field("operator").Text() == "in" {
		item = w.Outside()
	}
	w.bind(n.Field("left"), item)
	w.statement(n.Field("body"))
}

func (w *walker) ifStatement(n syntax.Node) {
	condition, then := n.Field("condition"), n.Field("consequence")
	w.expr(condition, lang.Unknown)
	block := w.Open()
	w.narrow(condition, true)
	w.statement(then)
	w.Close(block)
	w.narrow(condition, false)
	w.statement(n.Field("alternative"))
	if !leaves(then) {
		w.Close(block)
	}
}

// leaves reports whether a statement ends by going elsewhere.
func leaves(n syntax.Node) bool {
	if n.Kind() == "statement_block" {
		n = n.Last()
	}
	kind := n.Kind()
	return kind == "return_statement" || kind == "throw_statement" || kind == "continue_statement" || kind == "break_statement"
}
