package hook

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/session"
	"corbel/engine/shelf"
)

const maxMemories = 5

// memories returns the pinned, and then the others that are likeliest to matter.
func (b *briefer) memories(ctx context.Context) []part {
	set, err := shelf.Load[*memory.Memory](ctx, b.Shelf, b.s, shelf.Agent)
	if err != nil || len(set.Entries) == 0 {
		return nil
	}
	var chosen []*memory.Entry
	add := func(e *memory.Entry, room int) {
		if e != nil && len(chosen) < room && e.Record.Visibility != shelf.Pinned && e.Record.Status != memory.Archived && !slices.Contains(chosen, e) {
			chosen = append(chosen, e)
		}
	}
	for _, s := range slices.Concat([]*session.Session{b.self}, b.earlier[:min(len(b.earlier), 1)]) {
		if s == nil {
			continue
		}
		for _, target := range s.Targets {
			if id, ok := strings.CutPrefix(target, "memory:"); ok {
				add(set.Get(id), maxMemories-2) // which leaves room for what the run needs
			}
		}
	}
	if len(b.runs) > 0 {
		r := b.runs[0]
		need := memory.Need{Task: r.Task, Files: append(slices.Sorted(maps.Keys(r.Base.Own)), r.Pack.Files...), Nodes: r.Nodes, Workstream: r.Workstream}
		for _, choice := range memory.Relevant(b.s, set, need) {
			add(choice.Entry, maxMemories)
		}
	}
	for _, e := range memory.Recent(set, maxMemories) {
		add(e, maxMemories)
	}
	return []part{
		partOf("Pinned memory:", "`memory`", memory.Pinned(set), maxItems, b.wordMemory),
		partOf("Memory:", "`memory`", chosen, maxMemories, b.wordMemory),
	}
}

func (b *briefer) wordMemory(e *memory.Entry) string {
	m, about := e.Record, ""
	if scope := m.Scope(); scope != nil {
		about = " on " + phrase.Cut(phrase.Plain(strings.Join(scope, ", ")), maxQuoted/3)
	}
	if at := m.When(); !at.IsZero() && time.Since(at) >= 24*time.Hour {
		about += ", " + memory.Age(at, time.Now())
	}
	text := "memory:" + e.ID() + " (" + m.EffectiveKind() + about + ")"
	if stale := memory.Stale(b.s, m); stale != nil {
		text += " is stale: " + phrase.Cut(phrase.Plain(strings.Join(stale, "; ")), maxQuoted/2)
	}
	return text + b.quoted("", strings.TrimPrefix(strings.TrimSuffix(m.Title+": "+m.Text, ": "), ": "), maxQuoted)
}
