package git

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Unignored returns the paths that no rule ignores. Of folders, those are the ones in which Files would list a new file.
func (r Repo) Unignored(ctx context.Context, paths []string) ([]string, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		_, err := os.Lstat(filepath.Join(r.Root, name, ".git"))
		return err == nil || path.Base(name) == ".git" || slices.Contains(dependencyDirs, path.Base(name))
	})
	if len(paths) == 0 {
		return nil, nil
	}
	ignored, err := r.checkIgnore(ctx, paths)
	return slices.DeleteFunc(paths, func(name string) bool { return ignored[name] }), err
}

// IgnoredBy returns those of names that git would ignore if the ignore files were those of a tree.
func (r Repo) IgnoredBy(ctx context.Context, tree string, names []string) (ignored map[string]bool, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	entries, err := r.Tree(ctx, tree)
	if err != nil {
		return nil, err
	}
	var files, ids []string
	for name, e := range entries {
		if path.Base(name) == ".gitignore" && e.Regular() && filepath.IsLocal(name) {
			files, ids = append(files, name), append(ids, e.ID)
		}
	}
	blobs, err := r.Blobs(ctx, ids)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "corbel-ignored-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	for i, name := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(blobs[ids[i]]), 0o600)); err != nil {
			return nil, err
		}
	}
	return r.checkIgnore(ctx, names, "-C", dir, "--git-dir="+r.GitDir, "--work-tree=.")
}

// checkIgnore returns those of names that git ignores, when it is run with some options.
func (r Repo) checkIgnore(ctx context.Context, names []string, options ...string) (map[string]bool, error) {
	// The "./" keeps a name that starts with ":" from being read as a pattern.
	out, err := r.lookUp(ctx, "./"+strings.Join(names, "\x00./")+"\x00", append(options, "check-ignore", "-z", "--no-index", "--stdin")...)
	ignored := map[string]bool{}
	for _, name := range SplitNUL(out) {
		ignored[path.Clean(name)] = true
	}
	return ignored, err
}
