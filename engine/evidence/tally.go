package evidence

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"corbel/engine/lazy"
)

// summary is a line in which a runner says how many tests it ran.
type summary struct {
	// hint is in every such line, and spares most lines the pattern.
	hint    string
	pattern *regexp.Regexp
}

// In a pattern, the groups named ran count tests that ran, and those named less count
// skipped ones among them. A line with no such number says that none ran, unless it has a group named some.
var summaries = sync.OnceValue(func() (all []summary) {
	for _, pair := range [][2]string{
		// go test
		{"[no test", `^(ok |\?  ) \t\S+\t.*\[no test`},
		{"ok  \t", `^(?P<some>ok)  \t\S+\t`},
		{"FAIL\t", `^(?P<some>FAIL)\t\S+\t`},
		// pytest
		{" in ", `^=* ?(?:(?:(?P<ran>\d+) (?:passed|failed|xfailed|xpassed|errors?)|\d+ [a-z ]+?|no tests (?:ran|collected)),? )+in \d[\d.]*(s| seconds)\b`},
		// unittest, whose next line says how many were skipped
		{"Ran ", `^Ran (?P<ran>\d+) tests? (in \d|across)`},
		{"OK (", `^OK \((?:.*, )?skipped=(?P<less>\d+)`},
		// jest, vitest, pest
		{"Tests", `^\s*Tests:? +(?:(?P<ran>\d+) (?:passed|failed)|\d+ (?:skipped|todo|total|risky|incomplete)|no tests|[,| ])+(\(.*\))?$`},
		{"No test", `^\s*(INFO +|Error: )?No tests? (files )?(found|were found|executed)`},
		// mocha, playwright, ava, jasmine
		{" pass", `^ +(?P<ran>\d+) (passing \(|passed \(|tests? passed|pass$)`},
		{" failing", `^ +(?P<ran>\d+) failing$`},
		{" spec", `^(?P<ran>\d+) specs?, \d+ failures?(, (?P<less>\d+) pending)?`},
		// node --test
		{" pass ", `^(#|ℹ) pass (?P<ran>\d+)$`},
		{" fail ", `^(#|ℹ) fail (?P<ran>\d+)$`},
		// cargo test, cargo nextest
		{"test result", `^test result: \w+\. (?P<ran>\d+) passed; (?P<ran>\d+) failed`},
		{"Summary [", `^\s*Summary \[.*\] (?P<ran>\d+)(/\d+)? tests? run`},
		// Maven's Surefire, which says no more than that it started if no test matches
		{"Tests run:", `Tests run: (?P<ran>\d+), Failures: \d+, Errors: \d+, Skipped: (?P<less>\d+)`},
		{"surefire", `^\[INFO\] --- (maven-)?surefire(-plugin)?:\S+:test `},
		// Gradle, which prints no count for a pass
		{"> Task :", `^> Task (:\S+)?:(test|\w+Test) (NO-SOURCE|SKIPPED)$`},
		{"> Task :", `^> Task (:\S+)?:(?P<some>test|\w+Test)( UP-TO-DATE| FROM-CACHE| FAILED)?$`},
		// RSpec, Minitest
		{" example", `^(?P<ran>\d+) examples?, \d+ failures?(, (?P<less>\d+) pending)?`},
		{" assertions, ", `^(?P<ran>\d+) (runs|tests), \d+ assertions, .* (?P<less>\d+) (skips|pendings)`},
		// PHPUnit
		{"OK (", `^OK \((?P<ran>\d+) tests?, `},
		{"Assertions: ", `^Tests: (?P<ran>\d+), Assertions: \d+(.*Skipped: (?P<less>\d+))?`},
		// dotnet test
		{"Failed: ", `^\w+! +- Failed: +(?P<ran>\d+), Passed: +(?P<ran>\d+),`},
		{"Test summary: ", `^Test summary: total: \d+[,;] failed: (?P<ran>\d+)[,;] succeeded: (?P<ran>\d+)`},
		{"Passed: ", `^ +Passed: (?P<ran>\d+)$`},
		{"No test ", `^No test (is available|matches the given testcase filter)`},
		// CTest
		{"% tests passed", `^\d+% tests passed(, \d+ tests? failed)? out of (?P<ran>\d+)`},
	} {
		all = append(all, summary{pair[0], regexp.MustCompile(pair[1])})
	}
	return all
})

// maxCount keeps a number in the output from overflowing the sum.
const maxCount = 1_000_000_000

// tally learns from the lines of a command's output whether any test ran.
type tally struct {
	summarized bool
	ran        int
	// goSkipped and goRan say what go test -v has shown of the package whose result comes next.
	goSkipped, goRan bool
}

func (t *tally) result() Ran {
	switch {
	case t.ran > 0:
		return SomeTests
	case t.summarized:
		return NoTests
	}
	return ""
}

// see takes a line, and reports whether it could help to understand a failure.
func (t *tally) see(line string) bool {
	if strings.HasPrefix(line, `{"Time":`) { // go test -json
		var event struct{ Output string }
		if json.Unmarshal([]byte(line), &event) == nil {
			line = strings.TrimSuffix(event.Output, "\n")
		}
	}
	t.goSkipped = t.goSkipped || strings.HasPrefix(line, "--- SKIP")
	t.goRan = t.goRan || strings.HasPrefix(line, "--- PASS") || strings.HasPrefix(line, "--- FAIL")
	for _, s := range summaries() {
		if strings.Contains(line, s.hint) && t.count(s.pattern, line) {
			break
		}
	}
	return !routine().MatchString(line)
}

func (t *tally) count(pattern *regexp.Regexp, line string) bool {
	match := pattern.FindStringSubmatch(line)
	if match == nil {
		return false
	}
	for i, name := range pattern.SubexpNames() {
		n, _ := strconv.Atoi(match[i]) // a group that did not match counts 0
		n = min(n, maxCount)
		switch {
		case name == "ran":
			t.ran += n
		case name == "less" && n <= t.ran: // unittest counts skipped subtests too
			t.ran -= n
		case name == "some" && (t.goRan || !t.goSkipped):
			t.ran++
		}
	}
	t.summarized, t.goSkipped, t.goRan = true, false, false
	return true
}

// routine matches the lines that only say that a test began or passed.
var routine = lazy.Regexp(`^(ok  \t|\?   \t|=== (RUN|PAUSE|CONT)|\s*--- (PASS|SKIP)|\s*(PASS|✓|✔)( |$)|test \S+ \.\.\. ok$|\S+::\S+ PASSED |\S+\.py [.s]+ +\[|\s+(Compiling|Downloaded|Downloading) |\[INFO\] Download)`)
