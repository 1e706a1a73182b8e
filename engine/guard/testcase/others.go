package testcase

import (
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lazy"
)

var (
	testAttribute = lazy.Regexp(`@(?:\w*Test|TestFactory|test)\b|\[(?:Fact|Theory|Test|TestCase|TestMethod)\b|#\[(?:\w+::)*(?:rs)?[tT]est\b`)
	skipAttribute = lazy.Regexp(`@(?:Disabled|Ignore)\b|\[(?:\w+, *)*Ignore\b|\bSkip\s*=\s*"|#\[ignore\b|@Test\(.*enabled\s*=\s*false`)
	rowAttribute  = lazy.Regexp(`(?:InlineData|TestCase|DataRow|\w+Source|#\[case)\([^)]*`)
	skipLine      = lazy.Regexp(`^(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(|^(?:skip|pending)(?:$|[ (]+["'][^"']*["']\)?$)|^Assert\.Ignore\(`)
	example       = lazy.Regexp(`^(\s*)(?:RSpec\.)?([xf]?)(it|specify|test|scenario|describe|context)[ (]+(.+?)\)? do$`)
)

// inSymbols finds the tests among a file's functions by their attributes or their names.
func inSymbols(source string, facts *lang.Facts) (cases []Case) {
	lines := strings.Split(source, "\n")
	for i, s := range facts.Symbols {
		if s.Kind > lang.Class || int(s.EndLine) > len(lines) {
			continue
		}
		first, last := int(s.Line)-1, int(s.Line)-1
		for first > 0 && isAttribute(lines[first-1]) {
			first--
		}
		for last < int(s.EndLine)-1 && (isAttribute(lines[last]) && !strings.Contains(lines[last], s.Name+"(") || !strings.Contains(lines[last], s.Name)) {
			last++
		}
		head := strings.Join(lines[first:last+1], "\n")
		c := Case{Name: facts.QualifiedName(lang.SymbolID(i + 1)), Line: int32(last + 1), Group: s.Kind == lang.Class, Skipped: skipAttribute().MatchString(head)}
		c.Table = len(strings.Join(rowAttribute().FindAllString(head, -1), ""))
		byName := s.Kind == lang.Method && s.Exported && strings.HasPrefix(s.Name, "test") && !strings.Contains(head, "fn ")
		if c.Group {
			cases = append(cases, c)
		} else if byName || testAttribute().MatchString(head) {
			_, opening, _ := strings.Cut(lines[last], ")")
			cases = append(cases, c.withLines(append([]string{opening}, lines[last+1:s.EndLine]...)))
		}
	}
	return cases
}

func isAttribute(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "@") && !strings.HasSuffix(line, "}") || strings.HasSuffix(line, "]") && (strings.HasPrefix(line, "[") || strings.HasPrefix(line, "#["))
}

// withLines is with for a body whose syntax is not read: a skip counts if it comes first.
func (c Case) withLines(body []string) Case {
	c = c.with(strings.Join(body, "\n"))
	if i := slices.IndexFunc(c.Body, func(line string) bool { return line != "{" }); i >= 0 && skipLine().MatchString(c.Body[i]) {
		c.Skipped = true
	}
	return c
}

// inSpec reads Ruby's blocks, which end at the "end" with their indentation.
func inSpec(source string) (cases []Case) {
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		m := example().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		title, options, _ := strings.Cut(m[4], ", ")
		c := Case{
			Name: `"` + strings.Trim(title, `"'`) + `"`, Line: int32(i + 1), Group: m[3] == "describe" || m[3] == "context",
			Skipped: m[2] == "x" || options == ":skip" || options == "skip: true", Focused: m[2] == "f" || options == ":focus" || options == "focus: true",
		}
		if end := slices.Index(lines[i:], m[1]+"end"); end > 0 {
			cases = append(cases, c.withLines(lines[i+1:i+end]))
		}
	}
	return cases
}
