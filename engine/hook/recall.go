package hook

import (
	"context"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// maxRecalled is the most memories that are told at once.
const maxRecalled = 5

// loadMemories returns nil if they cannot be read, as no edit is to fail for that.
func (h Handler) loadMemories(ctx context.Context, s *index.Snapshot) *memory.Set {
	set, _ := shelf.Load[*memory.Memory](ctx, h.Shelf, s, shelf.Agent)
	return set
}

// recall notes the memories of some files that the agent has not been told. It keeps
// only their ids, since one may be hidden before the agent can hear of it.
func (c handling) recall(ctx context.Context, s *index.Snapshot, paths []string) {
	if len(paths) == 0 {
		return
	}
	set := c.loadMemories(ctx, s)
	if set == nil || len(set.Entries) == 0 {
		return
	}
	c.remember(func(m *memo) {
		for _, e := range memory.BeforeEdit(s, set, paths) {
			if key := "memory " + e.ID() + " " + e.Revision; !slices.Contains(m.Told, key) {
				m.Told, m.Recall = append(m.Told, key), append(m.Recall, e.ID())
			}
		}
	})
}

// recalled gives the memories of some ids as they are now, or is "".
func (c handling) recalled(ctx context.Context, s *index.Snapshot, ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	set := c.loadMemories(ctx, s)
	ids = lists.Keep(lists.Distinct(ids), func(id string) bool { return set != nil && set.Get(id) != nil })
	if len(ids) == 0 {
		return ""
	}
	cards := make([]string, len(ids)) // those past the limit are only counted
	for i, id := range lists.First(ids, maxRecalled) {
		cards[i] = memory.Show(s, set.Get(id), memory.Brief).String()
	}
	return "corbel: this was learnt earlier about the files of this edit:\n" + listed(cards, maxRecalled, "`memory` with list and their scope")
}

// rewritesMemory returns a path that is a shared memory's, or "". A file with a mistake, such as a merge conflict, may be mended.
func (c handling) rewritesMemory(ctx context.Context, s *index.Snapshot, paths []string) string {
	for _, name := range paths {
		if !strings.EqualFold(path.Dir(name), path.Join(store.Dir, new(memory.Memory).Folder())) || plan.IsAside(path.Base(name)) {
			continue
		}
		set := c.loadMemories(ctx, s)
		if set != nil && (!slices.ContainsFunc(set.Problems, func(p plan.Problem) bool { return p.Path == name }) ||
			slices.ContainsFunc(set.Entries, func(e *memory.Entry) bool { return e.Record.Path == name })) {
			return name
		}
	}
	return ""
}
