package drive

import (
	"path/filepath"

	"corbel/engine/git"
	"corbel/engine/store"
	"corbel/engine/worktree"
)

// locate follows a job's checkouts to where they are now, as the repository or the worktree may have been moved.
func (j *Job) locate(tx *store.Tx, repo git.Repo) error {
	if j.Origin, j.Dir = within(repo, j.Origin), within(repo, j.Dir); j.Tree == "" {
		return nil
	}
	t, err := worktree.Get(tx, repo, j.Tree)
	if t != nil && !t.Gone {
		j.Dir = t.Repo()
	}
	return err
}

// within returns the checkout of repo's repository that was once old.
func within(repo, old git.Repo) git.Repo {
	if old.CommonDir == "" || old.CommonDir == repo.CommonDir {
		return old
	}
	now := git.Repo{Root: old.Root, GitDir: repo.CommonDir + old.RelativeGitDir(), CommonDir: repo.CommonDir}
	if now.GitDir == repo.GitDir {
		return repo
	} else if old.CommonDir == filepath.Join(old.Root, ".git") {
		now.Root = filepath.Dir(repo.CommonDir)
	}
	return now
}
