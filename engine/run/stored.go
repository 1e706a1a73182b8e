package run

import (
	"slices"

	"corbel/engine/git"
	"corbel/engine/store"
)

// Stored returns a checkout's run as it was last written, or nil. It asks git nothing, so the run has no Hold.
func Stored(tx *store.Tx, repo git.Repo, id string) (*Run, error) {
	for _, key := range []string{openKey(repo, id), closedKey(repo, id)} {
		var r Run
		if found, err := tx.Get(key, &r); err != nil {
			return nil, err
		} else if found {
			r.Hold, r.Why = "", ""
			return &r, nil
		}
	}
	return nil, nil
}

// StoredUnfinished is Stored for a checkout's unfinished runs, the oldest first.
func StoredUnfinished(tx *store.Tx, repo git.Repo) ([]*Run, error) {
	runs, err := store.Scan[*Run](tx, openKey(repo, ""))
	slices.SortFunc(runs, func(a, b *Run) int { return a.Started.Compare(b.Started) })
	return runs, err
}

// StoredFinished is the same for the others, in the order in which they ended.
func StoredFinished(tx *store.Tx, repo git.Repo) ([]*Run, error) {
	runs, err := store.Scan[*Run](tx, closedKey(repo, ""))
	slices.SortFunc(runs, func(a, b *Run) int { return a.Ended.Compare(b.Ended) })
	return runs, err
}
