package python

import (
	"slices"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
)

// branch is what one of several ways through a statement left in the locals.
type branch struct{ narrowed, assigned []lang.Local }

// walkBranch runs narrow and walks body. It adds the outcome to all, unless body ends by going elsewhere.
func (w *walker) walkBranch(all []branch, body syntax.Node, narrow func()) []branch {
	outer := w.Open()
	defer w.Close(outer)
	narrow()
	narrowed, inner := w.Bound(outer), w.Open()
	w.statement(body)
	if leaves(body) {
		return all
	}
	return append(all, branch{narrowed, w.Bound(inner)})
}

// maxBranches is how many ways through a statement tell what a local is after it.
const maxBranches = 8

// join gives each local what any of the branches may have left in it.
func (w *walker) join(all []branch) {
	if len(all) == 1 {
		for _, local := range slices.Concat(all[0].narrowed, all[0].assigned) {
			w.Bind(local.Name, local.Expr)
		}
		return
	}
	type outcome struct {
		value lang.ExprID
		// count is how many branches set the local, of which last was the last.
		count, last int
	}
	var names []string
	outcomes := map[string]outcome{}
	for i, b := range all {
		for _, local := range b.assigned {
			o, seen := outcomes[local.Name]
			if !seen {
				names = append(names, local.Name)
			} else if o.last == i {
				continue
			}
			if o.count < maxBranches {
				o.value = w.Union(o.value, local.Expr)
			}
			outcomes[local.Name] = outcome{o.value, o.count + 1, i}
		}
	}
	for _, name := range names {
		o := outcomes[name]
		if before, _ := w.Local(name); o.count < len(all) {
			o.value = w.Union(before, o.value)
		}
		w.Bind(name, o.value)
	}
}

// leaves reports whether a statement ends by going elsewhere.
func leaves(n syntax.Node) bool {
	if n.Kind() == "block" {
		n = n.Last()
	}
	kind := n.Kind()
	return kind == "return_statement" || kind == "raise_statement" || kind == "continue_statement"
}

func (w *walker) ifStatement(n syntax.Node) {
	var all []branch
	var conditions []syntax.Node
	test := func(clause syntax.Node) {
		condition := clause.Field("condition")
		w.expr(condition)
		all = w.walkBranch(all, clause.Field("consequence"), func() { w.narrow(condition, true) })
		conditions = append(conditions, condition)
	}
	test(n)
	for clause := range n.Named() {
		if clause.Kind() == "elif_clause" {
			test(clause)
		} else if clause.Kind() == "ERROR" {
			w.statements(clause)
		}
	}
	w.join(w.walkBranch(all, n.Child("else_clause").Field("body"), func() {
		for _, condition := range conditions {
			w.narrow(condition, false)
		}
	}))
}

func (w *walker) tryStatement(n syntax.Node) {
	w.statement(n.Field("body"))
	var all []branch
	for clause := range n.Named() {
		if clause.Kind() == "except_clause" {
			all = w.walkBranch(all, clause.Child("block"), func() {
				for part := range clause.Named() {
					if part.Kind() == "as_pattern" {
						w.Bind(part.Field("alias").Text(), w.classes(part.Nth(0)))
					} else if part.Kind() != "block" {
						w.expr(part)
					}
				}
			})
		}
	}
	w.join(w.walkBranch(all, n.Child("else_clause").Field("body"), func() {}))
	w.statement(n.Child("finally_clause"))
}

func (w *walker) matchStatement(n syntax.Node) {
	subject := n.Field("subject")
	value := w.expr(subject)
	all := []branch{{}}
	for clause := range n.Field("body").Named() {
		all = w.walkBranch(all, clause.Field("consequence"), func() {
			w.narrowTo(subject, w.pattern(clause.Nth(0), value))
			for part := range clause.Named() {
				if part.Kind() == "case_pattern" && part != clause.Nth(0) {
					w.pattern(part, lang.Unknown)
				}
			}
			w.expr(clause.Field("guard"))
		})
	}
	w.join(all)
}

// pattern binds what a case captures from value, and returns the class that it tests for.
func (w *walker) pattern(n syntax.Node, value lang.ExprID) (class lang.ExprID) {
	switch n.Kind() {
	case "dotted_name", "splat_pattern":
		if n.Nth(1).OK() {
			w.patternName(n)
		} else {
			w.bind(n.Nth(0), value)
		}
	case "class_pattern":
		class = w.patternName(n.Nth(0))
		for part := range n.Named() {
			if keyword := part.Child("keyword_pattern"); keyword.OK() {
				w.pattern(keyword.Nth(1), w.UseMember(lang.Uses, class, keyword.Nth(0).Text(), keyword.Line()))
			} else if part != n.Nth(0) {
				w.pattern(part, lang.Unknown)
			}
		}
	case "as_pattern":
		class = w.pattern(n.Nth(0), value)
		w.bind(n.Nth(1), w.Either(class, value))
	case "case_pattern", "union_pattern":
		for part := range n.Named() {
			class = w.Union(class, w.pattern(part, value))
		}
	default:
		for part := range n.Named() {
			w.pattern(part, lang.Unknown)
		}
	}
	return class
}

// patternName walks the dotted name of a class or a constant in a pattern.
func (w *walker) patternName(n syntax.Node) (expr lang.ExprID) {
	for part := range n.Named() {
		if part == n.Nth(0) {
			expr = w.name(lang.Uses, part)
		} else {
			expr = w.UseMember(lang.Uses, expr, part.Text(), part.Line())
		}
	}
	return expr
}

// narrow binds the locals whose class is known where a condition has an outcome.
func (w *walker) narrow(condition syntax.Node, outcome bool) {
	switch condition.Kind() {
	case "parenthesized_expression":
		w.narrow(condition.Nth(0), outcome)
	case "not_operator":
		w.narrow(condition.Nth(0), !outcome)
	case "boolean_operator":
		if condition.Child("and").OK() == outcome {
			w.narrow(condition.Field("left"), outcome)
			w.narrow(condition.Field("right"), outcome)
		}
	case "call":
		if test := condition.Field("function").Text(); outcome && (test == "isinstance" || test == "issubclass") {
			// The condition has been walked. Walking a call in it again would record that call twice.
			if args := condition.Field("arguments"); !holdsCall(args.Nth(1)) {
				w.narrowTo(args.Nth(0), w.classes(args.Nth(1)))
			}
		}
	}
}

func holdsCall(n syntax.Node) bool {
	for part := range n.Descendants() {
		if part.Kind() == "call" {
			return true
		}
	}
	return n.Kind() == "call"
}

func (w *walker) narrowTo(subject syntax.Node, class lang.ExprID) {
	if before, isLocal := w.Local(subject.Text()); isLocal && class != lang.Unknown {
		w.Bind(subject.Text(), w.Either(class, before))
	}
}

// classes walks a class or a tuple of them.
func (w *walker) classes(n syntax.Node) (all lang.ExprID) {
	if n.Kind() != "tuple" {
		return w.expr(n)
	}
	for class := range n.Named() {
		all = w.Union(all, w.expr(class))
	}
	return all
}

// where walks a value that is worked out only if a condition has an outcome.
func (w *walker) where(condition syntax.Node, outcome bool, n syntax.Node) lang.ExprID {
	outer := w.Open()
	w.narrow(condition, outcome)
	inner := w.Open()
	value := w.expr(n)
	assigned := w.Bound(inner) // by :=
	w.Close(outer)
	for _, local := range assigned {
		w.Bind(local.Name, local.Expr)
	}
	return value
}
