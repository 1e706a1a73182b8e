package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/graph"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/note"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/store"
	"corbel/engine/target"
)

var noteTool = Tool{
	Name:    "note",
	Summary: "List, add and resolve the notes and questions on nodes",
	Description: "Remarks and questions on a node, saved in .corbel with no approval; open ones reach later packs. " +
		"Add with node, or id to reply. Purge deletes resolved notes. Attach links a file or URL.",
	Example:    `{"action": "add", "node": "billing", "kind": "question", "text": "Net or gross?"}`,
	Positional: "action",
	handler:    handle(keepNotes),
}

type noteInput struct {
	Action   string `json:"action,omitempty" jsonschema:"enum=list,enum=add,enum=resolve,enum=reopen,enum=pin,enum=purge,enum=attach,enum=detach" jsonschema_description:"Default list."`
	Node     string `json:"node,omitempty" jsonschema_description:"A node's id, or a path."`
	ID       string `json:"id,omitempty" jsonschema_description:"A note's id."`
	Text     string `json:"text,omitempty" jsonschema_description:"The note, or the path or URL to attach."`
	Kind     string `json:"kind,omitempty" jsonschema:"enum=remark,enum=question,enum=answer" jsonschema_description:"Default remark; answer in reply to a question."`
	Priority string `json:"priority,omitempty" jsonschema:"enum=low,enum=normal,enum=high" jsonschema_description:"Default normal."`
	Where
}

// maxThreads is the most threads in a list.
const maxThreads = 50

type noteAnswer struct {
	// Done says what was changed, and ID is that of a note that was added.
	Done  string                 `json:"done,omitempty"`
	ID    string                 `json:"id,omitempty"`
	Notes lists.Part[noteThread] `json:"notes"`
	// Problems are the mistakes in the files of notes.
	Problems []plan.Problem `json:"problems,omitempty"`
	// asked is set if a question was added.
	asked bool
	// did and about describe the change for the timeline.
	did   string
	about note.Draft
}

func keepNotes(ctx context.Context, c *call, in noteInput) (*noteAnswer, error) {
	a := &noteAnswer{Notes: lists.PartOf[noteThread](nil, 0)}
	in.Kind, in.Priority = strings.ToLower(in.Kind), strings.ToLower(in.Priority)
	if err := note.CheckWords(in.Kind, in.Priority); err != nil {
		return nil, err
	}
	if in.Action = strings.ToLower(cmp.Or(in.Action, "list")); in.Action == "list" {
		return a, c.listNotes(a, in)
	}
	id := c.newID()
	a.asked = in.Action == "add" && in.Kind == note.Question
	err := c.exclusive(ctx, "note", func(c *call, tx *store.Tx) error {
		writes, err := c.changeNotes(a, in, id)
		if err != nil {
			return err
		}
		return note.Actor{}.Commit(tx, c.Snapshot, writes, c.request.Session, a.did, a.about)
	})
	if errors.Is(err, note.ErrRefused) {
		err = phrase.Errorf(ErrRefused, "%w", err)
	}
	return a, err
}

func (c *call) listNotes(a *noteAnswer, in noteInput) error {
	if in.Text != "" {
		return errors.New(`a list takes no text; to save it, give the action add, and to find it, use search`)
	}
	threads, err := c.chosenThreads(in)
	if a.Notes = c.noteThreads(threads, maxThreads); in.ID != "" && len(threads) == 1 {
		a.Notes.Items[0] = c.noteThread(threads[0], maxAnswer)
	}
	for _, n := range plan.Of(c.Snapshot).Notes.Broken {
		a.Problems = append(a.Problems, n.Faults...)
	}
	return err
}

// inspectNote returns nil for a target that names no note.
func (c *call) inspectNote(_ context.Context, target string, _ int) (answer, error) {
	id, ok := cutKind("note", target)
	if !ok {
		return nil, nil
	}
	a := &noteAnswer{}
	return a, c.listNotes(a, noteInput{ID: "note:" + id}) // an empty id would list them all
}

// chosenThreads narrows threadsOf to the kind and the priority that are given.
func (c *call) chosenThreads(in noteInput) ([]note.Thread, error) {
	threads, err := c.threadsOf(in)
	return slices.DeleteFunc(slices.Clone(threads), func(t note.Thread) bool {
		return in.Kind != "" && cmp.Or(t.Kind, note.Remark) != in.Kind || in.Priority != "" && cmp.Or(t.Priority, "normal") != in.Priority
	}), err
}

// threadsOf returns the thread of the id, or else those of the node, or else all.
func (c *call) threadsOf(in noteInput) ([]note.Thread, error) {
	switch {
	case in.ID != "":
		t, err := note.Find(c.Snapshot, in.ID)
		if err != nil {
			return nil, err
		}
		return []note.Thread{t}, nil
	case in.Node == "":
		return note.Threads(c.Snapshot), nil
	}
	if threads := note.On(c.Snapshot, bareNode(in.Node)); len(threads) > 0 { // also where the node has gone
		return threads, nil
	}
	node, err := c.anyNode(in.Node)
	return note.On(c.Snapshot, node), err
}

