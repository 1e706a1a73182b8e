// Package worktree gives a run a git worktree of its own, and brings its work back to the checkout that
// it came from, its origin. Nothing that has not been applied is removed, unless a person discards it.
package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"corbel/engine/git"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/store"
)

// Prefix starts the key of each Tree in the local records.
const Prefix = "worktree/"

// ErrRefused is the cause of an error when a step may not be taken as things stand.
var ErrRefused = errors.New("refused")

func refuse(format string, args ...any) error { return phrase.Errorf(ErrRefused, format, args...) }

// Tree is a worktree that corbel has made.
type Tree struct {
	// ID is also that of the run that it was made for.
	ID string `json:"id"`
	// Path and Origin are the roots of the worktree and of the checkout that it came from.
	Path   string `json:"path"`
	Origin string `json:"origin"`
	// GitDir and OriginGitDir are relative to git's common folder, so they survive a move.
	GitDir       string    `json:"gitDir"`
	OriginGitDir string    `json:"originGitDir"`
	Created      time.Time `json:"created"`
	// Commit is the one that corbel last put its HEAD at.
	Commit string `json:"commit"`
	// Seed is the pinned git tree that it has in common with its origin. Its work is what differs from that.
	Seed string `json:"seed"`
	// Left lists the uncommitted files of the origin that did not come along.
	Left []string `json:"left,omitempty"`
	// Conflicts has those of the latest Merge, until the work is applied.
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// Applied is the time of the latest apply, and Written lists the files that it changed.
	Applied time.Time `json:"applied,omitzero"`
	Written []string  `json:"written,omitempty"`
	Removed time.Time `json:"removed,omitzero"`

	// Gone is set, when the record is read, if the folder is no longer a worktree of this clone.
	Gone bool `json:"-"`

	commonDir string
}

// Repo returns the worktree as a checkout.
func (t *Tree) Repo() git.Repo {
	return git.Repo{Root: t.Path, GitDir: filepath.Join(t.commonDir, t.GitDir), CommonDir: t.commonDir}
}

// From reports whether a checkout is the tree's origin.
func (t *Tree) From(repo git.Repo) bool { return t.OriginGitDir == repo.RelativeGitDir() }

func (t *Tree) pin(name string) string { return "worktrees/" + t.ID + "/" + name }

// locate takes the path from git's own note of it, which `git worktree move` keeps true, and which another clone lacks.
func (t *Tree) locate(repo git.Repo) {
	if t.commonDir = repo.CommonDir; t.From(repo) {
		t.Origin = repo.Root
	}
	note, err := os.ReadFile(filepath.Join(t.Repo().GitDir, "gitdir"))
	dotGit := strings.TrimSuffix(string(note), "\n")
	if err == nil && !filepath.IsAbs(dotGit) {
		dotGit = filepath.Join(t.Repo().GitDir, dotGit)
	}
	if err == nil {
		t.Path = filepath.Dir(dotGit)
		_, err = os.Stat(dotGit)
	}
	if t.Gone = err != nil || !t.Removed.IsZero(); !t.Gone {
		t.relink()
	}
}

// relink does what `git worktree repair` would once the repository has moved. A copy of the repository leaves the tree to the original.
func (t *Tree) relink() {
	dotGit := filepath.Join(t.Path, ".git")
	link, err := os.ReadFile(dotGit)
	old := strings.TrimSuffix(strings.TrimPrefix(string(link), "gitdir: "), "\n")
	if err != nil || !filepath.IsAbs(old) || !strings.HasSuffix(old, t.GitDir) {
		return
	}
	if _, err := os.Stat(old); errors.Is(err, fs.ErrNotExist) {
		_ = os.WriteFile(dotGit, []byte("gitdir: "+t.Repo().GitDir+"\n"), 0o600) // or git says what is wrong
	}
}

// idle says why a tree's files may not be taken or changed from a checkout now.
func (t *Tree) idle(tx *store.Tx, origin git.Repo) error {
	if t.Gone {
		return t.errGone()
	} else if !t.From(origin) {
		return refuse("worktree %s came from %s; do this there", t.ID, t.Origin)
	}
	open, err := run.StoredUnfinished(tx, t.Repo())
	if len(open) > 0 {
		return refuse("run %s has not finished in worktree %s; let it finish, or end it with `corbel run cancel %[1]s`", open[0].ID, t.ID)
	}
	return err
}

func (t *Tree) errGone() error {
	return refuse("the folder of worktree %s, %s, has gone; `corbel worktree clean` forgets it", t.ID, t.Path)
}
