package testcase

import (
	"strings"

	python "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"corbel/engine/lang/syntax"
	"corbel/engine/lazy"
)

var (
	pythonGrammar = syntax.NewGrammar(python.Language())
	skipMark      = lazy.Regexp(`^(?:\w+\.)*(?:skip(?:$|\()|skip[iI]f\(\s*(?:True|1)\s*[,)]|skipUnless\(\s*False\b)`)
	failMark      = lazy.Regexp(`^(?:\w+\.)*(?:expectedFailure|xfail(?:$|\(\s*(?:\)|True\b|(?:reason|strict|raises|run)\s*=)))`)
	skipStatement = lazy.Regexp(`^(?:pytest\.(?:skip|xfail)\(|self\.skipTest\(|raise (?:\w+\.)*SkipTest\b)`)
	uncollected   = lazy.Regexp(`^__test__\s*=\s*False`)
)

func inPython(source string) []Case {
	tree, err := pythonGrammar.Parse(source)
	if err != nil {
		return nil
	}
	return pythonGroup(Case{Name: wholeFile, Line: 1, Group: true}, "", tree.Root())
}

// pythonGroup returns a module or a class, and then the tests in it.
func pythonGroup(group Case, prefix string, body syntax.Node) (cases []Case) {
	group.Skipped = group.Skipped || pythonSkips(body)
	for n := range body.Named() {
		group.Abstract = group.Abstract || uncollected().MatchString(n.Text())
		if assignment := n.Nth(0); assignment.Field("left").Text() == "pytestmark" {
			group.mark(assignment.Field("right"))
		}
		definition := n
		if n.Kind() == "decorated_definition" {
			definition = n.Field("definition")
		}
		name, inner := definition.Field("name").Text(), definition.Field("body")
		c := Case{Name: prefix + name, Line: definition.Line()}
		for decorator := range n.Named() {
			if decorator.Kind() == "decorator" {
				c.mark(decorator.Nth(0))
			}
		}
		switch {
		case definition.Kind() == "class_definition":
			c.Group = true
			if members := pythonGroup(c, c.Name+".", inner); len(members) > 1 {
				cases = append(cases, members...)
			}
		case definition.Kind() == "function_definition" && strings.HasPrefix(name, "test"):
			c.Skipped = c.Skipped || pythonSkips(inner)
			text := inner.Text()
			for statement := range inner.Named() { // a bare string is a docstring, or code that was put out of use
				if statement.Kind() == "expression_statement" && statement.Nth(0).Kind() == "string" {
					text = strings.Replace(text, statement.Text(), "", 1)
				}
			}
			cases = append(cases, c.with(text))
		}
	}
	return append([]Case{group}, cases...)
}

func (c *Case) mark(marks syntax.Node) {
	if marks.Kind() == "list" || marks.Kind() == "tuple" {
		for mark := range marks.Named() {
			c.mark(mark)
		}
		return
	}
	text := marks.Text()
	if strings.Contains(marks.Field("function").Text(), "paramet") {
		c.Table += len(text)
	}
	c.Skipped = c.Skipped || skipMark().MatchString(text)
	c.MayFail = c.MayFail || failMark().MatchString(text) && !strings.Contains(text, "condition")
}

func pythonSkips(body syntax.Node) bool {
	returned := false
	for statement := range body.Named() {
		if returned || skipStatement().MatchString(statement.Text()) {
			return true
		}
		if mayReturn(statement) {
			return false // a skip further down holds only for the other case
		} else if statement.Field("condition").Text() == "True" && pythonSkips(statement.Field("consequence")) {
			return true
		}
		returned = statement.Kind() == "return_statement"
	}
	return false
}
