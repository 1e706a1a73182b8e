package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/audit"
	"corbel/engine/names"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// Visibility is the name of the deciding command that also shows the hidden records.
const Visibility = "visibility"

var visibilityAct = Act{
	Name: Visibility, Words: "[RECORD [LEVEL]]", Summary: "List the hidden todos and memories, or say who may be given one",
	prepare: func(ctx context.Context, c *call, tx *store.Tx, words []string) (string, approval.Effect, error) {
		var level shelf.Visibility
		if len(words) > 3 && words[0] == "new" {
			if err := level.UnmarshalText([]byte(words[1])); err != nil {
				return "", approval.Effect{}, err
			}
			return audit.AddHidden(ctx, c.Snapshot, strings.ToLower(words[2]), c.newID(), strings.Join(words[3:], " "), level)
		}
		if len(words) != 2 || words[0] == "new" || strings.TrimSpace(words[1]) == "" {
			return "", approval.Effect{}, fmt.Errorf("visibility takes a record and one of %s; or new, one of those, todo or memory, and a text", strings.Trim(fmt.Sprint(shelf.Visibilities), "[]"))
		}
		if slices.Contains(shelf.Visibilities, shelf.Visibility(words[0])) {
			words = []string{words[1], words[0]}
		}
		if err := level.UnmarshalText([]byte(words[1])); err != nil {
			return "", approval.Effect{}, err
		}
		all, err := audit.ReadRecords(ctx, tx, c.workspace.Shelf, c.Snapshot, shelf.Person)
		if err != nil {
			return "", approval.Effect{}, err
		}
		return all.SetVisibility(ctx, tx, c.Snapshot, words[0], level)
	},
}

// made names the hidden record that a step has added, or returns "". Its id is not known before the person agrees.
func (c *call) made(r Deciding) string {
	if r.Act != Visibility || r.Hash == "" || len(r.Words) < 4 {
		return ""
	}
	return strings.ToLower(r.Words[2]) + ":" + c.newID()
}

var attachAct = Act{
	Name: "attach", Words: "[run:ID] RECORD...|off", Summary: "Give todos or memories, even human-only ones, to a run's agent",
	prepare: func(ctx context.Context, c *call, tx *store.Tx, words []string) (string, approval.Effect, error) {
		id := ""
		if i := slices.IndexFunc(words, func(word string) bool { return names.Is("run", word) }); i >= 0 {
			id, words = runID(words[i]), slices.Concat(words[:i], words[i+1:])
		}
		if len(words) == 0 {
			return "", approval.Effect{}, errors.New("attach takes todos and memories, such as memory:k3f9x2ab, or off")
		} else if len(words) == 1 && words[0] == "off" {
			words = nil
		}
		all, err := audit.ReadRecords(ctx, tx, c.workspace.Shelf, c.Snapshot, shelf.Person)
		if err != nil {
			return "", approval.Effect{}, err
		}
		return all.Attach(ctx, tx, c.Snapshot, id, words)
	},
}
