package worktree

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/note"
	"corbel/engine/plan"
	"corbel/engine/run"
	"corbel/engine/store"
)

// desk returns the tree's desk, for reading and for effects. Its Index is still that of the origin.
func (t *Tree) desk(origin approval.Desk) approval.Desk {
	origin.Repo = t.Repo()
	return origin
}

// Keeper returns the tree's runs, for reading. The words of their todos come from the checkout of origin.
func (t *Tree) Keeper(origin run.Keeper) run.Keeper { return run.Keeper{Desk: t.desk(origin.Desk)} }

// Due reports whether a run of the tree has ended since the latest apply, and left changes.
func (t *Tree) Due(r *run.Run) bool {
	return r.Finished() && r.Ended.After(t.Applied) && (r.Base.Left != r.Base.Tree || r.Base.Tree == "" || r.Todo != "" && r.State == run.Succeeded)
}

// Due lists, for each of the checkout's trees that has no unfinished run, the latest run whose work waits to be applied. It looks at no file.
func Due(ctx context.Context, k run.Keeper) (due []*run.Run, err error) {
	trees, err := treesOf(ctx, k.Desk)
	for _, t := range trees {
		runs, err := t.Keeper(k).All(ctx, maxTrees)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(runs, t.Due); i >= 0 && runs[0].Finished() {
			due = append(due, runs[i])
		}
	}
	return due, err
}

// Latest returns the tree's unfinished run, or else the one that ended last, or nil. It is as run.Stored gives it.
func (t *Tree) Latest(tx *store.Tx) (*run.Run, error) {
	runs, err := run.StoredUnfinished(tx, t.Repo())
	if runs == nil && err == nil {
		runs, err = run.StoredFinished(tx, t.Repo())
	}
	if runs == nil {
		return nil, err
	}
	return runs[len(runs)-1], err
}

// Waiting is Desk.Waiting with the requests of the checkout's trees too.
func Waiting(ctx context.Context, desk approval.Desk) ([]*approval.Request, error) {
	all, err := desk.Waiting(ctx)
	if err != nil {
		return nil, err
	}
	trees, err := treesOf(ctx, desk)
	for _, t := range trees {
		more, err := t.desk(desk).Waiting(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	slices.SortStableFunc(all, func(a, b *approval.Request) int { return a.Created.Compare(b.Created) })
	return all, err
}

// Runs is Keeper.All with the runs of the checkout's trees too. in has the tree of each of those, by the run's id.
func Runs(ctx context.Context, k run.Keeper, limit int) (runs []*run.Run, in map[string]*Tree, err error) {
	runs, in, err = gather(ctx, k, func(k run.Keeper) ([]*run.Run, error) { return k.All(ctx, limit) })
	slices.SortStableFunc(runs, func(a, b *run.Run) int {
		switch {
		case a.Finished() && b.Finished():
			return b.Ended.Compare(a.Ended)
		case a.Finished():
			return 1
		case b.Finished():
			return -1
		}
		return b.Started.Compare(a.Started)
	})
	return runs[:min(limit, len(runs))], in, err
}

// Unfinished is the same for Keeper.Unfinished. The checkout's own come first.
func Unfinished(ctx context.Context, k run.Keeper) ([]*run.Run, map[string]*Tree, error) {
	return gather(ctx, k, func(k run.Keeper) ([]*run.Run, error) { return k.Unfinished(ctx) })
}

func gather(ctx context.Context, k run.Keeper, read func(run.Keeper) ([]*run.Run, error)) (runs []*run.Run, in map[string]*Tree, err error) {
	if runs, err = read(k); err != nil {
		return nil, nil, err
	}
	trees, err := treesOf(ctx, k.Desk)
	in = map[string]*Tree{}
	for _, t := range trees {
		more, err := read(t.Keeper(k))
		if err != nil {
			return nil, nil, err
		}
		for _, r := range more {
			if i := slices.IndexFunc(runs, func(own *run.Run) bool { return own.ID == r.ID }); i < 0 {
				runs, in[r.ID] = append(runs, r), t
			} else if r.Supersedes(runs[i]) {
				runs[i], in[r.ID] = r, t
			}
		}
	}
	return runs, in, err
}

// Questions is note.Questions with those too that were asked in the checkout's trees. open gives the index of one.
// A tree that cannot be read adds none.
func Questions(ctx context.Context, desk approval.Desk, s *index.Snapshot, open func(git.Repo) (*index.Index, error)) []note.Thread {
	all := note.Questions(s)
	isNew := func(name string) bool { return s.Declared.Files[name] == nil }
	trees, _ := treesOf(ctx, desk)
	for _, t := range trees {
		dir := path.Dir(notePath("id"))
		files, _ := os.ReadDir(filepath.Join(t.Path, dir))
		if !slices.ContainsFunc(files, func(f fs.DirEntry) bool { return isNew(path.Join(dir, f.Name())) }) {
			continue // so it need not be indexed
		}
		x, err := open(t.Repo())
		if err != nil {
			continue
		}
		if there, err := x.Snapshot(ctx); err == nil {
			all = append(all, slices.DeleteFunc(note.Questions(there), func(q note.Thread) bool { return !isNew(q.Path) || s.Gate.Names(q.Path) })...)
		}
	}
	return all
}

func notePath(id string) string { return plan.PathOf(&plan.Note{Header: plan.Header{ID: id}}) }
