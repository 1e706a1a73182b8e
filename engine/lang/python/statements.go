package python

import (
	"iter"
	"strings"

	"corbel/engine/lang/syntax"
)

// ownStatements yields what runs as part of body, in conditions and loops too, but not in the definitions.
func ownStatements(body syntax.Node) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) { yieldStatements(body, yield) }
}

func yieldStatements(body syntax.Node, yield func(syntax.Node) bool) bool {
	for n := range body.Named() {
		var visit bool
		switch n.Kind() {
		case "block", "if_statement", "elif_clause", "else_clause", "try_statement", "except_clause", "finally_clause",
			"with_statement", "for_statement", "while_statement", "match_statement", "case_clause", "ERROR":
			visit = yieldStatements(n, yield)
		case "decorated_definition":
			visit = yield(n.Field("definition"))
		default:
			visit = yield(n)
		}
		if !visit {
			return false
		}
	}
	return true
}

// assignments yields each target of an assignment statement, with the assignment that names it.
func assignments(statement syntax.Node) iter.Seq2[syntax.Node, syntax.Node] {
	return func(yield func(target, assignment syntax.Node) bool) {
		if statement.Kind() != "expression_statement" {
			return
		}
		for a := statement.Nth(0); a.Kind() == "assignment"; a = a.Field("right") {
			for _, target := range appendTargets(nil, a.Field("left")) {
				if !yield(target, a) {
					return
				}
			}
		}
	}
}

func appendTargets(targets []syntax.Node, pattern syntax.Node) []syntax.Node {
	switch pattern.Kind() {
	case "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern":
		for part := range pattern.Named() {
			targets = appendTargets(targets, part)
		}
		return targets
	}
	return append(targets, pattern)
}

// decorators yields the expression after each "@" above a definition.
func decorators(definition syntax.Node) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		if definition.Parent().Kind() != "decorated_definition" {
			return
		}
		for n := range definition.Parent().Named() {
			if n.Kind() == "decorator" && !yield(n.Nth(0)) {
				return
			}
		}
	}
}

func decorated(definition syntax.Node, name string) bool {
	for decorator := range decorators(definition) {
		if lastName(decorator.Text()) == name {
			return true
		}
	}
	return false
}

// inMainBlock reports whether a statement is under `if __name__ == "__main__"`, whose variables are in effect local.
func inMainBlock(statement syntax.Node) bool {
	for n := statement; n.OK() && n.Kind() != "class_definition"; n = n.Parent() {
		if n.FieldName() == "consequence" {
			if condition := n.Parent().Field("condition"); condition.Child("==").OK() && strings.Contains(condition.Text(), "__main__") {
				return true
			}
		}
	}
	return false
}
