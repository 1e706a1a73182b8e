package tools

import (
	"context"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/search"
	"corbel/engine/todo"
)

// recordKinds are the kinds of search that look in the plan.
var recordKinds = []string{"all", "flows", "nodes", "rules", "notes"}

type recordHit struct {
	// Target is the record's type and id, as inspect takes them.
	Target string `json:"target"`
	Title  string `json:"title,omitempty"`
	Path   string `json:"path,omitempty"`
	Text   string `json:"text,omitempty"`
}

// recordHits leaves out the nodes that are shown already.
func recordHits(in searchInput, scope search.Scope, shown []mapNode) lists.Part[recordHit] {
	var hits []recordHit
	if slices.Contains(recordKinds, in.Kind) {
		for _, r := range scope.Records(in.Query, strings.TrimPrefix(strings.TrimSuffix(in.Kind, "s"), "all")) {
			if r.Type != "node" || !slices.ContainsFunc(shown, func(n mapNode) bool { return n.ID == r.ID }) {
				hits = append(hits, recordHit{r.Type + ":" + r.ID, oneLine(r.Title), r.Path, oneLine(r.Line)})
			}
		}
	}
	return lists.PartOf(hits, in.Limit)
}

func writeRecordHit(p *page, hit recordHit) {
	p.line("  %s", strings.TrimSuffix(hit.Target+" ("+hit.Title+")", " ()"))
	if hit.Text != "" {
		p.line("    > %s", hit.Text)
	}
}

// searchTodos returns the todos that have every word of a query. In a search of all kinds, those that cannot be read are left to status.
func (c *call) searchTodos(ctx context.Context, in searchInput, scope search.Scope) (hits lists.Part[todoBrief], err error) {
	if !in.wants("todos") {
		return hits, nil
	}
	board, err := c.todos(ctx)
	if err != nil && in.Kind == "todos" {
		return hits, err
	} else if err != nil {
		return hits, ctx.Err()
	}
	found := todo.Search(board.Set, in.Query)
	if in.Path != "" {
		found = slices.DeleteFunc(found, func(e *todo.Entry) bool { return !scope.Touches(e.Record.Nodes) })
	}
	if hits = c.todoHits(board, found, in.Query, in.Limit); hits.Total == 0 {
		return lists.Part[todoBrief]{}, nil
	}
	return hits, nil
}

// memoryHits is the memories' share of a search. It is nil if there are none.
func (c *call) memoryHits(ctx context.Context, in searchInput) (*lists.Part[memory.Card], error) {
	if !in.wants("memory") {
		return nil, nil
	}
	set, err := c.memories(ctx)
	if err != nil && in.Kind == "memory" {
		return nil, err
	} else if err != nil || len(set.Entries) == 0 {
		return nil, nil //nolint:nilerr // a search of all kinds leaves the rest to status
	}
	found := memory.Search(c.Snapshot, set, in.Query)
	if in.Path != "" && len(found) > 0 {
		scope, err := c.searchScope(in.Path)
		if err != nil {
			return nil, err
		}
		var files []string
		for _, f := range scope.Files {
			files = append(files, f.Path)
		}
		about := map[*memory.Entry]bool{}
		for _, e := range memory.About(c.Snapshot, set, files, nil) {
			about[e] = true
		}
		found = slices.DeleteFunc(found, func(e *memory.Entry) bool { return !about[e] })
	}
	if len(found) == 0 {
		return nil, nil
	} else if in.Kind == "all" {
		in.Limit = min(in.Limit, 3) // each takes the room of several other hits
	}
	return new(c.cards(found, in.Limit)), nil
}

func writeMemoryHits(p *page, hits *lists.Part[memory.Card]) {
	if hits != nil {
		writeCounted(p, "Memory", *hits, "give the kind memory, and raise limit", writeCard)
	}
}
