package backup

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"corbel/engine/approval"
	"corbel/engine/disk"
	"corbel/engine/git"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// Saved describes a backup that was written. It does not tell of hidden records.
type Saved struct {
	File string `json:"file"`
	// Files counts those of .corbel, and Records the keys of the local records.
	Files   int `json:"files"`
	Records int `json:"records"`
	// Skipped has the links and special files of .corbel, which are left out.
	Skipped []string `json:"skipped,omitempty"`
}

// stampLayout names backups so that they sort by time.
const stampLayout = "20060102T150405.000Z"

// Folder returns where a repository's backups go if no file is named. Like the hidden records, it outlives the clone.
func Folder(ctx context.Context, repo git.Repo) (string, error) {
	hidden, err := shelf.HiddenDir(ctx, repo)
	return filepath.Join(filepath.Dir(filepath.Dir(hidden)), "backups", filepath.Base(hidden)), err
}

// Find returns the backup that a path names: itself, or the newest in a folder, or for "" in Folder.
// It passes over those that a restore has made.
func Find(ctx context.Context, repo git.Repo, dir string) (_ string, err error) {
	if dir == "" {
		if dir, err = Folder(ctx, repo); err != nil {
			return "", err
		}
	} else if !disk.IsFolder(dir) {
		return dir, nil
	}
	names, _ := fs.Glob(os.DirFS(dir), "[0-9]*T*Z.zip") // only a bad pattern fails
	if names == nil {
		return "", fmt.Errorf("there is no backup in %s; name a file", dir)
	}
	return filepath.Join(dir, slices.Max(names)), nil
}

func stamped() string { return time.Now().UTC().Format(stampLayout) + ".zip" }

func newName(ctx context.Context, repo git.Repo, prefix string) (string, error) {
	dir, err := Folder(ctx, repo)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, prefix+stamped()), os.MkdirAll(dir, 0o700)
}

// Save writes a backup of one moment to an absolute path, or to a new file in the folder that it names, or for "" in Folder.
// Others wait only while the files are read. A failure leaves the path as it was.
func Save(ctx context.Context, desk approval.Desk, name string) (saved Saved, err error) {
	if name == "" {
		name, err = newName(ctx, desk.Repo, "")
	} else if disk.IsFolder(name) {
		name = filepath.Join(name, stamped())
	}
	if err == nil {
		err = checkTarget(ctx, desk.Repo, name)
	}
	if err != nil {
		return saved, err
	}
	scratch, err := newScratch(desk.Repo)
	if err != nil {
		return saved, err
	}
	defer os.RemoveAll(scratch)
	var now *state
	err = desk.Exclusive(ctx, func(tx *store.Tx) (err error) {
		if now, err = readState(ctx, desk.Repo); err != nil {
			return err
		}
		return now.freeze(ctx, tx, scratch)
	})
	if err != nil {
		return saved, err
	}
	return now.save(ctx, name)
}

// checkTarget keeps a backup from agents and from git, and keeps it from taking the place of anything but a backup.
func checkTarget(ctx context.Context, repo git.Repo, name string) error {
	dir, err := filepath.EvalSymlinks(filepath.Dir(name))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no folder %s; make it first", filepath.Dir(name))
	} else if err != nil {
		return err
	}
	if root := checkoutAround(ctx, repo, dir); root != "" {
		return fmt.Errorf("%s is inside the checkout %s, where agents could read it and git commit it; name a file outside", name, root)
	}
	if info, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	} else if err == nil && info.Mode().IsRegular() {
		if archive, err := zip.OpenReader(name); err == nil {
			defer archive.Close()
			if _, err := fs.Stat(archive, manifestName); err == nil {
				return nil
			}
		}
	}
	return fmt.Errorf("%s exists and is not a backup; name another file", name)
}

// checkoutAround returns the checkout that holds a folder, if it is of this clone or of another that corbel is used in.
func checkoutAround(ctx context.Context, repo git.Repo, dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if dir == repo.Root {
			return dir
		} else if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		if other, err := git.Discover(ctx, dir); err == nil && (other.CommonDir == repo.CommonDir || disk.IsFolder(other.StateDir())) {
			return other.Root
		}
	}
	return ""
}

// newScratch makes a folder beside the local records, and clears away those that a crash has left.
func newScratch(repo git.Repo) (string, error) {
	if err := os.MkdirAll(repo.StateDir(), 0o700); err != nil {
		return "", err
	}
	left, _ := fs.Glob(os.DirFS(repo.StateDir()), "backup-*") // only a bad pattern fails
	for _, name := range left {
		name = filepath.Join(repo.StateDir(), name)
		if info, err := os.Stat(name); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(name) // it only takes room
		}
	}
	return os.MkdirTemp(repo.StateDir(), "backup-")
}
