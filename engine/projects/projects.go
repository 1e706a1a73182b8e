// Package projects knows the repositories that corbel is used in on this machine, and which of them a person has linked.
package projects

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"corbel/engine/disk"
	"corbel/engine/git"
	"corbel/engine/store"
)

// Project is a clone of a repository, with all its worktrees.
type Project struct {
	// Root is the checkout that answers for it.
	Root string `json:"root"`
	// CommonDir is git's, and tells one project from another.
	CommonDir string `json:"commonDir"`
}

// Of returns the project of a checkout. Its main worktree answers for it, if it has one.
func Of(repo git.Repo) Project {
	if filepath.Base(repo.CommonDir) == ".git" && repo.GitDir != repo.CommonDir {
		if _, err := os.Stat(filepath.Join(repo.CommonDir, "index")); err == nil { // a bare repository has none
			return Project{filepath.Dir(repo.CommonDir), repo.CommonDir}
		}
	}
	return Project{repo.Root, repo.CommonDir}
}

func (p Project) stateDir() string { return git.Repo{CommonDir: p.CommonDir}.StateDir() }

// fileName names the file that stands for a project, on the list and in a link.
func (p Project) fileName() string { return store.Digest(p.CommonDir)[:16] + ".json" }

// gone reports whether a file is known not to exist.
func gone(name string) bool {
	_, err := os.Stat(name)
	return errors.Is(err, fs.ErrNotExist)
}

func registry() (string, error) {
	home, err := store.StateHome()
	return filepath.Join(home, "projects"), err
}

// entry is the file that lists a project. With one each, no two processes change the same.
func (p Project) entry() (string, error) {
	dir, err := registry()
	return filepath.Join(dir, p.fileName()), err
}

// Register lists a repository in which corbel has its state folder. It writes only the first time.
func Register(repo git.Repo) error {
	p := Of(repo)
	name, err := p.entry()
	if err != nil || gone(p.stateDir()) {
		return err
	}
	var known Project
	if disk.ReadJSON(name, &known) == nil && !gone(known.Root) {
		return nil
	}
	return writeJSON(name, p)
}

// Forget takes a repository off the list, until it is used again.
func Forget(repo git.Repo) error {
	name, err := Of(repo).entry()
	if err != nil || gone(name) {
		return nil //nolint:nilerr // with no home, there is no list
	}
	return os.Remove(name)
}

// All lists the projects in order of path. It forgets those that have gone, or have lost their state folder.
func All() (all []Project, err error) {
	dir, err := registry()
	if err != nil {
		return nil, err
	}
	names, _ := fs.Glob(os.DirFS(dir), "*.json") // only a bad pattern fails
	for _, name := range names {
		var p Project
		if name = filepath.Join(dir, name); disk.ReadJSON(name, &p) != nil || gone(p.Root) || gone(p.stateDir()) {
			_ = os.Remove(name) // its next use lists it again
		} else {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, byRoot)
	return all, nil
}

func byRoot(a, b Project) int { return cmp.Compare(a.Root, b.Root) }

func writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(name), 0o700)
	}
	if err != nil {
		return err
	}
	return disk.WriteFile(name, append(data, '\n'), 0o600)
}
