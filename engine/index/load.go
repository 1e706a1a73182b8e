package index

import (
	"context"
	"encoding/hex"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"corbel/engine/lang"
	"corbel/engine/linguist"
)

// maxWorkers bounds the files that are parsed at once, and with that the memory for it.
const maxWorkers = 8

// job is one path to bring up to date.
type job struct {
	path string
	// old is the file in the previous snapshot, if any.
	old *File
	// touched is set if the watcher saw a write, whatever the stamp says.
	touched bool
	// file is the result: old if nothing changed, nil if the path is gone.
	file *File
}

// loader turns paths into Files.
type loader struct {
	root     *os.Root
	cache    fileCache
	withheld func(path string) bool
	// remembered holds the origins of an earlier process, for a first pass.
	remembered map[string]origin
	done       *atomic.Int64
	// fresh counts the files whose content was not known by their path.
	fresh atomic.Int64
}

// run does the jobs in parallel. Neighbours in jobs should share folders.
func (l *loader) run(ctx context.Context, jobs []job) error {
	return inParallel(ctx, len(jobs), func(mine iter.Seq[int]) {
		reader := reader{root: l.root}
		defer reader.leave()
		for i := range mine {
			jobs[i].file = l.load(&reader, &jobs[i])
			l.done.Add(1)
		}
	})
}

// inParallel shares the numbers below n among workers, until ctx ends.
func inParallel(ctx context.Context, n int, worker func(mine iter.Seq[int])) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, n) {
		workers.Go(func() {
			worker(func(yield func(int) bool) {
				for i := int(next.Add(1) - 1); i < n && ctx.Err() == nil && yield(i); {
					i = int(next.Add(1) - 1)
				}
			})
		})
	}
	workers.Wait()
	return ctx.Err()
}

// absentSubmodule reports whether a tracked folder is that of a submodule that is not checked out.
func (l *loader) absentSubmodule(dir string) bool {
	if _, err := l.root.Lstat(".gitmodules"); err != nil {
		return false
	}
	entries, err := fs.ReadDir(l.root.FS(), dir)
	return err == nil && len(entries) == 0
}

func (l *loader) load(r *reader, j *job) *File {
	name := j.path
	info, err := r.stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return nil
	case !usableName(name):
		return skip(j, SkippedName)
	case err != nil:
		return skip(j, unreadable(err))
	case info.IsDir():
		if _, err := l.root.Lstat(path.Join(name, ".git")); err != nil && !l.absentSubmodule(name) {
			return nil // a folder has taken a tracked file's place
		}
		return skip(j, SkippedCheckout)
	case l.withheld(name):
		return skip(j, SkippedWithheld)
	case !info.Mode().IsRegular():
		return skip(j, SkippedLink)
	case info.Size() > MaxFileSize:
		return skip(j, SkippedTooLarge)
	}

	now := stampOf(info)
	if j.old != nil && !j.touched && j.old.origin.settled && j.old.origin.stamp == now {
		return j.old
	}
	if known := l.remembered[name]; known.settled && known.stamp == now {
		if content, ok := l.cache.content(known); ok {
			return newFile(name, known, content)
		}
	}
	found := origin{stamp: now, settled: now.settledAt(time.Now())}
	raw, err := r.read(name)
	if err != nil {
		return skip(j, unreadable(err))
	}
	return l.digest(j, found, raw)
}

// digest makes the File for bytes that were just read, reusing what it can.
func (l *loader) digest(j *job, found origin, raw []byte) *File {
	found.hash = hashOf(raw)
	if j.old != nil && j.old.origin.hash == found.hash {
		same := *j.old
		same.origin.stamp, same.origin.settled = found.stamp, found.settled
		if same.origin == j.old.origin {
			return j.old
		}
		l.cache.remember(j.path, same.origin)
		return &same
	}
	if l.remembered[j.path].hash != found.hash {
		l.fresh.Add(1)
	}
	file := l.cache.fileOf(j.path, raw, found)
	l.cache.remember(j.path, file.origin)
	return file
}

// fileOf makes the File for some bytes, parsing them unless the cache knows their hash, which found holds.
func (c fileCache) fileOf(name string, raw []byte, found origin) *File {
	source, valid := decodeSource(raw)
	found.classify(name, source)
	content, ok := c.content(found)
	if !ok {
		content = c.keep(found, extract(found.ext, source, valid))
	}
	return newFile(name, found, content)
}

func usableName(name string) bool {
	return utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

func hashOf(raw []byte) string {
	sum := xxh3.Hash128(raw).Bytes()
	return hex.EncodeToString(sum[:])
}

func newFile(name string, o origin, content Content) *File {
	file := &File{Path: name, Language: o.language, Role: roleOf(name, o.language, o.generated), Content: content, origin: o}
	if o.binary {
		file.Skipped = SkippedBinary
	}
	return file
}

func skip(j *job, reason string) *File {
	if j.old != nil && j.old.Skipped == reason {
		return j.old
	}
	file := newFile(j.path, origin{language: linguist.Language(j.path, nil)}, Content{Facts: &lang.Facts{}})
	file.Skipped = reason
	return file
}

func unreadable(err error) string {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return "unreadable: " + err.Error()
}
