package plan

import (
	"bytes"
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/document"
	"corbel/engine/store"
)

const byteOrderMark = "\uFEFF"

// PathOf returns the file that a record is in, or that a new one gets.
func PathOf(record Record) string {
	if h := record.Head(); h.Path != "" {
		return h.Path
	}
	return path.Join(store.Dir, record.Folder(), record.Head().ID+".md")
}

// Render returns a record's file. Given the file as it is, it changes only the keys,
// the title and the text that differ, and keeps the rest to the byte. It refuses a broken file.
func Render(raw []byte, record Record) ([]byte, error) {
	name, old := PathOf(record), blank(record)
	if Parse(name, raw, old); raw != nil && old.Head().Faults != nil {
		return nil, fmt.Errorf("%v; mend the file by hand first", old.Head().Faults[0])
	}
	text, _ := textOf(raw) // Parse has read it
	p, _ := split(text)
	body := p.prose()
	if h := record.Head(); !h.Withheld {
		body = renderBody(body, old.Head(), h)
	} else if h.Title+h.Text != "" {
		return nil, fmt.Errorf("%s is a never-send file, so only a person can change its title or text", name)
	}
	front := renderFront(p, old, record)
	switch {
	case p.lead != nil:
		text = strings.Join(p.lead, "") + front + strings.TrimSuffix(p.body[0], "\n") + "\n" + body
	case front != "" || body != p.prose() || raw == nil:
		text = "---\n" + front + "---\n" + body
	}
	if bytes.Contains(raw, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(raw, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	written := blank(record)
	if Parse(name, []byte(text), written); written.Head().Faults != nil {
		return nil, fmt.Errorf("%s could not be read back: %s", name, written.Head().Faults[0].Reason)
	} else if !slices.Equal(entriesOf(written), entriesOf(record)) {
		return nil, fmt.Errorf("%s cannot be changed in place; give each key a line of its own, with no aliases", name)
	}
	return []byte(text), nil
}

func blank(like Record) Record { return reflect.New(reflect.TypeOf(like).Elem()).Interface().(Record) }

func renderBody(body string, old, now *Header) string {
	title, text := strings.Join(strings.Fields(now.Title), " "), trimLines(strings.ReplaceAll(now.Text, "\r\n", "\n"))
	if now.Title == old.Title && text == old.Text {
		return body
	}
	var parts []string
	if title != "" {
		parts = append(parts, "# "+title+"\n")
	}
	if text != "" {
		parts = append(parts, text+"\n")
	}
	return strings.Join(parts, "\n")
}

// renderFront replaces the lines of each key that has changed, and adds new keys at the end.
func renderFront(p page, old, now Record) string {
	lines, added := slices.Clone(p.front), ""
	keys, _ := p.keys()
	was, is := entriesOf(old), entriesOf(now)
	for i, f := range fieldsOf(reflect.TypeOf(now).Elem()) {
		line := old.Head().lines[f.key]
		if was[i] == is[i] {
			continue
		} else if line == 0 {
			added += is[i]
			continue
		}
		first, end := int(line)-len(p.lead)-1, len(lines)
		if next := slices.IndexFunc(keys.Items, func(v document.Value) bool { return v.Line > line }); next >= 0 {
			end = int(keys.Items[next].Line) - len(p.lead) - 1
		}
		for end > first+1 && (strings.TrimSpace(p.front[end-1]) == "" || p.front[end-1][0] == '#') {
			end-- // a comment there is about the next key
		}
		clear(lines[first:end])
		lines[first] = is[i]
	}
	return strings.Join(lines, "") + added
}

// entriesOf returns the YAML of each of a record's fields, which is empty for one that is not set.
func entriesOf(record Record) (entries []string) {
	value := reflect.ValueOf(record).Elem()
	for _, f := range fieldsOf(value.Type()) {
		entry := ""
		if v := encode(value.FieldByIndex(f.Index)); v.Text != "" || v.Items != nil {
			v.Key = f.key
			entry = emit(v)
		}
		entries = append(entries, entry)
	}
	return entries
}

func encode(from reflect.Value) (v document.Value) {
	switch {
	case from.IsZero():
	case from.Kind() == reflect.Slice:
		for _, element := range from.Seq2() {
			if item := encode(element); item.Text != "" || item.Items != nil {
				v.Items = append(v.Items, item)
			}
		}
	case from.Kind() == reflect.Struct:
		for _, f := range fieldsOf(from.Type()) {
			if item := encode(from.FieldByIndex(f.Index)); item.Text != "" || item.Items != nil {
				item.Key = f.key
				v.Items = append(v.Items, item)
			}
		}
		v.Items = append(v.Items, from.FieldByName("Other").Interface().(Other)...)
	default:
		v.Text = strings.TrimSpace(fmt.Sprint(from.Interface()))
	}
	return v
}

// emit writes a key with its value, or an item of a list. Each item has its own line, so that edits merge.
func emit(v document.Value) string {
	lead := "-"
	if v.Key != "" {
		lead = quoted(v.Key) + ":"
	}
	if len(v.Items) == 0 {
		return lead + " " + quoted(v.Text) + "\n"
	}
	var inner strings.Builder
	for _, item := range v.Items {
		for line := range strings.Lines(emit(item)) {
			inner.WriteString("  " + line)
		}
	}
	if v.Key == "" {
		return lead + inner.String()[1:]
	}
	return lead + "\n" + inner.String()
}

var plain = regexp.MustCompile(`^(?:[\pL\pN_/]|\.\pL)(?:[\pL\pN_./*@+=()',-]|[ :][\pL\pN_./(-])*$`)

func quoted(text string) string {
	if plain.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
