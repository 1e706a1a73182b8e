package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"
)

// Tx is access to the records, for the length of one call of View or Exclusive.
type Tx struct {
	// records is nil if none were ever written.
	records  *Records
	writable bool
}

var errView = errors.New("a view of the records cannot write")

// Get decodes the record of a key into what value points to.
func (t *Tx) Get(key string, value any) (found bool, err error) {
	if t.records == nil {
		return false, nil
	}
	data, closer, err := t.records.db.Get([]byte(key))
	if errors.Is(err, pebble.ErrNotFound) {
		return false, nil
	} else if err == nil {
		err = errors.Join(json.Unmarshal(data, value), closer.Close())
	}
	if err != nil {
		return false, fmt.Errorf("read the record %s: %w", key, err)
	}
	return true, nil
}

// Scan returns the records whose keys start with prefix, in the order of the keys.
func Scan[T any](t *Tx, prefix string) (values []T, err error) {
	c, err := t.Cursor(prefix)
	if err != nil {
		return nil, err
	}
	for ok := c.it != nil && c.it.First(); ok; ok = c.it.Next() {
		var value T
		if err := c.Decode(&value); err != nil {
			return nil, errors.Join(err, c.Close())
		}
		values = append(values, value)
	}
	return values, c.Close()
}

// Put stores all of the records or none, and returns once they are on disk. A nil
// value deletes its key. Once the disk has failed one, it fails the later ones of the Tx too.
func (t *Tx) Put(values map[string]any) error {
	if !t.writable {
		return errView
	}
	db := t.records.db
	next, own := t.records.meta.next()
	batch, err := batchOf(db.DB, own, values)
	if err = cmp.Or(db.fault(), err); err != nil {
		return err
	}
	Step()
	if err := surviving(func() error { return batch.Commit(pebble.Sync) }); err != nil {
		db.fuse.try(func() error { return err })
	}
	if err := db.fuse.err(); err != nil {
		return unwritable(err)
	}
	t.records.wrote(next)
	return nil
}

func batchOf(db *pebble.DB, all ...map[string]any) (batch *pebble.Batch, err error) {
	batch = db.NewBatch()
	for _, values := range all {
		for key, value := range values {
			err = errors.Join(err, put(batch, key, value))
		}
	}
	return batch, err
}

// Putting is called for each record that is written. Tests see in it that its kind has a frozen fixture.
var Putting = func(string, any) {}

func put(batch *pebble.Batch, key string, value any) error {
	if value == nil {
		return batch.Delete([]byte(key), nil)
	}
	Putting(key, value)
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return batch.Set([]byte(key), data, nil)
}
