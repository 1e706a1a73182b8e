package shelf

import (
	"bytes"
	"crypto/rand"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/git"
	"corbel/engine/store"
)

// The starts of the keys under which the shelf uses the local records.
const (
	localPrefix   = "shelf/"
	versionPrefix = "shelf-version/"
	trashPrefix   = trashFolder + "/"
)

// Prefixes returns the starts of all the shelf's keys in the local records.
func Prefixes() []string { return []string{localPrefix, versionPrefix, trashPrefix} }

// Census knows where each record is now. With it, older copies are brought in so
// that none shows what has since been hidden, or doubles a record that has moved.
type Census map[spot]bool

// spot is a record, as FOLDER/ID, in a place.
type spot struct {
	name  string
	place Place
}

// TakeCensus adds the local records to the files of store.Dir and of HiddenDir, named from those folders.
func TakeCensus(tx *store.Tx, shared, hidden []string) (Census, error) {
	c := Census{}
	for _, file := range shared {
		c[spot{nameOf(file), Shared}] = true
	}
	for _, file := range hidden {
		c[spot{nameOf(strings.TrimPrefix(file, trashPrefix)), Hidden}] = true
	}
	cursor, err := tx.Cursor(localPrefix)
	if err != nil {
		return nil, err
	}
	for name, ok := cursor.From(""); ok; name, ok = cursor.Next() {
		c[spot{name, Local}] = true
	}
	return c, cursor.Close()
}

func nameOf(file string) string { return strings.ToLower(strings.TrimSuffix(file, path.Ext(file))) }

func (c Census) moved(name string, from Place) bool {
	return !c[spot{name, from}] && (c[spot{name, Shared}] || c[spot{name, Local}] || c[spot{name, Hidden}])
}

// Admits reports whether an older file of store.Dir, named from that folder, may come back.
func (c Census) Admits(file string) bool { return !c.moved(nameOf(file), Shared) }

// Admit returns the value with which an older local record comes back, or nil if it must not.
func (c Census) Admit(key string, value []byte) []byte {
	if strings.HasPrefix(key, versionPrefix) { // the older version stood for other records
		return newVersion()
	} else if name, ok := strings.CutPrefix(key, localPrefix); ok && c.moved(name, Local) {
		return nil
	} else if name, ok := strings.CutPrefix(key, trashPrefix); ok && c[spot{name, Hidden}] {
		return nil
	}
	return value
}

func newVersion() []byte { return []byte(strconv.Quote(rand.Text())) }

// Renew gives new versions to the folders among all the local records, which have changed by some other way than a Change.
func Renew(records map[string][]byte) {
	for _, key := range slices.Collect(maps.Keys(records)) {
		if name, ok := strings.CutPrefix(key, localPrefix); ok {
			records[versionKey(path.Dir(name))] = newVersion()
		} else if strings.HasPrefix(key, versionPrefix) {
			records[key] = newVersion()
		}
	}
}

// Hides reports whether a record is now hidden, or is in the trash of the hidden.
func (c Census) Hides(folder, id string) bool { return c[spot{path.Join(folder, id), Hidden}] }

// Loosens reports whether a hidden record's older file is human-only while its present one is not.
func Loosens(older, present []byte) bool {
	attachable := func(raw []byte) bool {
		match := anyVisibility().FindSubmatch(raw)
		return match != nil && bytes.HasPrefix(bytes.ToLower(match[1]), []byte(HumanOnly))
	}
	return present != nil && attachable(older) && !attachable(present)
}

// PutBack writes an older file of the hidden records, named from their folder.
func PutBack(repo git.Repo, dir, name string, raw []byte) error {
	return hide(repo, dir, filepath.Join(dir, name), raw)
}
