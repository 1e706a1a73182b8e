package memory

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/privacy"
	"corbel/engine/shelf"
)

// Card is a memory as it is shown. Its title and text have passed the privacy gate's screen.
type Card struct {
	ID       string      `json:"id"`
	Revision string      `json:"revision"`
	Kind     string      `json:"kind"`
	Status   string      `json:"status"`
	Place    shelf.Place `json:"place"`
	Origin   string      `json:"origin"`
	Pinned   bool        `json:"pinned,omitempty"`
	Changed  time.Time   `json:"changed,omitzero"`

	Scope      []string       `json:"scope,omitempty"`
	Workstream string         `json:"workstream,omitempty"`
	Tests      []plan.Pattern `json:"tests,omitempty"`
	// Stale says what has changed in the code.
	Stale []string `json:"stale,omitempty"`

	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
	// Cut is set if Text is only the start.
	Cut bool `json:"cut,omitempty"`
}

// Show returns a memory's card, with up to width bytes of its text.
func Show(s *index.Snapshot, e *Entry, width int) Card {
	m := e.Record
	c := Card{
		ID: e.ID(), Revision: e.Revision, Kind: m.EffectiveKind(), Place: e.Place, Origin: cmp.Or(m.Origin, ByPerson), Pinned: m.Visibility == shelf.Pinned,
		Changed: m.When(), Scope: m.Scope(), Workstream: m.Workstream, Tests: m.requiredTests(), Stale: Stale(s, m),
	}
	title, text := privacy.Shown(s.Gate.Screen(m.Title)), privacy.Shown(s.Gate.Screen(m.Text))
	c.Status, c.Title, c.Text, c.Cut = Standing(m, c.Stale), phrase.Cut(title, maxLine), phrase.Cut(text, width), len(text) > width
	return c
}

// Brief is the bytes of text that a pack or a hook gives of a memory.
const Brief = 600

// maxLine is the most bytes in a card's title, and in each of its lines of facts.
const maxLine = 400

// String gives a line of facts, a line each for the tests and for what is stale, and the words, marked as quoted.
func (c Card) String() string {
	facts := []string{c.Kind}
	if c.Pinned {
		facts = append(facts, "pinned")
	}
	if c.Status == Archived {
		facts = append(facts, Archived)
	}
	if c.Origin == ByAgent {
		facts = append(facts, "by an agent")
	}
	if !c.Changed.IsZero() {
		facts = append(facts, Age(c.Changed, time.Now()))
	}
	lines := []string{fmt.Sprintf("memory:%s (%s)", c.ID, strings.Join(facts, ", "))}
	if c.Scope != nil {
		lines[0] += " on " + phrase.Few(c.Scope)
	}
	if c.Tests != nil {
		lines = append(lines, "Guarded by "+phrase.Few(c.Tests))
	}
	if c.Stale != nil {
		lines = append(lines, "STALE: "+strings.Join(c.Stale, "; "))
	}
	for i, line := range lines { // a file's keys can hold anything
		lines[i] = phrase.Line(line, maxLine)
	}
	if words := strings.Trim(c.Title+"\n"+c.Text, "\n"); words != "" {
		lines = append(lines, phrase.Quote(words))
	}
	if c.Cut {
		lines = append(lines, "For the rest, inspect memory:"+c.ID)
	}
	return strings.Join(lines, "\n")
}

// Age says how long ago a time was, in its largest unit from days up.
func Age(at, now time.Time) string {
	switch days := int(now.Sub(at).Hours() / 24); {
	case days < 1:
		return "new"
	case days == 1:
		return "1 day old"
	case days < 60:
		return fmt.Sprint(days, " days old")
	case days < 730:
		return fmt.Sprint(days/30, " months old")
	default:
		return fmt.Sprint(days/365, " years old")
	}
}
