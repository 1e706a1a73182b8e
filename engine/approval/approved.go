package approval

import (
	"slices"
	"time"

	"corbel/engine/index"
	"corbel/engine/store"
)

// maxVersions is how many approved changes are kept for each file.
const maxVersions = 40

// lineage is the latest changes that a person has approved to one declared file, in order.
type lineage struct {
	Path     string    `json:"path"`
	Versions []version `json:"versions"`
}

type version struct {
	At time.Time `json:"at"`
	// Before is a mark of the content that was replaced. After is nil for a file that was deleted.
	Before string `json:"before"`
	After  []byte `json:"after"`
}

// markOf hashes a file's text, whichever line ends git has given it. It is "" for no file.
func markOf(raw []byte) string {
	if raw == nil {
		return ""
	}
	text, _ := store.Text(raw) // what cannot be decoded counts as far as it can
	return store.Digest([]byte(text))
}

// remember adds to records that a person has approved writes.
func (d Desk) remember(tx *store.Tx, writes []store.Write, records map[string]any) error {
	for _, w := range writes {
		if !index.IsDeclared(w.Path) {
			continue
		}
		key, l := Key(d.Repo, "approved", w.Path), lineage{Path: w.Path}
		if _, err := tx.Get(key, &l); err != nil {
			return err
		}
		l.Versions = append(l.Versions[max(0, len(l.Versions)+1-maxVersions):], version{time.Now().UTC(), markOf(w.Before), w.After})
		records[key] = l
	}
	return nil
}

// Approved returns base with the changes to its declared files that a person has approved: those
// made since a time, and earlier ones where they lead to the file that now has.
func Approved(tx *store.Tx, base, now *index.Snapshot, since time.Time) (*index.Snapshot, error) {
	all, err := store.Scan[lineage](tx, Key(now.Repo, "approved", ""))
	var writes []store.Write
	for _, l := range all {
		content := base.Declared.Files[l.Path]
		reached, recent := []string{markOf(content)}, false
		for _, v := range l.Versions {
			if slices.Contains(reached, v.Before) {
				if reached = append(reached, markOf(v.After)); v.At.After(since) {
					content, recent = v.After, true
				}
			}
		}
		if present := now.Declared.Files[l.Path]; !recent && slices.Contains(reached, markOf(present)) {
			content = present
		}
		writes = append(writes, store.Write{Path: l.Path, After: content})
	}
	if writes == nil {
		return base, err
	}
	return base.With(writes), err
}
