// Package testcase lists the tests in a file, with what keeps each from running or from proving anything.
package testcase

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/syntax"
	"corbel/engine/lazy"
)

// Case is a test, or a group of them.
type Case struct {
	Name string
	Line int32
	// Group marks a class, a suite or a whole file.
	Group bool
	// Skipped is set only if no condition decides it. MayFail says that a failure counts as a pass.
	Skipped, MayFail bool
	// Abstract marks a group that the runner is told not to collect, as a base class is.
	Abstract bool
	// Table is the size in bytes of the inputs that are listed outside the body.
	Table int
	// Focused keeps the tests that lack it from running.
	Focused bool
	// Empty says that the body does nothing, and Asserts that it has something that reads as a check.
	Empty, Asserts bool
	// Body has its lines, trimmed, without the blank ones and comments.
	Body []string
}

// wholeFile names the group of all a file's tests.
const wholeFile = "the whole file"

// In returns the cases of a file's source, given its facts. There are none in a language that is not known.
func In(file, source string, facts *lang.Facts) []Case {
	switch ext := path.Ext(file); ext {
	case ".go":
		return inGo(source)
	case ".py":
		return inPython(source)
	case ".ts", ".mts", ".cts", ".tsx", ".js", ".jsx", ".mjs", ".cjs":
		return inScript(ext, source)
	case ".rb":
		return append(inSpec(source), inSymbols(source, facts)...)
	case ".java", ".kt", ".cs", ".rs", ".php":
		return inSymbols(source, facts)
	}
	return nil
}

var (
	assertion = lazy.Regexp(`(?i)assert|expect|require\.|should|verify|\.(error|fatal|fail)|raises|throws`)
	remark    = lazy.Regexp(`^(?:print|println!|console\.\w+|fmt\.Print\w*|t\.(?:Log|Skip)\w*|System\.out\.print\w*|Console\.Write\w*)\(`)
	comment   = lazy.Regexp(`(?m)^[ \t]*/\*(?:[^*]|\*+[^*/])*\*+/(?:\s|$)`)
	idle      = lazy.Regexp(`^(?:[{}();\s]*|pass|end|\.\.\.|return;?|assert True|assert!\(true\);|expect\(true\)\.\w+\((?:true)?\);?|[\w.:>$-]*[aA]ssert\.?True\((?:t, )?[tT]rue\);?|t\.Parallel\(\))$`)
)

// with returns the case with what its body's text shows.
func (c Case) with(body string) Case {
	c.Empty = true
	for line := range strings.Lines(comment().ReplaceAllString(body, "")) {
		line = strings.TrimSpace(line)
		if line == "" || slices.ContainsFunc([]string{"//", "#", "/*", "* ", "*/"}, func(mark string) bool { return strings.HasPrefix(line, mark) }) {
			continue
		}
		if c.Body = append(c.Body, line); !idle().MatchString(line) {
			c.Empty, c.Asserts = false, c.Asserts || assertion().MatchString(line) && !remark().MatchString(line)
		}
	}
	return c
}

// Gained reports whether the body has a line that an earlier version lacks, and that could check something, as a print cannot.
func (c Case) Gained(earlier Case) bool {
	return slices.ContainsFunc(c.Body, func(line string) bool {
		return !slices.Contains(earlier.Body, line) && !idle().MatchString(line) && !remark().MatchString(line)
	})
}

// mayReturn reports whether a return lies inside a statement, and not in a function of its own.
func mayReturn(statement syntax.Node) bool {
	if statement.Field("parameters").OK() || statement.Kind() == "arrow_function" {
		return false
	}
	for inner := range statement.Named() {
		if inner.Kind() == "return_statement" || mayReturn(inner) {
			return true
		}
	}
	return false
}
