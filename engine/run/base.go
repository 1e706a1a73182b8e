package run

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/store"
)

// Base tells a run's changes from all others. They are the difference between Tree and the
// working tree, so whatever else changes the working tree is made in Tree too.
type Base struct {
	// Tree is the id of a pinned git tree. It starts as the working tree, with its untracked files.
	Tree string `json:"tree"`
	// Commit is the one that the branch was at when Tree last followed it.
	Commit string `json:"commit"`
	// Left is the working tree at the end of the run's last turn. It is empty while the run is writing.
	Left string `json:"left,omitempty"`
	// Unpinned lists the uncommitted files that Tree could not take. They are never the run's.
	Unpinned []string `json:"unpinned,omitempty"`

	// Own has the fingerprint that the run left each of its files with.
	Own map[string]string `json:"own,omitempty"`
	// Merging has the same for those that a merge, which is not yet committed, has changed.
	Merging map[string]string `json:"merging,omitempty"`
	// Hooked is set once a hook has reported an edit. Until then, all that changes in its turn counts as its own.
	Hooked bool `json:"hooked,omitempty"`
	// Others has the edits of other sessions that were made in Tree, and Shared the run's own files that they edited.
	Others map[string]Foreign `json:"others,omitempty"`
	Shared []string           `json:"shared,omitempty"`
}

// Foreign is another session's edit.
type Foreign struct {
	Fingerprint string    `json:"fingerprint"`
	Old         git.Entry `json:"old"`
	New         git.Entry `json:"new"`
}

func pinsOf(id string) string { return "runs/" + id + "/" }

func (w *work) pin(r *Run, name, tree string) error {
	return w.repo.Pin(w.ctx, pinsOf(r.ID)+name, tree)
}

// freeze stores the working tree. It leaves out, and lists, the uncommitted files that are secret, large or no ordinary files.
func (w *work) freeze() (tree string, unpinned []string, err error) {
	if err := w.locate(); err != nil {
		return "", nil, err
	}
	uncommitted, err := w.repo.Uncommitted(w.ctx)
	if err != nil {
		return "", nil, err
	}
	listed, err := w.repo.Files(w.ctx)
	if err != nil {
		return "", nil, err
	}
	paths := slices.Collect(maps.Keys(w.s.Declared.Files)) // also where git ignores them
	for _, name := range slices.Sorted(maps.Keys(uncommitted)) {
		switch info, err := os.Lstat(filepath.Join(w.repo.Root, name)); {
		case err != nil:
			paths = append(paths, name)
		case !lists.InSorted(listed, name), store.InDir(name): // an installed package, or a record that is no part of the plan
		case !info.Mode().IsRegular(), info.Size() > index.MaxFileSize, w.s.Gate.Withholds(name), !readable(w.repo, name):
			unpinned = append(unpinned, strings.TrimSuffix(name, "/"))
		default:
			paths = append(paths, name)
		}
	}
	tree, err = w.repo.Freeze(w.ctx, w.head, paths)
	return tree, unpinned, err
}

func readable(repo git.Repo, name string) bool {
	file, err := os.OpenInRoot(repo.Root, name)
	return err == nil && file.Close() == nil
}

// catchUp makes in a run's base what others have done since it last looked.
func (w *work) catchUp(r *Run) (err error) {
	was, moved := r.Base.Tree, r.Base.Commit != w.head
	if r.Base.Left == "" {
		_, err = r.Base.follow(w.ctx, w.repo, r.Turn.Branch, w.head)
	} else if now, unpinned, failed := w.freeze(); failed != nil {
		err = failed
	} else {
		err = r.Base.absorb(w.ctx, w.repo, git.Move{From: r.Base.Left, To: now})
		r.Base.Left, r.Base.Commit, r.Base.Unpinned = "", w.head, union(r.Base.Unpinned, unpinned)
	}
	if moved {
		maps.Copy(r.Base.Own, r.Base.Merging)
		r.Base.Merging = nil
	}
	if err != nil || r.Base.Tree == was {
		return err
	}
	return w.pin(r, "base", r.Base.Tree)
}

// follow takes in what was pulled, merged or rebased into a branch, which is now at head.
// known is false if git has no record of how it came there.
func (b *Base) follow(ctx context.Context, repo git.Repo, branch, head string) (known bool, err error) {
	if b.Commit == head {
		return true, nil
	}
	moves, known, err := repo.Incoming(ctx, branch, b.Commit)
	if err != nil {
		return false, err
	}
	b.Commit = head
	return known, b.absorb(ctx, repo, moves...)
}

// absorb makes the changes of moves in the base, apart from those to files that are as the run left them.
func (b *Base) absorb(ctx context.Context, repo git.Repo, moves ...git.Move) error {
	for _, move := range moves {
		differences, err := repo.Differences(ctx, move.From, move.To)
		if err != nil {
			return err
		}
		differences = slices.DeleteFunc(differences, func(d git.Difference) bool { return b.intact(repo, d.Path) })
		if b.Tree, err = repo.Replay(ctx, b.Tree, differences); err != nil {
			return err
		}
	}
	return nil
}

// intact reports whether a file is as the run left it.
func (b *Base) intact(repo git.Repo, name string) bool {
	left, own := b.Own[name]
	if !own {
		return false
	}
	now, err := repo.Fingerprint(name)
	return err == nil && now == left
}

// moveTo lets a run go on in the branch that the checkout has gone to.
func (w *work) moveTo(r *Run) error {
	b, from := &r.Base, r.Turn.Branch
	if r.Turn.Branch = w.branch; b.Left != "" {
		return nil // catching up takes in the whole difference
	}
	if tip, err := w.repo.Commit(w.ctx, "refs/heads/"+from); err != nil {
		return err
	} else if tip != "" {
		if _, err := b.follow(w.ctx, w.repo, from, tip); err != nil {
			return err
		}
	}
	was := b.Commit
	known, err := b.follow(w.ctx, w.repo, w.branch, w.head)
	if err == nil && !known && was != "" && w.head != "" {
		err = b.absorb(w.ctx, w.repo, git.Move{From: was, To: w.head})
	}
	if err != nil {
		return err
	}
	b.Hooked = false // the edits on this branch were not noted, so resuming takes them all for the run's
	return w.pin(r, "base", b.Tree)
}

// union returns the items of two lists in order, each once.
func union[T ~string](a, b []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
