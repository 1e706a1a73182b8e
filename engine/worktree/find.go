package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/lists"
	"corbel/engine/run"
	"corbel/engine/store"
)

// Possible reports whether a repository has any linked worktree. It is cheaper than a look at the records.
func Possible(repo git.Repo) bool {
	_, err := os.Stat(filepath.Join(repo.CommonDir, "worktrees"))
	return err == nil
}

// Get returns the tree of an id, which may be Gone, or nil. repo is any checkout of the repository, here and below.
func Get(tx *store.Tx, repo git.Repo, id string) (*Tree, error) {
	var t Tree
	if found, err := tx.Get(Prefix+id, &t); !found {
		return nil, err
	}
	t.locate(repo)
	return &t, nil
}

func stored(tx *store.Tx, repo git.Repo) ([]*Tree, error) {
	all, err := store.Scan[*Tree](tx, Prefix)
	for _, t := range all {
		t.locate(repo)
	}
	slices.SortStableFunc(all, func(a, b *Tree) int { return a.Created.Compare(b.Created) })
	return all, err
}

// All lists the repository's trees that corbel has not removed, the oldest first.
func All(tx *store.Tx, repo git.Repo) ([]*Tree, error) {
	all, err := stored(tx, repo)
	return slices.DeleteFunc(all, func(t *Tree) bool { return !t.Removed.IsZero() }), err
}

// cameFrom lists the trees that came from a checkout and are still there, the oldest first.
func cameFrom(tx *store.Tx, origin git.Repo) ([]*Tree, error) {
	if !Possible(origin) {
		return nil, nil
	}
	all, err := stored(tx, origin)
	return slices.DeleteFunc(all, func(t *Tree) bool { return t.Gone || !t.From(origin) }), err
}

// At returns the tree that a checkout is, or nil.
func At(tx *store.Tx, checkout git.Repo) (*Tree, error) {
	if checkout.GitDir == checkout.CommonDir {
		return nil, nil
	}
	all, err := All(tx, checkout)
	for _, t := range all {
		if t.GitDir == checkout.RelativeGitDir() {
			return t, nil
		}
	}
	return nil, err
}

// OfRun returns the tree that a run has worked in or that was made for it, which may be Gone, or nil.
func OfRun(tx *store.Tx, repo git.Repo, id string) (*Tree, error) {
	if t, err := Get(tx, repo, id); t != nil || err != nil {
		return t, err
	}
	all, err := stored(tx, repo)
	for _, t := range all {
		if r, err := run.Stored(tx, t.Repo(), id); r != nil || err != nil {
			return t, err
		}
	}
	return nil, err
}

// Find returns the tree that a person or an agent names, by its id or that of a run. With no name, it is
// the tree that the checkout is, or else the only one that came from it and has not been applied.
func Find(tx *store.Tx, checkout git.Repo, name string) (*Tree, error) {
	id := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "worktree:"), "run:")
	if id != "" {
		t, err := OfRun(tx, checkout, id)
		if err == nil && t == nil {
			err = fmt.Errorf("no worktree %q; `corbel worktree list` shows them", name)
		} else if err == nil && !t.Removed.IsZero() {
			err = refuse("worktree %s has been removed", t.ID)
		}
		return t, err
	}
	if t, err := At(tx, checkout); t != nil || err != nil {
		return t, err
	}
	all, err := cameFrom(tx, checkout)
	if fresh := slices.DeleteFunc(slices.Clone(all), func(t *Tree) bool { return !t.Applied.IsZero() }); len(fresh) > 0 {
		all = fresh
	}
	if len(all) == 1 {
		return all[0], nil
	} else if len(all) == 0 {
		return nil, cmp.Or(err, errors.New("no run has a worktree that came from this checkout"))
	}
	ids := lists.Map(all, func(t *Tree) string { return t.ID })
	return nil, fmt.Errorf("name one of the worktrees %s, which `corbel worktree list` describes", strings.Join(ids, ", "))
}

// treesOf is cameFrom for a caller that does not have the records open.
func treesOf(ctx context.Context, desk approval.Desk) (trees []*Tree, err error) {
	if Possible(desk.Repo) {
		err = desk.View(ctx, func(tx *store.Tx) (err error) {
			trees, err = cameFrom(tx, desk.Repo)
			return err
		})
	}
	return trees, err
}
