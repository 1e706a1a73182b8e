package hook

import (
	"bytes"
	"encoding/json"
	"os"
	"time"

	"corbel/engine/git"
)

// memo is what is kept of one agent between its events. To lose it costs only a repetition.
type memo struct {
	// Told has the keys of the notices that the agent has had.
	Told []string `json:"told,omitempty"`
	// Owed has texts that have yet to reach it, and Unbriefed is set while the briefing has.
	Owed      []string `json:"owed,omitempty"`
	Unbriefed bool     `json:"unbriefed,omitempty"`
	// Recall has the ids of the memories that have yet to reach it.
	Recall []string `json:"recall,omitempty"`
	// Mended has the ids of old violations that its edits took away, and may bring back.
	Mended []string `json:"mended,omitempty"`
	// Tree is the evidence.Tree before the command of Call.
	Call string `json:"call,omitempty"`
	Tree string `json:"tree,omitempty"`

	Asking   bool `json:"asking,omitempty"`
	SentBack int  `json:"sentBack,omitempty"`
	// Turn is the session's latest start, compaction or end.
	Turn   string    `json:"turn,omitempty"`
	TurnAt time.Time `json:"turnAt,omitzero"`
}

// remember lets change alter the agent's memo, and returns the result. change may be nil.
func (c handling) remember(change func(*memo)) (m memo) {
	c.UnderWay.memos.Lock()
	defer c.UnderWay.memos.Unlock()
	path := fileIn(c.Desk.Repo, memosDir, c.Session+" "+c.Agent)
	was, _ := os.ReadFile(path)
	if json.Unmarshal(was, &m) != nil {
		m, was = memo{}, []byte("{}")
	}
	if change != nil {
		change(&m)
		if now, err := json.Marshal(m); err == nil && !bytes.Equal(now, was) {
			leave(path, now)
		}
	}
	return m
}

// Heard reports whether a hook has handled an event of a session.
func Heard(repo git.Repo, session string) bool {
	_, err := os.Stat(fileIn(repo, memosDir, session+" "))
	return err == nil
}
