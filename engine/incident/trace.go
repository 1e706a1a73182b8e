package incident

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lazy"
)

const (
	// maxGap is the most lines between two frames of one trace.
	maxGap    = 4
	maxFrames = 8
)

// Trace is what a log says of a failure.
type Trace struct {
	// Error is the line that names it. It may be empty, and has not passed the privacy gate.
	Error string
	// Frames are the repository's own, the nearest to the failure first.
	Frames []Frame

	// first is the number of its first line.
	first int
}

// Origin returns the nearest frame that is not a test's, or else the nearest. It is zero if there is none.
func (t Trace) Origin() Frame {
	if len(t.Frames) == 0 {
		return Frame{}
	}
	return t.Frames[max(0, slices.IndexFunc(t.Frames, func(f Frame) bool { return !f.Test }))]
}

var (
	// headline matches a line from where it names an error.
	headline = lazy.Regexp(`(?:\bpanic(?: serving \S+)?: |\bfatal error: |\b[\w.$\\]*(?:Error|Exception)(?: \[\w+\])?(?:: |$)|\berror(?:\[\w+\]| \w+\d)?: |ERROR: \w+Sanitizer|--- FAIL: ).*`)
	// alarm matches a line that is likely to tell of one.
	alarm = lazy.Regexp(`(?i)\b(error|fatal|fail|failed|cannot|undefined|not found|denied|refused|in use|assert\w*)\b|\.go:\d+:\d+: `)
	// opening matches a line that starts a new trace.
	opening   = lazy.Regexp(`Traceback \(most recent|Caused by: |\bpanic(?: serving \S+)?: |panicked at |^\s*[\w.$]*(?:Error|Exception)\b`)
	rubyError = lazy.Regexp(":in [`'].*?': (.+)")
)

// Read finds the last stack trace in a text that runs through the repository. With none, it takes the
// places that a compiler or a test names. dir is the folder that relative paths are tried from first.
func Read(s *index.Snapshot, dir, text string) Trace {
	return read(s, dir, strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), 0)
}

// read leaves out the traces that end before the line from.
func read(s *index.Snapshot, dir string, lines []string, from int) Trace {
	l, found := locator{s: s, dir: cmp.Or(dir, ".")}, Trace{first: len(lines)}
	for _, mentions := range slices.Backward(tracesIn(lines)) {
		first, last := mentions[0].at, mentions[len(mentions)-1].at
		if last < from {
			break
		}
		t := Trace{Error: errorOf(lines, first, last), first: first}
		if isPython(lines[first]) {
			slices.Reverse(mentions)
		}
		if t.Frames = l.frames(mentions); t.Frames != nil {
			t.Frames = t.Frames[:min(maxFrames, len(t.Frames))]
			return t
		}
		if found.Error == "" {
			found = t
		}
	}
	recent := lines[min(from, len(lines)):]
	for _, m := range mentionsIn(recent, placeForms()) {
		if f, own := l.frame(m); own && (alarm().MatchString(m.around) || f.Test) && len(found.Frames) < maxFrames && !slices.Contains(found.Frames, f) {
			if found.Frames = append(found.Frames, f); found.Error == "" {
				found.Error, found.first = strings.TrimSpace(recent[m.at]), from+m.at
			}
		}
	}
	for _, line := range slices.Backward(recent) {
		if found.Error == "" && !strings.HasPrefix(line, "[corbel] ") {
			found.Error = headline().FindString(line)
		}
	}
	if i := slices.IndexFunc(recent, func(line string) bool { return alarm().MatchString(line) && !strings.HasPrefix(line, "[corbel] ") }); i >= 0 {
		found.Error = cmp.Or(found.Error, strings.TrimSpace(recent[i]))
	}
	return found
}

// failureStart returns the first of a log's lines in which the trace of its failure may end.
// Node prints an error's fields between its trace and its exit, and an HTTP client's error has hundreds.
func failureStart(lines []string) int {
	from := max(0, len(lines)-reach)
	exit := from + slices.IndexFunc(lines[from:], func(line string) bool { return strings.HasPrefix(line, "Node.js v") })
	if exit < max(from, 2) || lines[exit-2] != "}" {
		return from
	}
	for i, line := range slices.Backward(lines[:exit]) {
		if strings.HasPrefix(line, "    at ") && strings.HasSuffix(line, " {") {
			for i > 0 && strings.HasPrefix(lines[i-1], "    at ") { // Node's own frames name no file
				i--
			}
			return min(from, i)
		}
	}
	return from
}

// chainStart returns the line of the earliest Python traceback that led to the one at first, and that a bug has room for.
func chainStart(lines []string, first int) int {
	chained := false
	for i := first - 1; i >= max(0, len(lines)-keptLines) && (chained || first-i <= maxGap); i-- {
		if strings.Contains(lines[i], "above exception") {
			chained = true
		} else if chained && strings.Contains(lines[i], "Traceback (most recent") {
			first, chained = i, false
		}
	}
	return first
}

func isPython(frame string) bool { return strings.Contains(frame, `File "`) }

func tracesIn(lines []string) (traces [][]mention) {
	last := -maxGap - 2
	for _, m := range mentionsIn(lines, traceForms()) {
		if m.at-last > maxGap+1 || slices.ContainsFunc(lines[last+1:m.at], opening().MatchString) || strings.Contains(lines[m.at], "panicked at ") {
			traces = append(traces, nil)
		}
		traces[len(traces)-1], last = append(traces[len(traces)-1], m), m.at
	}
	return traces
}

// errorOf finds the line that names the error of the trace between two lines.
func errorOf(lines []string, first, last int) string {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	switch ruby := rubyError().FindStringSubmatch(lines[first]); {
	case ruby != nil:
		return ruby[1]
	case strings.Contains(lines[first], "panicked at ") && first+1 < len(lines):
		return "panic: " + strings.TrimSpace(lines[first+1])
	case isPython(lines[first]):
		for _, line := range lines[last+1 : min(last+2+maxGap, len(lines))] {
			if indent(line) < indent(lines[last]) && strings.TrimSpace(line) != "" {
				return strings.TrimSpace(line)
			} else if named := headline().FindString(line); named != "" && indent(line) == indent(lines[last]) { // each line has a prefix
				return named
			}
		}
		return ""
	}
	for _, line := range slices.Backward(lines[max(0, first-2*maxGap) : first+1]) {
		if named := headline().FindString(line); named != "" {
			return named
		}
	}
	return ""
}
