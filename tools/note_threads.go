package tools

import (
	"cmp"
	"fmt"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/note"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

type noteThread struct {
	noteEntry
	Node     string      `json:"node"`
	Priority string      `json:"priority"`
	Pinned   bool        `json:"pinned"`
	Resolved bool        `json:"resolved"`
	Replies  []noteEntry `json:"replies,omitempty"`
}

type noteEntry struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Author  string `json:"author,omitempty"`
	Created string `json:"created,omitempty"`
	Text    string `json:"text"`
}

// noteThreads presents up to limit threads, each in brief.
func (c *call) noteThreads(threads []note.Thread, limit int) lists.Part[noteThread] {
	return lists.MapPart(threads, limit, func(t note.Thread) noteThread { return c.noteThread(t, briefWidth) })
}

func (c *call) noteThread(t note.Thread, width int) noteThread {
	entry := func(n *plan.Note) noteEntry {
		text := phrase.Cut(c.screen(strings.TrimSpace(n.Title+"\n"+n.Text)), width)
		if n.Withheld {
			text = "[withheld: a never-send file]"
		}
		return noteEntry{n.ID, cmp.Or(n.Kind, note.Remark), oneLine(n.Author), oneLine(n.Created), text}
	}
	out := noteThread{entry(t.Note), oneLine(t.NodeID(c.Snapshot)), cmp.Or(t.Priority, "normal"), t.IsPinned(), t.Resolved, nil}
	for _, reply := range t.Replies {
		out.Replies = append(out.Replies, entry(reply))
	}
	return out
}

func writeThreads(p *page, title string, threads lists.Part[noteThread]) {
	writeCounted(p, title, threads, "call note with a node or an id", func(p *page, t noteThread) { t.write(p) })
}

func (t noteThread) write(p *page) {
	line := fmt.Sprintf("%s: %s on %s%s", t.ID, t.Kind, t.Node, t.byline())
	if t.Priority != "normal" {
		line += ", " + t.Priority + " priority"
	}
	if t.Pinned {
		line += ", pinned"
	}
	if t.Resolved {
		line += ", resolved"
	}
	p.line("%s", line)
	p.quote(t.Text)
	for _, reply := range t.Replies {
		p.line("  %s: %s%s", reply.ID, reply.Kind, reply.byline())
		p.quote(reply.Text)
	}
}

func (e noteEntry) byline() (text string) {
	if e.Author != "" {
		text = " by " + e.Author
	}
	if day, _, _ := strings.Cut(e.Created, "T"); day != "" {
		text += ", " + day
	}
	return text
}
