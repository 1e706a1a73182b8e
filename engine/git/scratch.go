package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// scratch is an index of its own, so that the person's staging is not touched.
type scratch struct {
	repo Repo
	dir  string
}

// withScratch calls work with an index that holds a tree, or nothing for "".
func (r Repo) withScratch(ctx context.Context, tree string, work func(scratch) error) error {
	dir, err := os.MkdirTemp("", "corbel-index-")
	if err != nil {
		return err
	}
	x := scratch{r, dir}
	if tree != "" {
		_, err = x.run(ctx, "", "read-tree", "--end-of-options", tree)
	}
	if err == nil {
		err = work(x)
	}
	return errors.Join(err, os.RemoveAll(dir))
}

// plainly turns off what would run a hook, refuse a file for its line ends, or tie an index to the real one.
var plainly = []string{"core.hooksPath=" + os.DevNull, "core.safecrlf=false", "core.splitIndex=false", "core.sparseCheckout=false"}

func (x scratch) run(ctx context.Context, stdin string, args ...string) (string, error) {
	return x.repo.runWith(ctx, plainly, []string{"GIT_INDEX_FILE=" + filepath.Join(x.dir, "index")}, stdin, args...)
}

func (x scratch) tree(ctx context.Context) (string, error) {
	id, err := x.run(ctx, "", "write-tree", "--missing-ok") // a partial clone lacks some blobs
	return strings.TrimSpace(id), err
}

// Freeze stores the tree of a commit with some paths as they are in the working tree, and returns its id.
func (r Repo) Freeze(ctx context.Context, commit string, paths []string) (tree string, err error) {
	err = r.withScratch(ctx, commit, func(x scratch) error {
		if _, err := x.run(ctx, joinNUL(paths), "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return err
		}
		tree, err = x.tree(ctx)
		return err
	})
	return tree, err
}

// Replay returns a tree with differences between two others made in it too. Where both have changed a
// file they are merged, and in a conflict the difference wins. A change to a file that the tree lacks is dropped.
func (r Repo) Replay(ctx context.Context, tree string, differences []Difference) (string, error) {
	if len(differences) == 0 {
		return tree, nil
	}
	has, err := r.Tree(ctx, tree)
	if err != nil {
		return "", err
	}
	err = r.withScratch(ctx, tree, func(x scratch) error {
		var lines []string
		for _, d := range differences {
			switch here := has[d.Path]; {
			case here == d.New, here == Entry{} && d.Old != Entry{}:
				continue
			case d.New == Entry{}:
				d.New = Entry{"0", here.ID}
			case here.ID != d.Old.ID && here.Regular() && d.Old.Regular() && d.New.Regular():
				if d.New.ID, err = x.merge(ctx, here.ID, d.Old.ID, d.New.ID); err != nil {
					return err
				}
			}
			lines = append(lines, d.New.Mode+" "+d.New.ID+"\t"+d.Path)
		}
		if _, err := x.run(ctx, joinNUL(lines), "update-index", "-z", "--index-info"); err != nil {
			return err
		}
		tree, err = x.tree(ctx)
		return err
	})
	return tree, err
}

// merge returns theirs for blobs that are not text, or are too large.
func (x scratch) merge(ctx context.Context, ours, base, theirs string) (string, error) {
	ids := []string{ours, base, theirs}
	blobs, err := x.repo.Blobs(ctx, ids)
	if errors.Is(err, ErrTooLarge) {
		return theirs, nil
	} else if err != nil {
		return "", err
	}
	args := []string{"merge-file", "--stdout", "--theirs"}
	for _, id := range ids {
		if strings.Contains(blobs[id], "\x00") {
			return theirs, nil
		}
		args = append(args, filepath.Join(x.dir, id))
		if err := os.WriteFile(args[len(args)-1], []byte(blobs[id]), 0o600); err != nil {
			return "", err
		}
	}
	merged, err := x.run(ctx, "", args...)
	if err != nil {
		return "", err
	}
	id, err := x.run(ctx, merged, "hash-object", "-w", "--stdin")
	return strings.TrimSpace(id), err
}
