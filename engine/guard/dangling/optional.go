package dangling

import (
	"slices"
	"strings"

	"corbel/engine/lang/link"
	"corbel/engine/lazy"
)

var (
	silenced  = lazy.Regexp(`@ts-(?:ignore|expect-error|nocheck)|(?:type|ty|pyright): ?ignore(?:\s|$|\[[^\]]*(?:import|attr|name|Import|Attribute))|noqa:.*F821|\bas any\)|no-undef|no-unresolved|(?:webpackIgnore|@vite-ignore)|typeof \w+ [!=]==? ['"]undefined`)
	attempt   = lazy.Regexp(`^(?:\} *)?(?:try|except|catch|with .*(?:suppress|raises|Raises))\b`)
	condition = lazy.Regexp(`^(?:\} *)?(?:if|elif|else)\b`)
)

// tolerated reports whether the code is written to do without what a reference names, or tells a checker that it exists.
func (d *side) tolerated(c *candidate) bool {
	lines := strings.Split(d.text(c.file), "\n")
	at := min(max(int(c.Line), 1), len(lines)) - 1
	if silenced().MatchString(strings.Join(lines[max(0, at-1):at+1], "\n")) || dialectOf(c.file) == script && strings.Contains(lines[0], "@ts-nocheck") {
		return true
	}
	if c.Kind == Symbol && !c.miss.Imported && !expects(lines, at, c.miss.In == link.InScope) {
		return false
	}
	return slices.ContainsFunc(around(lines, at), func(line string) bool {
		return attempt().MatchString(line) || c.Kind == Package && condition().MatchString(line) && !strings.Contains(line, "TYPE_CHECKING")
	})
}

// maxAttempt is how many lines around a use are searched for the error that it would raise.
const maxAttempt = 12

// expects reports whether the code near a line names the error of a missing name, or else of a missing member.
func expects(lines []string, at int, name bool) bool {
	near := strings.Join(lines[max(0, at-maxAttempt):min(len(lines), at+maxAttempt)], "\n")
	if name {
		return strings.Contains(near, "NameError") || strings.Contains(near, "ReferenceError")
	}
	return strings.Contains(near, "AttributeError")
}

// around returns a line and those that open the blocks around it, as their indentation shows.
func around(lines []string, at int) (openers []string) {
	for depth := len(lines[at]) + 1; at >= 0 && depth > 0; at-- {
		text := strings.TrimLeft(lines[at], " \t")
		if indent := len(lines[at]) - len(text); text != "" && indent < depth && !isComment(text) && text[0] != ')' {
			openers, depth = append(openers, text), indent
		}
	}
	return openers
}
