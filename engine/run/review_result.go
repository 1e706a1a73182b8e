package run

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/guard"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/store"
)

// markOf stands for a file of the code or of .corbel.
func markOf(s *index.Snapshot, name string) string {
	if file := s.File(name); file != nil {
		return file.Hash()
	}
	return markFile(s, name)
}

// whileUnchanged makes a request stale once a file that it rests on has changed.
func whileUnchanged(s *index.Snapshot, a asked, items []approval.Item) error {
	changed := a.Tree != "" && a.Tree != evidence.Tree(s)+governing(s)
	for name, was := range a.Marks {
		changed = changed || markOf(s, name) != was
	}
	for i := range items {
		if changed {
			items[i].Stale = "files have changed since; the next verify asks again"
		}
	}
	return nil
}

// governing marks the files that say how work is judged.
func governing(s *index.Snapshot) string {
	files := maps.Clone(s.Declared.Files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasPrefix(name, store.Dir+"/notes/") })
	return mark(files)
}

// diffOf shows how files of the code or of .corbel have changed.
func diffOf(changes *change.Set, paths ...string) string {
	content := func(s *index.Snapshot, name string) []byte {
		file := s.File(name)
		if file == nil {
			return s.Declared.Files[name]
		}
		source, err := s.Source(file)
		if err != nil {
			source = fmt.Sprintf("[not shown: %s %s]\n", cmp.Or(file.Skipped, "it cannot be read"), file.Hash())
		}
		return []byte(source)
	}
	var all strings.Builder
	for i, name := range paths {
		w := store.Write{Path: name, Before: content(changes.Base, name), After: content(changes.Head, name)}
		if w.Before == nil && w.After == nil {
			continue
		}
		if diff := approval.Diff(w); all.Len()+len(diff) <= maxDiff {
			all.WriteString(diff)
		} else {
			return all.String() + fmt.Sprintf("[too long to show: %s]\n", phrase.Cut(phrase.List(paths[i:]), 2000))
		}
	}
	return all.String()
}

const loopGuard = "loop"

func (w *work) askFindings(r *Run, changes *change.Set, verdict guard.Verdict) error {
	a := asked{Marks: map[string]string{}}
	var items []approval.Item
	for _, f := range verdict.Findings {
		switch {
		case f.Action != guard.Review:
		case f.Guard == loopGuard:
			a.Each = append(a.Each, loopGuard)
			items = append(items, approval.Item{Summary: "let it keep trying, though " + f.Message + "; rejecting ends it, and offers a rollback"})
		default:
			item := approval.Item{Summary: "let this pass: " + guard.Finding{Path: f.Path, Line: f.Line, Message: f.Message}.String()}
			if _, shown := a.Marks[f.Path]; !shown {
				item.Diff, a.Marks[f.Path] = diffOf(changes, f.Path), markOf(changes.Head, f.Path)
			}
			a.Each, items = append(a.Each, f.ID), append(items, item)
		}
	}
	return w.ask(r, findingsReview, "Findings in run "+r.ID, a, items...)
}

func decideFindings(w *work, r *Run, d *decision) error {
	if r.State = Verifying; r.Accepted == nil {
		r.Accepted = map[string]bool{}
	}
	for i, id := range d.Each {
		switch {
		case id == loopGuard && d.accepted(i):
			r.Rounds, r.State = nil, Debugging
		case id == loopGuard && d.Items[i].Stale == "":
			if err := w.end(r, Failed, &Failure{"verification", "no-progress", d.comment()}); err != nil {
				return err
			}
			if err := w.askRollback(r); !errors.Is(err, ErrNothing) {
				return err
			}
			return nil
		case d.accepted(i):
			r.Accepted[id] = true
		default:
			r.State = Debugging
		}
	}
	return nil
}

func (w *work) askResult(r *Run, changes *change.Set) error {
	a := asked{Tree: evidence.Tree(changes.Head) + governing(changes.Head), Marks: map[string]string{}}
	var paths []string
	for _, f := range changes.Files {
		if f.How == change.Moved {
			paths = append(paths, f.Old.Path)
		}
		paths, a.Marks[f.Path()] = append(paths, f.Path()), markOf(changes.Head, f.Path())
	}
	item := approval.Item{Summary: "accept its changes, which are verified", Why: r.lastNote(), Diff: diffOf(changes, paths...)}
	if drafts := built(w.s, r); drafts != nil {
		item.Summary += ", and with them " + phrase.List(drafts) + " as built"
	}
	return w.ask(r, codeReview, "Code of run "+r.ID, a, item)
}

func decideResult(w *work, r *Run, d *decision) error {
	if !d.accepted(0) {
		r.State, r.Outcome = Coding, nil
		return nil
	}
	for _, id := range built(w.s, r) {
		write, err := approve(w.s, id)
		if err != nil {
			return err
		}
		d.effect.Writes = append(d.effect.Writes, write)
	}
	w.s = w.s.With(d.effect.Writes)
	return w.succeed(r)
}
