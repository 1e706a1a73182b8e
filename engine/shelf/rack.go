package shelf

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"sync"

	"corbel/engine/index"
	"corbel/engine/privacy"
	"corbel/engine/store"
)

// rack remembers the records of one type, so that only what has changed is read again.
type rack[R Record] struct {
	folder string
	// shared, local and hidden have the entries of each place, by path.
	shared, local, hidden map[string]*Entry[R]
	// order has the entries of all three, as of the last set.
	order []filed[R]
	// stirs and version are those of the last reading of shared and of local.
	stirs   uint64
	version string
	gate    *privacy.Gate
	sets    map[Reader]*Set[R]
	// agentsLatest and personsLatest are the Set.latest of each reader's sets.
	agentsLatest, personsLatest sync.Map
	// shadows has the ids whose other copies are not read.
	shadows map[string]bool
}

// stored is a record in the place Local.
type stored struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func localKey(folder, id string) string { return localPrefix + folder + "/" + id }
func versionKey(folder string) string   { return versionPrefix + folder }

// localPath is the path that a local record is shown under, though it has no file.
func localPath(folder, id string) string { return string(Local) + "/" + folder + "/" + id + ".md" }

func (r *rack[R]) read(ctx context.Context, tx *store.Tx, sh *Shelf, s *index.Snapshot, reader Reader) (*Set[R], error) {
	if r.gate != s.Gate {
		r.gate, r.sets = s.Gate, map[Reader]*Set[R]{}
	}
	if err := r.readShared(sh); err != nil {
		return nil, err
	}
	if err := r.readLocal(tx); err != nil {
		return nil, err
	}
	if shadows, err := shadowsOf(sh.Repo, r.folder); err != nil {
		return nil, err
	} else if !maps.Equal(shadows, r.shadows) {
		r.shadows = shadows
		clear(r.sets)
	}
	if reader == Person {
		dir, err := HiddenDir(ctx, sh.Repo)
		if err != nil {
			return nil, err
		}
		hidden, err := readFolder(dir, r.folder, Hidden, r.hidden)
		if err != nil {
			return nil, err
		}
		r.replace(&r.hidden, hidden)
	}
	if r.sets[reader] == nil {
		r.sets[reader] = r.gather(reader)
		r.sets[reader].latest = &r.agentsLatest
		if reader == Person {
			r.sets[reader].latest = &r.personsLatest
		}
	}
	return r.sets[reader], nil
}

func (r *rack[R]) replace(entries *map[string]*Entry[R], now map[string]*Entry[R]) {
	if !maps.Equal(*entries, now) {
		clear(r.sets)
	}
	*entries = now
}

// readShared shows a change to several files whole, also while it is under way.
func (r *rack[R]) readShared(sh *Shelf) error {
	dir := path.Join(store.Dir, r.folder)
	stirs, touched, complete := sh.Index.Stirred(r.stirs)
	if complete && touched == nil {
		return nil
	}
	unfinished, err := store.Unfinished(sh.Repo)
	if err != nil {
		return err
	}
	var entries map[string]*Entry[R]
	if complete && !slices.Contains(touched, dir) && !slices.Contains(touched, store.Dir) {
		entries, err = r.readAgain(sh.Repo.Root, dir, touched)
	} else {
		entries, err = readFolder(sh.Repo.Root, dir, Shared, r.shared)
	}
	if err != nil {
		return err
	}
	for _, w := range unfinished {
		if e := entries[w.Path]; path.Dir(w.Path) != dir || !w.Due(cmp.Or(e, &Entry[R]{}).Raw) {
			continue
		}
		if delete(entries, w.Path); w.After != nil {
			entries[w.Path] = parse[R](w.Path, w.After, Shared)
		}
		stirs = 0 // the entries are ahead of the files, so the next reading is a whole one
	}
	r.stirs = stirs
	r.replace(&r.shared, entries)
	return nil
}

// readAgain is readFolder for the shared records, of which only some paths can have changed.
func (r *rack[R]) readAgain(top, dir string, touched []string) (map[string]*Entry[R], error) {
	entries := map[string]*Entry[R]{}
	root, err := openFolder(top, dir)
	if root == nil {
		return entries, err
	}
	defer root.Close()
	if len(r.shared) > 0 {
		entries = maps.Clone(r.shared)
	}
	for _, name := range touched {
		if path.Dir(name) != dir {
			continue
		}
		if info, err := root.Lstat(path.Base(name)); err == nil && isRecord(info) {
			entries[name] = readFile(root, name, info, Shared, entries[name])
		} else {
			delete(entries, name)
		}
	}
	return entries, nil
}

func (r *rack[R]) readLocal(tx *store.Tx) error {
	var version string
	if tx != nil {
		if _, err := tx.Get(versionKey(r.folder), &version); err != nil {
			return err
		}
	}
	if version == r.version {
		return nil
	}
	entries := make(map[string]*Entry[R], len(r.local))
	if tx != nil {
		if err := r.scanLocal(tx, entries); err != nil {
			return err
		}
	}
	r.version = version
	r.replace(&r.local, entries)
	return nil
}

// scanLocal fills entries, and decodes only the records that have changed.
func (r *rack[R]) scanLocal(tx *store.Tx, entries map[string]*Entry[R]) (err error) {
	c, err := tx.Cursor(localKey(r.folder, ""))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	for id, ok := c.From(""); ok; id, ok = c.Next() {
		name := localPath(r.folder, id)
		if entries[name] = r.local[name]; entries[name] != nil && entries[name].sum == c.Sum() {
			continue
		}
		var one stored
		if err := c.Decode(&one); err != nil {
			return err
		}
		entries[name] = parse[R](name, []byte(one.Text), Local)
		entries[name].sum = c.Sum()
	}
	return nil
}
