package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/hook"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/session"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// inspectSession returns nil for a target that names no session.
func (c *call) inspectSession(ctx context.Context, target string, limit int) (a answer, err error) {
	target = strings.TrimSpace(target)
	id, ok := strings.CutPrefix(target, "session:")
	if !ok {
		return nil, nil
	}
	err = c.desk().View(ctx, func(tx *store.Tx) (err error) {
		if target == allSessions {
			a, err = c.listSessions(tx, limit)
		} else if target != Resume {
			a, err = c.showSession(tx, id, limit)
		}
		return err
	})
	if err != nil || a != nil {
		return a, outOfReach(err, "inspect")
	}
	h := hook.Handler{Desk: c.desk(), Keeper: c.runs(), Shelf: c.workspace.Shelf}
	return &briefingAnswer{h.Briefing(ctx, c.Snapshot, c.request.Session)}, nil
}

type briefingAnswer struct {
	Briefing string `json:"briefing"`
}

func (a *briefingAnswer) write(p *page) {
	if a.Briefing == "" {
		p.line("Nothing to take up: this checkout has no unfinished run, and no earlier session that did any work.")
		return
	}
	p.line("%s", a.Briefing)
}

// screenedSession returns a session whose texts have passed the gate.
func (c *call) screenedSession(s *session.Session) *session.Session {
	for _, text := range []*string{&s.Summary.Done, &s.Summary.Decided, &s.Summary.Next, &s.Summary.Later} {
		*text = c.screen(*text)
	}
	for i, point := range s.Checkpoints {
		s.Checkpoints[i].Note = c.screen(point.Note)
	}
	return s
}

type sessionsAnswer struct {
	Sessions []*session.Session `json:"sessions"`
	// More is set if there are earlier ones.
	More bool `json:"more,omitempty"`
}

func (c *call) listSessions(tx *store.Tx, limit int) (*sessionsAnswer, error) {
	all, err := session.Latest(tx, c.Snapshot, limit+1)
	return c.sessionList(all, limit), err
}

func (c *call) sessionList(all []*session.Session, limit int) *sessionsAnswer {
	for _, s := range all {
		c.screenedSession(s)
	}
	return &sessionsAnswer{lists.First(all, limit), len(all) > limit}
}

func (a *sessionsAnswer) write(p *page) {
	if len(a.Sessions) == 0 {
		p.line("No sessions yet. They are recorded by the hooks that `corbel init` installs.")
	}
	for _, s := range a.Sessions {
		p.line("%s", printable(s.Headline()))
		p.quote(phrase.Line(s.Gist(), 200))
	}
	if a.More {
		p.line("There are earlier ones; raise limit.")
	}
}

type sessionAnswer struct {
	*session.Session
	Changed   lists.Part[string] `json:"changed"`
	Artifacts []memory.Artifact  `json:"artifacts,omitempty"`
	// Earlier counts the checkpoints that are left out.
	Earlier int `json:"earlierCheckpoints,omitempty"`
}

// showSession takes an id, or the start of only one.
func (c *call) showSession(tx *store.Tx, id string, limit int) (*sessionAnswer, error) {
	ids, err := session.Matching(tx, id, 2)
	switch {
	case err != nil:
		return nil, err
	case id == "" || ids == nil:
		return nil, fmt.Errorf("no session %q; inspect %s lists them, and %s gives the briefing", id, allSessions, Resume)
	case len(ids) > 1 && ids[0] != id:
		return nil, fmt.Errorf("several sessions start with %q; inspect %s lists them", id, allSessions)
	}
	s, err := session.Get(tx, c.Snapshot, ids[0])
	if err != nil {
		return nil, err
	}
	a := &sessionAnswer{Session: s, Changed: lists.PartOf(s.Files, limit), Earlier: max(0, len(s.Checkpoints)-limit)}
	s.Checkpoints = s.Checkpoints[a.Earlier:]
	c.screenedSession(s)
	a.Artifacts, err = memory.Artifacts(tx, "session:"+s.ID)
	return a, err
}

func (a *sessionAnswer) write(p *page) {
	p.line("%s", printable(a.Headline()))
	if p.line("Started %s.", a.Started.Format(timeline.TimeLayout)); len(a.Runs) > 0 {
		p.line("Runs: run:%s", strings.Join(a.Runs, ", run:"))
	}
	switch sum := a.Summary; {
	case !sum.Composed:
		p.heading("Its summary, of %s:", sum.At.Format(timeline.TimeLayout))
	case sum.Done+sum.Decided+sum.Next != "":
		p.heading("It wrote no summary, so this is from the timeline:")
	}
	for _, section := range [][2]string{{"Done", a.Summary.Done}, {"Decided", a.Summary.Decided}, {"Next", a.Summary.Next}, {"After that", a.Summary.Later}} {
		if section[1] != "" {
			p.line("%s:", section[0])
			p.quote(section[1])
		}
	}
	writePart(p, "Changed, the latest first:", a.Changed, "raise limit", func(p *page, name string) { p.line("  %s", printable(name)) })
	for _, point := range slices.Backward(a.Checkpoints) {
		p.heading("Checkpoint, %s%s:", point.At.Format(timeline.TimeLayout), strings.TrimSuffix(", in run:"+point.Run, ", in run:"))
		p.quote(point.Note)
	}
	p.cut(len(a.Checkpoints), len(a.Checkpoints)+a.Earlier, "raise limit")
	writeArtifacts(p, a.Artifacts)
	p.heading("For its events: timeline session:%s", printable(a.ID))
}
