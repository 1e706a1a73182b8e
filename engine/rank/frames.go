package rank

import (
	"cmp"
	"regexp"
	"strings"

	"corbel/engine/lazy"
)

// frame is what a stack trace says of a place besides its path and line, which are
// wrong when the trace is from another version of the code.
type frame struct {
	function string
	// code is the line itself, which Python quotes.
	code string
}

// These find a frame's function on the line that has its path, and on the line above.
var (
	functionBeside = lazy.Regexp(`^at (?:async )?(?:\S*\.)?(\w+) ?(?:\[as \w+\] )?\(` + // JavaScript, Java, Kotlin, C#
		`|^#\d+ +0x\w+ in (?:\S*::)?(\w+)` + // C
		"|:in [`'](?:block (?:.*? )?in )?(?:\\S*[#.])?(\\w+[?!]?)'") // Ruby
	functionAbove = lazy.Regexp(`^\S+?\.(\w+)(?:\[\.\.\.\]|\.func[\d.]+)*\([^()]*\)$` + // Go
		`|^\d+: .*::(\w+)(?:::\{\{closure\}\})*$`) // Rust
)

// framesOf returns the frames of the traces in a task, by what pathPattern matches of each.
func framesOf(task string) map[string]frame {
	frames, lines := map[string]frame{}, strings.Split("\n"+task+"\n", "\n")
	find := func(pattern *regexp.Regexp, line string) string {
		if match := pattern.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			return cmp.Or(match[1:]...)
		}
		return ""
	}
	for i, line := range lines {
		for _, match := range pathPattern().FindAllStringSubmatch(line, -1) {
			switch {
			case match[3] == "":
			case match[4] != "":
				frames[match[0]] = frame{match[4], strings.TrimSpace(lines[i+1])}
			case strings.HasSuffix(match[2], ".go") || strings.HasSuffix(match[2], ".rs"):
				frames[match[0]] = frame{function: find(functionAbove(), lines[i-1])}
			default:
				frames[match[0]] = frame{function: find(functionBeside(), line)}
			}
		}
	}
	return frames
}
