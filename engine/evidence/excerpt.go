package evidence

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/store"
)

// An excerpt has firstLines from where the failure starts and the lastLines, each of at most lineWidth bytes.
const firstLines, lastLines, lineWidth = 35, 15, 240

// trouble matches a line with which a runner or a compiler starts to report a failure.
var trouble = lazy.Regexp(`^\s*(--- FAIL|FAIL\b|FAILED\b|ERROR:|panic:|Traceback|not ok|● |✖ |1\) |Failures:|failures:|Failed |\[ERROR\]|error(\[\w+\])?:|=+ (FAILURES|ERRORS) =+)|^\S+:\d+(:\d+)?: (fatal )?error|^\S+\.go:\d+:\d+: |\): error \w+:|Error: `)

// libraryFrame matches a line of a stack that lies outside the project.
var libraryFrame = lazy.Regexp(`^\s+(at |❯ )?.*(node_modules/|at /rustc/|\(node:|node:internal)|^\s+at (org\.junit|org\.apache\.maven|org\.gradle|java\.base|jdk\.internal|System\.Reflection)|^ +\d+: (__rustc|core|std|<.* as core)::`)

// excerpt returns the part of a failed command's output that says most.
func excerpt(output string) string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(output), "\n") {
		if line = strings.TrimRight(line, " \t"); line != "" && !libraryFrame().MatchString(line) {
			lines = append(lines, phrase.Cut(line, lineWidth))
		}
	}
	if len(lines) <= firstLines+lastLines {
		return strings.Join(lines, "\n")
	}
	start := len(lines) - firstLines - lastLines
	if i := slices.IndexFunc(lines, trouble().MatchString); i >= 0 {
		start = min(start, max(0, i-2))
	}
	gap := func(n int) []string {
		if n == 0 {
			return nil
		}
		return []string{fmt.Sprintf("[%d lines left out]", n)}
	}
	end := len(lines) - lastLines
	return strings.Join(slices.Concat(gap(start), lines[start:start+firstLines], gap(end-start-firstLines), lines[end:]), "\n")
}

// varying matches what differs between two runs that fail alike: times, addresses, line numbers and temporary names.
var varying = lazy.Regexp(`0x[0-9a-f]+|\d+\.\d+ ?[mµn]?s?|\d+ ?[mµn]?s\b|[:(]\d+|line \d+|\d{4,}|(/tmp|/var/folders)/\S+|\[\d+ lines left out\]|[=_-]{3,}`)

// fingerprint identifies a failure, in whatever order parallel tests reported it.
func fingerprint(exit int, excerpt string) string {
	lines := strings.Split(varying().ReplaceAllString(excerpt, ""), "\n")
	slices.Sort(lines)
	return store.Digest(fmt.Sprint(exit, slices.Compact(lines)))[:12]
}
