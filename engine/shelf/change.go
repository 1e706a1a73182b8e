package shelf

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Change gathers changes to records, and writes nothing itself. Carry its Effect out in the
// Exclusive that read the records, by Desk.Apply or as a decision. Change each record once.
// The Effect is Discreet if a record is or was hidden.
type Change struct {
	approval.Effect
	repo git.Repo
}

// Begin returns an empty change. Its Records is not nil.
func Begin(repo git.Repo) *Change { return &Change{approval.Effect{Records: map[string]any{}}, repo} }

// Put stores a record in place of old, which is nil for a new one, and returns its entry. Of old's file it keeps all that
// has not changed. A record whose visibility hides it goes to Hidden, whatever place is given.
func Put[R Record](ctx context.Context, c *Change, old *Entry[R], record R, place Place) (*Entry[R], error) {
	var was []byte
	if old != nil {
		was = old.Raw
	}
	raw, err := plan.Render(was, record)
	if err != nil {
		return nil, err
	}
	return PutRaw(ctx, c, old, record.Head().ID, raw, place)
}

// PutRaw is Put for a record's whole file.
func PutRaw[R Record](ctx context.Context, c *Change, old *Entry[R], id string, raw []byte, place Place) (*Entry[R], error) {
	if err := plan.CheckID(id); err != nil && old == nil {
		return nil, err
	} else if place == Hidden && !parse[R](id+".md", raw, Local).hides {
		return nil, fmt.Errorf("a record that agents may see is %s or %s", Shared, Local)
	}
	return put(ctx, c, old, id, raw, place)
}

// put also takes what only an edit by hand gives: an odd id, or a hidden file with no visibility.
func put[R Record](ctx context.Context, c *Change, old *Entry[R], id string, raw []byte, place Place) (*Entry[R], error) {
	var none R
	folder, file := none.Folder(), id+".md"
	if len(raw) > MaxSize {
		return nil, fmt.Errorf("the record would take %d bytes and the limit is %d", len(raw), MaxSize)
	} else if old != nil {
		file = path.Base(old.Record.Head().Path)
	}
	if place == Hidden || parse[R](file, raw, Local).hides {
		place, c.Discreet = Hidden, true
	}
	var was []byte
	if old != nil && old.Place == place {
		was = old.Raw
	} else if old != nil {
		remove(c, old)
	}
	name := path.Join(store.Dir, folder, file)
	switch place {
	case Shared:
		if old != nil && old.Place == Hidden {
			was = shadowed(c.repo, name)
		}
		c.Writes = append(c.Writes, store.Write{Path: name, Before: was, After: raw})
	case Local:
		name = localPath(folder, id)
		c.Records[localKey(folder, id)], c.Records[versionKey(folder)] = stored{id, string(raw)}, rand.Text()
	default:
		dir, err := HiddenDir(ctx, c.repo)
		if err != nil {
			return nil, err
		}
		name = filepath.Join(dir, folder, file)
		c.First = append(c.First, func() error {
			if now, err := os.ReadFile(name); err == nil && !bytes.Equal(now, was) && !bytes.Equal(now, raw) {
				return fmt.Errorf("%s %w it was read", name, store.ErrStale)
			}
			return hide(c.repo, dir, name, raw)
		})
	}
	return parse[R](name, raw, place), nil
}

func remove[R Record](c *Change, e *Entry[R]) {
	c.Discreet = c.Discreet || e.hides
	switch h := e.Record.Head(); e.Place {
	case Shared:
		c.Writes = append(c.Writes, store.Write{Path: h.Path, Before: e.Raw})
	case Local:
		c.Records[localKey(e.Record.Folder(), h.ID)], c.Records[versionKey(e.Record.Folder())] = nil, rand.Text()
	default:
		c.Last = append(c.Last, func() error { return os.Remove(h.Path) })
	}
}
