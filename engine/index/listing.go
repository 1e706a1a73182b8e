package index

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"corbel/engine/git"
	"corbel/engine/index/watch"
	"corbel/engine/lists"
	"corbel/engine/store"
)

const (
	// maxNewFiles is the most new paths that git is asked about by name, before all are listed.
	maxNewFiles = 100
	// maxListings bounds the listings of one pass while new folders keep appearing.
	maxListings = 3
)

// lister decides which paths a pass must look at.
type lister struct {
	repo git.Repo
	root *os.Root
	// watcher is nil when every pass compares all files; unwatched then says why.
	watcher   *watch.Watcher
	unwatched string
	// inputs stamps the unwatched files that the last listing rested on. It is nil if
	// the next pass must list all files.
	inputs map[string]stamp
	// ignored holds the paths found to match an ignore rule since the last listing, such as a busy log.
	ignored map[string]bool
}

// changes returns the paths touched since the last call, and whether looking at
// those alone is enough.
func (l *lister) changes(previous *Snapshot) (touched map[string]bool, enough bool) {
	if l.watcher == nil {
		return nil, false
	}
	changes := l.watcher.Flush()
	if previous == nil || l.inputs == nil || changes.Unknown {
		return changes.Paths, false
	}
	for name, known := range l.inputs {
		if stampAt(name) != known {
			return changes.Paths, false
		}
	}
	for name := range changes.Paths {
		info, err := l.root.Lstat(name)
		if base := path.Base(name); base == ".gitignore" || base == ".git" || name == store.SettingsPath || err == nil && info.IsDir() {
			return changes.Paths, false
		}
	}
	return changes.Paths, true
}

// restOn has the next pass list all files if the one at name changes.
func (l *lister) restOn(name string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(l.repo.Root, name)
	}
	if _, known := l.inputs[name]; !known {
		l.inputs[name] = stampAt(name)
	}
}

func stampAt(name string) stamp {
	info, err := os.Stat(name)
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

// some returns those of touched that are or were files of the project, sorted.
func (l *lister) some(ctx context.Context, previous *Snapshot, touched map[string]bool) ([]string, error) {
	var known, unknown []string
	for name := range touched {
		if previous.File(name) != nil {
			known = append(known, name)
		} else if _, err := l.root.Lstat(name); err == nil && !l.ignored[name] && previous.Settings.Indexes(name) {
			unknown = append(unknown, name)
		}
	}
	added, err := l.admit(ctx, unknown)
	known = append(known, added...)
	slices.Sort(known)
	return known, err
}

// admit returns those of names that git lists, and notes those that it ignores.
func (l *lister) admit(ctx context.Context, names []string) (admitted []string, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	ask := names
	if len(ask) > maxNewFiles {
		ask = nil
	}
	listed, err := l.repo.Files(ctx, ask...)
	if err != nil {
		return nil, err
	}
	var unlisted []string
	for _, name := range names {
		if lists.InSorted(listed, name) {
			admitted = append(admitted, name)
		} else {
			unlisted, l.ignored[name] = append(unlisted, name), true
		}
	}
	// A file that went just as git looked is not ignored, and may come back.
	visible, err := l.repo.Unignored(ctx, unlisted)
	for _, name := range visible {
		delete(l.ignored, name)
	}
	return admitted, err
}

// all reads the settings, lists the project's files, and watches their folders.
func (l *lister) all(ctx context.Context) (paths []string, settings store.Settings, err error) {
	if l.watcher != nil {
		inputs, err := l.repo.ListingInputs(ctx)
		if err != nil {
			return nil, settings, err
		}
		l.inputs, l.ignored = map[string]stamp{}, map[string]bool{}
		for _, name := range append(inputs, store.SettingsPath) {
			l.restOn(name)
		}
	}
	if settings, err = store.LoadSettings(l.root); err != nil {
		return nil, settings, err
	}
	// What was written to a folder before it was watched shows only in a further listing.
	for range maxListings {
		if paths, err = l.repo.Files(ctx); err != nil {
			return nil, settings, err
		}
		var dirs map[string]bool
		paths, dirs = l.choose(paths, &settings)
		if len(paths) > MaxFiles {
			return nil, settings, fmt.Errorf("the checkout has %d files and the limit is %d; leave some out with index.exclude in %s", len(paths), MaxFiles, store.SettingsPath)
		}
		if again, err := l.watch(ctx, dirs, &settings); err != nil || !again {
			return paths, settings, err
		}
	}
	l.inputs = nil
	return paths, settings, nil
}

func (l *lister) close() error {
	watcher := l.watcher
	if l.watcher = nil; watcher == nil {
		return nil
	}
	return watcher.Close()
}
