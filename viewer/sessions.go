package viewer

import (
	"fmt"
	"slices"

	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/session"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// maxSessions is how many are listed.
const maxSessions = 50

type sessionEntry struct {
	*session.Session
	// Changed counts the files.
	Changed int `json:"changed"`
}

// sessions lists the latest, and says if there are more. Those that only looked are left out unless all are asked for.
func (c *call) sessions() (any, error) {
	var found []*session.Session
	err := c.w.Records.View(c.ctx, func(tx *store.Tx) (err error) {
		switch workstream := c.arg("workstream"); {
		case workstream != "":
			found, err = session.InWorkstream(tx, c.Snapshot, workstream, maxSessions+1)
		case c.arg("all") != "":
			found, err = session.Latest(tx, c.Snapshot, maxSessions+1)
		default:
			found, err = session.Worked(tx, c.Snapshot, maxSessions+1)
		}
		return err
	})
	entries := lists.MapPart(found, maxSessions, func(s *session.Session) sessionEntry {
		s.Checkpoints = s.Checkpoints[max(0, len(s.Checkpoints)-1):]
		c.nameTodos(s)
		return sessionEntry{s, len(s.Files)}
	})
	return map[string]any{"sessions": entries.Items, "more": len(found) > maxSessions}, err
}

func (c *call) nameTodos(s *session.Session) {
	if s.Summary.Composed {
		s.Summary.Done, s.Summary.Decided = c.withTodoTitles(s.Summary.Done), c.withTodoTitles(s.Summary.Decided)
	}
}

type sessionAnswer struct {
	*session.Session
	// Runs has those of this checkout, the latest first.
	Runs []runEntry `json:"runs"`
	// Touched has the todos and the memories that the reader may see.
	Touched   []mention          `json:"touched"`
	Files     lists.Part[string] `json:"files"`
	Artifacts []memory.Artifact  `json:"artifacts,omitempty"`
	// Gone has those of Files that no longer exist.
	Gone   []string `json:"gone,omitempty"`
	Events []event  `json:"events"`
}

func (c *call) session() (any, error) {
	a := sessionAnswer{Runs: []runEntry{}, Touched: []mention{}}
	err := c.w.Records.View(c.ctx, func(tx *store.Tx) (err error) {
		a.Session, err = session.Get(tx, c.Snapshot, c.arg("id"))
		return err
	})
	if err != nil {
		return nil, err
	} else if a.Session == nil {
		return nil, fmt.Errorf("there is no session %q", c.arg("id"))
	}
	for _, id := range slices.Backward(a.Session.Runs) {
		if r, err := c.keeper().Get(c.ctx, id); err == nil { // it may be another worktree's
			a.Runs = append(a.Runs, c.runEntry(r))
		}
	}
	c.nameTodos(a.Session)
	for _, target := range a.Targets {
		if found, _ := c.lookUp(target); found != nil {
			a.Touched = append(a.Touched, *found)
		}
	}
	a.Files = lists.PartOf(a.Session.Files, maxListed)
	a.Gone = c.gone(a.Files.Items)
	if a.Artifacts, err = c.artifactsOf("session:" + a.ID); err != nil {
		return nil, err
	}
	recent, err := c.eventsOf(timeline.Query{Session: a.ID, Limit: 3 * recentEvents})
	a.Events = recent.Events
	return a, err
}
