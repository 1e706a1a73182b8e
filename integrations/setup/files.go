package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/disk"
	"corbel/engine/git"
	"corbel/integrations/settings"
)

// maxFile is the size of the largest settings file that is read.
const maxFile = 64 << 20

// resolve follows the links in path, also those to files that do not exist yet.
func resolve(path string) string {
	const maxLinks = 40
	for range maxLinks {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return target
		} else if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
			break // reading it will give the error
		}
		path = filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

// ledAstray refuses a path with a link that a repository has supplied, and that leads out of its checkout or into .git.
// The person's own links, which git does not track, may lead anywhere.
func ledAstray(path string) error {
	for link := path; link != filepath.Dir(link); link = filepath.Dir(link) {
		if info, err := os.Lstat(link); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		dir := resolve(filepath.Dir(link))
		repo, err := git.Discover(context.Background(), dir)
		if err != nil {
			continue
		}
		target, err := filepath.Rel(repo.Root, resolve(link))
		if err == nil && filepath.IsLocal(target) && !strings.HasPrefix(strings.ToLower(filepath.ToSlash(target))+"/", ".git/") {
			continue
		}
		name, _ := filepath.Rel(repo.Root, filepath.Join(dir, filepath.Base(link))) // the root is above dir
		if name = filepath.ToSlash(name); tracked(context.Background(), repo, []string{name})(name) {
			return fmt.Errorf("%s is a committed link that leads out of the checkout's files, and corbel does not follow it", name)
		}
	}
	return nil
}

// readFile returns nil for a missing file, and only for that.
func readFile(path string) ([]byte, error) {
	if err := ledAstray(path); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFile:
		return nil, fmt.Errorf("it is larger than %d MiB", maxFile>>20)
	}
	return os.ReadFile(path)
}

// writeFile replaces path atomically, or deletes it if data is nil. A file that
// exists keeps its permissions. The folders of a private file are private too.
func writeFile(path string, data []byte, private bool) error {
	if data == nil {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	mode, dirMode := fs.FileMode(0o666), fs.FileMode(0o777)
	if private {
		mode, dirMode = 0o600, 0o700
	}
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return err
	}
	return disk.WriteFile(path, data, mode)
}

// ownFolders lists the folders above path that are missing or that corbel made.
func ownFolders(path string, made []string) []string {
	var dirs []string
	for dir := filepath.Dir(path); (!Exists(dir) || slices.Contains(made, dir)) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// Holds reports whether the file at path can be read and has the entry.
func Holds(path string, edit settings.Edit) bool {
	data, err := readFile(path)
	return err == nil && settings.Holds(data, edit)
}

// Read returns the text of a file, or "" if it cannot be read.
func Read(path string) string {
	data, _ := readFile(path)
	text, _, _ := settings.Decode(data)
	return text
}

// Exists reports whether path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// SameFile reports whether two paths lead to one place, which need not exist.
func SameFile(a, b string) bool { return resolve(a) == resolve(b) }
