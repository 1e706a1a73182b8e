package todo

import (
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/plan"
)

var (
	planHeading = lazy.Regexp(`(?i)^##[ \t]+plan:?[ \t#]*\n?$`)
	codeFence   = lazy.Regexp("^ {0,3}(```+|~~~+)")
)

// split cuts a text at its first heading "## Plan" outside code. All that follows is the plan, so that a plan
// may have headings of its own. unclosed is the fence of a block of code that the description leaves open.
func split(text string) (description, steps, unclosed string) {
	at := 0
	for line := range strings.Lines(text) {
		switch fence := codeFence().FindStringSubmatch(line); {
		case fence != nil && unclosed == "":
			unclosed = fence[1]
		case fence != nil && strings.HasPrefix(fence[1], unclosed):
			unclosed = ""
		case unclosed == "" && planHeading().MatchString(line):
			return plan.TrimLines(text[:at]), plan.TrimLines(text[at+len(line):]), ""
		}
		at += len(line)
	}
	return plan.TrimLines(text), "", unclosed
}

// join is the reverse of split.
func join(description, steps string) string {
	if steps == "" {
		return description
	}
	if _, _, unclosed := split(description); unclosed != "" {
		description += "\n" + unclosed
	}
	return plan.TrimLines(description + "\n\n## Plan\n\n" + steps)
}

// Description returns the text before the plan.
func (t *Todo) Description() string {
	description, _, _ := split(t.Text)
	return description
}

// Details is the description without a first line that stands for the title.
func (t *Todo) Details() string {
	if t.Title != "" {
		return t.Description()
	}
	_, rest, _ := strings.Cut(t.Description(), "\n")
	return plan.TrimLines(rest)
}

// Plan returns the text under the heading "## Plan", or "".
func (t *Todo) Plan() string {
	_, steps, _ := split(t.Text)
	return steps
}
