package store

import (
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
	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	// buildKey holds the id of the build that wrote the cache.
	buildKey = "build"
	// rebuiltKey holds the time at which it was last found damaged.
	rebuiltKey = "rebuilt"
	// rebuiltNews is how long that is worth telling.
	rebuiltNews = 24 * time.Hour
)

// Cache holds derived data that can always be computed again. No method fails:
// what cannot be read is a miss, and what cannot be written is dropped. A cache
// that is damaged, or was written by another build, is emptied. A nil *Cache
// holds nothing. It is safe for concurrent use.
type Cache struct {
	dir, build string
	lock       *pebble.Lock
	fuse       *fuse

	// mu is held for writing only to replace db, which is nil if the store is unusable.
	mu sync.RWMutex
	db *pebble.DB
	// resetting is held from the closing of db to the opening of the next.
	resetting sync.Mutex

	written, damaged atomic.Bool
	note             atomic.Value // of string
	// failing ends when Pebble cannot write in the background, as on a full disk.
	failing context.Context
	fail    context.CancelFunc
}

// OpenCache opens the cache in dir. It fails at once if another process holds
// the cache, or dir is read-only or its disk full.
func OpenCache(dir, build string) (*Cache, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("open the cache: %w", err)
	}
	lock, err := pebble.LockDirectory(dir, vfs.Default)
	if err != nil {
		return nil, fmt.Errorf("lock the cache: %w", err)
	}
	c := &Cache{dir: dir, build: build, lock: lock}
	c.failing, c.fail = context.WithCancel(context.Background())
	c.note.Store("")
	c.fuse = newFuse(c.giveUp)
	tables, _ := fs.Glob(os.DirFS(dir), "*.sst") // only a bad pattern fails
	if err := c.open(); c.fuse.err() != nil {
		_ = c.Close() // the disk's error says more
		return nil, fmt.Errorf("open the cache: %w", c.fuse.err())
	} else if err != nil {
		c.damaged.Store(true)
	} else if writer, _ := c.Get(buildKey); writer == "" && tables != nil { // the manifest has lost them
		c.damaged.Store(true)
	} else if writer != build && c.Size() > 0 {
		c.reset()
	} else if writer != build {
		c.Set(buildKey, []byte(build))
	}
	c.Repair()
	return c, nil
}

// giveUp leaves the cache holding nothing, and its files as they are.
func (c *Cache) giveUp(cause error) {
	c.note.Store("the cache could not be written (" + cause.Error() + "); once that is mended, `corbel daemon stop` takes it up again")
	c.fail()
	go c.disconnect() //nolint:errcheck // Pebble would go on trying in the background
}

func (c *Cache) disconnect() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.db != nil {
		err, c.db = c.db.Close(), nil
	}
	return err
}

func (c *Cache) open() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	options := &pebble.Options{
		Lock:               c.lock,
		Logger:             quiet{},
		FS:                 c.fuse, // without the checks of the disk's health, which run on a timer
		FormatMajorVersion: pebble.FormatNewest,
		// A crash loses the latest writes, which are then computed again.
		DisableWAL:            true,
		DisableTableStats:     true,
		MemTableSize:          16 << 20,
		L0CompactionThreshold: 16,
		L0StopWritesThreshold: 1000,
		EventListener: &pebble.EventListener{
			DataCorruption: func(pebble.DataCorruptionInfo) { c.damaged.Store(true) },
			BackgroundError: func(err error) {
				if !pebble.IsCorruptionError(err) {
					c.fuse.try(func() error { return err })
				}
			},
		},
	}
	options.Experimental.CompactionScheduler = unscheduled()
	options.ApplyCompressionSettings(func() pebble.DBCompressionSettings { return pebble.DBCompressionNone })
	return surviving(func() (err error) { c.db, err = pebble.Open(c.dir, options); return err })
}

