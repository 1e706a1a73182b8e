package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/store"
)

const (
	// maxUnheeded is how many stops in a row are refused before the next verdict.
	maxUnheeded = 3
	// maxSentBack is how many earlier trees a run remembers a refused stop for.
	maxSentBack = 50
)

// SendBack says why a session should not stop yet, or is "". It does so if its run has changed code that
// lacks fresh evidence, once for each state of the tree and a few times in a row at most.
func (k Keeper) SendBack(ctx context.Context, s *index.Snapshot, session string) (reason string, err error) {
	r, err := k.Bound(ctx, session)
	if err != nil || r == nil || r.Hold != "" || r.Driven() || r.Request != "" || r.ReviewPlan || r.Unheeded >= maxUnheeded {
		return "", err
	}
	tree := evidence.Tree(s)
	if slices.Contains(r.SentBack, tree) {
		return "", nil
	}
	var lacking []string
	if k.unproven(ctx, s, r) {
		lacking = []string{"no check has run on the code as it is now"}
	} else if c, err := k.Look(ctx, s, r); err != nil || len(c.Lacking()) == 0 || !slices.ContainsFunc(c.Input.Changes.Files, isCode) {
		return "", err
	} else {
		for _, check := range lists.First(c.Lacking(), 3) {
			lacking = append(lacking, fmt.Sprintf("%s (%s)", check, check.State))
		}
	}
	err = k.update(ctx, session, func(w *work) error {
		if r = w.of(session); r != nil && !slices.Contains(r.SentBack, tree) {
			r.SentBack, r.Unheeded = append(r.SentBack[max(0, len(r.SentBack)-maxSentBack):], tree), r.Unheeded+1
			reason = fmt.Sprintf("Run %s has changed code and lacks evidence: %s. Call the corbel tool verify, or run `corbel verify`. "+
				"If the work cannot be finished now, say what is left.", r.ID, strings.Join(lacking, "; "))
			w.tell(r, "sent back for lack of evidence")
		}
		return nil
	})
	return reason, err
}

func isCode(f *change.File) bool {
	return f.Old != nil && evidence.IsCode(f.Old) || f.New != nil && evidence.IsCode(f.New)
}

// maxCompared is how many of a run's own files unproven compares with its base.
const maxCompared = 3

// unproven reports whether it is plain that a run lacks evidence: it has changed code, and no command
// at all has run on the tree. That takes far less than choosing the checks, which a hook may not have time for.
func (k Keeper) unproven(ctx context.Context, s *index.Snapshot, r *Run) bool {
	_, head, err := s.Repo.Head(ctx)
	if err != nil || head != r.Base.Commit || r.Base.Left != "" {
		return false
	}
	var proven bool
	if err := k.Desk.View(ctx, func(tx *store.Tx) (err error) {
		proven, err = evidence.Any(tx, s)
		return err
	}); err != nil || proven {
		return false
	}
	own := slices.DeleteFunc(slices.Sorted(maps.Keys(r.Base.Own)), func(name string) bool {
		file := s.File(name)
		return !evidence.Testable(file) || file.Skipped != "" || slices.Contains(r.Base.Unpinned, name)
	})
	return slices.ContainsFunc(own[:min(len(own), maxCompared)], func(name string) bool {
		now, unread := s.Source(s.File(name))
		blob, absent := s.Repo.Run(ctx, "", "cat-file", "blob", r.Base.Tree+":"+name)
		was, _ := store.Text([]byte(blob))
		if absent != nil { // the file is new, unless git has failed
			listed, err := s.Repo.Run(ctx, "", "ls-tree", r.Base.Tree, "--", ":(literal)"+name)
			return err == nil && listed == ""
		}
		return unread == nil && s.File(name).Facts.Gap == "" && was != now
	})
}
