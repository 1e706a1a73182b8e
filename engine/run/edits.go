package run

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"corbel/engine/git"
	"corbel/engine/lists"
	"corbel/engine/store"
)

// Edited notes that a session has changed files, so that they count for its own run and for no other.
func (k Keeper) Edited(ctx context.Context, session string, paths []string) error {
	return k.ifAny(ctx, session, func(w *work) error {
		own := w.of(session)
		if _, err := os.Lstat(filepath.Join(w.repo.GitDir, "MERGE_HEAD")); err == nil {
			return w.mergeEdit(own, paths)
		}
		if own != nil && own.Turn.Branch == w.branch {
			if err := w.ownEdit(own, paths); err != nil {
				return err
			}
		}
		for _, r := range w.runs {
			// A run whose session is not known may be this session's.
			unknown := slices.Contains(r.Turn.Sessions, "") || r.Driven() && len(r.Turn.Sessions) == 1
			if r != own && r.Turn.Writing && r.Turn.Branch == w.branch && session != "" && !unknown {
				return w.foreignEdit(r, paths)
			}
		}
		return nil
	})
}

func (w *work) ownEdit(r *Run, paths []string) error {
	if r.Turn.Writing { // a pull comes to notice as an edit
		if err := w.catchUp(r); err != nil {
			return err
		}
	}
	r.Base.Hooked = true
	if err := w.attribute(r, paths); err != nil {
		return err
	}
	if len(paths) > 0 && r.State == AwaitingCodeReview { // the person would be shown what is no longer there
		if err := w.withdraw(r); err != nil {
			return err
		}
	}
	if len(paths) > 0 && !r.ReviewPlan && (r.State == Verifying || r.State == AwaitingCodeReview) {
		r.State = Coding
	}
	return w.wake(r)
}

// mergeEdit gives the run no more files, as they come from the other branch. Those that are the run's own already stay so once the base has followed.
func (w *work) mergeEdit(r *Run, paths []string) (err error) {
	if r == nil {
		return nil
	}
	if w.changed[r.ID] = r; r.Base.Merging == nil {
		r.Base.Merging = map[string]string{}
	}
	for _, name := range paths {
		if _, own := r.Base.Own[name]; own && err == nil {
			r.Base.Merging[name], err = w.repo.Fingerprint(name)
		}
	}
	return err
}

// attribute notes files as the run's own, as they are now.
func (w *work) attribute(r *Run, paths []string) (err error) {
	b := &r.Base
	if b.Own == nil {
		b.Own = map[string]string{}
	}
	if len(paths) > 0 {
		r.FoundEmpty = time.Time{}
	}
	if len(paths) > 0 && r.State == Planning && !r.ReviewPlan {
		r.State = Coding
	}
	var back []git.Difference
	for _, name := range slices.DeleteFunc(slices.Clone(paths), store.InDir) {
		if b.Own[name], err = w.repo.Fingerprint(name); err != nil {
			delete(b.Own, name) // so it is never rolled back
		}
		// Two commands that overlap are both seen to change a file. It is then judged, and not rolled back.
		if other, ok := b.Others[name]; ok && other.Fingerprint == b.Own[name] {
			back, b.Shared = append(back, git.Difference{Path: name, Old: other.New, New: other.Old}), union(b.Shared, []string{name})
		}
		delete(b.Others, name)
	}
	return w.replay(r, back)
}

// replay makes differences in a run's base.
func (w *work) replay(r *Run, differences []git.Difference) (err error) {
	if w.changed[r.ID] = r; len(differences) == 0 {
		return nil
	}
	if r.Base.Tree, err = w.repo.Replay(w.ctx, r.Base.Tree, differences); err != nil {
		return err
	}
	return w.pin(r, "base", r.Base.Tree)
}

// attributeAll stands in for the hooks where none has reported: all that has changed in the run's turn is its own.
func (w *work) attributeAll(r *Run) error {
	if r.Base.Hooked || !r.Turn.Writing || r.Turn.Branch != w.branch {
		return nil
	}
	differences, err := w.changesNow(r)
	if err != nil {
		return err
	}
	return w.attribute(r, lists.Map(differences, func(d git.Difference) string { return d.Path }))
}

// changesNow is sinceBase for the working tree.
func (w *work) changesNow(r *Run) ([]git.Difference, error) {
	now, _, err := w.freeze()
	if err != nil {
		return nil, err
	}
	return w.sinceBase(r, now)
}

// sinceBase compares a run's base with a git tree, outside .corbel.
func (w *work) sinceBase(r *Run, tree string) ([]git.Difference, error) {
	differences, err := w.repo.Differences(w.ctx, r.Base.Tree, tree)
	return slices.DeleteFunc(differences, func(d git.Difference) bool { return store.InDir(d.Path) || slices.Contains(r.Base.Unpinned, d.Path) }), err
}

// foreignEdit takes another session's edits into the base of the run that is writing.
func (w *work) foreignEdit(r *Run, paths []string) error {
	if err := w.catchUp(r); err != nil {
		return err
	}
	differences, err := w.changesNow(r)
	if err != nil {
		return err
	}
	b, taken := &r.Base, []git.Difference{}
	if b.Others == nil {
		b.Others = map[string]Foreign{}
	}
	for _, d := range differences {
		if _, own := b.Own[d.Path]; !slices.Contains(paths, d.Path) || b.intact(w.repo, d.Path) {
			continue
		} else if own {
			b.Shared = union(b.Shared, []string{d.Path})
			continue
		}
		fingerprint, err := w.repo.Fingerprint(d.Path)
		if err != nil {
			return err
		}
		taken, b.Others[d.Path] = append(taken, d), Foreign{fingerprint, d.Old, d.New}
	}
	return w.replay(r, taken)
}
