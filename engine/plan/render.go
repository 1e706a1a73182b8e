package plan

import (
	"fmt"
	"path"
	"reflect"
	"strings"

	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/store"
)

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
	switch h := record.Head(); {
	case !h.Withheld:
		body = renderBody(body, old.Head(), h)
	case h.Title+h.Text != "":
		return nil, fmt.Errorf("%s is a never-send file, so only a person can change its title or text", name)
	default:
		withhold(old)
	}
	front := renderFront(p, old, record)
	switch {
	case p.lead != nil:
		text = strings.Join(p.lead, "") + front + strings.TrimSuffix(p.body[0], "\n") + "\n" + body
	case front != "" || body != p.prose() || raw == nil:
		text = "---\n" + front + "---\n" + body
	}
	rendered, written := store.EncodeLike(raw, text), blank(record)
	if Parse(name, rendered, written); written.Head().Faults != nil {
		return nil, fmt.Errorf("%s could not be read back: %s", name, written.Head().Faults[0].Reason)
	} else if record.Head().Withheld {
		withhold(written)
	}
	if !reflect.DeepEqual(valuesOf(written), valuesOf(record)) {
		return nil, fmt.Errorf("%s cannot be changed in place; give each key a line of its own, with no aliases", name)
	}
	return rendered, nil
}

func blank(like Record) Record { return reflect.New(reflect.TypeOf(like).Elem()).Interface().(Record) }

func renderBody(body string, old, now *Header) string {
	title, text := phrase.Flat(now.Title), TrimLines(strings.ReplaceAll(now.Text, "\r\n", "\n"))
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

// Save returns the write that puts a record, new or a changed copy, into a snapshot's plan.
func Save(s *index.Snapshot, record Record) (store.Write, error) {
	w := store.Write{Path: PathOf(record)}
	w.Before = s.Declared.Files[w.Path]
	if reason := s.Declared.Unread[w.Path]; reason != "" {
		return w, fmt.Errorf("%s is not read: %s", w.Path, reason)
	}
	var err error
	if w.After, err = Render(w.Before, record); len(w.After) > index.MaxFileSize {
		err = fmt.Errorf("%s would be %s", w.Path, index.SkippedTooLarge)
	}
	return w, err
}

// Remove returns the write that deletes a record's file.
func Remove(s *index.Snapshot, record Record) store.Write {
	return store.Write{Path: PathOf(record), Before: s.Declared.Files[PathOf(record)]}
}
