package viewer

import (
	"cmp"
	"path"
	"slices"

	"corbel/engine/impact"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/note"
	"corbel/engine/search"
	"corbel/engine/todo"
)

// perKind is the most hits of one kind.
const perKind = 8

type hit struct {
	// Kind is node, flow, rule, note, todo, memory, file or symbol. ID is what its page takes: for a note, its node's.
	Kind   string `json:"kind"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

func (c *call) search() (any, error) {
	hits := []hit{}
	query, err := c.query()
	if query == "" {
		return hits, err
	}
	add := func(h hit) {
		alike := lists.Keep(hits, func(other hit) bool { return other.Kind == h.Kind })
		if len(alike) < perKind && !slices.ContainsFunc(alike, func(other hit) bool { return other.ID == h.ID }) {
			hits = append(hits, h)
		}
	}
	scope, err := search.In(c.Snapshot, "")
	if err != nil {
		return nil, err
	}
	for _, n := range lists.First(scope.Nodes(query), perKind) {
		add(hit{"node", n.ID, n.Name, n.ID})
	}
	for _, r := range slices.Concat(lists.First(scope.Records(query, "node"), perKind), lists.First(scope.Records(query, ""), perKind)) {
		if r.Type != "note" {
			add(hit{r.Type, r.ID, cmp.Or(r.Title, r.ID), r.Line})
		} else if t, err := note.Find(c.Snapshot, r.ID); err == nil {
			on := c.nodeOf(t)
			add(hit{r.Type, on.ID, on.Name, cmp.Or(r.Line, r.Title)})
		}
	}
	for _, s := range lists.First(scope.Symbols(query), perKind) {
		id, _ := c.ID(s.File.Path)
		at := placeOf(c.Snapshot, impact.Symbol{File: int(id), ID: s.ID})
		add(hit{"symbol", at.Target, at.Name, at.Path})
	}
	for _, f := range lists.First(scope.Paths(query), perKind) {
		add(hit{"file", f.Path, path.Base(f.Path), f.Path})
	}
	for _, e := range lists.First(todo.Search(c.todoSet(), query), perKind) {
		add(hit{"todo", e.ID(), c.mentionTodo(e).Title, string(e.Record.State())})
	}
	for _, e := range lists.First(memory.Search(c.Snapshot, c.memorySet(), query), perKind) {
		add(hit{"memory", e.ID(), c.headline(e.Record), e.Record.EffectiveKind()})
	}
	return hits, nil
}
