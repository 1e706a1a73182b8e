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
	"corbel/engine/plan"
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

// Look asks for what only a person sees: a pack's preview, or else one record, or else all that are pinned or hidden.
type Look struct {
	Preview *audit.Ask `json:"preview,omitempty"`
	Record  string     `json:"record,omitempty"`
}

// Sight is the answer to a Look.
type Sight struct {
	Preview  *audit.Preview `json:"preview,omitempty"`
	Records  []audit.Record `json:"records"`
	Problems []plan.Problem `json:"problems,omitempty"`
	// Folder is where the hidden records are kept.
	Folder string `json:"folder,omitempty"`
}

func (c *call) look(ctx context.Context, look Look) (sight *Sight, err error) {
	sight = &Sight{}
	if ask := look.Preview; ask != nil {
		ask.Reader = shelf.Person
		sight.Preview, err = c.preview(ctx, *ask)
		return sight, err
	}
	if sight.Folder, err = shelf.HiddenDir(ctx, c.Repo); err != nil {
		return nil, err
	}
	return sight, c.desk().View(ctx, func(tx *store.Tx) error {
		all, err := audit.ReadRecords(ctx, tx, c.workspace.Shelf, c.Snapshot, shelf.Person)
		if err != nil {
			return err
		} else if look.Record == "" {
			sight.Records, sight.Problems = all.Unusual(), all.Problems()
			return nil
		}
		one, err := all.Find(look.Record)
		sight.Records = []audit.Record{one}
		return err
	})
}
