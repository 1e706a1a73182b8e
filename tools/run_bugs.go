package tools

import (
	"context"
	"strings"

	"corbel/engine/incident"
	"corbel/engine/phrase"
	"corbel/engine/store"
)

// bugsOf returns those that a task asks to repair, which for most is none.
func (c *call) bugsOf(ctx context.Context, task string) (bugs []incident.Bug, err error) {
	ids, isRepair := incident.Named(task)
	if !isRepair {
		return nil, nil
	}
	board, err := c.todos(ctx)
	if err != nil {
		return nil, err
	}
	err = c.desk().View(ctx, func(tx *store.Tx) (err error) {
		bugs, err = incident.Gather(tx, c.Snapshot, board.Set, ids)
		return err
	})
	return bugs, err
}

// aboutBugs returns the words and the nodes to choose a task's pack by: for a repair, those of its bugs, and their ids. They are not to be stored.
func (c *call) aboutBugs(ctx context.Context, task string) (words string, nodes, ids []string) {
	bugs, _ := c.bugsOf(ctx, task) // starting the run says what is wrong
	if bugs == nil {
		return task, nil, nil
	}
	for _, bug := range bugs {
		ids = append(ids, bug.ID())
		words += phrase.Cut(bug.Record.Words(), maxRunText/(2*len(bugs))) + "\n"
	}
	return words, incident.Nodes(c.Snapshot, bugs), ids
}

func (a *runBrief) writeBugs(p *page) {
	if a.Bugs != nil {
		p.line("It is the repair of todo:%s.", strings.Join(a.Bugs, ", todo:"))
	}
	if a.Opened != "" {
		p.line("Its failure is the bug todo:%s.", a.Opened)
	}
}
