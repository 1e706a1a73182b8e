package tools

import (
	"context"

	"corbel/engine/audit"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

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
