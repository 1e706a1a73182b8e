package payload

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

// Decode reads a hook's input or a line of a client's stream, and reports whether it is an event. A field of a new shape costs only itself.
func Decode(line []byte, event any) bool {
	err := json.Unmarshal(line, event)
	wrong, oneField := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || oneField && wrong.Field != ""
}

// subjects are the arguments that say what a call is about. None holds the content of a file.
var subjects = []string{"action", "command", "pattern", "file_path", "notebook_path", "path", "url", "query", "task", "target", "id", "skill", "subagent_type"}

// Subject sums up the arguments of a call: by the values that name what it works on, or else by their keys.
func Subject(input map[string]any) string {
	var words []string
	for _, key := range subjects {
		if text, _ := input[key].(string); text != "" {
			words = append(words, text)
		}
	}
	if words == nil {
		return strings.Join(slices.Sorted(maps.Keys(input)), ", ")
	}
	return strings.Join(words, " ")
}

// Content is the text of a tool's result, which is a string or a list of blocks.
type Content string

// UnmarshalJSON passes over what is not text.
func (c *Content) UnmarshalJSON(data []byte) error {
	var blocks []struct{ Text string }
	if json.Unmarshal(data, (*string)(c)) != nil && json.Unmarshal(data, &blocks) == nil {
		var texts []string
		for _, block := range blocks {
			texts = append(texts, block.Text)
		}
		*c = Content(strings.Join(texts, "\n"))
	}
	return nil
}
