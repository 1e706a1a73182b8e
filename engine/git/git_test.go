package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git"
	"corbel/engine/git/gittest"
)

func TestDiscover(t *testing.T) {
	repo := gittest.New(t, "-- a/b/c.txt --\n")
	repo.Commit("first")
	link, worktree := filepath.Join(t.TempDir(), "link"), filepath.Join(t.TempDir(), "other")
	if err := os.Symlink(repo.Path("a"), link); err != nil {
		t.Fatal(err)
	}
	repo.Git("worktree", "add", "--quiet", worktree)
	t.Setenv("GIT_DIR", filepath.Join(t.TempDir(), "elsewhere"))

	for _, dir := range []string{repo.Path("a/b"), link} {
		if got, err := git.Discover(t.Context(), dir); err != nil || got != repo.Repo {
			t.Errorf("from %s: got %+v, %v; want %+v", dir, got, err, repo.Repo)
		}
	}
	if got, err := git.Discover(t.Context(), worktree); err != nil || got.CommonDir != repo.CommonDir || got.GitDir == repo.GitDir || got.Root == repo.Root {
		t.Errorf("from a worktree: got %+v, %v", got, err)
	}
	if _, err := git.Discover(t.Context(), t.TempDir()); !errors.Is(err, git.ErrNoRepository) {
		t.Errorf("outside a repository: got %v", err)
	}
	t.Setenv("HOME", repo.Root)
	if _, err := git.Discover(t.Context(), repo.Path("a")); err == nil || !strings.Contains(err.Error(), "home folder") {
		t.Errorf("in a home folder: got %v", err)
	}
}

func TestFilesAndVisible(t *testing.T) {
	repo := gittest.New(t, `
-- .gitignore --
build/
*.log
-- build/forced.js --
-- build/out.js --
-- logs/a.log --
-- node_modules/kept/index.js --
-- node_modules/dep/index.js --
-- src/[é] *.ts --
-- src/other.ts --
-- :odd/x.log --
-- nested/x.go --
`)
	repo.Git("add", "--force", "build/forced.js", "node_modules/kept")
	repo.Git("init", "--quiet", "nested")
	check := func(got []string, err error) func(want ...string) {
		return func(want ...string) {
			t.Helper()
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Errorf("error %v (-want +got):\n%s", err, diff)
			}
		}
	}
	check(repo.Files(t.Context()))(".gitignore", "build/forced.js", "nested/", "node_modules/kept/index.js", "src/[é] *.ts", "src/other.ts")
	check(repo.Files(t.Context(), "src/[é] *.ts", "logs/a.log"))("src/[é] *.ts")
	check(repo.Unignored(t.Context(), []string{".git", ":odd", "build", "logs", "nested", "node_modules", "src"}))(":odd", "logs", "src")
}