// reset empties the cache, keeping its lock.
func (c *Cache) reset() {
	c.resetting.Lock()
	defer c.resetting.Unlock()
	_ = c.disconnect() // the files are about to go
	entries, err := os.ReadDir(c.dir)
	for _, entry := range entries {
		if entry.Name() != "LOCK" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.dir, entry.Name())))
		}
	}
	if err = errors.Join(err, c.open()); err != nil {
		c.note.Store("the cache is unusable: " + err.Error())
	}
	c.Set(buildKey, []byte(c.build))
}

// Repair empties the cache if damage has been seen, and reports whether it did.
func (c *Cache) Repair() bool {
	if c == nil || !c.damaged.Swap(false) || c.failing.Err() != nil { // what was not written looks like damage
		return false
	}
	c.reset()
	c.Set(rebuiltKey, []byte(time.Now().Format(time.RFC3339)))
	return true
}

// Note describes the latest trouble with the cache, or is empty.
func (c *Cache) Note() string {
	if c == nil {
		return ""
	}
	if note := c.note.Load().(string); note != "" {
		return note
	}
	rebuilt, _ := c.Get(rebuiltKey)
	if at, err := time.Parse(time.RFC3339, rebuilt); err == nil && time.Since(at) < rebuiltNews {
		return "the cache was damaged, and was rebuilt from the checkout at " + at.Format("2006-01-02 15:04")
	}
	return ""
}

// use calls f with the store, if there is one. An error from f counts as damage.
func (c *Cache) use(f func(*pebble.DB) error) {
	if c == nil {
		return
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.db == nil {
		return
	}
	if err := f(c.db); err != nil && !errors.Is(err, pebble.ErrNotFound) {
		c.damaged.Store(true)
	}
}

// Get returns the value of key.
func (c *Cache) Get(key string) (value string, ok bool) {
	c.use(func(db *pebble.DB) error {
		data, closer, err := db.Get([]byte(key))
		if err != nil {
			return err
		}
		value, ok = string(data), true
		return closer.Close()
	})
	return value, ok
}

// Set stores a value.
func (c *Cache) Set(key string, value []byte) {
	c.write(func(db *pebble.DB) error { return db.Set([]byte(key), value, pebble.NoSync) })
}

// Delete removes a key.
func (c *Cache) Delete(key string) {
	c.write(func(db *pebble.DB) error { return db.Delete([]byte(key), pebble.NoSync) })
}

func (c *Cache) write(f func(*pebble.DB) error) {
	if c != nil && c.failing.Err() == nil { // writes would pile up in memory and then block
		c.written.Store(true)
		c.use(f)
	}
}

// Scan returns the entries whose keys start with prefix, by the rest of their
// keys. With keysOnly set, the values are empty.
func (c *Cache) Scan(prefix string, keysOnly bool) map[string]string {
	found := map[string]string{}
	c.use(func(db *pebble.DB) error {
		it, err := db.NewIter(&pebble.IterOptions{LowerBound: []byte(prefix), UpperBound: []byte(prefix + "\xff\xff\xff\xff")})
		if err != nil {
			return err
		}
		for it.First(); it.Valid(); it.Next() {
			value := ""
			if !keysOnly {
				value = string(it.Value())
			}
			found[string(it.Key()[len(prefix):])] = value
		}
		return it.Close()
	})
	return found
}

// Size is the space that the stored entries take on disk, in bytes.
func (c *Cache) Size() (size int64) {
	c.use(func(db *pebble.DB) error {
		size = db.Metrics().Total().TablesSize
		return nil
	})
	return size
}

// Flush waits until what was written is on disk, or writing has failed.
func (c *Cache) Flush() {
	c.use(func(db *pebble.DB) error {
		if !c.written.Swap(false) {
			return nil
		}
		flushed, err := db.AsyncFlush()
		if err != nil {
			return err
		}
		select {
		case <-flushed:
		case <-c.failing.Done():
		}
		return nil
	})
}

// Close saves the cache and releases it.
func (c *Cache) Close() error {
	if c == nil {
		return nil
	}
	c.Flush()
	c.resetting.Lock()
	defer c.resetting.Unlock()
	c.fail() // no reset may follow
	return errors.Join(c.disconnect(), c.lock.Close())
}
