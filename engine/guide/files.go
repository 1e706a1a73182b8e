package guide

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/disk"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/store"
)

// read follows a name's links, and returns the path and the bytes of the file that they lead to. A missing file has nil.
func read(s *index.Snapshot, tracked map[string]git.Entry, name string) (string, []byte, error) {
	root, err := os.OpenRoot(s.Repo.Root)
	if err != nil {
		return "", nil, err
	}
	defer root.Close()
	const maxLinks = 8
	for range maxLinks {
		if s.Gate.Withholds(name) {
			return "", nil, fmt.Errorf("%s is a never-send file, so corbel does not read it", name)
		}
		data, target, err := readOrLink(root, name, tracked[name].Mode == git.ModeLink)
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w", name, err)
		} else if target == "" {
			return name, data, nil
		}
		next := path.Join(path.Dir(name), filepath.ToSlash(target))
		if filepath.IsAbs(target) || !isDocument(s.Repo, next) {
			return "", nil, fmt.Errorf("%s is a link to %q; corbel follows only a relative link to a Markdown document of this checkout", name, target)
		}
		name = next
	}
	return "", nil, fmt.Errorf("the links at %s go round in a circle", name)
}

// isDocument reports whether a link may lead to a path: Markdown in the checkout, in no linked folder, and neither git's nor a record.
func isDocument(repo git.Repo, name string) bool {
	dir := filepath.Join(repo.Root, path.Dir(name))
	resolved, err := filepath.EvalSymlinks(dir)
	folders := strings.Split(strings.ToLower(name), "/")
	return err == nil && resolved == dir && filepath.IsLocal(name) && !slices.Contains(folders, ".git") && folders[0] != store.Dir &&
		(strings.EqualFold(path.Ext(name), ".md") || path.Base(name) == ".cursorrules")
}

// readOrLink returns a file's bytes or a link's target. Where the system has no links, git checks one out as a file that holds its target.
func readOrLink(root *os.Root, name string, linkInGit bool) (data []byte, target string, err error) {
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, "", nil
	case err != nil:
		return nil, "", err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err = root.Readlink(name)
		return nil, target, err
	case !info.Mode().IsRegular():
		return nil, "", errors.New("it is not a regular file")
	case info.Size() > index.MaxFileSize:
		return nil, "", errors.New("it is " + index.SkippedTooLarge)
	}
	switch data, err = root.ReadFile(name); {
	case err != nil:
		return nil, "", err
	case bytes.IndexByte(data, 0) >= 0:
		return nil, "", errors.New("it is UTF-16 or binary, which agents do not read; save it as UTF-8")
	case bytes.Contains(data, []byte("\r")) && !bytes.Contains(data, []byte("\n")):
		return nil, "", errors.New("its lines end in CR alone; save it with LF or CRLF")
	case linkInGit && len(data) > 0 && !bytes.ContainsAny(data, "\r\n"):
		return nil, string(data), nil
	}
	return append([]byte{}, data...), "", nil
}

// Write brings the documents up to date. Each is replaced whole or not at all, and not if it has changed since Compose read it.
func (set *Set) Write(repo git.Repo) error {
	for _, d := range set.Documents {
		if d.Current() {
			continue
		}
		if err := d.write(filepath.Join(repo.Root, d.Path)); err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) write(file string) error {
	if now, _ := os.ReadFile(file); !bytes.Equal(now, d.Before) {
		return fmt.Errorf("write %s: %w", d.Path, index.ErrChanged)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return disk.WriteFile(file, d.After, 0o666)
}

// InUse reports whether Agents has, or has had, corbel's section.
func InUse(s *index.Snapshot) bool {
	_, data, _ := read(s, nil, Agents)
	at, err := find(string(data), agentsSection)
	return at.found || err != nil
}
