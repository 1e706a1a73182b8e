package tools

import (
	"context"
	"encoding/json"
	"fmt"

	"corbel/engine/memory"
	"corbel/engine/pack"
	"corbel/engine/rank"
)

// packMemory is a pack's share of the memory.
type packMemory struct {
	// Items has the pinned first.
	Items []packCard `json:"items"`
	Total int        `json:"total"`

	// firm is how many of Items stay whatever else has to go. The section has the rest.
	firm    int
	section *pack.Section
}

type packCard struct {
	memory.Card
	Reason string `json:"reason"`
}

// maxPackMemories is the most in a pack, with the pinned.
const maxPackMemories = 50

// memoryFor adds the memories that bear on a task, on the nodes that were asked for and on the pack's
// leading files. It completes the need with those.
// The pinned may take half of the budget, in bytes. It returns nil if there are none.
func (c *call) memoryFor(ctx context.Context, p *pack.Pack, need *memory.Need, focus rank.Focus, budget int) *packMemory {
	set, err := c.memories(ctx)
	if err != nil {
		p.Gaps = append(p.Gaps, "memory: "+err.Error())
		return nil
	}
	if len(set.Entries) == 0 {
		return nil
	} else if set.Gap != "" {
		p.Gaps = append(p.Gaps, "memory: "+set.Gap)
	}
	if need.Workstream == "" && c.request.Session != "" {
		if r, _ := c.runs().Bound(ctx, c.request.Session); r != nil {
			need.Workstream = r.Workstream
		}
	}
	need.Nodes = append(need.Nodes, focus.Nodes()...)
	for _, n := range p.Nodes {
		need.Files = append(need.Files, n.Owns...)
	}
	m, room := &packMemory{}, budget/2
	for _, choice := range memory.Relevant(c.Snapshot, set, *need) {
		if !choice.In {
			break
		} else if m.Total++; m.Total > maxPackMemories {
			continue
		}
		card := memory.Show(c.Snapshot, choice.Entry, memory.Brief)
		if room -= len(card.String()); card.Pinned && room >= 0 {
			m.firm++
		}
		m.Items = append(m.Items, packCard{card, choice.Reason})
	}
	if m.Total == 0 {
		return nil
	}
	m.section = p.AddSection(len(m.Items)-m.firm, func(shown int) string {
		said, _ := json.Marshal(m.Items[:m.firm+shown]) // a card's own text has its age, which is no news
		return string(said)
	})
	return m
}

// shown is how many of Items there is room for.
func (m *packMemory) shown() int { return m.firm + m.section.Shown }

func (m *packMemory) write(p *page) {
	if m == nil || m.section.Repeated {
		return
	}
	p.heading("Memory:")
	for _, item := range m.Items[:m.shown()] {
		writeCard(p, item.Card)
	}
	p.cut(m.shown(), m.Total, "raise budget, or call memory with list")
}

// accountForMemory says why each memory is in a pack, and why the nearest of the others are not.
func (c *call) accountForMemory(ctx context.Context, items *account, a *contextAnswer) error {
	set, err := c.memories(ctx)
	if err != nil {
		return err
	}
	out := 0
	for i, choice := range memory.Choose(c.Snapshot, set, a.memoryNeed) {
		name, title := "memory:"+choice.Entry.ID(), choice.Entry.Record.Headline()
		if choice.In && i < maxPackMemories {
			items.chosen(a.Memory != nil && i < a.Memory.shown(), "memory", name, title, choice.Reason)
		} else if out++; out > maxPackMemories {
			continue
		} else if choice.In {
			items.out("memory", name, title, fmt.Sprintf("a pack has at most %d memories; %s", maxPackMemories, choice.Reason))
		} else {
			items.out("memory", name, title, choice.Reason)
		}
	}
	items.rest("memory", out-maxPackMemories, "they have less to do with the task")
	return nil
}
