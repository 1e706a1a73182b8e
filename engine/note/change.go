package note

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// MaxText is the most bytes in a note.
const MaxText = 8000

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
	switch {
	case plan.Of(s).Notes.Get(d.ID) != nil:
		return nil, nil
	case strings.TrimSpace(d.Text) == "" || len(d.Text) > MaxText:
		return nil, fmt.Errorf("a note needs text, of at most %d bytes; attach what is longer as a file", MaxText)
	case CheckWords(d.Kind, d.Priority) != nil:
		return nil, CheckWords(d.Kind, d.Priority)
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

// Find returns the thread that has the note with an id.
func Find(s *index.Snapshot, id string) (Thread, error) {
	id = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), "note:")
	for _, t := range Threads(s) {
		if slices.ContainsFunc(t.Notes(), func(n *plan.Note) bool { return n.ID == id }) {
			return t, nil
		}
	}
	for _, n := range plan.Of(s).Notes.Broken {
		if n.ID == id {
			return Thread{}, fmt.Errorf("%v; mend the file by hand first", n.Faults[0])
		}
	}
	return Thread{}, fmt.Errorf("no note %q; list the notes to see their ids", id)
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

// Attach adds a file of the checkout or a web address to a node, and gives a derived node its record.
func (a Actor) Attach(s *index.Snapshot, node, attachment string) ([]store.Write, error) {
	record, err := a.editable(s, node)
	if err != nil || slices.Contains(record.Attachments, attachment) {
		return nil, err
	}
	if err := CheckAttachment(s, attachment); err != nil {
		return nil, err
	}
	record.Attachments = append(slices.Clip(record.Attachments), attachment)
	return save(s, record)
}

// CheckAttachment says why something cannot be attached to a node.
func CheckAttachment(s *index.Snapshot, attachment string) error {
	address, err := url.Parse(attachment)
	switch isFile := s.File(attachment) != nil; {
	case isFile && s.Gate.Withholds(attachment):
		return fmt.Errorf("%w: %s is a never-send file", ErrRefused, attachment)
	case isFile:
	case err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http":
		return fmt.Errorf("%q is neither an indexed file of the checkout nor an http or https address", attachment)
	case s.Gate.Redact(attachment) != attachment:
		return fmt.Errorf("%w: the address holds a secret, and attachments are committed; leave that out", ErrRefused)
	}
	return nil
}

// Detach takes an attachment off a node. It deletes no file.
func (a Actor) Detach(s *index.Snapshot, node, attachment string) ([]store.Write, error) {
	record, err := a.editable(s, node)
	if err != nil || !slices.Contains(record.Attachments, attachment) {
		return nil, cmp.Or(err, fmt.Errorf("%s has no attachment %q; inspect the node to see them", node, attachment))
	}
	record.Attachments = slices.DeleteFunc(slices.Clone(record.Attachments), func(other string) bool { return other == attachment })
	return save(s, record)
}

// editable returns a copy of a node's record, or a new one that claims nothing.
func (a Actor) editable(s *index.Snapshot, node string) (*plan.Node, error) {
	if old := plan.Of(s).Nodes.Get(node); old != nil {
		if old.Locked && a.isAgent() {
			return nil, fmt.Errorf("%w: the node %s is locked; add a note on it instead", ErrRefused, node)
		}
		if old.Withheld {
			return nil, fmt.Errorf("%w: %s is a never-send file, so edit it by hand", ErrRefused, old.Path)
		}
		return new(*old), nil
	}
	record := &plan.Node{Header: plan.Header{ID: node}}
	if graph.Of(s).Node(node) == nil {
		n := lens.Find(s, node)
		if n == nil {
			return nil, fmt.Errorf("no node %q", node)
		}
		record.Flow = plan.Ref(n.Flow.ID)
	}
	return record, nil
}

func save(s *index.Snapshot, record plan.Record) ([]store.Write, error) {
	w, err := plan.Save(s, record)
	if err != nil {
		return nil, err
	}
	return []store.Write{w}, nil
}
