package memory

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/shelf"
)

// The most notes in one import, and the most bytes in all of them.
const (
	MaxImported     = 200
	maxImportedSize = 2 << 20
)

// Preview is what an import would do with each Markdown file.
type Preview struct {
	Notes []ImportedFile
	// Request is nil if there is nothing to import.
	Request *approval.Request
}

// ImportedFile is one file of an import.
type ImportedFile struct {
	Path string `json:"path"`
	// Skipped says why it is left out. If it is set, nothing else is.
	Skipped string `json:"skipped,omitempty"`
	// Title has not passed the privacy gate.
	Title    string   `json:"title,omitempty"`
	Kind     string   `json:"kind,omitempty"`
	Scope    []string `json:"scope,omitempty"`
	Archived bool     `json:"archived,omitempty"`
	// Updates is the id of the memory that an earlier import made of it, and Like that of another which says much the same.
	Updates string `json:"updates,omitempty"`
	Like    string `json:"like,omitempty"`
	// Redacted is set if a secret was taken out.
	Redacted bool `json:"redacted,omitempty"`
}

// Import asks a person to make a memory of each Markdown file at or under a path of the checkout, and stores none
// before they have decided. Of e it takes Dir, Place, and the Kind of the notes that name none.
func (k Keeper) Import(ctx context.Context, by Caller, from string, e Edit) (preview Preview, err error) {
	kind, err := shelf.Keyword("kind", e.Kind, Kinds)
	if err != nil {
		return preview, err
	}
	root, err := os.OpenRoot(k.Desk.Repo.Root)
	if err != nil {
		return preview, err
	}
	defer root.Close()
	names, err := notesUnder(ctx, root, strings.TrimSpace(from), e.Dir)
	if err != nil {
		return preview, err
	}
	err = k.exclusive(ctx, by, func(w *work) (err error) {
		earlier := map[string]*Entry{}
		for _, entry := range w.set.Entries {
			if entry.Record.Origin == Imported {
				earlier[entry.Record.Source] = entry
			}
		}
		var patches []patch
		size := 0
		for _, name := range names {
			p, note := w.importOne(root, name, earlier[name], patch{Kind: kind, Place: e.Place})
			if preview.Notes = append(preview.Notes, note); note.Skipped == "" {
				patches, size = append(patches, p), size+len(p.Text)
			}
			if size > maxImportedSize {
				return fmt.Errorf("the notes have more than %d MiB; import one of their folders at a time", maxImportedSize>>20)
			}
		}
		if patches == nil {
			return nil
		}
		if preview.Request, err = w.ask("Import notes as memories", patches); err != nil {
			return err
		}
		return k.Desk.Apply(ctx, w.tx, w.change.Effect)
	})
	return preview, err
}

// importOne completes the patch of a file, of which an earlier import may have made old.
func (w *work) importOne(root *os.Root, name string, old *Entry, p patch) (patch, ImportedFile) {
	text, err := noteText(w.s, root, name)
	if err != nil {
		return p, ImportedFile{Path: name, Skipped: err.Error()}
	}
	clean := w.s.Gate.Redact(text)
	read, err := readNote(name, clean)
	if err != nil {
		return p, ImportedFile{Path: name, Skipped: err.Error()}
	}
	note := ImportedFile{Path: name, Redacted: clean != text}
	p.Title, p.Text, p.Kind, p.Origin, p.Source = read.Title, read.Text, cmp.Or(read.Kind, p.Kind), Imported, name
	if p.Status = read.Status; old == nil {
		p.ID, p.Kind, p.Created = digest([]byte(w.by.Key+name), wholeLength), cmp.Or(p.Kind, Doc), read.Created
	} else {
		p.ID, p.Revision, note.Updates = old.ID(), old.Revision, old.ID()
	}
	if old == nil || old.Record.Scope() == nil {
		p.Scope = new(mentioned(w.s, read.Words()))
	} else if old.Record.Words() != read.Words() {
		p.Scope = confirmed(w.s, old.Record)
	}
	m, place := p.apply(old, time.Now())
	if old != nil && m.Words() == old.Record.Words() && m.Status == old.Record.Status && m.Kind == old.Record.Kind && place == old.Place {
		return p, ImportedFile{Path: name, Skipped: "it is memory:" + old.ID() + " already"}
	}
	if similar := Similar(w.set, m); similar != nil {
		note.Like = similar[0].ID()
	}
	note.Title, note.Kind, note.Scope, note.Archived = m.Title, m.EffectiveKind(), m.Scope(), m.Status == Archived
	return p, note
}
