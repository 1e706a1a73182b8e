package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/gofrs/flock"

	"corbel/engine/disk"
)

// ErrUnreachable is the cause of an error when the records cannot be opened, as in a sandbox.
var ErrUnreachable = errors.New("the local records are out of reach")

// RecordsFormat is the newest version of the local records that this build reads.
const RecordsFormat = 1

const (
	// lockPatience is how long another process may keep the records before a call gives up.
	lockPatience = 5 * time.Second
	// maxQueueing is how long a call waits in all while the records go from one process to the next.
	maxQueueing = time.Minute
	// pollEvery is how often a process that does not keep the records looks for another's writes.
	pollEvery = 250 * time.Millisecond
)

// Records holds what happened in a repository, as JSON under keys such as
// "request/ID". Nothing is made on disk before the first write, and a write is
// synced before it is acknowledged. Damaged records are neither read nor changed
// until Repair. It is safe for concurrent use.
type Records struct {
	dir  string
	lock *flock.Flock

	mu   sync.Mutex // guards the rest
	keep bool
	// db is nil while the store is not open.
	db      *opened
	meta    meta
	changed chan struct{}
}

// opened is the store from one opening to its closing.
type opened struct {
	*pebble.DB
	writing bool
	fuse    *fuse
	// lockFile is held open, so no later file has its identity.
	lockFile fs.FileInfo
	damage   atomic.Pointer[string]
}

// fault returns the reason, if any has come up, why the store must be closed.
func (o *opened) fault() error {
	if err := o.fuse.err(); err != nil { // what was not written then looks like damage
		return unwritable(err)
	} else if detail := o.damage.Load(); detail != nil {
		return damaged(*detail)
	}
	return nil
}

// OpenRecords returns the records in dir. With keep set they stay open once used,
// which suits the daemon; otherwise processes take turns.
func OpenRecords(dir string, keep bool) *Records {
	return &Records{dir: dir, keep: keep, lock: flock.New(dir + ".lock"), changed: make(chan struct{})}
}

// View calls read with the records as they are. It must not use r itself.
func (r *Records) View(ctx context.Context, read func(*Tx) error) error {
	if r.unused() {
		return read(&Tx{})
	}
	return r.use(ctx, false, func() error { return read(&Tx{records: r}) })
}

// Exclusive calls work while no other goroutine or process reads or writes the
// records, or changes a checkout's Dir. work must not use r itself.
func (r *Records) Exclusive(ctx context.Context, work func(*Tx) error) error {
	return r.use(ctx, true, func() error { return work(&Tx{records: r, writable: true}) })
}

func (r *Records) use(ctx context.Context, writing bool, work func() error) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.db != nil && (r.db.fault() != nil || r.replaced()) {
		_ = r.release() // opening it again says how things stand
	}
	if err := r.open(ctx, writing); err != nil {
		_ = r.release() // the first error says more
		return err
	}
	defer func() {
		if fault := r.db.fault(); fault != nil {
			if _ = r.release(); err != nil {
				err = fault
			}
		} else if !r.keep {
			err = errors.Join(err, r.release())
		}
	}()
	return work()
}

// replaced reports whether the open store's folder has gone, so that writes would reach no file.
func (r *Records) replaced() bool {
	now, err := os.Stat(filepath.Join(r.dir, "LOCK"))
	return err != nil || !os.SameFile(now, r.db.lockFile)
}

// open opens the store, unless it is open. It first does so only to read, since
// opening to write needs room on the disk, and deletes what damage has cut off.
func (r *Records) open(ctx context.Context, writing bool) error {
	if r.db == nil {
		if err := r.takeTurn(ctx); err != nil {
			return err
		}
		if r.meta = (meta{Format: RecordsFormat}); r.unused() {
			writing = true
		} else if err := r.connect(false); err != nil {
			return err
		} else if err := r.examine(); err != nil {
			return cmp.Or(r.db.fault(), err)
		}
	}
	if r.db != nil && (r.db.writing || !writing) {
		return nil
	}
	if err := errors.Join(r.disconnect(), os.MkdirAll(r.dir, 0o700)); err != nil {
		return unopened(r.dir, err)
	}
	return r.connect(true)
}

