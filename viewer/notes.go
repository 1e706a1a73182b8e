package viewer

import (
	"cmp"
	"strings"

	"corbel/engine/diagram"
	"corbel/engine/lists"
	"corbel/engine/note"
	"corbel/engine/plan"
)

type thread struct {
	ID       string      `json:"id"`
	Node     diagram.Ref `json:"node"`
	Priority string      `json:"priority"`
	Pinned   bool        `json:"pinned"`
	Resolved bool        `json:"resolved"`
	Answered bool        `json:"answered"`
	Notes    []noteEntry `json:"notes"`
}

type noteEntry struct {
	Kind    string  `json:"kind"`
	Author  string  `json:"author"`
	Created string  `json:"created"`
	Text    []prose `json:"text"`
}

func (c *call) nodeOf(t note.Thread) diagram.Ref {
	on := diagram.Ref{ID: t.NodeID(c.Snapshot), Name: string(t.Node)}
	if n := diagram.Find(c.Snapshot, on.ID); n != nil {
		on.Name = n.Name
	}
	return on
}

func (c *call) thread(t note.Thread) thread {
	return thread{t.ID, c.nodeOf(t), cmp.Or(t.Priority, "normal"), t.IsPinned(), t.Resolved, t.Answered(), lists.Map(t.Notes(), func(n *plan.Note) noteEntry {
		text := strings.TrimSpace(n.Title + "\n\n" + n.Text)
		if n.Withheld {
			text = "[withheld: a never-send file]"
		}
		return noteEntry{cmp.Or(n.Kind, note.Remark), n.Author, n.Created, c.prose(text)}
	})}
}
