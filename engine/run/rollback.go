package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/store"
)

// ErrNothing is the cause of an error when there is nothing to restore.
var ErrNothing = errors.New("there is nothing to restore")

// Undo is what a rollback has replaced.
type Undo struct {
	// Tree is the pinned working tree from before.
	Tree string `json:"tree"`
	// Files has what the rollback left at each path.
	Files map[string]git.Entry `json:"files"`
}

// restore is what a rollback, or the undoing of one, would do.
type restore struct {
	// From is the pinned working tree when it was asked for, and To the tree that the files are taken from.
	From string `json:"from"`
	To   string `json:"to"`
	// Undoes is set for the undoing.
	Undoes bool `json:"undoes,omitempty"`
}

const changedByOthers = "someone else has changed it, so it is left as it is"

// Rollback asks a person to take back a run's own changes. The run may be finished.
func (k Keeper) Rollback(ctx context.Context, by Caller, id string) (r *Run, err error) {
	err = k.update(ctx, by.Session, func(w *work) (err error) {
		if r, err = w.find(id, by.Session); err != nil {
			return err
		}
		if err := w.onItsBranch(r); err != nil {
			return err
		}
		if r.Turn.Writing {
			if err := w.catchUp(r); err != nil {
				return err
			}
		}
		if r.Base.Own == nil { // later changes that no hook or step has put down to it may be anyone's
			if err := w.attributeAll(r); err != nil {
				return err
			}
		}
		return w.askRollback(r)
	})
	return r, err
}

func (w *work) onItsBranch(r *Run) error {
	switch err := w.locate(); {
	case err != nil:
		return err
	case r.Goal.untaken():
		return fmt.Errorf("%w, as no session has taken run %s up", ErrNothing, r.ID)
	case r.Base.Tree == "":
		return fmt.Errorf("%w, as run %s ended more than %d days ago", ErrNothing, r.ID, keepDays)
	case r.Turn.Branch != w.branch:
		return held("run %s worked on %s; go back there first", r.ID, branchName(r.Turn.Branch))
	}
	return nil
}

func (w *work) askRollback(r *Run) error {
	now, unpinned, err := w.freeze()
	if err != nil {
		return err
	}
	differences, err := w.sinceBase(r, now)
	if err != nil {
		return err
	}
	left := differences
	if r.Base.Left != "" {
		if left, err = w.sinceBase(r, r.Base.Left); err != nil {
			return err
		}
	}
	hidden, err := w.onceIgnored(r, differences)
	if err != nil {
		return err
	}
	// What changed after its turn is plainly not the run's, and what is not pinned could not be brought back.
	differences = slices.DeleteFunc(differences, func(d git.Difference) bool {
		_, own := r.Base.Own[d.Path]
		return hidden[d.Path] || slices.Contains(unpinned, d.Path) || !own && !slices.ContainsFunc(left, func(earlier git.Difference) bool { return earlier.Path == d.Path })
	})
	return w.askRestore(r, "Roll back run "+r.ID, restore{From: now, To: r.Base.Tree}, differences, func(d git.Difference) bool {
		return r.Base.intact(w.repo, d.Path) && !slices.Contains(r.Base.Shared, d.Path)
	})
}

// onceIgnored returns the files that the base lacks because git ignored them then. They may be older than the run.
func (w *work) onceIgnored(r *Run, differences []git.Difference) (map[string]bool, error) {
	var added []string
	for _, d := range differences {
		if (d.Old == git.Entry{}) {
			added = append(added, d.Path)
		}
	}
	return w.repo.IgnoredBy(w.ctx, r.Base.Tree, added)
}

