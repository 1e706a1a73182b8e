package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/lists"
	"corbel/engine/store"
)

const (
	// maxTrees is how many worktrees corbel keeps for one repository.
	maxTrees = 50
	// includeFile names, as .gitignore does, the ignored files that a new worktree gets a copy of.
	includeFile = ".worktreeinclude"
)

var (
	validID  = lazy.Regexp(`^[a-z0-9][a-z0-9-]{0,63}$`)
	notPlain = lazy.Regexp(`[^A-Za-z0-9_]+`)
)

// Create makes a worktree, with a detached HEAD, that has the files of the desk's checkout as they are now, and its pending
// changes and nodes' stages. id is that of the run which the caller then starts there. If the id has a tree, Create returns that.
// It must not be called inside an access to the records.
func Create(ctx context.Context, desk approval.Desk, s *index.Snapshot, id string) (t *Tree, err error) {
	if !validID().MatchString(id) {
		return nil, fmt.Errorf("%q cannot be the id of a worktree", id)
	}
	if _, err := Clean(ctx, desk, s, restsFor); err != nil {
		return nil, err
	}
	var all []*Tree
	if err := desk.View(ctx, func(tx *store.Tx) (err error) {
		if t, err = Get(tx, s.Repo, id); err == nil {
			all, err = All(tx, s.Repo)
		}
		return err
	}); err != nil || t != nil && !t.Gone {
		return t, err
	} else if t != nil {
		return nil, t.errGone()
	} else if len(all) >= maxTrees {
		return nil, refuse("this repository has %d worktrees of runs; apply or discard some, and run `corbel worktree clean`", len(all))
	}
	if t, err = plant(ctx, s, id); err == nil {
		err = desk.Exclusive(ctx, func(tx *store.Tx) error {
			records := map[string]any{Prefix + id: t}
			if err := inherit(tx, s.Repo, t.Repo(), records); err != nil {
				return err
			}
			return tx.Put(records)
		})
	}
	if err != nil && t != nil {
		ctx := context.WithoutCancel(ctx)
		_ = errors.Join(t.uproot(ctx, s.Repo), s.Repo.Unpin(ctx, t.pin(""))) // git may not have come as far as making it
		return nil, fmt.Errorf("make a worktree: %w", err)
	}
	return t, err
}

// plant makes the folder. With an error, a tree is returned if there may be something to remove.
func plant(ctx context.Context, s *index.Snapshot, id string) (*Tree, error) {
	origin := s.Repo
	seed, err := capture(ctx, origin, s.Gate, "")
	if err != nil {
		return nil, err
	} else if seed.commit == "" {
		return nil, refuse("a worktree needs a commit to start from, and this repository has none; commit, or work in this checkout")
	}
	home, err := folder(origin)
	if err != nil {
		return nil, err
	}
	// git names a worktree's own folder after this one, and the local records are keyed by that name, so it must never recur.
	name := strings.TrimPrefix(notPlain().ReplaceAllString(filepath.Base(origin.Root), "-")+"-"+id, "-")
	t := &Tree{
		ID: id, Path: filepath.Join(home, name), Origin: origin.Root, OriginGitDir: origin.RelativeGitDir(), commonDir: origin.CommonDir,
		Created: time.Now().UTC(), Commit: seed.commit, Seed: seed.tree, Left: seed.left,
	}
	if _, err := os.Lstat(t.Path); err == nil { // an earlier attempt was cut off, before anyone could work there
		if err := t.uproot(ctx, origin); err != nil {
			return nil, err
		}
	}
	if err := origin.Pin(ctx, t.pin("seed"), t.Seed); err != nil {
		return nil, err
	}
	if err := administer(ctx, origin, "add", "--detach", "--no-checkout", "--", t.Path, t.Commit); err != nil {
		return t, err
	}
	made, err := git.Discover(ctx, t.Path)
	if err != nil {
		return t, err
	}
	t.GitDir = made.RelativeGitDir()
	if err := unhooked(ctx, made, "read-tree", "--reset", "-u", "--no-recurse-submodules", t.Seed); err != nil {
		return t, err
	}
	if err := unhooked(ctx, made, "reset", "--quiet"); err != nil { // what was uncommitted is so here too
		return t, err
	}
	return t, copyIncluded(ctx, origin, t.Path)
}

// folder returns where worktrees are made. A client's sandbox keeps .git read-only, and tools that walk a checkout must not meet them.
func folder(origin git.Repo) (string, error) {
	home, err := store.StateHome()
	if err != nil {
		return "", err
	}
	home = filepath.Join(home, "worktrees")
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", fmt.Errorf("make a worktree: %w", err)
	}
	if home, err = filepath.EvalSymlinks(home); err == nil && strings.HasPrefix(home, origin.Root+string(filepath.Separator)) {
		err = fmt.Errorf("worktrees would be made inside the checkout, in %s; set XDG_STATE_HOME to a folder outside it", home)
	}
	return home, err
}

// unhooked runs git with none of the repository's hooks, which are commands that nobody has granted.
func unhooked(ctx context.Context, repo git.Repo, args ...string) error {
	_, err := repo.Run(ctx, "", append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
	return err
}

// administer runs `git worktree`, one at a time: git fails if it meets a worktree that is half made or half removed.
func administer(ctx context.Context, repo git.Repo, args ...string) error {
	if err := os.MkdirAll(repo.StateDir(), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(repo.StateDir(), "worktrees.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(unhooked(ctx, repo, append([]string{"worktree"}, args...)...), lock.Unlock())
}

// copyIncluded copies the files that git ignores and that includeFile names.
func copyIncluded(ctx context.Context, origin git.Repo, dir string) error {
	if info, err := os.Lstat(filepath.Join(origin.Root, includeFile)); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // most repositories have none
	}
	named, err := origin.Run(ctx, "", "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	if err != nil || named == "" {
		return err
	}
	listed, err := origin.Files(ctx)
	if err != nil {
		return err
	}
	to, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer to.Close()
	for _, name := range git.SplitNUL(named) {
		if _, err := to.Lstat(name); err == nil || lists.InSorted(listed, name) {
			continue
		}
		if err := errors.Join(ctx.Err(), copyFile(filepath.Join(origin.Root, name), to, name)); err != nil {
			return fmt.Errorf("copy %s, which %s names: %w", name, includeFile, err)
		}
	}
	return nil
}

func copyFile(from string, to *os.Root, name string) error {
	info, err := os.Lstat(from)
	if err != nil || !storable(info) {
		return err
	}
	if err := to.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return to.Symlink(target, name)
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
