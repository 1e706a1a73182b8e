// Package gittest makes scratch repositories for tests.
package gittest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/git"
)

// Repo is a scratch repository whose methods fail the test on an error.
type Repo struct {
	git.Repo
	t testing.TB
}

// New makes a repository on branch main, with no commit, that holds the files of a txtar archive.
func New(t testing.TB, archive string) Repo {
	t.Helper()
	r := Repo{git.Repo{Root: t.TempDir()}, t}
	r.Git("init", "--quiet", "--initial-branch=main")
	var err error
	if r.Repo, err = git.Discover(t.Context(), r.Root); err != nil {
		t.Fatal(err)
	}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		r.Write(file.Name, string(file.Data))
	}
	return r
}

// Path returns the absolute path of a file.
func (r Repo) Path(name string) string { return filepath.Join(r.Root, name) }

// Write saves a file, making its folders.
func (r Repo) Write(name, text string) {
	r.t.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o755))
	r.must(os.WriteFile(r.Path(name), []byte(text), 0o644))
}

// Remove deletes a file or a folder, if it exists.
func (r Repo) Remove(name string) {
	r.t.Helper()
	r.must(os.RemoveAll(r.Path(name)))
}

// Git runs a git command and returns its output.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	settings := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "-c", "maintenance.auto=false"}
	out, err := r.Run(r.t.Context(), "", append(settings, args...)...)
	r.must(err)
	return out
}

// Commit commits everything.
func (r Repo) Commit(subject string) {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", subject)
}

func (r Repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
