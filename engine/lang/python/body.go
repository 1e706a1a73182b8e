package python

import (
	"cmp"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// walker records what a module's code refers to, once its symbols and imports are known.
type walker struct {
	*lang.Builder
	table
	facts       *lang.Facts
	firstImport map[syntax.Node]int
	// imported holds the names that the module's imports bind, and "" if one is a wildcard.
	imported map[string]bool
	// dotted gives the import of each module that is bound under a dotted name, as by `import a.b`,
	// and of the first part of such a name.
	dotted   map[string]int
	typeVars map[string]bool

	frame *frame
	class class
	// generic is the class or function whose header the walk is in.
	generic generic
	// quoted is the line of the string whose text is being walked as a type, or 0.
	quoted int32
}

func addBody(facts *lang.Facts, module syntax.Node, symbols table, firstImport map[syntax.Node]int) {
	w := &walker{
		Builder: lang.NewBuilder(facts), table: symbols, facts: facts, firstImport: firstImport,
		imported: map[string]bool{}, dotted: map[string]int{}, typeVars: map[string]bool{}, frame: &frame{},
	}
	for i, imp := range facts.Imports {
		for _, b := range imp.Names {
			if w.imported[b.As] = true; b == (lang.Binding{As: imp.Spec}) && strings.Contains(b.As, ".") {
				w.dotted[b.As] = i
			}
			// In `try: from a import b` with `except ImportError: b = None`, b means the import.
			if id := w.named[qualified{0, b.As}]; id != 0 && imp.Flags&lang.Dynamic == 0 && strings.HasSuffix(facts.Symbol(id).Signature, "= None") {
				facts.Symbol(id).Forward = true
			}
		}
	}
	for i, imp := range facts.Imports {
		top := topName(imp.Spec)
		if _, known := w.dotted[top]; !known && !w.imported[top] && len(imp.Names) > 0 && imp.Names[0] == (lang.Binding{As: imp.Spec}) {
			w.dotted[top] = i
		}
	}
	w.statements(module)
}

func (w *walker) line(n syntax.Node) int32 { return cmp.Or(w.quoted, n.Line()) }

// within runs walk inside a symbol, if id is one.
func (w *walker) within(id lang.SymbolID, walk func()) {
	outer := w.From
	w.From = cmp.Or(id, outer)
	walk()
	w.From = outer
}

func (w *walker) statements(block syntax.Node) {
	for n := range block.Named() {
		w.statement(n)
	}
}

func (w *walker) statement(n syntax.Node) {
	switch n.Kind() {
	case "expression_statement", "block", "else_clause", "finally_clause", "with_statement", "with_clause", "while_statement", "ERROR":
		w.statements(n)
	case "assignment":
		w.assignment(n)
	case "return_statement":
		w.frame.returns = w.among(w.frame.returns, w.expr(n.Nth(0)))
	case "if_statement":
		w.ifStatement(n)
	case "try_statement":
		w.tryStatement(n)
	case "match_statement":
		w.matchStatement(n)
	case "for_statement":
		w.bind(n.Field("left"), w.Member(w.expr(n.Field("right")), lang.Element))
		w.statement(n.Field("body"))
		w.statement(n.Field("alternative"))
	case "with_item":
		w.withItem(n)
	case "assert_statement":
		w.statements(n)
		w.narrow(n.Nth(0), true)
	case "decorated_definition":
		w.statement(n.Field("definition"))
	case "function_definition":
		w.functionDefinition(n)
	case "class_definition":
		w.classDefinition(n)
	case "type_alias_statement":
		w.typeAlias(n)
	case "import_statement", "import_from_statement":
		w.importStatement(n)
	case "global_statement", "nonlocal_statement", "future_import_statement":
	default:
		w.expr(n)
	}
}

func (w *walker) withItem(item syntax.Node) {
	n := item.Field("value")
	for n.Kind() == "parenthesized_expression" {
		n = n.Nth(0)
	}
	if n.Kind() != "as_pattern" {
		w.expr(n)
		return
	}
	enter := "__enter__"
	if item.Parent().Parent().Child("async").OK() {
		enter = "__aenter__"
	}
	// A manager that inherits the method from outside usually returns itself.
	manager := w.expr(n.Nth(0))
	w.bind(n.Field("alias"), w.Either(w.Call(w.Member(manager, enter)), manager))
}

// importStatement binds what a function imports. The linker finds the module's own imports by name.
func (w *walker) importStatement(n syntax.Node) {
	if !w.frame.inFunction {
		return
	}
	for i, imp := range statementImports(n) {
		if as := imp.Names[0].As; as != "" && !strings.Contains(as, ".") {
			w.Bind(as, w.Import(w.firstImport[n]+i, as))
		}
	}
}

// module returns what a dotted name, or its first part, stands for after `import a.b.c`.
func (w *walker) module(name string) (lang.ExprID, bool) {
	i, ok := w.dotted[name]
	if !ok {
		return lang.Unknown, false
	}
	if _, hidden := w.Local(topName(name)); hidden || w.named[qualified{0, topName(name)}] != 0 {
		return lang.Unknown, false
	}
	module := w.Import(i, "")
	for range strings.Count(w.facts.Imports[i].Spec[len(name):], ".") {
		module = w.Member(module, lang.Outer)
	}
	return module, true
}
