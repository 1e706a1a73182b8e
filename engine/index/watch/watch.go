// Package watch tells which paths of a checkout have changed.
package watch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// maxPending bounds the paths remembered between two flushes.
	maxPending = 20000
	// flushTimeout is how long the kernel gets to deliver a marker.
	flushTimeout = 2 * time.Second
)

// Changes is what happened since the last flush.
type Changes struct {
	// Paths, relative to the root, were written, created, removed or renamed.
	Paths map[string]bool
	// Unknown is set when more may have changed than Paths names.
	Unknown bool
}

// Watcher watches chosen folders under one root. Its methods are for one goroutine.
type Watcher struct {
	// Changed receives when there is something to flush.
	Changed chan struct{}

	root    string
	marker  string
	markers int
	notify  *fsnotify.Watcher
	dirs    map[string]bool
	arrived chan string
	done    chan struct{}

	mu      sync.Mutex // guards pending
	pending Changes
}

// New starts a watcher for root, with no folder watched yet. It writes short-lived
// marker files in scratch. The error says why watching cannot be relied on here.
func New(root, scratch string) (*Watcher, error) {
	if err := reliable(root); err != nil {
		return nil, err
	}
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("no watcher is to be had: %w", err)
	}
	if err := errors.Join(os.MkdirAll(scratch, 0o700), notify.Add(scratch)); err != nil {
		return nil, errors.Join(err, notify.Close())
	}
	w := &Watcher{
		Changed: make(chan struct{}, 1),
		root:    root,
		marker:  filepath.Join(scratch, rand.Text()),
		notify:  notify,
		dirs:    map[string]bool{},
		arrived: make(chan string, 16),
		done:    make(chan struct{}),
		pending: Changes{Paths: map[string]bool{}},
	}
	go w.collect(scratch)
	return w, nil
}

func (w *Watcher) collect(scratch string) {
	defer close(w.done)
	for {
		select {
		case event, ok := <-w.notify.Events:
			switch {
			case !ok:
				return
			case strings.HasPrefix(event.Name, w.marker) && event.Has(fsnotify.Create):
				offer(w.arrived, event.Name)
			case !strings.HasPrefix(event.Name, scratch):
				name, inside := strings.CutPrefix(event.Name, w.root+"/")
				w.record(name, inside)
			}
		case _, ok := <-w.notify.Errors: // such as an overflow of the kernel's queue
			if !ok {
				return
			}
			w.record("", false)
		}
	}
}

func (w *Watcher) record(name string, known bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if known && len(w.pending.Paths) < maxPending {
		w.pending.Paths[name] = true
	} else {
		w.pending.Unknown = true
	}
	offer(w.Changed, struct{}{})
}

func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// Flush returns every change that finished before the call began. A folder that
// was moved or replaced is no longer watched afterwards, nor is any under it.
func (w *Watcher) Flush() Changes {
	complete := w.catchUp()
	w.mu.Lock()
	changes := w.pending
	w.pending = Changes{Paths: map[string]bool{}}
	w.mu.Unlock()

	lost := changes.Unknown || !complete
	changes.Unknown = lost
	for name := range changes.Paths {
		changes.Unknown = changes.Unknown || w.dirs[name]
	}
	if changes.Unknown {
		w.forget(func(dir string) bool {
			for dir != "." && !changes.Paths[dir] {
				dir = filepath.Dir(dir)
			}
			return lost || dir != "."
		})
	}
	return changes
}

// catchUp creates a marker file and waits for its event. The kernel keeps one
// ordered queue for all of a watcher's folders, so earlier events have then arrived.
func (w *Watcher) catchUp() bool {
	w.markers++
	marker := fmt.Sprint(w.marker, "-", w.markers)
	if os.WriteFile(marker, nil, 0o600) != nil {
		w.renewScratch()
		return false
	}
	defer os.Remove(marker)
	timeout := time.After(flushTimeout)
	for {
		select {
		case name := <-w.arrived:
			if name == marker {
				return true
			}
		case <-timeout:
			w.renewScratch()
			return false
		}
	}
}

// renewScratch mends a scratch folder that was removed or replaced. Until that
// succeeds, each flush reports unknown changes.
func (w *Watcher) renewScratch() {
	_ = os.Mkdir(filepath.Dir(w.marker), 0o700)
	_ = w.notify.Add(filepath.Dir(w.marker))
}

// Watch watches exactly dirs, which are relative to the root, and reports whether
// any is new. Changes made in a new folder before the call are never reported.
func (w *Watcher) Watch(dirs map[string]bool) (added bool, err error) {
	w.forget(func(dir string) bool { return !dirs[dir] })
	for dir := range dirs {
		if w.dirs[dir] {
			continue
		}
		switch err := w.notify.Add(filepath.Join(w.root, dir)); {
		case err == nil:
			w.dirs[dir], added = true, true
		case errors.Is(err, syscall.ENOSPC):
			return added, errors.New("the system's limit on watched folders (fs.inotify.max_user_watches) is reached")
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.ENOTDIR):
			return added, fmt.Errorf("watch %s: %w", dir, err)
		}
	}
	return added, nil
}

func (w *Watcher) forget(match func(dir string) bool) {
	for dir := range w.dirs {
		if match(dir) {
			_ = w.notify.Remove(filepath.Join(w.root, dir)) // the kernel drops the watch of a deleted folder itself
			delete(w.dirs, dir)
		}
	}
}

// Close stops the watcher.
func (w *Watcher) Close() error {
	err := w.notify.Close()
	<-w.done
	return err
}
