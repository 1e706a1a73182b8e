// Package workspace opens checkouts and supplies their indexes and stores. It decides nothing.
package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"corbel/engine/git"
	"corbel/engine/history"
	"corbel/engine/index"
	"corbel/engine/semantic"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// Workspace is one open checkout.
type Workspace struct {
	Repo    git.Repo
	Index   *index.Index
	History *history.Log
	// Cache is shared with the repository's other checkouts. It is nil, which is
	// a cache that holds nothing, if CacheErr is set.
	Cache    *store.Cache
	CacheErr error
	// Records is shared with the repository's other checkouts.
	Records *store.Records
	Shelf   *shelf.Shelf
	// Semantic does nothing unless a person has turned it on.
	Semantic *semantic.Index

	root       os.FileInfo
	repository *Repository
}

// Other returns the workspace of any checkout of the same repository.
func (w *Workspace) Other(repo git.Repo) (*Workspace, error) { return w.repository.Checkout(repo) }

// IndexOf returns the index of any checkout of the same repository.
func (w *Workspace) IndexOf(repo git.Repo) (*index.Index, error) {
	other, err := w.Other(repo)
	if err != nil {
		return nil, err
	}
	return other.Index, nil
}

func (w *Workspace) close() error {
	w.Semantic.Close()
	return w.Index.Close()
}

// Options say how a repository is opened.
type Options struct {
	// Build is the id of this build of corbel, which keys the cache.
	Build string
	// Watch keeps the indexes current between calls, for a process that lives long.
	Watch bool
	// Sole keeps the records open between calls, for the process that all others go through.
	Sole bool
}

// Repository holds what the worktrees of one repository share. It is safe for concurrent use.
type Repository struct {
	options  Options
	cacheDir string
	records  *store.Records
	encoder  *semantic.Encoder

	mu       sync.Mutex // guards the rest
	cache    *store.Cache
	cacheErr error
	// cacheLock is the cache's lock file. It is held open, so no later file has its identity.
	cacheLock os.FileInfo
	// open is nil once the repository is closed.
	open map[git.Repo]*Workspace
}

// Open opens the repository of a checkout. If the cache is held by another
// process or is read-only, it does not wait, and indexes in memory.
func Open(repo git.Repo, options Options) *Repository {
	r := &Repository{options: options, cacheDir: filepath.Join(repo.StateDir(), "index"), open: map[git.Repo]*Workspace{}}
	r.records = store.OpenRecords(filepath.Join(repo.StateDir(), "records"), options.Sole)
	r.encoder = semantic.NewEncoder(repo)
	r.openCache()
	return r
}

// Records returns the local records, without opening a checkout.
func (r *Repository) Records() *store.Records { return r.records }

func (r *Repository) openCache() {
	if r.cache, r.cacheErr = store.OpenCache(r.cacheDir, r.options.Build); r.cacheErr == nil {
		r.cacheLock, _ = r.statCacheLock() // without it, the cache's loss goes unnoticed
	}
}

func (r *Repository) statCacheLock() (os.FileInfo, error) {
	return os.Stat(filepath.Join(r.cacheDir, "LOCK"))
}

// RetryCache opens the cache if that failed before. If it now succeeds, every
// workspace is closed, to be opened again with it; so none may be in use.
func (r *Repository) RetryCache() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.cacheErr == nil || r.open == nil {
		return
	}
	if r.openCache(); r.cacheErr == nil {
		_ = r.closeWorkspaces() // they held nothing but memory
	}
}

// CacheGone reports whether the open cache has been deleted or replaced on disk.
func (r *Repository) CacheGone() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	now, err := r.statCacheLock()
	return r.cacheLock != nil && (err != nil || !os.SameFile(now, r.cacheLock))
}

// Checkout returns the workspace of one of the repository's checkouts, and closes
// any whose folder has gone or been replaced.
func (r *Repository) Checkout(repo git.Repo) (*Workspace, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open == nil {
		return nil, errors.New("the repository is closed")
	}
	for key, w := range r.open {
		if now, err := os.Stat(key.Root); err != nil || !os.SameFile(now, w.root) {
			_ = w.close() // nobody is left to tell
			delete(r.open, key)
		}
	}
	if w := r.open[repo]; w != nil {
		return w, nil
	}
	root, err := os.Stat(repo.Root)
	if err != nil {
		return nil, err
	}
	if writes, _ := store.Unfinished(repo); writes != nil {
		// Where this fails, as in a sandbox, snapshots still show the whole change, and the next write tries again.
		_ = r.records.Exclusive(context.Background(), func(*store.Tx) error { return store.Recover(repo) })
	}
	x, err := index.Open(repo, r.cache, r.options.Watch)
	if err != nil {
		return nil, err
	}
	sh := &shelf.Shelf{Repo: repo, Index: x, Records: r.records}
	r.open[repo] = &Workspace{
		Repo: repo, Index: x, History: history.Open(repo, r.cache), Cache: r.cache, CacheErr: r.cacheErr, Records: r.records,
		Shelf: sh, Semantic: semantic.Open(r.encoder, x, sh), root: root, repository: r,
	}
	return r.open[repo], nil
}

// Close closes every workspace and saves the cache.
func (r *Repository) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.closeWorkspaces()
	r.open = nil
	r.encoder.Close()
	return errors.Join(err, r.cache.Close(), r.records.Close())
}

func (r *Repository) closeWorkspaces() (err error) {
	for _, w := range r.open {
		err = errors.Join(err, w.close())
	}
	clear(r.open)
	return err
}
