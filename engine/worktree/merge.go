package worktree

import (
	"context"
	"errors"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/store"
)

// Merged is what Merge has done.
type Merged struct {
	Tree *Tree
	// Files counts those that it changed in the worktree.
	Files int
	// Conflicts has the new ones, and the earlier ones whose markers are still there.
	Conflicts []Conflict
}

// Merge brings into a worktree what has changed in its origin, the desk's checkout, and leaves conflict
// markers there. The origin is not touched, and the worktree's files are pinned as they were.
func Merge(ctx context.Context, desk approval.Desk, s *index.Snapshot, name string) (m Merged, err error) {
	err = desk.Exclusive(ctx, func(tx *store.Tx) (err error) {
		if m.Tree, err = Find(tx, s.Repo, name); err != nil {
			return err
		} else if err := m.Tree.idle(tx, s.Repo); err != nil {
			return err
		}
		return m.merge(ctx, tx, m.Tree.desk(desk), s)
	})
	return m, err
}

func (m *Merged) merge(ctx context.Context, tx *store.Tx, desk approval.Desk, s *index.Snapshot) error {
	t := m.Tree
	own, err := t.Work(ctx, s.Repo, s.Gate)
	if err != nil {
		return err
	}
	origin, err := originOf(ctx, s, t.Seed, own)
	if err != nil {
		return err
	}
	differences, err := s.Repo.Differences(ctx, t.Seed, origin.tree)
	if err != nil {
		return err
	}
	c, err := combine(ctx, t.Repo(), worktreeSide, originSide, t.Seed, slices.DeleteFunc(differences, isSubmodule))
	if err != nil {
		return err
	}
	for _, st := range c.steps { // were it passed over, the worktree would seem to have deleted it
		if st.conflict != "" && st.New == (git.Entry{}) {
			return refuse("nothing was merged, as %s cannot be written: %s; move one of them", st.Path, st.conflict)
		}
	}
	effect, err := c.effect(ctx, origin.tree)
	if err != nil {
		return err
	}
	if m.Conflicts, err = t.unresolved(ctx, own.Result); err != nil || origin.tree == t.Seed {
		return err
	}
	if m.Conflicts = append(m.Conflicts, c.conflicts()...); effect.Restore != nil {
		m.Files = len(effect.Restore.Files)
	}
	if err := errors.Join(s.Repo.Pin(ctx, t.pin("seed-"+origin.tree[:12]), origin.tree), s.Repo.Pin(ctx, t.pin("unmerged"), own.Result)); err != nil {
		return err
	}
	branch, head, err := t.Repo().Head(ctx)
	if err != nil {
		return err
	}
	if branch == "" && head == t.Commit && origin.commit != "" { // else the commits are someone's own
		t.Commit = origin.commit
		effect.Last = append(effect.Last, func() error { return unhooked(ctx, t.Repo(), "reset", "--quiet", t.Commit, "--") })
	}
	t.Seed, t.Conflicts = origin.tree, append(t.Conflicts, c.conflicts()...)
	effect.Records = map[string]any{Prefix + t.ID: t}
	return desk.Apply(ctx, tx, effect)
}

// originOf captures the origin, along with any ignored or large file of its own that the worktree's work would meet.
func originOf(ctx context.Context, s *index.Snapshot, seed string, own *Work) (captured, error) {
	origin, err := capture(ctx, s.Repo, s.Gate, seed)
	if err != nil {
		return origin, err
	}
	var met []string
	for _, d := range own.Files {
		if info, _ := lstat(s.Repo, d.Path); info != nil && storable(info) {
			met = append(met, d.Path)
		}
	}
	origin.tree, err = s.Repo.Freeze(ctx, origin.tree, met)
	return origin, err
}

// unresolved returns the conflicts of earlier merges whose markers a git tree still has.
func (t *Tree) unresolved(ctx context.Context, tree string) (left []Conflict, err error) {
	if t.Conflicts == nil {
		return nil, nil
	}
	entries, err := t.Repo().Tree(ctx, tree)
	if err != nil {
		return nil, err
	}
	for _, c := range t.Conflicts {
		e := entries[c.Path]
		if delete(entries, c.Path); !e.Regular() {
			continue
		}
		blobs, err := t.Repo().Blobs(ctx, []string{e.ID})
		if err != nil {
			return nil, err
		}
		if text := "\n" + blobs[e.ID]; strings.Contains(text, "\n<<<<<<< "+worktreeSide) || strings.Contains(text, "\n>>>>>>> "+originSide) {
			left = append(left, Conflict{c.Path, "it still has conflict markers"})
		}
	}
	return left, nil
}
