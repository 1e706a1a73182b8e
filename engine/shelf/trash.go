package shelf

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"corbel/engine/index"
	"corbel/engine/store"
)

// Trashed is a record that was deleted. The Title of one that has none is its first line.
type Trashed struct {
	Folder string    `json:"folder"`
	ID     string    `json:"id"`
	Title  string    `json:"title"`
	Place  Place     `json:"place"`
	At     time.Time `json:"at"`
	Raw    []byte    `json:"raw"`

	// file is set for one in the trash of the hidden records.
	file string
}

// trashFolder is that of the keys of Trashed records, and in HiddenDir of their files.
const trashFolder = "trash"

// Delete moves a record to the trash. One that is hidden has a trash beside it.
func Delete[R Record](ctx context.Context, c *Change, e *Entry[R]) error {
	t := Trashed{Folder: e.Record.Folder(), ID: e.ID(), Title: e.Record.Head().Headline(), Place: e.Place, At: time.Now().UTC(), Raw: e.Raw}
	if remove(c, e); !e.hides {
		c.Records[t.key()] = t
		return nil
	}
	dir, err := HiddenDir(ctx, c.repo)
	if err != nil {
		return err
	}
	data, err := json.Marshal(t)
	c.First = append(c.First, func() error { return hide(c.repo, dir, filepath.Join(dir, t.key()+".json"), data) })
	return err
}

func (t Trashed) key() string { return path.Join(trashFolder, t.Folder, t.ID) }

// Trash lists the deleted records that a reader may see, the latest first.
func Trash(ctx context.Context, tx *store.Tx, s *index.Snapshot, reader Reader) ([]Trashed, error) {
	all, err := store.Scan[Trashed](tx, trashPrefix)
	if err != nil {
		return nil, err
	}
	dir, err := HiddenDir(ctx, s.Repo)
	if err != nil {
		return nil, err
	}
	if reader == Agent { // git may have brought a record back, which was then hidden
		all = slices.DeleteFunc(all, func(t Trashed) bool {
			name := path.Join(t.Folder, t.ID+".md")
			return s.Gate.Names(path.Join(store.Dir, name)) || s.Gate.Names(localPath(t.Folder, t.ID)) ||
				exists(filepath.Join(dir, name)) || exists(filepath.Join(dir, t.key()+".json"))
		})
	} else {
		names, _ := fs.Glob(os.DirFS(dir), trashFolder+"/*/*.json") // only a bad pattern fails
		for _, name := range names {
			t := Trashed{file: filepath.Join(dir, name)}
			data, err := os.ReadFile(t.file)
			if err == nil {
				err = json.Unmarshal(data, &t)
			}
			if err != nil {
				return nil, fmt.Errorf("read %s: %w; repair or delete it", t.file, err)
			}
			t.Place = Hidden
			all = append(all, t)
		}
	}
	slices.SortFunc(all, func(a, b Trashed) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.key(), b.key())) })
	return all, nil
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// Restore takes a record out of the trash and puts it where it was, to the byte. set is a Person's.
func Restore[R Record](ctx context.Context, c *Change, set *Set[R], t Trashed) (*Entry[R], error) {
	if set.Get(t.ID) != nil {
		return nil, fmt.Errorf("%s has a record with the id %s again, so the deleted one stays in the trash", t.Folder, t.ID)
	}
	Discard(c, t)
	return put[R](ctx, c, nil, t.ID, t.Raw, t.Place)
}

// Discard deletes a record from the trash for good.
func Discard(c *Change, t Trashed) {
	if t.file == "" {
		c.Records[t.key()] = nil
	} else {
		c.Discreet, c.Last = true, append(c.Last, func() error { return os.Remove(t.file) })
	}
}
