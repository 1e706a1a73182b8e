package index

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"corbel/engine/git"
	"corbel/engine/store"
)

// declaredPaths are the files and folders of store.Dir that a snapshot carries.
var declaredPaths = []string{"project.json", "baseline.jsonl", "flows", "nodes", "rules", "notes"}

// otherFolders are kept for records that are no part of the plan.
var otherFolders = []string{"todos", "memory", "skills"}

// Declared holds the files in which a project states its plan and rules. They are
// not among a snapshot's Files, and no ignore rule or setting hides them.
type Declared struct {
	// Files has the bytes of each, by its path in the checkout.
	Files map[string][]byte
	// Unread says, by path, why a file or a folder could not be read.
	Unread map[string]string

	derived sync.Map
}

func newDeclared() *Declared {
	return &Declared{Files: map[string][]byte{}, Unread: map[string]string{}}
}

// IsDeclared reports whether a snapshot carries a file of store.Dir. It also takes Markdown at the top of store.Dir and of its unknown folders, which may be a record that is misplaced.
func IsDeclared(name string) bool {
	rest, ok := strings.CutPrefix(name, store.Dir+"/")
	top, inner, _ := strings.Cut(strings.ToLower(rest), "/")
	if !ok || strings.Contains("/"+rest, "/.") || slices.Contains(otherFolders, top) {
		return name == store.Dir
	}
	return slices.Contains(declaredPaths, top) || inner == "" && path.Ext(top) == "" || path.Ext(cmp.Or(inner, top)) == ".md" && !strings.Contains(inner, "/")
}

// With returns the snapshot as it would be after writes to its declared files.
func (s *Snapshot) With(writes []store.Write) *Snapshot {
	d := &Declared{Files: maps.Clone(s.Declared.Files), Unread: s.Declared.Unread}
	for _, w := range writes {
		d.put(w)
	}
	return s.Declaring(d)
}

// Declaring returns the snapshot with other declared files, such as those of another commit.
func (s *Snapshot) Declaring(d *Declared) *Snapshot {
	return &Snapshot{Repo: s.Repo, Settings: s.Settings, Gate: s.Gate, Files: s.Files, Declared: d, root: s.root, blobs: s.blobs, resolved: s.resolved, shape: s.shape, grounds: s.grounds}
}

func (d *Declared) put(w store.Write) {
	if d.Files[w.Path] = w.After; w.After == nil {
		delete(d.Files, w.Path)
	}
}

// declaredReader compares the declared files on every pass. They are few, so the watcher serves only to start a pass.
type declaredReader struct {
	last *Declared
	// settled stamps the files of last that cannot have changed without their stamp.
	settled map[string]stamp
}

// read returns the last result if nothing has changed. A change to several files shows whole or not at all.
func (r *declaredReader) read(l *lister) (*Declared, error) {
	for range maxListings {
		before := r.last
		unfinished, err := store.Unfinished(l.repo)
		if err != nil {
			return nil, err
		}
		d := r.scan(l)
		for _, w := range unfinished {
			if w.Due(d.Files[w.Path]) {
				d.put(w)
				delete(r.settled, w.Path)
			}
		}
		if before != nil && maps.EqualFunc(d.Files, before.Files, bytes.Equal) && maps.Equal(d.Unread, before.Unread) {
			break
		}
		r.last = d // a change may have begun during the scan, so look again
	}
	return r.last, nil
}

func (r *declaredReader) scan(l *lister) *Declared {
	d, known, files := newDeclared(), r.settled, reader{root: l.root}
	defer files.leave()
	r.settled = map[string]stamp{}
	var visit func(name string) error
	visit = func(name string) error {
		info, err := files.stat(name)
		switch {
		case err != nil:
		case info.IsDir():
			var entries []fs.DirEntry
			entries, err = fs.ReadDir(l.root.FS(), name)
			for _, entry := range entries {
				if sub := path.Join(name, entry.Name()); IsDeclared(sub) {
					d.note(sub, visit(sub))
				}
			}
		case !info.Mode().IsRegular():
			d.Unread[name] = SkippedLink
		case info.Size() > MaxFileSize:
			d.Unread[name] = SkippedTooLarge
		case known[name] == stampOf(info):
			d.Files[name], r.settled[name] = r.last.Files[name], known[name]
		default:
			settled := stampOf(info).settledAt(time.Now())
			raw, err := files.read(name)
			if err != nil {
				return err
			}
			if d.Files[name] = append([]byte{}, raw...); settled {
				r.settled[name] = stampOf(info)
			}
		}
		return err
	}
	d.note(store.Dir, visit(store.Dir))
	return d
}

func (d *Declared) note(name string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.Unread[name] = unreadable(err)
	}
}

// declaredIn reads the declared files of a commit.
func declaredIn(ctx context.Context, repo git.Repo, tree map[string]git.Entry) (*Declared, error) {
	ids := map[string]string{}
	for name, entry := range tree {
		if IsDeclared(name) {
			ids[name] = entry.ID
		}
	}
	sizes, err := repo.Sizes(ctx, slices.Collect(maps.Values(ids)))
	if err != nil {
		return nil, err
	}
	d := newDeclared()
	for name, id := range ids {
		size, present := sizes[id]
		if reason := entryReason(tree[name], size, present); reason != "" {
			d.Unread[name] = reason
			delete(ids, name)
		}
	}
	blobs, err := repo.Blobs(ctx, slices.Collect(maps.Values(ids)))
	for name, id := range ids {
		d.Files[name] = append([]byte{}, blobs[id]...)
	}
	return d, err
}
