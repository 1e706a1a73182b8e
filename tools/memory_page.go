package tools

import (
	"context"
	"fmt"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/plan"
	"corbel/engine/search"
	"corbel/engine/shelf"
	"corbel/engine/workspace"
)

type memoryList struct {
	Memories lists.Part[memory.Card] `json:"memories"`
	// Problems are the mistakes in the files of memories.
	Problems lists.Part[plan.Problem] `json:"problems"`
	Gap      string                   `json:"gap,omitempty"`

	// stored counts all, whatever the filter.
	stored int
}

func (c *call) listMemories(ctx context.Context, in memoryInput) (*memoryList, error) {
	limit, err := bounded("limit", in.Limit, 20, 1, 200)
	if err != nil {
		return nil, err
	} else if len(in.Text) > search.MaxQuery {
		return nil, fmt.Errorf("a query has at most %d bytes; to save a text, give the action add", search.MaxQuery)
	}
	set, err := c.memories(ctx)
	if err != nil {
		return nil, err
	}
	found, err := memory.List(c.Snapshot, set, memory.Filter{Query: in.Text, Kind: in.Kind, Status: in.Status, Scope: in.Scope, Dir: c.request.Dir})
	return &memoryList{c.cards(found, limit), lists.PartOf(set.Problems, 10), set.Gap, len(set.Entries)}, err
}

// cards presents up to limit memories, each in brief.
func (c *call) cards(entries []*memory.Entry, limit int) lists.Part[memory.Card] {
	return lists.MapPart(entries, limit, func(e *memory.Entry) memory.Card { return memory.Show(c.Snapshot, e, briefWidth) })
}

func (a *memoryList) write(p *page) {
	switch {
	case a.stored == 0:
		p.line("No memories.")
	case a.Memories.Total == 0:
		p.line("No memory matches, of %d. The archived are listed only with that status.", a.stored)
	}
	for _, card := range a.Memories.Items {
		writeRevised(p, card)
	}
	p.cut(len(a.Memories.Items), a.Memories.Total, "narrow with text, kind or scope, or raise limit")
	writeSection(p, "Mistakes in the files:", a.Problems.Items, writeMistake)
	if p.cut(len(a.Problems.Items), a.Problems.Total, "mend these to see the rest"); a.Gap != "" {
		p.line("Note: %s.", a.Gap)
	}
}

// writeRevised writes a card with what an update has to know.
func writeRevised(p *page, card memory.Card) {
	facts, rest, _ := strings.Cut(card.String(), "\n")
	if p.line("%s; %s, revision %s", facts, card.Place, card.Revision); rest != "" {
		p.line("%s", rest)
	}
}

type memoryAnswer struct {
	memory.Card
	URI string `json:"uri"`
	// Path is its file, if it is shared.
	Path   string `json:"path,omitempty"`
	Source string `json:"source,omitempty"`
	// Rest is the target that continues a text which was cut short.
	Rest string `json:"rest,omitempty"`
}

// inspectMemory returns nil for a target that names neither a memory nor an artifact.
func (c *call) inspectMemory(ctx context.Context, target string, _ int) (answer, error) {
	target = strings.TrimSpace(target)
	if name, ok := strings.CutPrefix(target, artifactPrefix); ok && c.File("artifact") == nil {
		return c.inspectArtifact(ctx, name)
	} else if !strings.HasPrefix(target, memoryURI) && (!strings.HasPrefix(target, "memory:") || c.File("memory") != nil) {
		return nil, nil
	}
	set, err := c.memories(ctx)
	if err != nil {
		return nil, err
	}
	id, from, _ := strings.Cut(memory.ID(target), ":")
	e, err := memory.Find(set, id)
	if err != nil {
		return nil, err
	}
	a := &memoryAnswer{Card: memory.Show(c.Snapshot, e, shelf.MaxSize*2), URI: memoryURI + e.ID(), Source: e.Record.Source}
	if e.Place == shelf.Shared {
		a.Path = e.Record.Path
	}
	a.Text, a.Rest, err = portion(a.Text, "memory:"+a.ID, from)
	return a, err
}

// memoryURI is followed by a memory's id.
const memoryURI = "corbel://memory/"

func (a *memoryAnswer) write(p *page) {
	writeRevised(p, a.Card)
	if a.Rest != "" {
		p.line("For the rest, inspect %s", a.Rest)
	}
	if len(a.Scope) > 4 {
		p.line("Scope: %s", flat(strings.Join(a.Scope, ", ")))
	}
	if len(a.Tests) > 4 {
		p.line("Tests: %s", flat(strings.Trim(fmt.Sprint(a.Tests), "[]")))
	}
	for _, fact := range [][2]string{{"Workstream", a.Workstream}, {"From", a.Source}, {"File", a.Path}} {
		if fact[1] != "" {
			p.line("%s: %s", fact[0], oneLine(fact[1]))
		}
	}
	if a.Stale != nil {
		p.line("Check it against the code; then confirm, update or archive it with memory.")
	}
}

func writeCard(p *page, card memory.Card) { p.line("%s", card) }

// MemoryIDs lists the memories that an agent may see, the last changed first.
func MemoryIDs(ctx context.Context, w *workspace.Workspace, s *index.Snapshot) (ids []string) {
	set, err := shelf.Load[*memory.Memory](ctx, w.Shelf, s, shelf.Agent)
	if err != nil {
		return nil
	}
	for _, e := range memory.Latest(set) {
		ids = append(ids, e.ID())
	}
	return ids
}
