package tools

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"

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

// render gives an answer in the form that the caller asked for. It has passed the privacy gate.
func (c *call) render(result answer) (string, error) {
	if c.request.JSON {
		return c.renderJSON(result)
	}
	return c.renderText(result), nil
}

// textOf gives the text of an answer that a command has read back from its JSON. That has passed the gate, and is not cut.
func textOf(result answer) string {
	var p page
	result.write(&p)
	return withoutControls(p.String())
}

func (c *call) renderText(result answer) string {
	var p page
	result.write(&p)
	text := withoutControls(c.Gate.Redact(p.String()))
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
	err = jsonTo(&out).Encode(object)
	return out.String(), err
}

// jsonTo returns an encoder that leaves <, > and & as they are.
func jsonTo(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

// nonNil copies a list, so that JSON has [] for an empty one.
func nonNil[T any](items []T) []T { return append([]T{}, items...) }

// screen passes one item of repository text, such as a doc comment, through the gate.
func (c *call) screen(text string) string { return privacy.Shown(c.Gate.Screen(text)) }

// screenLines is screen for the lines first to last of a file's source.
func (c *call) screenLines(source string, first, last int) string {
	return privacy.Shown(c.Gate.ScreenLines(source, first, last))
}

func screenEach[T ~string](c *call, items []T) (screened []string) {
	for _, item := range items {
		screened = append(screened, flat(c.screen(string(item))))
	}
	return screened
}
