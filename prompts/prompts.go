// Package prompts holds the requests that a person can hand to their agent. Each is
// plain data, from which a client gets an MCP prompt or a skill.
package prompts

import (
	_ "embed" // for the bodies
	"strings"
)

// placeholder marks where the person's text goes. Skills use the same mark.
const placeholder = "$ARGUMENTS"

// Prompt is a request with one optional argument of free text.
type Prompt struct {
	Name        string
	Description string
	// Argument names the text, and Hint says what it may be.
	Argument, Hint string
	// Body is Markdown, with $ARGUMENTS for the text.
	Body string
}

//go:embed explain.md
var explain string

// All lists the prompts.
var All = []Prompt{{
	Name:        "explain",
	Description: "Explain a part of the repository: what it is for, how it works and what depends on it",
	Argument:    "subject",
	Hint:        "A node, a path, a symbol or a topic.",
	Body:        explain,
}}

// Render returns the body with the person's text in its place.
func (p Prompt) Render(text string) string {
	return strings.ReplaceAll(p.Body, placeholder, strings.TrimSpace(text))
}
