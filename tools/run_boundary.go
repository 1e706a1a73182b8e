package tools

import (
	"context"
	"errors"

	"corbel/engine/approval"
	"corbel/engine/names"
	"corbel/engine/run"
	"corbel/engine/store"
)

var boundaryAct = Act{
	Name: "boundary", Words: "[run:ID] PATH...|node:ID...|off", Summary: "Keep a run's edits within some paths",
	prepare: func(ctx context.Context, c *call, tx *store.Tx, words []string) (string, approval.Effect, error) {
		var id string
		var nodes, paths []string
		off := false
		for _, word := range words {
			switch {
			case names.Is("run", word):
				id = runID(word)
			case names.Is("node", word), names.Is("flow", word):
				nodes = append(nodes, word)
			case word == "off":
				off = true
			default:
				paths = append(paths, word)
			}
		}
		if off == (len(nodes)+len(paths) > 0) {
			return "", approval.Effect{}, errors.New("boundary takes the paths and nodes that a run may edit, or off")
		}
		subject, err := c.runSubject(nodes, paths)
		if err != nil {
			return "", approval.Effect{}, err
		}
		return run.Confine(ctx, tx, c.Snapshot, id, subject)
	},
}
