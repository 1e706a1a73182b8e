package drift

import (
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/plan"
)

// followIDs mends references to derived nodes, whose ids change with their folders, and returns them.
func (d *draft) followIDs(h *history) []Path {
	moved, changed := d.followNotes(h), edits{}
	renamed := func(record plan.Record, key string, id plan.Ref) plan.Ref {
		if id == "" || d.exists(string(id)) || !d.chosen(record) {
			return id
		}
		n := d.heir(h, record, id)
		if n == nil || n.ID == record.Head().ID {
			return id
		}
		found := Path{Node: record.Head().ID, Key: key, Path: plan.Pattern(nodePrefix + id), MovedTo: []plan.Pattern{plan.Pattern(nodePrefix + n.ID)}}
		if _, isRule := record.(*plan.Rule); isRule {
			found.Node, found.Rule = "", found.Node
		}
		if !d.may(record, found.String()) {
			return id
		}
		moved = append(moved, found)
		d.because(plan.PathOf(record), found.String())
		return plan.Ref(n.ID)
	}
	for _, n := range d.plan().Nodes.Sound {
		now := *n
		now.Parent, now.Edges = renamed(n, "parent", n.Parent), nil
		for _, e := range n.Edges {
			was := e.To
			e.To = renamed(n, "edges", was)
			if e.To == was || !slices.ContainsFunc(n.Edges, sameAs(e)) {
				now.Edges = append(now.Edges, e)
			}
		}
		if differing(n, &now) != nil {
			changed[n.Path] = &now
		}
	}
	for _, rule := range d.plan().Rules.Sound {
		now := rewrite(rule, func(key string, p plan.Pattern) []plan.Pattern {
			if id, ok := strings.CutPrefix(string(p), nodePrefix); ok {
				if to := renamed(rule, key, plan.Ref(strings.ToLower(id))); !strings.EqualFold(string(to), id) {
					p = plan.Pattern(nodePrefix + to)
				}
			}
			return []plan.Pattern{p}
		})
		now.Nodes = nil
		for _, id := range rule.Nodes {
			now.Nodes = append(now.Nodes, renamed(rule, "nodes", id))
		}
		if differing(rule, now) != nil {
			changed[rule.Path] = now
		}
	}
	d.apply(changed)
	return moved
}

// folderOf returns the folder that a derived node with an id stood for, if its path had no dots.
func folderOf(id string) plan.Pattern { return plan.Pattern(strings.ReplaceAll(id, ".", "/") + "/") }

// followNotes keeps notes with a derived node whose folder was renamed. Notes are not
// rewritten: the node is declared in its new place, under the id that they know it by.
func (d *draft) followNotes(h *history) (moved []Path) {
	changed := edits{}
	for _, note := range d.plan().Notes.Sound {
		id := string(note.Node)
		if d.exists(id) || !d.chosen(note) || plan.CheckID(id) != nil || slices.ContainsFunc(moved, func(p Path) bool { return p.Node == id }) {
			continue
		}
		if n := d.heir(h, note, note.Node); n != nil && n.Record == nil {
			record := graph.Declare(d.Snapshot, n)[0]
			record.ID = id
			changed[plan.PathOf(record)] = record
			found := Path{Node: id, Key: "notes", Path: folderOf(id), MovedTo: record.Scope}
			moved = append(moved, found)
			d.because(plan.PathOf(record), found.String()+", and this keeps its notes with it")
		}
	}
	d.apply(changed)
	return moved
}

// heir returns the node of the folder that a derived node's has moved to since a record named it, or nil.
func (d *draft) heir(h *history, record plan.Record, id plan.Ref) *graph.Node {
	folders := h.follow(folderOf(string(id)), h.since(record), false)
	if len(folders) == 0 || !strings.HasSuffix(folders[0].Path(), "/") {
		return nil
	}
	m := graph.Of(d.Snapshot)
	if n := m.At(d.Snapshot, strings.TrimSuffix(folders[0].Path(), "/")); n != m.Root {
		return n
	}
	return nil
}