// anyNode returns the id of the node of any flow that a name or a path stands for.
func (c *call) anyNode(name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", fmt.Errorf("give a node; %s is the whole repository", graph.RootID)
	}
	if n := lens.Find(c.Snapshot, bareNode(name)); n != nil {
		return n.ID, nil
	}
	n, err := c.findNode(name)
	if err != nil {
		return "", err
	}
	return n.ID, nil
}

func (c *call) changeNotes(a *noteAnswer, in noteInput, id string) ([]store.Write, error) {
	var agent note.Actor
	switch in.Action {
	case "add":
		return c.addNote(a, in, id)
	case "attach", "detach":
		return c.changeAttachment(a, in)
	case "purge":
		threads, err := c.chosenThreads(in)
		if err != nil {
			return nil, err
		}
		all := len(threads)
		threads = slices.DeleteFunc(threads, func(t note.Thread) bool { return in.ID == "" && !t.Purgeable() })
		a.Done = fmt.Sprintf("Purged %s; kept %d open or pinned.", phrase.Count(len(threads), "resolved thread"), all-len(threads))
		a.did = "purged " + phrase.Count(len(threads), "thread")
		return agent.Purge(c.Snapshot, threads...)
	case "resolve", "reopen", "pin", "unpin":
		if in.ID == "" || in.Text != "" {
			return nil, fmt.Errorf("%s takes a note's id, and no text; reply with the action add", in.Action)
		}
		t, err := note.Find(c.Snapshot, in.ID)
		if err != nil {
			return nil, err
		}
		a.Done = fmt.Sprintf("%s is %s.", t.ID, map[string]string{"resolve": "resolved", "reopen": "open", "pin": "pinned"}[in.Action])
		a.did, a.about = map[string]string{"resolve": "resolved", "reopen": "reopened", "pin": "pinned"}[in.Action]+" a note", note.Draft{ID: t.ID}
		if strings.HasSuffix(in.Action, "pin") {
			return agent.Pin(c.Snapshot, t, in.Action == "pin")
		}
		return agent.Resolve(c.Snapshot, t, in.Action == "resolve")
	}
	return nil, fmt.Errorf("no action %q; the actions are list, add, resolve, reopen, pin, purge, attach and detach", in.Action)
}

func (c *call) addNote(a *noteAnswer, in noteInput, id string) (_ []store.Write, err error) {
	draft := note.Draft{ID: id, ReplyTo: in.ID, Kind: in.Kind, Priority: in.Priority, Text: in.Text}
	if clean := c.Gate.Redact(in.Text); clean != in.Text {
		return nil, fmt.Errorf("%w: the text holds a secret, and notes are committed; leave out what is marked: %s", ErrRefused, clean)
	}
	if a.ID, a.Done = id, fmt.Sprintf("Added %s in reply to %s.", id, in.ID); in.ID == "" {
		if draft.Node, err = c.anyNode(in.Node); err != nil {
			return nil, err
		}
		a.Done = fmt.Sprintf("Added %s on %s.", id, draft.Node)
	}
	if a.did, a.about = cmp.Or(in.Kind, note.Remark), draft; in.Kind == "" && in.ID != "" {
		a.did = "reply"
	}
	return note.Actor{}.Add(c.Snapshot, draft, time.Now())
}

func (c *call) changeAttachment(a *noteAnswer, in noteInput) ([]store.Write, error) {
	node, err := c.anyNode(in.Node)
	if err != nil {
		return nil, err
	}
	attachment := strings.TrimSpace(in.Text)
	paths := target.Paths(c.Snapshot, attachment, c.request.Dir)
	if i := slices.IndexFunc(paths, func(path string) bool { return c.File(path) != nil }); i >= 0 {
		attachment = paths[i]
	}
	a.did, a.about = in.Action+"ed "+attachment, note.Draft{Node: node}
	if in.Action == "detach" {
		a.Done = fmt.Sprintf("Took %s off %s.", attachment, node)
		return note.Actor{}.Detach(c.Snapshot, node, attachment)
	}
	a.Done = fmt.Sprintf("Attached %s to %s.", attachment, node)
	return note.Actor{}.Attach(c.Snapshot, node, attachment)
}

func (a *noteAnswer) write(p *page) {
	switch {
	case a.Done != "":
		p.line("%s", a.Done)
	case a.Notes.Total == 0:
		p.line("No notes.")
	}
	writeThreads(p, "Notes", a.Notes)
	writeSection(p, "Not read:", a.Problems, writeMistake)
}
