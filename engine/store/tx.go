package store

import (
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

// Lost counts the acknowledged writes that damage to the store has cost.
func (t *Tx) Lost() int64 {
	if t.records == nil {
		return 0
	}
	return t.records.meta.Lost
}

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
	if t.records == nil {
		return nil, nil
	}
	it, err := t.records.db.NewIter(&pebble.IterOptions{LowerBound: []byte(prefix), UpperBound: []byte(prefix + "\xff")})
	if err != nil {
		return nil, err
	}
	for it.First(); it.Valid(); it.Next() {
		var value T
		if err := json.Unmarshal(it.Value(), &value); err != nil {
			return nil, errors.Join(fmt.Errorf("read the record %s: %w", it.Key(), err), it.Close())
		}
		values = append(values, value)
	}
	return values, it.Close()
}

// Put stores all of the records or none, and returns once they are on disk. A nil
// value deletes its key. After a failure the Tx must not be used again.
func (t *Tx) Put(values map[string]any) error {
	if !t.writable {
		return errors.New("a view of the records cannot write")
	}
	r := t.records
	batch, next := r.db.NewBatch(), r.meta
	next.Sequence++
	err := put(batch, metaKey, next)
	for key, value := range values {
		err = errors.Join(err, put(batch, key, value))
	}
	if err != nil {
		return err
	}
	Step()
	if err := surviving(func() error { return batch.Commit(pebble.Sync) }); err != nil {
		return errors.Join(fmt.Errorf("write the local records: %w", err), r.release())
	}
	r.meta = next
	close(r.changed)
	r.changed = make(chan struct{})
	Step()
	_ = r.acknowledge() // the write stands; an older number only hides a later loss of it
	return nil
}

func put(batch *pebble.Batch, key string, value any) error {
	if value == nil {
		return batch.Delete([]byte(key), nil)
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return batch.Set([]byte(key), data, nil)
}
