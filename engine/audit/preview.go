// Package audit puts a person in control of what agents get from corbel. It hides, attaches and
// restores todos and memories, and shows an answer before it is sent and afterwards.
package audit

import "corbel/engine/shelf"

// Ask names a pack by the arguments of the tool context. A Limit or a Budget of 0 is the tool's default.
type Ask struct {
	Task    string   `json:"task,omitempty"`
	Targets []string `json:"targets,omitempty"`
	Limit   int      `json:"limit,omitempty"`
	Budget  int      `json:"budget,omitempty"`
	// Reader says whether the hidden records are listed among those that are out.
	Reader shelf.Reader `json:"-"`
}

// Preview is a pack as an agent would get it, and an account of it.
type Preview struct {
	// Text is the tool's answer, byte for byte. Tokens is an estimate.
	Text   string `json:"text"`
	Tokens int    `json:"tokens"`
	// Items has those that are in first. It is not nil.
	Items []Item `json:"items"`
}

// Item is something that a pack has or leaves out.
type Item struct {
	// Kind is file, test, command, node, rule, change, note, convention, memory or todo.
	Kind string `json:"kind"`
	// Name is a path, a command, or an id such as memory:k3f9x2ab. For the rest of a long list it is a count, such as "12 more".
	Name   string `json:"name"`
	Title  string `json:"title,omitempty"`
	In     bool   `json:"in"`
	Reason string `json:"reason"`
}