func recordsOptions(f *fuse) *pebble.Options {
	options := &pebble.Options{Logger: quiet{}, FS: f, FormatMajorVersion: pebble.FormatVirtualSSTables, DisableTableStats: true}
	options.Experimental.CompactionScheduler = unscheduled()
	return options
}

func (r *Records) connect(writing bool) error {
	db := &opened{writing: writing}
	abandon := func() { // Pebble would go on trying in the background
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.db == db {
			_ = r.release() // the next call tells of the cause
		}
	}
	db.fuse = newFuse(func(error) { go abandon() })
	options := recordsOptions(db.fuse)
	options.ReadOnly = !writing
	options.EventListener = &pebble.EventListener{DataCorruption: func(info pebble.DataCorruptionInfo) {
		if detail := filepath.Base(info.Path) + " cannot be read"; db.fuse.err() == nil && db.damage.CompareAndSwap(nil, &detail) {
			_ = os.WriteFile(filepath.Join(r.dir, damageName), []byte(detail), 0o600) // without it, only a call that reads there finds out
			go abandon()
		}
	}}
	if err := surviving(func() (err error) { db.DB, err = pebble.Open(r.dir, options); return err }); err != nil {
		return cmp.Or(db.fault(), unopened(r.dir, err))
	}
	r.db = db
	db.lockFile, _ = os.Stat(filepath.Join(r.dir, "LOCK")) // without it, the store is opened for each call
	return db.fault()
}

// takeTurn takes the lock, where the records can be written.
func (r *Records) takeTurn(ctx context.Context) (err error) {
	if err = os.MkdirAll(filepath.Dir(r.dir), 0o700); err == nil {
		err = r.awaitTurn(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("another process has them")
	}
	if err == nil {
		err = writable(r.dir)
	}
	if disk.Full(err) {
		return unwritable(err)
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return nil
}

// awaitTurn takes the lock. Whoever gets it sets its file's time, so that the others can tell a queue that moves from a process that keeps it.
func (r *Records) awaitTurn(ctx context.Context) error {
	taken := func() (at time.Time) {
		if info, err := os.Stat(r.lock.Path()); err == nil {
			at = info.ModTime()
		}
		return at
	}
	for began := time.Now(); ; {
		before := taken()
		patience, cancel := context.WithTimeout(ctx, lockPatience)
		_, err := r.lock.TryLockContext(patience, 5*time.Millisecond)
		if cancel(); err == nil {
			_ = os.Chtimes(r.lock.Path(), time.Time{}, time.Now()) // without it, others only give up sooner
			return nil
		} else if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil || taken().Equal(before) || time.Since(began) > maxQueueing {
			return err
		}
	}
}

// writable fails in a read-only folder, where a lock can be had but Pebble does not open.
func writable(dir string) error {
	file, err := os.OpenFile(dir+".lock", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// wrote follows a write that is on disk.
func (r *Records) wrote(now meta) {
	r.meta = now
	close(r.changed)
	r.changed = make(chan struct{})
	Step()
	_ = r.acknowledge() // the write stands; an older number only hides a later loss of it
}

func (r *Records) acknowledge() error {
	return disk.WriteFile(r.dir+".sequence", fmt.Appendln(nil, r.meta.Sequence), 0o600)
}

func (r *Records) disconnect() error {
	db := r.db
	if r.db = nil; db == nil {
		return nil
	}
	return surviving(db.Close)
}

func (r *Records) release() error { return errors.Join(r.disconnect(), r.lock.Unlock()) }

// Changed returns a channel that is closed when the records may have changed.
// Ask for it before reading what you wait for.
func (r *Records) Changed() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.keep {
		return r.changed
	}
	soon := make(chan struct{})
	time.AfterFunc(pollEvery, func() { close(soon) })
	return soon
}

// Close releases the records.
func (r *Records) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.keep = false
	return r.release()
}
