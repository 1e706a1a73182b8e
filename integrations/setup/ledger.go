package setup

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"corbel/engine/store"
)

// The ledger records what corbel wrote for this person. There is one for all
// checkouts, as they share the clients' user settings, and worktrees share more.
type ledger struct {
	// Choices are by checkout, then by client.
	Choices map[string]map[string]Choice `json:"choices"`
	Files   map[string]*record           `json:"files"`

	dir string
}

// A record is the story of one file, for as long as it has a claim.
type record struct {
	Claims []claim `json:"claims"`
	// Created is set if corbel made the file, and Folders has those made for it.
	Created bool     `json:"created,omitempty"`
	Folders []string `json:"folders,omitempty"`
	// Sum is the hash of the file while only corbel has changed it, and empty
	// after that. While it holds, the first backup is what to go back to.
	Sum string `json:"sum,omitempty"`
}

// A claim says that a checkout's client relies on an entry that corbel wrote.
type claim struct {
	Root   string `json:"root"`
	Client string `json:"client"`
	Entry  string `json:"entry"`
}

func loadLedger(dir string) (*ledger, error) {
	l := &ledger{dir: dir}
	data, err := readFile(l.path())
	if data != nil {
		err = json.Unmarshal(data, l)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w; repair it, or delete it to forget what init wrote", l.path(), err)
	}
	if l.Choices == nil {
		l.Choices = map[string]map[string]Choice{}
	}
	if l.Files == nil {
		l.Files = map[string]*record{}
	}
	return l, nil
}

func (l *ledger) path() string { return filepath.Join(l.dir, "ledger.json") }

// encode returns nil for an empty ledger, which needs no file.
func (l *ledger) encode() ([]byte, error) {
	if len(l.Choices)+len(l.Files) == 0 {
		return nil, nil
	}
	return json.MarshalIndent(l, "", "  ")
}

// The backups of a file: as corbel first found it, and before its latest change.
const (
	firstBackup = "first"
	lastBackup  = "last"
)

func (l *ledger) backups() string { return filepath.Join(l.dir, "backups") }

func (l *ledger) backup(path, which string) string {
	return filepath.Join(l.backups(), store.Digest(path)[:8]+"-"+filepath.Base(path)+"."+which)
}

func (r *record) claimed(entry string) bool {
	return slices.ContainsFunc(r.Claims, func(c claim) bool { return c.Entry == entry })
}

// release gives up a claim and reports whether it was held. Checkouts that no
// longer exist give up theirs on the same entry.
func (r *record) release(mine claim) bool {
	if !slices.Contains(r.Claims, mine) {
		return false
	}
	r.Claims = slices.DeleteFunc(r.Claims, func(c claim) bool {
		return c == mine || c.Entry == mine.Entry && !Exists(c.Root)
	})
	return true
}
