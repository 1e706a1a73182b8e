package trace

import (
	"strings"
	"unicode"

	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/privacy"
)

const (
	// The most bytes that are kept of a prompt, of another text, and of a tool's name.
	maxPrompt = 16 << 10
	maxText   = 4 << 10
	maxTool   = 200
	// margin is read past a cut, so that a secret which crosses it is still known.
	margin = 8 << 10
)

// clean bounds and redacts an event.
func (e Event) clean() Event {
	limit := maxText
	if e.Kind == Prompt {
		limit = maxPrompt
	}
	e.Text, e.Tool = Clean(e.Text, limit), Clean(e.Tool, maxTool)
	return e
}

// Clean returns at most limit bytes of a text, without secrets, colours or other control characters than line breaks and tabs.
func Clean(text string, limit int) string {
	text = phrase.Cut(text, limit+margin)
	if strings.Contains(text, "\x1b") {
		text = colours().ReplaceAllString(text, "")
	}
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
	return phrase.Cut(new(privacy.Gate).Redact(text), limit)
}

var colours = lazy.Regexp(`\x1b\[[0-?]*[ -/]*[@-~]`)
