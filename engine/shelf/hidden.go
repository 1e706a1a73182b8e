package shelf

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"corbel/engine/disk"
	"corbel/engine/git"
	"corbel/engine/lazy"
	"corbel/engine/store"
)

// pointer is the file that names a clone's HiddenDir once that is in use, as its remote, its folder and the environment may change.
func pointer(repo git.Repo) string { return filepath.Join(repo.StateDir(), "hidden") }

// addressTrimmings is what differs between two addresses of one repository.
var addressTrimmings = lazy.Regexp(`^([a-z+]+://)?([^/]*@)?|(\.git)?/*$`)

// HiddenDir returns the folder of a repository's hidden records, which may not exist. It follows from
// the address of the remote origin, so that a new clone finds it, or else from the clone's own path.
func HiddenDir(ctx context.Context, repo git.Repo) (string, error) {
	if dir, err := os.ReadFile(pointer(repo)); !errors.Is(err, fs.ErrNotExist) {
		return strings.TrimSpace(string(dir)), err
	}
	identity := strings.TrimSuffix(repo.CommonDir, "/.git")
	if origin, err := repo.Run(ctx, "", "config", "--get", "remote.origin.url"); err == nil {
		identity = strings.Replace(addressTrimmings().ReplaceAllString(strings.TrimSpace(origin), ""), ":", "/", 1)
	} else if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	home, err := store.StateHome()
	return filepath.Join(home, "hidden", filepath.Base(identity)+"-"+store.Digest(identity)[:12]), err
}

// shadowsOf returns the ids of a folder's hidden records, once the clone has stored one. A copy that
// another branch, another worktree or a crash has left must not show what a person has hidden.
func shadowsOf(repo git.Repo, folder string) (map[string]bool, error) {
	dir, _ := os.ReadFile(pointer(repo)) // without it, this clone has hidden nothing
	if len(dir) == 0 {
		return nil, nil
	}
	files, err := os.ReadDir(filepath.Join(strings.TrimSpace(string(dir)), folder))
	ids := make(map[string]bool, len(files))
	for _, file := range files {
		if id, ok := strings.CutSuffix(strings.ToLower(file.Name()), ".md"); ok {
			ids[id] = true
		}
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) { // a sandbox may deny the folder
		err = nil
	}
	return ids, err
}

// shadowed returns the copy of a hidden record that a checkout has, or nil.
func shadowed(repo git.Repo, name string) []byte {
	root, err := os.OpenRoot(repo.Root)
	if err != nil {
		return nil
	}
	defer root.Close()
	raw, _ := store.ReadFile(root, name) // writing over one that cannot be read fails
	return raw
}

// hide writes a file under a repository's HiddenDir, for the user alone.
func hide(repo git.Repo, dir, name string, raw []byte) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.MkdirAll(repo.StateDir(), 0o700)); err != nil {
		return err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err != nil {
		return err
	} else if strings.HasPrefix(resolved, repo.Root+string(filepath.Separator)) {
		return fmt.Errorf("hidden records would be kept in %s, which is inside the checkout; set XDG_STATE_HOME to a folder outside it, and run `corbel daemon stop`", dir)
	}
	if err := disk.WriteFile(pointer(repo), []byte(dir+"\n"), 0o600); err != nil {
		return err
	}
	return disk.WriteFile(name, raw, 0o600)
}
