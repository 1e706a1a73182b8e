package index

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/store"
)

// choose returns those of git's paths that are the project's, and the folders above
// them. Git still lists the tracked files of a folder that a link has replaced; they are left out.
func (l *lister) choose(listed []string, settings *store.Settings) (paths []string, dirs map[string]bool) {
	dirs = map[string]bool{".": true}
	var unlinked func(dir string) bool
	unlinked = func(dir string) bool {
		ok, seen := dirs[dir]
		if !seen {
			info, err := os.Lstat(filepath.Join(l.repo.Root, dir))
			ok = unlinked(path.Dir(dir)) && (err != nil || info.IsDir()) // loading a file reports the error
			dirs[dir] = ok
		}
		return ok
	}
	paths = listed[:0]
	for _, name := range listed {
		if name = strings.TrimSuffix(name, "/"); settings.Indexes(name) && unlinked(path.Dir(name)) {
			paths = append(paths, name)
		}
	}
	maps.DeleteFunc(dirs, func(_ string, ok bool) bool { return !ok })
	return paths, dirs
}

// watch watches dirs, to which it adds the folders where a file of the project
// could yet appear. It reports whether any was not watched before.
func (l *lister) watch(ctx context.Context, dirs map[string]bool, settings *store.Settings) (added bool, err error) {
	if l.watcher == nil {
		return false, nil
	}
	for level := slices.Collect(maps.Keys(dirs)); len(level) > 0; {
		var unlisted []string
		for _, dir := range level {
			unlisted = append(unlisted, l.subfolders(dir, dirs, settings)...)
		}
		if level, err = l.repo.Unignored(ctx, unlisted); err != nil {
			return false, err
		}
		for _, dir := range level {
			dirs[dir] = true
		}
	}
	for _, name := range slices.Concat(declaredPaths, otherFolders, []string{""}) {
		if info, err := l.root.Lstat(path.Join(store.Dir, name)); err == nil && info.IsDir() {
			dirs[path.Join(store.Dir, name)] = true
		}
	}
	if added, err = l.watcher.Watch(dirs); err != nil {
		l.unwatched = err.Error()
		return false, l.close()
	}
	return added, nil
}

// subfolders returns the folders in dir that the settings allow and known lacks. No
// .git is watched, so it makes inputs of those that decide whether a folder is a checkout.
func (l *lister) subfolders(dir string, known map[string]bool, settings *store.Settings) (subs []string) {
	entries, _ := os.ReadDir(filepath.Join(l.repo.Root, dir)) // a folder that has gone holds nothing
	for _, entry := range entries {
		switch sub := path.Join(dir, entry.Name()); {
		case entry.Name() == ".git":
			if dir != "." {
				l.restOn(sub)
			}
		case entry.IsDir() && !known[sub] && settings.Enters(sub):
			subs = append(subs, sub)
			if _, err := l.root.Lstat(sub + "/.git"); err == nil {
				l.restOn(sub + "/.git")
			}
		}
	}
	return subs
}
