package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"

	"corbel/engine/disk"
	"corbel/engine/git"
)

// ErrStale is the cause of Apply's error when a file is not as the change expects.
var ErrStale = errors.New("has changed since")

// Write changes one file under Dir. Nil stands for a file that does not exist.
type Write struct {
	Path   string `json:"path"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

// Step is called before each change to the disk. Tests end the process in it.
var Step = func() {}

func journalPath(repo git.Repo) string { return filepath.Join(repo.GitDir, "corbel", "journal.json") }

// Apply makes all of the writes or none. They are first put in a journal, so if
// the process dies, readers see them through Unfinished and Recover completes
// them. Applying them again changes nothing. Call it inside Records.Exclusive.
func Apply(repo git.Repo, writes []Write) error {
	if err := Recover(repo); err != nil {
		return err
	}
	root, err := os.OpenRoot(repo.Root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var due []Write
	for _, w := range writes {
		switch now, err := current(root, w.Path); {
		case err != nil:
			return err
		case same(now, w.After):
		case !same(now, w.Before):
			return fmt.Errorf("%s %w this change was made", w.Path, ErrStale)
		default:
			due = append(due, w)
		}
	}
	if len(due) == 0 {
		return nil
	}
	if err := writeJournal(journalPath(repo), due); err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	if err := stage(root, due); err != nil {
		for _, w := range due {
			_ = root.Remove(staged(w.Path)) // most were never made
		}
		return fmt.Errorf("nothing was written: %w", errors.Join(err, os.Remove(journalPath(repo))))
	}
	return finish(repo, root, due)
}

// Unfinished returns the writes of a change that is under way or was cut off.
func Unfinished(repo git.Repo) (writes []Write, err error) {
	data, err := os.ReadFile(journalPath(repo))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fs.ErrPermission) {
		return nil, nil // the folder may be another user's, as in a container
	} else if err == nil {
		err = json.Unmarshal(data, &writes)
	}
	if err != nil {
		return nil, fmt.Errorf("read the unfinished change in %s: %w; if that stays so, delete the file, and look at what `git status` shows in %s", journalPath(repo), err, Dir)
	}
	return writes, nil
}

// Due reports whether a file, as it is now, has yet to get the write and still may.
func (w Write) Due(now []byte) bool { return same(now, w.Before) }

// Applied reports whether any of the writes has changed its file. A file that cannot be read has not been changed.
func Applied(repo git.Repo, writes []Write) (bool, error) {
	root, err := os.OpenRoot(repo.Root)
	if err != nil {
		return false, err
	}
	defer func() { _ = root.Close() }()
	for _, w := range writes {
		if now, err := current(root, w.Path); err == nil && !w.Due(now) && same(now, w.After) {
			return true, nil
		}
	}
	return false, nil
}

// Recover completes a change that was cut off. A file that someone has edited
// since is left as it is. Call it inside Records.Exclusive.
func Recover(repo git.Repo) error {
	writes, err := Unfinished(repo)
	if writes == nil {
		return err
	}
	root, err := os.OpenRoot(repo.Root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var due []Write
	for _, w := range writes {
		now, err := current(root, w.Path)
		if err != nil {
			return err
		}
		_ = root.Remove(staged(w.Path)) // there may be none
		if w.Due(now) {
			due = append(due, w)
		}
	}
	if err := stage(root, due); err != nil {
		return fmt.Errorf("finish the last change to %s: %w", Dir, err)
	}
	return finish(repo, root, due)
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// current reads a file that may be written: one under Dir, with no link on the way.
func current(root *os.Root, name string) ([]byte, error) {
	if !fs.ValidPath(name) || !InDir(name) {
		return nil, fmt.Errorf("%q is not in %s", name, Dir)
	}
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := root.Lstat(part); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is a link or a special file, which corbel does not write through", part)
		}
	}
	data, err := ReadFile(root, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	return data, nil
}

func writeJournal(name string, writes []Write) error {
	data, err := json.Marshal(writes)
	if err != nil {
		return err
	}
	Step()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if err := disk.WriteFile(name, data, 0o600); err != nil {
		return err
	}
	return synced(os.Open(filepath.Dir(name)))
}

func staged(name string) string { return path.Join(path.Dir(name), "."+path.Base(name)+".new") }

// stage puts each new content beside its file, so that a full disk shows before any file changes.
func stage(root *os.Root, writes []Write) error {
	for _, w := range writes {
		if w.After == nil {
			continue
		}
		Step()
		if err := root.MkdirAll(path.Dir(w.Path), 0o777); err != nil {
			return err
		}
		// A repository could have a link of that name, and lead the write to .git/config.
		if err := root.Remove(staged(w.Path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := root.WriteFile(staged(w.Path), w.After, 0o666); err != nil {
			return err
		}
		Step()
		if err := synced(root.OpenFile(staged(w.Path), os.O_WRONLY, 0)); err != nil {
			return err
		}
	}
	return nil
}

func finish(repo git.Repo, root *os.Root, writes []Write) (err error) {
	dirs := map[string]bool{}
	for _, w := range writes {
		if Step(); w.After == nil {
			err = root.Remove(w.Path)
		} else {
			err = root.Rename(staged(w.Path), w.Path)
		}
		if err != nil {
			return fmt.Errorf("finish the change to %s, which the next one will try again: %w", Dir, err)
		}
		dirs[path.Dir(w.Path)], dirs[Dir], dirs["."] = true, true, true
	}
	for dir := range dirs {
		if err := synced(root.Open(dir)); err != nil {
			return err
		}
	}
	Step()
	return os.Remove(journalPath(repo))
}

func synced(file *os.File, err error) error {
	if err != nil {
		return err
	}
	return errors.Join(disk.Sync(file), file.Close())
}
