package tools

import (
	"context"
	"fmt"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/pack"
	"corbel/engine/rank"
	"corbel/engine/todo"
)

// The most todos in a pack: pinned ones, and others.
const (
	maxPinnedTodos = 20
	maxPackTodos   = 5
)

// packTodos is a pack's share of the open todos.
type packTodos struct {
	lists.Part[todoBrief]
	section *pack.Section
}

// todosFor adds the open todos that are pinned, or on a node that was asked for or has one of the pack's
// leading files. It leaves out own, which the pack is for, and that of the caller's run. It returns nil if there are none.
func (c *call) todosFor(ctx context.Context, p *pack.Pack, focus rank.Focus, own []string) *packTodos {
	board, err := c.todos(ctx)
	if err != nil {
		p.Gaps = append(p.Gaps, "todos, as "+err.Error())
		return nil
	} else if len(board.Entries) == 0 {
		return nil
	}
	ids := focus.Nodes()
	var leading []string
	for _, n := range p.Nodes {
		ids, leading = append(ids, n.ID), append(leading, n.Owns...)
	}
	wanted := func(id string) bool {
		if n := graph.Of(c.Snapshot).Node(id); n != nil {
			return slices.Contains(ids, n.ID)
		}
		n := lens.Find(c.Snapshot, id)
		return n != nil && (slices.Contains(ids, n.ID) || slices.ContainsFunc(leading, func(path string) bool {
			file, _ := c.ID(path)
			return n.Has(file)
		}))
	}
	isOwn := func(e *todo.Entry) bool {
		claim := board.Claims[e.ID()]
		return slices.Contains(own, e.ID()) || claim.Run != "" && claim.Session == c.request.Session && claim.Checkout == c.Repo.Root
	}
	pinned := c.todoBriefs(board, slices.DeleteFunc(todo.Pinned(board.Set), isOwn), maxPinnedTodos)
	near := c.todoBriefs(board, slices.DeleteFunc(todo.On(board.Set, wanted), isOwn), maxPackTodos)
	todos := &packTodos{Part: lists.Part[todoBrief]{Total: pinned.Total + near.Total, Items: append(pinned.Items, near.Items...)}}
	if todos.Total == 0 {
		return nil
	}
	todos.section = p.AddSection(len(todos.Items), func(shown int) (gist string) {
		for _, b := range todos.Items[:shown] {
			gist += fmt.Sprintln(b.Title, b.Status, b.Priority, b.Blocked, b.Claim != nil)
		}
		return gist
	})
	return todos
}

func (t *packTodos) write(p *page) {
	if t == nil || t.section.Repeated {
		return
	}
	shown := t.section.Shown
	p.heading("Open todos here, to know of and not to do unasked (%d):", t.Total)
	for _, b := range t.Items[:shown] {
		b.writeEntry(p)
	}
	p.cut(shown, t.Total, "todo list has them all")
}
