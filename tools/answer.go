package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"corbel/engine/phrase"
	"corbel/engine/privacy"
)

// maxAnswer is the most bytes of text in an answer. Clients cut longer ones in
// the middle, or put them in a file.
const maxAnswer = 28_000

// answer is a tool's result: a struct whose JSON is its --json form, and that
// writes the same content as text.
type answer interface {
	write(*page)
}

// page builds the text of an answer.
type page struct {
	strings.Builder
	// remedy, while set, is how to get the rest of any list that is cut.
	remedy string
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// heading starts a section, after an empty line unless it is the first.
func (p *page) heading(format string, args ...any) {
	if p.Len() > 0 {
		p.line("")
	}
	p.line(format, args...)
}

// quote writes prose from the repository, marked as quoted on every line.
func (p *page) quote(text string) {
	for line := range strings.Lines(text) {
		p.line("%s", strings.TrimRight("> "+line, " \n"))
	}
}

// source writes code from the repository, with each line's number before it.
func (p *page) source(first int, text string) {
	for line := range strings.Lines(text) {
		p.line("%d|%s", first, phrase.Cut(strings.TrimRight(line, " \t\n"), 400))
		first++
	}
}

// cut says that a list is incomplete and how to get the rest. It writes nothing for a whole one.
func (p *page) cut(shown, total int, how string) {
	if shown < total {
		p.line("%d of %d shown; %s", shown, total, cmp.Or(p.remedy, how))
	}
}

func (c *call) renderText(result answer) string {
	var p page
	result.write(&p)
	text := strings.Map(visible, c.Gate.Redact(p.String()))
	if len(text) > maxAnswer {
		text = text[:strings.LastIndexByte(text[:maxAnswer], '\n')+1] + "The answer was cut here; ask for less with a lower limit or a narrower target.\n"
	}
	if d, ok := result.(interface{ isDocument() bool }); ok && d.isDocument() { // it is pasted elsewhere as it is
		return text
	}
	if link := c.viewLink(result); link != "" && !strings.Contains(text, link) {
		text += "view: " + link + "\n"
	}
	return text + "checkout: " + c.Repo.Root + "\n"
}

// visible keeps the repository's text from steering a terminal.
func visible(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}

// renderJSON gives the result's JSON, with the checkout's path added and each string redacted.
func (c *call) renderJSON(result answer) (string, error) {
	data, err := json.Marshal(result)
	if err != nil {
		return "", err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var object map[string]any
	if err := decoder.Decode(&object); err != nil {
		return "", err
	}
	privacy.EachString(object, c.Gate.Redact)
	object["checkout"] = c.Repo.Root
	if link := c.viewLink(result); link != "" {
		object["viewer"] = link
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(object)
	return out.String(), err
}

// screen passes one item of repository text, such as a doc comment, through the gate.
func (c *call) screen(text string) string { return privacy.Shown(c.Gate.Screen(text)) }

// screenLines is screen for the lines first to last of a file's source.
func (c *call) screenLines(source string, first, last int) string {
	return privacy.Shown(c.Gate.ScreenLines(source, first, last))
}
