package worktree

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/engine/lists"
	"corbel/engine/privacy"
	"corbel/engine/store"
)

// MaxFileSize is the most bytes in an uncommitted file that is carried to or from a worktree.
const MaxFileSize = 32 << 20

// captured is a checkout's files, stored as a git tree.
type captured struct {
	commit, tree string
	// left lists the uncommitted files that the tree lacks: secret, large or unreadable ones, and repositories.
	left []string
}

// capture stores all of store.Dir too, even where git ignores it. So it does the files of seed, a git
// tree or "", as one that git has come to ignore would otherwise seem to have been deleted.
func capture(ctx context.Context, repo git.Repo, gate *privacy.Gate, seed string) (c captured, err error) {
	if _, c.commit, err = repo.Head(ctx); err != nil {
		return c, err
	}
	status, err := repo.Run(ctx, "", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	if err != nil {
		return c, err
	}
	records, err := repo.Run(ctx, "", "ls-files", "-z", "--others", "--", store.Dir)
	if err != nil {
		return c, err
	}
	listed, err := repo.Files(ctx)
	if err != nil {
		return c, err
	}
	names := git.SplitNUL(records)
	if seed != "" && c.commit != "" {
		differences, err := repo.Differences(ctx, c.commit, seed)
		if err != nil {
			return c, err
		}
		for _, d := range differences {
			if d.Old == (git.Entry{}) && !isSubmodule(d) {
				names = append(names, d.Path)
			}
		}
	}
	for _, line := range git.SplitNUL(status) {
		if name := line[len("XY "):]; !strings.HasPrefix(line, "??") || lists.InSorted(listed, name) { // the others are installed packages
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var paths []string
	var gone []git.Difference // Freeze would refuse one that is now behind a link
	for _, name := range slices.Compact(names) {
		switch info, _ := lstat(repo, name); {
		case info == nil, info.IsDir() && !isRepository(repo, name):
			gone = append(gone, git.Difference{Path: name})
		case !storable(info), info.Size() > MaxFileSize, gate.Withholds(name) && !store.InDir(name), !readable(repo, name, info):
			c.left = append(c.left, strings.TrimSuffix(name, "/"))
		default:
			paths = append(paths, name)
		}
	}
	if c.tree, err = repo.Freeze(ctx, c.commit, paths); err != nil {
		return c, err
	}
	c.tree, err = repo.Replay(ctx, c.tree, gone)
	return c, err
}

// lstat returns what a checkout has at a path, or nil. obstacle names a file or a link that stands where a folder of the path would.
func lstat(repo git.Repo, name string) (info fs.FileInfo, obstacle string) {
	for dir := path.Dir(strings.TrimSuffix(name, "/")); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(repo.Root, dir)); err == nil && !info.IsDir() {
			obstacle = dir
		}
	}
	if obstacle == "" {
		info, _ = os.Lstat(filepath.Join(repo.Root, name)) // without it, there is none
	}
	return info, obstacle
}

func isRepository(repo git.Repo, dir string) bool {
	_, err := os.Lstat(filepath.Join(repo.Root, dir, ".git"))
	return err == nil
}

func storable(info fs.FileInfo) bool { return info.Mode().Type()&^fs.ModeSymlink == 0 }

func readable(repo git.Repo, name string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() {
		return true
	}
	file, err := os.OpenInRoot(repo.Root, name)
	return err == nil && file.Close() == nil
}

// Work is what a worktree holds that its origin has not been given.
type Work struct {
	// Result is the id of a git tree with the worktree's files.
	Result string
	// Files has what differs between the Seed and Result.
	Files []git.Difference
	// Stranded lists what has changed and cannot be applied: never-send and large files, submodules and nested repositories.
	Stranded []string
}

// None reports whether the worktree could go without loss.
func (w *Work) None() bool { return len(w.Files)+len(w.Stranded) == 0 }

// Work looks at the worktree as it is now. origin is where a stranded file may have been copied to.
func (t *Tree) Work(ctx context.Context, origin git.Repo, gate *privacy.Gate) (*Work, error) {
	if t.Gone {
		return nil, t.errGone()
	}
	now, err := capture(ctx, t.Repo(), gate, t.Seed)
	if err != nil {
		return nil, err
	}
	w := &Work{Result: now.tree}
	differences, err := t.Repo().Differences(ctx, t.Seed, now.tree)
	for _, d := range differences {
		if isSubmodule(d) {
			now.left = append(now.left, d.Path)
		} else if !slices.Contains(now.left, d.Path) {
			w.Files = append(w.Files, d)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(now.left))) {
		here, _ := t.Repo().Fingerprint(name) // what cannot be read stays stranded
		if there, _ := origin.Fingerprint(name); here == "" || here != there {
			w.Stranded = append(w.Stranded, name)
		}
	}
	return w, err
}

func isSubmodule(d git.Difference) bool {
	return d.Old.Mode == git.ModeSubmodule || d.New.Mode == git.ModeSubmodule
}
