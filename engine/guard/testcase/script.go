package testcase

import (
	"slices"
	"strings"

	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"corbel/engine/lang/syntax"
	"corbel/engine/lazy"
	"corbel/engine/phrase"
)

var (
	tsGrammar  = syntax.NewGrammar(typescript.LanguageTypescript())
	tsxGrammar = syntax.NewGrammar(typescript.LanguageTSX())
	runner     = lazy.Regexp(`^([xf]?)(it|test|specify|describe|context|suite)$`)
	skipCall   = lazy.Regexp(`^(?:this|t|ctx|context|test)\.(?:skip|fixme)\(\s*(?:\)|true\b|["'])|^pending\(`)
)

// inScript reads calls such as it("title", () => {}), as Jest, Vitest, Mocha, Jasmine, Playwright and node:test have them.
func inScript(ext, source string) (cases []Case) {
	grammar := tsxGrammar
	if strings.HasSuffix(ext, "ts") {
		grammar = tsGrammar
	}
	tree, err := grammar.Parse(source)
	if err != nil {
		return nil
	}
	for n := range tree.Root().Descendants() {
		if n.Kind() != "call_expression" {
			continue
		}
		words := chain(n.Field("function"))
		kind := runner().FindStringSubmatch(words[0])
		has := func(wanted ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
		}
		title, options, body := arguments(n.Field("arguments"))
		if kind == nil || !title.OK() || !body.OK() && !has("todo") || has("step", "extend", "use", "beforeEach", "afterEach", "beforeAll", "afterAll") {
			continue
		}
		c := Case{
			Name: `"` + phrase.Flat(strings.Trim(title.Text(), "\"'`")) + `"`, Line: n.Line(),
			Group:   kind[2] == "describe" || kind[2] == "context" || kind[2] == "suite" || has("describe"),
			Skipped: kind[1] == "x" || has("skip", "todo", "fixme", "skipIf(true)", "runIf(false)") || options["skip"] || options["todo"] || scriptSkips(body),
			Focused: kind[1] == "f" || has("only") || options["only"],
			MayFail: has("fails", "failing", "fail"),
		}
		if c.Skipped = c.Skipped && !underCondition(n); has("each", "for") {
			c.Table = len(n.Field("function").Text())
		}
		cases = append(cases, c.with(body.Text()))
	}
	return cases
}

// underCondition reports whether a call is in a branch that only some runs take.
func underCondition(call syntax.Node) bool {
	for n := call.Parent(); n.OK(); n = n.Parent() {
		if kind := n.Kind(); (kind == "if_statement" || kind == "ternary_expression") && strings.Trim(n.Field("condition").Text(), "()") != "true" {
			return true
		}
	}
	return false
}

// chain returns the names in a callee such as it.concurrent.each([]), of which there is at least one.
func chain(callee syntax.Node) []string {
	switch callee.Kind() {
	case "member_expression":
		return append(chain(callee.Field("object")), callee.Field("property").Text())
	case "call_expression":
		words := chain(callee.Field("function"))
		if given := callee.Field("arguments").Text(); given == "(true)" || given == "(false)" {
			words[len(words)-1] += given
		}
		return words
	}
	return []string{callee.Text()}
}

// arguments returns a test's title, the options that are plainly set, and the body of its function.
func arguments(list syntax.Node) (title syntax.Node, options map[string]bool, body syntax.Node) {
	options = map[string]bool{}
	for n := range list.Named() {
		switch kind := n.Kind(); {
		case !title.OK():
			if n.Field("body").OK() { // a condition, as in Playwright's test.skip(() => …)
				return
			}
			title = n
		case kind == "object":
			for pair := range n.Named() {
				options[pair.Field("key").Text()] = pair.Field("value").Kind() == "true" || pair.Field("value").Kind() == "string"
			}
		case n.Field("body").OK():
			body = n.Field("body")
		case !body.OK() && title.Kind() == "string" && (kind == "identifier" || kind == "call_expression"):
			body = n
		}
	}
	return title, options, body
}

func scriptSkips(body syntax.Node) bool {
	returned := false
	for statement := range body.Named() {
		declares := statement.Kind() == "function_declaration"
		if returned && !declares || skipCall().MatchString(statement.Text()) && !statement.Nth(0).Field("arguments").Nth(1).Field("body").OK() && !strings.Contains(statement.Text(), "=>") {
			return true
		}
		if mayReturn(statement) {
			return false // a skip further down holds only for the other case
		}
		returned = returned || statement.Kind() == "return_statement"
	}
	return false
}
