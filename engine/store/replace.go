package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/objstorage/objstorageprovider"
	"github.com/cockroachdb/pebble/v2/sstable"
	"github.com/cockroachdb/pebble/v2/vfs"
)

// Stream calls visit with records in the order of their keys, until that fails. A value is JSON, and is good only during the call.
type Stream func(visit func(key string, value []byte) error) error

// Freeze copies the records to a new folder, by hard links where it can, so it takes
// little time. The Stream reads that copy, also once the Tx has ended. The caller deletes the folder.
func (t *Tx) Freeze(dir string) (Stream, error) {
	if !t.writable {
		return nil, errView
	}
	err := surviving(func() error { return t.records.db.Checkpoint(dir, pebble.WithFlushedWAL()) })
	if err = cmp.Or(t.records.db.fault(), err); err != nil {
		return nil, fmt.Errorf("copy the local records: %w", err)
	}
	return func(visit func(string, []byte) error) error {
		return surviving(func() error { return stream(dir, visit) })
	}, nil
}

func stream(dir string, visit func(string, []byte) error) (err error) {
	listener := &pebble.EventListener{DataCorruption: func(pebble.DataCorruptionInfo) {}} // the iterator fails
	db, err := pebble.Open(dir, &pebble.Options{Logger: quiet{}, FS: vfs.Default, ReadOnly: true, DisableTableStats: true, EventListener: listener})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	it, err := db.NewIter(nil)
	if err != nil {
		return err
	}
	for it.First(); it.Valid() && err == nil; it.Next() {
		if key := string(it.Key()); !isMeta(key) {
			err = visit(key, it.Value())
		}
	}
	failure := it.Close()
	if pebble.IsCorruptionError(failure) {
		return damaged("a table cannot be read")
	}
	return errors.Join(err, failure)
}

// Prepare writes a file with which Replace makes the records those of a stream. A record
// whose key starts with one of kept will stay, unless the stream has its key.
func Prepare(file string, records Stream, kept []string) (err error) {
	out, err := vfs.Default.Create(file, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	table := sstable.NewWriter(objstorageprovider.NewFileWritable(out), sstable.WriterOptions{TableFormat: pebble.FormatVirtualSSTables.MaxTableFormat()})
	defer func() { err = errors.Join(err, table.Close()) }()
	// A table's deletions spare its own records.
	ends, from := map[string]string{metaKey: metaEnd, "\xff": ""}, "\x00"
	for _, prefix := range kept {
		ends[prefix] = prefix + "\xff"
	}
	for _, start := range slices.Sorted(maps.Keys(ends)) {
		if err := table.DeleteRange([]byte(from), []byte(start)); err != nil {
			return err
		}
		from = ends[start]
	}
	return records(func(key string, value []byte) error {
		if isMeta(key) {
			return nil
		}
		return table.Set([]byte(key), value)
	})
}

// Replace takes in a file from Prepare, wholly or not at all, across a crash too.
func (t *Tx) Replace(ctx context.Context, file string) error {
	if !t.writable {
		return errView
	}
	Step()
	if err := surviving(func() error { return t.records.db.Ingest(ctx, []string{file}) }); err != nil {
		return fmt.Errorf("replace the local records: %w", err)
	}
	// This only drops what was replaced, which Repair could not tell from the rest.
	_ = t.records.db.Compact(ctx, []byte{0}, []byte{0xff}, false)
	return t.Put(nil)
}
