package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/names"
	"corbel/engine/session"
	"corbel/engine/store"
	"corbel/engine/todo"
)

// workstreamAnswer is all that one workstream has gathered.
type workstreamAnswer struct {
	Name     string                  `json:"name"`
	Todos    lists.Part[todoBrief]   `json:"todos"`
	Memories lists.Part[memory.Card] `json:"memories"`
	sessionsAnswer
}

// inspectWorkstream returns nil for a target that names no workstream.
func (c *call) inspectWorkstream(ctx context.Context, target string, limit int) (answer, error) {
	name, ok := strings.CutPrefix(strings.TrimSpace(target), "workstream:")
	if !ok || c.File("workstream") != nil {
		return nil, nil
	} else if name = string(todo.WorkstreamOf(name)); name == "" {
		return nil, errors.New("give a workstream's name; todo list shows the largest")
	}
	board, err := c.todos(ctx)
	if err != nil {
		return nil, err
	}
	set, err := c.memories(ctx)
	if err != nil {
		return nil, err
	}
	memories, err := memory.List(c.Snapshot, set, memory.Filter{Scope: []string{"workstream:" + name}})
	if err != nil {
		return nil, err
	}
	todos := lists.Keep(todo.Ranked(board.Set), func(e *todo.Entry) bool { return string(e.Record.Workstream) == name })
	a := &workstreamAnswer{Name: name, Todos: c.todoBriefs(board, todos, limit), Memories: c.cards(memories, limit)}
	err = c.desk().View(ctx, func(tx *store.Tx) error {
		all, err := session.InWorkstream(tx, c.Snapshot, name, limit+1)
		a.sessionsAnswer = *c.sessionList(all, limit)
		return err
	})
	if err != nil || len(todos)+len(memories)+len(a.Sessions) > 0 {
		return a, outOfReach(err, "inspect")
	}
	var known []string
	for _, stream := range todo.OpenWorkstreams(board.Set) {
		known = append(known, c.screen(stream.Name))
	}
	if near := names.Nearest(name, slices.Values(known), 1); len(near) > 0 {
		return nil, fmt.Errorf("no workstream %q; %s", name, names.Closest(near))
	}
	return nil, fmt.Errorf("no workstream %q; todo list shows the largest", name)
}

func (a *workstreamAnswer) write(p *page) {
	p.line("Workstream %s.", printable(a.Name))
	writeTodos(p, "Todos", a.Todos, "raise limit")
	if len(a.Sessions) > 0 {
		p.heading("Sessions, the latest first:")
		a.sessionsAnswer.write(p)
	}
	writeCounted(p, "Memory", a.Memories, "raise limit", writeCard)
}
