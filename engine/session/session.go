// Package session keeps an agent's conversations: when they were, what they worked on, their checkpoints and their summaries.
// Only what an agent wrote is stored. A summary that it did not write is composed from the timeline when it is read.
package session

import (
	"errors"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/todo"
)

// Session is one conversation. Its texts are an agent's, and must pass the privacy gate.
type Session struct {
	// ID is CLIENT:ID, as in the timeline.
	ID      string    `json:"id"`
	Client  string    `json:"client"`
	Started time.Time `json:"started"`
	// Seen is when it last did something. Ended is zero while it goes on, and if it was killed.
	Seen  time.Time `json:"seen"`
	Ended time.Time `json:"ended,omitzero"`
	// Branch and Workstream are the latest that it worked in.
	Branch     string `json:"branch,omitempty"`
	Workstream string `json:"workstream,omitempty"`
	// Runs, which has ids, and Checkpoints have the latest last.
	Runs        []string     `json:"runs,omitempty"`
	Checkpoints []Checkpoint `json:"checkpoints,omitempty"`
	Summary     Summary      `json:"summary,omitzero"`

	// Files are those that it changed, the latest first. They are read from the timeline, as Targets are.
	Files []string `json:"-"`
	// Targets are the todos and memories that it touched, such as todo:ID. Look each up before you name it, as it may be hidden by now.
	Targets []string `json:"-"`
}

// Checkpoint is an agent's note of where its work stands.
type Checkpoint struct {
	At   time.Time `json:"at"`
	Note string    `json:"note"`
	// Run is the id of the run that it was for, if any.
	Run string `json:"run,omitempty"`
}

// Summary is what a session has come to. Any of its texts may be empty.
type Summary struct {
	Done    string `json:"done,omitempty"`
	Decided string `json:"decided,omitempty"`
	Next    string `json:"next,omitempty"`
	// Composed is set if the agent wrote none, so that it comes from the timeline.
	Composed bool `json:"composed,omitempty"`
	// At is when the agent wrote it, and Later is what the timeline shows of the session since.
	At    time.Time `json:"at,omitzero"`
	Later string    `json:"later,omitempty"`
}

// record is a stored session.
type record struct {
	Session
	// Listed has its place on each list that it is on. Places sort as the sessions' latest activity does.
	Listed map[string]string `json:"listed"`
	// Through has, for each of its workstreams, the todo that named it. That may be hidden by now.
	Through map[string]string `json:"through,omitempty"`
}

const keyPrefix = "session/"

// The lists of sessions. Each is the prefix of keys that end in a place, and hold a session's id.
func listOfAll(repo git.Repo) string  { return approval.Key(repo, "session-seen", "") }
func listOfWork(repo git.Repo) string { return approval.Key(repo, "session-worked", "") }
func listOfStream(name string) string { return "session-stream/" + name + "\x00" }

// Get returns a session of any of the repository's checkouts, or nil. Its summary knows the runs and decisions of the snapshot's.
func Get(tx *store.Tx, at *index.Snapshot, id string) (*Session, error) { return get(tx, at, id, "") }

// get also returns nil if only a hidden todo ties the session to a workstream, which may be "".
func get(tx *store.Tx, at *index.Snapshot, id, workstream string) (*Session, error) {
	var r record
	if found, err := tx.Get(keyPrefix+id, &r); !found || isHidden(tx, at, r.Through[workstream]) {
		return nil, err
	} else if isHidden(tx, at, r.Through[r.Workstream]) {
		r.Workstream = ""
	}
	return &r.Session, compose(tx, at, &r.Session)
}

// isHidden reports whether there is an id, and an agent cannot read its todo.
func isHidden(tx *store.Tx, at *index.Snapshot, id string) bool {
	if id == "" {
		return false
	}
	e, _ := todo.One(tx, at, id)
	return e == nil
}

// Latest returns up to n sessions of a checkout, the last to be active first.
func Latest(tx *store.Tx, at *index.Snapshot, n int) ([]*Session, error) {
	return latestOn(tx, at, listOfAll(at.Repo), "", n)
}

// Worked is Latest without the sessions that only looked: each has changed a file, had a run, or written a checkpoint or a summary.
func Worked(tx *store.Tx, at *index.Snapshot, n int) ([]*Session, error) {
	return latestOn(tx, at, listOfWork(at.Repo), "", n)
}

// InWorkstream is Latest for the sessions that worked in a workstream, in any checkout.
func InWorkstream(tx *store.Tx, at *index.Snapshot, name string, n int) ([]*Session, error) {
	return latestOn(tx, at, listOfStream(name), name, n)
}

func latestOn(tx *store.Tx, at *index.Snapshot, list, workstream string, n int) (sessions []*Session, err error) {
	c, err := tx.Cursor(list)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.Close()) }()
	for _, ok := c.Before("~"); ok && len(sessions) < n; _, ok = c.Previous() {
		var id string
		if err := c.Decode(&id); err != nil {
			return nil, err
		}
		one, err := get(tx, at, id, workstream)
		if err != nil {
			return nil, err
		} else if one != nil {
			sessions = append(sessions, one)
		}
	}
	return sessions, nil
}

// Matching returns up to n ids of sessions that start with a text.
func Matching(tx *store.Tx, start string, n int) (ids []string, err error) {
	c, err := tx.Cursor(keyPrefix)
	if err != nil {
		return nil, err
	}
	for id, ok := c.From(start); ok && strings.HasPrefix(id, start) && len(ids) < n; id, ok = c.Next() {
		ids = append(ids, id)
	}
	return ids, c.Close()
}

// Prune removes the sessions, of every checkout, that were last seen before a time.
func Prune(tx *store.Tx, before time.Time) error {
	all, err := store.Scan[record](tx, keyPrefix)
	records := map[string]any{}
	for _, r := range all {
		if r.Seen.Before(before) {
			records[keyPrefix+r.ID] = nil
			for list, place := range r.Listed {
				records[list+place] = nil
			}
		}
	}
	if err != nil || len(records) == 0 {
		return err
	}
	return tx.Put(records)
}
