package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"corbel/engine/approval"
	"corbel/engine/audit"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// maxTrashed is how many deleted records are listed.
const maxTrashed = 200

type trashed struct {
	ID     string    `json:"id"`
	Title  string    `json:"title"`
	At     time.Time `json:"at"`
	Hidden bool      `json:"hidden,omitempty"`
}

// inTrash returns the deleted records of the folder that is asked for, the latest first.
func (c *call) inTrash(tx *store.Tx, s *index.Snapshot) ([]shelf.Trashed, error) {
	all, err := shelf.Trash(c.ctx, tx, s, c.reader())
	folder := c.arg("folder")
	return slices.DeleteFunc(all, func(t shelf.Trashed) bool { return t.Folder != folder }), err
}

func (c *call) trash() (any, error) {
	var all []shelf.Trashed
	err := c.desk().View(c.ctx, func(tx *store.Tx) (err error) {
		all, err = c.inTrash(tx, c.Snapshot)
		return err
	})
	return verbatim{lists.MapPart(all, maxTrashed, func(t shelf.Trashed) trashed {
		return trashed{t.ID, cmp.Or(c.screenShelved(t.Title), t.ID), t.At, t.Place == shelf.Hidden}
	})}, err
}

func (c *call) restore() (any, error) {
	return struct{}{}, c.exclusive(func(tx *store.Tx, s *index.Snapshot) (approval.Effect, error) {
		all, err := c.inTrash(tx, s)
		at := slices.IndexFunc(all, func(t shelf.Trashed) bool { return t.ID == c.arg("id") })
		if err != nil {
			return approval.Effect{}, err
		} else if at < 0 {
			return approval.Effect{}, fmt.Errorf("the trash has no %q", c.arg("id"))
		}
		change := shelf.Begin(c.Repo)
		err = audit.Restore(c.ctx, tx, c.w.Shelf, s, change, all[at])
		return change.Effect, err
	})
}
