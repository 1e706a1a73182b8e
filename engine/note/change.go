package note

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// maxText is the most bytes in a note.
const maxText = 8000

// ErrRefused is the cause of the error for what the actor may not do.
var ErrRefused = errors.New("refused")

// Actor is who makes a change. The zero value is an agent.
type Actor struct {
	// Person is the name of a person whom the caller has made sure of.
	Person string
}

func (a Actor) isAgent() bool { return a.Person == "" }

// Draft is a note to add. It has a Node, or replies to a note.
type Draft struct {
	ID, Node, ReplyTo    string
	Kind, Priority, Text string
}

// Add returns the write of a new note, or none if its id is there already, as when a call is made again.
func (a Actor) Add(s *index.Snapshot, d Draft, now time.Time) ([]store.Write, error) {
	n := &plan.Note{Node: plan.Ref(d.Node), Kind: d.Kind, Priority: d.Priority, Author: cmp.Or(a.Person, Agent), Created: now.UTC().Format(time.RFC3339)}
	n.ID = d.ID
	n.Title, n.Text = plan.SplitTitle(d.Text)
	switch wrongWord := CheckWords(d.Kind, d.Priority); {
	case plan.Of(s).Notes.Get(d.ID) != nil:
		return nil, nil
	case strings.TrimSpace(d.Text) == "" || len(d.Text) > maxText:
		return nil, fmt.Errorf("a note needs text, of at most %d bytes; attach what is longer as a file", maxText)
	case wrongWord != nil:
		return nil, wrongWord
	case d.ReplyTo == "" && d.Kind == Answer:
		return nil, errors.New("an answer needs the id of its question")
	case d.ReplyTo == "":
		return save(s, n)
	}
	t, err := Find(s, d.ReplyTo)
	switch {
	case err != nil:
		return nil, err
	case d.Kind == Question:
		return nil, fmt.Errorf("a reply cannot be a question; ask it on the node %s", t.Node)
	case d.Kind == "" && t.Kind == Question:
		n.Kind = Answer
	}
	n.Node, n.ReplyTo = t.Node, plan.Ref(t.ID)
	return save(s, n)
}

// CheckWords says why a kind or a priority is not one of a note. Either may be empty.
func CheckWords(kind, priority string) error {
	switch {
	case !slices.Contains([]string{"", Remark, Question, Answer}, kind):
		return fmt.Errorf("no kind %q; the kinds are remark, question and answer", kind)
	case !slices.Contains([]string{"", "low", "normal", "high"}, priority):
		return fmt.Errorf("no priority %q; the priorities are low, normal and high", priority)
	}
	return nil
}

// Resolve closes a thread, or opens it again.
func (Actor) Resolve(s *index.Snapshot, t Thread, resolved bool) ([]store.Write, error) {
	n := *t.Note
	n.Resolved = resolved
	return save(s, &n)
}

// Pin keeps a thread first in every list, and from any purge. Only a person takes a pin off.
func (a Actor) Pin(s *index.Snapshot, t Thread, pinned bool) (writes []store.Write, err error) {
	if !pinned && a.isAgent() {
		return nil, fmt.Errorf("%w: only a person unpins a note", ErrRefused)
	}
	for _, old := range t.Notes() {
		n := *old
		if n.Pinned = pinned && (n.Pinned || old == t.Note); n.Pinned != old.Pinned {
			w, err := plan.Save(s, &n)
			if err != nil {
				return nil, err
			}
			writes = append(writes, w)
		}
	}
	return writes, nil
}

// Purgeable reports whether a thread is resolved and has no pin.
func (t Thread) Purgeable() bool { return t.Resolved && !t.IsPinned() }

// Purge deletes threads with their replies. An agent deletes only those that are Purgeable.
func (a Actor) Purge(s *index.Snapshot, threads ...Thread) (writes []store.Write, err error) {
	for _, t := range threads {
		switch {
		case a.isAgent() && t.IsPinned():
			return nil, fmt.Errorf("%w: %s is pinned; a person can delete or unpin it in %s", ErrRefused, t.ID, t.Path)
		case a.isAgent() && !t.Resolved:
			return nil, fmt.Errorf("%w: %s is open; only resolved notes are purged", ErrRefused, t.ID)
		}
		for _, n := range t.Notes() {
			writes = append(writes, plan.Remove(s, n))
		}
	}
	return writes, nil
}

func save(s *index.Snapshot, record plan.Record) ([]store.Write, error) {
	w, err := plan.Save(s, record)
	if err != nil {
		return nil, err
	}
	return []store.Write{w}, nil
}
