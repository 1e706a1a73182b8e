package export

import (
	"strings"

	"corbel/engine/diagram"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// dotted joins the words that are not empty.
func dotted(words ...string) string {
	return strings.Join(lists.Keep(words, func(word string) bool { return word != "" }), " · ")
}

// Path gives the names of a trail as one line.
func Path(trail []diagram.Ref) string {
	return strings.Join(lists.Map(trail, func(ref diagram.Ref) string { return ref.Name }), " › ")
}

// size says what a card is, and how large.
func (c *Card) size() string {
	if c.Files == 0 {
		return c.Kind
	}
	return dotted(c.Kind, phrase.Count(c.Files, "file"))
}

// status is empty for a card that calls for no attention.
func status(c *diagram.Card) string {
	var words []string
	if c.Violations > 0 {
		words = append(words, "⊘ "+phrase.Count(c.Violations, "violation"))
	}
	if c.Stage != "" && c.Stage != plan.Approved {
		words = append(words, "◌ "+c.Stage)
	}
	if c.Locked {
		words = append(words, "■ locked")
	}
	if c.Pinned {
		words = append(words, "⚑ pinned")
	}
	return dotted(words...)
}

// label tells a node's own files from the node.
func (c *Card) label() string {
	if c.own {
		return c.Name + " (own files)"
	}
	return c.Name
}
