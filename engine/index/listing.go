package index

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/engine/index/watch"
	"corbel/engine/store"
)

// maxNewFiles is the most new paths that git is asked about by name, before all are listed.
const maxNewFiles = 100

// lister decides which paths a pass must look at.
type lister struct {
	repo git.Repo
	root *os.Root
	// watcher is nil when every pass compares all files; unwatched then says why.
	watcher   *watch.Watcher
	unwatched string
	// inputs stamps the files outside the work tree that the last listing rested on.
	inputs map[string]stamp
	// ignored holds paths that git left out since the last listing, such as a busy log.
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
		old := previous.File(name)
		if base := path.Base(name); base == ".gitignore" || base == ".git" || err == nil && info.IsDir() || old != nil && old.Skipped == SkippedCheckout {
			return changes.Paths, false
		}
	}
	return changes.Paths, true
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
			l.ignored[name] = true
		}
	}
	if len(unknown) > 0 {
		ask := unknown
		if len(ask) > maxNewFiles {
			ask = nil
		}
		listed, err := l.repo.Files(ctx, ask...)
		if err != nil {
			return nil, err
		}
		for _, name := range unknown {
			if _, ok := slices.BinarySearch(listed, name); ok {
				known = append(known, name)
				delete(l.ignored, name)
			}
		}
	}
	slices.Sort(known)
	return known, nil
}

// all reads the settings, lists the project's files, and watches their folders.
func (l *lister) all(ctx context.Context) (paths []string, settings store.Settings, err error) {
	if l.watcher != nil {
		inputs, err := l.repo.ListingInputs(ctx)
		if err != nil {
			return nil, settings, err
		}
		l.inputs, l.ignored = map[string]stamp{}, map[string]bool{}
		for _, name := range append(inputs, filepath.Join(l.repo.Root, store.SettingsPath)) {
			l.inputs[name] = stampAt(name)
		}
	}
	if settings, err = store.LoadSettings(l.root); err != nil {
		return nil, settings, err
	}
	// What was written to a folder before it was watched shows only in a further listing.
	for again := true; again; {
		if paths, err = l.repo.Files(ctx); err != nil {
			return nil, settings, err
		}
		paths = slices.DeleteFunc(paths, func(name string) bool { return !settings.Indexes(strings.TrimSuffix(name, "/")) })
		if len(paths) > MaxFiles {
			return nil, settings, fmt.Errorf("the checkout has %d files and the limit is %d; leave some out with index.exclude in %s", len(paths), MaxFiles, store.SettingsPath)
		}
		if again, err = l.watch(ctx, paths, &settings); err != nil {
			return nil, settings, err
		}
	}
	return paths, settings, nil
}

// watch watches the folders of paths and those where a file of the project could
// yet appear. It reports whether any was not watched before.
func (l *lister) watch(ctx context.Context, paths []string, settings *store.Settings) (added bool, err error) {
	if l.watcher == nil {
		return false, nil
	}
	dirs := map[string]bool{".": true}
	for _, name := range paths {
		for dir := path.Dir(strings.TrimSuffix(name, "/")); !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	for level := slices.Collect(maps.Keys(dirs)); len(level) > 0; {
		var unlisted []string
		for _, dir := range level {
			entries, _ := fs.ReadDir(os.DirFS(l.repo.Root), dir) // a folder that has gone holds nothing
			for _, entry := range entries {
				if sub := path.Join(dir, entry.Name()); entry.IsDir() && !dirs[sub] && settings.Enters(sub) {
					unlisted = append(unlisted, sub)
				}
			}
		}
		if level, err = l.repo.Visible(ctx, unlisted); err != nil {
			return false, err
		}
		for _, dir := range level {
			dirs[dir] = true
		}
	}
	if added, err = l.watcher.Watch(dirs); err != nil {
		l.unwatched = err.Error()
		return false, l.close()
	}
	return added, nil
}

func (l *lister) close() error {
	watcher := l.watcher
	if l.watcher = nil; watcher == nil {
		return nil
	}
	return watcher.Close()
}