// UndoRollback asks a person to bring back what the rollback of a run has replaced.
func (k Keeper) UndoRollback(ctx context.Context, by Caller, id string) (r *Run, err error) {
	err = k.update(ctx, by.Session, func(w *work) (err error) {
		if r, err = w.find(id, by.Session); err != nil {
			return err
		} else if r.Undo == nil {
			return fmt.Errorf("%w, as run %s has not been rolled back", ErrNothing, r.ID)
		}
		now, unpinned, err := w.freeze()
		if err := errors.Join(err, w.onItsBranch(r)); err != nil {
			return err
		}
		differences, err := w.repo.Differences(ctx, r.Undo.Tree, now)
		if err != nil {
			return err
		}
		differences = slices.DeleteFunc(differences, func(d git.Difference) bool {
			_, restored := r.Undo.Files[d.Path]
			return !restored
		})
		return w.askRestore(r, "Undo the rollback of run "+r.ID, restore{now, r.Undo.Tree, true}, differences, func(d git.Difference) bool {
			return d.New == r.Undo.Files[d.Path] && !slices.Contains(unpinned, d.Path)
		})
	})
	return r, err
}

// askRestore asks to take each difference from New back to Old. Only one that is safe can be accepted.
func (w *work) askRestore(r *Run, title string, what restore, differences []git.Difference, safe func(git.Difference) bool) error {
	var ids, unsafe []string
	for _, d := range differences {
		for _, e := range []git.Entry{d.Old, d.New} {
			if e.Regular() {
				ids = append(ids, e.ID)
			}
		}
	}
	blobs, err := w.repo.Blobs(w.ctx, ids)
	if err != nil {
		return err
	}
	a, items, room := asked{Marks: map[string]string{}, Restore: &what}, []approval.Item{}, maxDiff
	for _, d := range differences {
		item, write := approval.Item{Summary: "restore " + d.Path}, store.Write{Path: d.Path, Before: []byte(blobs[d.New.ID]), After: []byte(blobs[d.Old.ID])}
		if (d.Old == git.Entry{}) {
			item.Summary, write.After = "delete "+d.Path, nil
		} else if (d.New == git.Entry{}) {
			write.Before = nil
		}
		if a.Marks[d.Path], err = w.repo.Fingerprint(d.Path); err != nil {
			return err
		}
		if !safe(d) {
			item.Stale, unsafe = changedByOthers, append(unsafe, d.Path)
		} else if !strings.Contains(blobs[d.Old.ID]+blobs[d.New.ID], "\x00") && room > 0 {
			item.Diff = approval.Diff(write)
			room -= len(item.Diff)
		}
		a.Each, items = append(a.Each, d.Path), append(items, item)
	}
	if len(differences) == 0 {
		return fmt.Errorf("%w: no file differs by a change of run %s", ErrNothing, r.ID)
	} else if len(unsafe) == len(differences) {
		return fmt.Errorf("%w safely: someone else may have changed %s since run %s did", ErrNothing, phrase.List(lists.First(unsafe, 10)), r.ID)
	}
	if !r.Finished() && (r.State == AwaitingCodeReview || r.State == AwaitingPlanReview) { // that request makes way
		r.State = Coding
	}
	w.tell(r, "asked: %s", title)
	return errors.Join(w.pin(r, "before-"+what.From[:12], what.From), w.ask(r, rollback, title, a, items...))
}

func showRestore(s *index.Snapshot, a asked, items []approval.Item) error {
	for i, name := range a.Each {
		if now, err := s.Repo.Fingerprint(name); err != nil || now != a.Marks[name] {
			items[i].Stale = changedByOthers
		}
	}
	return nil
}

func decideRestore(w *work, r *Run, d *decision) error {
	to := &git.Restoration{Tree: d.Restore.To, Files: map[string]string{}}
	for i, name := range d.Each {
		if d.accepted(i) {
			to.Files[name] = d.Marks[name]
		}
	}
	if len(to.Files) == 0 {
		return nil
	}
	if d.effect.Restore = to; d.Restore.Undoes {
		for name := range to.Files {
			delete(r.Undo.Files, name)
		}
		if len(r.Undo.Files) == 0 {
			r.Undo = nil
		}
		w.tell(r, "its rollback was undone")
		return nil
	}
	restored, err := w.repo.Tree(w.ctx, to.Tree)
	if err != nil {
		return err
	}
	r.Undo = &Undo{d.Restore.From, map[string]git.Entry{}}
	for name := range to.Files {
		r.Undo.Files[name] = restored[name]
	}
	if w.tell(r, "rolled back"); r.Finished() {
		return nil
	}
	return w.end(r, Cancelled, &Failure{Family: "user-action", Code: "rolled-back"})
}
