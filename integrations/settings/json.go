package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"corbel/engine/document"
)

func parseJSON(text string) (hujson.Value, error) {
	if err := document.CheckJSON(text); err != nil {
		return hujson.Value{}, fmt.Errorf("it is %w", err)
	}
	// hujson wants a line end after a final comment, which editors do not.
	root, err := hujson.Parse([]byte(strings.TrimSuffix(text, "\n") + "\n"))
	if err != nil {
		return root, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return root, nil
}

// Flaw names what keeps a strict parser from reading JSON that this package
// reads, or returns "". Some parsers pass over UTF-8's byte-order mark.
func Flaw(data []byte, skipsMark bool) string {
	text, _, _ := Decode(data)
	switch {
	case strings.Trim(text, space) != "" && !json.Valid([]byte(text)):
		return "a comment or a trailing comma"
	case text != string(data) && (!skipsMark || utf8Mark+text != string(data)):
		return "a byte-order mark"
	}
	return ""
}

func decodeJSON(text string) (any, error) {
	if strings.Trim(text, space) == "" {
		return map[string]any{}, nil
	}
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	var value any
	err = decoder.Decode(&value)
	return value, err
}

// descend follows path as far as it exists, and returns the keys that are left.
func descend(text string, path []string) (hujson.Value, []string, error) {
	value, err := parseJSON(text)
	for err == nil && len(path) > 0 {
		i := memberIndex(value, path[0])
		if i < 0 {
			break
		}
		value, path = value.Value.(*hujson.Object).Members[i].Value, path[1:]
	}
	return value, path, err
}

// memberIndex finds the last member of that name, which is the one that counts.
func memberIndex(value hujson.Value, name string) int {
	if object, ok := value.Value.(*hujson.Object); ok {
		for i, member := range slices.Backward(object.Members) {
			if member.Name.Value.(hujson.Literal).String() == name {
				return i
			}
		}
	}
	return -1
}

// member, elements and stringOf give nothing for a value of another kind.

func member(value hujson.Value, name string) hujson.Value {
	if i := memberIndex(value, name); i >= 0 {
		return value.Value.(*hujson.Object).Members[i].Value
	}
	return hujson.Value{}
}

func elements(value hujson.Value) []hujson.Value {
	if list, ok := value.Value.(*hujson.Array); ok {
		return list.Elements
	}
	return nil
}

func stringOf(value hujson.Value) string {
	if text, ok := value.Value.(hujson.Literal); ok && text.Kind() == '"' {
		return text.String()
	}
	return ""
}

// setJSON makes one missing level at a time, so each takes its layout from the last.
func setJSON(text string, path []string, value any) (string, error) {
	if strings.Trim(text, space) == "" {
		text = "{}" + newline(text)
	}
	for {
		at, rest, err := descend(text, path)
		switch {
		case err != nil:
			return "", err
		case len(rest) == 0:
			return text[:at.StartOffset] + Literal(value) + text[at.EndOffset:], nil
		case at.Value.Kind() != '{': // null, as Get has refused all else
			text = text[:at.StartOffset] + "{}" + text[at.EndOffset:]
		case len(rest) == 1:
			return insertItem(text, at, Literal(rest[0])+": "+Literal(value)), nil
		default:
			text = insertItem(text, at, Literal(rest[0])+": {}")
		}
	}
}

// appendJSON adds an item, given as JSON, to the list at path, which it makes if need be.
func appendJSON(text string, path []string, item string) (string, error) {
	existing, err := Items{Path: path}.list(text)
	if err == nil && existing == nil {
		text, err = JSON.Set(text, path, []string{})
	}
	if err != nil {
		return "", err
	}
	list, _, err := descend(text, path)
	if err != nil {
		return "", err
	}
	return insertItem(text, list, item), nil
}

func cutJSON(text string, path []string) (string, error) {
	last := len(path) - 1
	parent, rest, err := descend(text, path[:last])
	if i := memberIndex(parent, path[last]); err == nil && len(rest) == 0 && i >= 0 {
		return cutItem(text, parent, i), nil
	}
	return text, err
}

func cutItemJSON(text string, path []string, i int) (string, error) {
	list, _, err := descend(text, path)
	if err != nil {
		return "", err
	}
	return cutItem(text, list, i), nil
}

// An item is where a member of an object or an element of a list stands.
type item struct {
	start, end int
	comma      int // the offset of the comma after it, or 0
}

func itemsOf(container hujson.Value) []item {
	var items []item
	add := func(first, last hujson.Value, final bool) {
		it := item{start: first.StartOffset, end: last.EndOffset}
		if !final || last.AfterExtra != nil {
			it.comma = last.EndOffset + len(last.AfterExtra)
		}
		items = append(items, it)
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, member := range c.Members {
			add(member.Name, member.Value, i == len(c.Members)-1)
		}
	case *hujson.Array:
		for i, element := range c.Elements {
			add(element, element, i == len(c.Elements)-1)
		}
	}
	return items
}

// insertItem adds a last item to container, laid out like the one before it.
func insertItem(text string, container hujson.Value, content string) string {
	closing := container.EndOffset - 1
	at := len(strings.TrimRight(text[:closing], space))
	nl, outer := newline(text), indentAt(text, container.StartOffset)
	items := itemsOf(container)
	if len(items) == 0 {
		if !strings.Contains(strings.Trim(text, space), "\n") && !Blank(text) {
			return text[:at] + content + text[at:]
		}
		return text[:at] + nl + outer + indentUnit(text) + content + nl + outer + text[closing:]
	}
	last := items[len(items)-1]
	lead := " "
	if lineStart(text, at) > container.StartOffset || strings.Contains(text[last.end:at], "//") {
		lead = nl + indentAt(text, last.start)
	}
	if last.comma != 0 {
		return text[:at] + lead + content + "," + text[at:]
	}
	return text[:last.end] + "," + text[last.end:at] + lead + content + text[at:]
}

// indentUnit returns the indentation of the first key that has any.
func indentUnit(text string) string {
	for line := range strings.Lines(text) {
		if indent := indentAt(line, len(line)-1); indent != "" && line[len(indent)] == '"' {
			return indent
		}
	}
	return "  "
}

// cutItem removes an item, one comma and the space before it. Comments stay.
func cutItem(text string, container hujson.Value, i int) string {
	items := itemsOf(container)
	it := items[i]
	from, after := len(strings.TrimRight(text[:it.start], space)), text[it.end:]
	if it.comma != 0 {
		after = text[it.end:it.comma] + text[it.comma+1:]
	}
	gap := container.StartOffset
	if i > 0 {
		gap = items[i-1].end
	}
	if strings.Contains(text[max(gap, lineStart(text, from)):from], "//") && strings.Trim(after[:lineEnd(after, 0)], space) != "" {
		from = it.start // what follows must not join a comment on the line before
	}
	before := text[:from]
	switch {
	case it.comma == 0 && i > 0:
		before = before[:items[i-1].comma] + before[items[i-1].comma+1:]
	case len(items) == 1 && from == container.StartOffset+1:
		after = strings.TrimLeft(after, space)
	}
	return before + after
}
