package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/run"
	"corbel/engine/session"
	"corbel/engine/store"
)

// Resume is what inspect takes for the briefing, and allSessions for the list.
const (
	Resume      = "session:latest"
	allSessions = "session:all"
)

// runOrSession answers the tool run, two of whose actions can be about a session alone.
func runOrSession(ctx context.Context, c *call, in runInput) (answer, error) {
	if a, err := c.headlessStep(ctx, in); a != nil || err != nil {
		return a, err
	}
	note := strings.TrimSpace(in.Note)
	if in.Action == "wrap-up" {
		if note == "" {
			return nil, errors.New("note is empty; say what was done, and add decided and next where there is something to say")
		}
		return c.noteSession(ctx, session.Activity{Summary: &session.Summary{Done: note, Decided: strings.TrimSpace(in.Decided), Next: strings.TrimSpace(in.Next)}})
	}
	if in.Action == "checkpoint" && note != "" && in.ID == "" && len(in.Reasons) == 0 {
		// Its run may be on another branch, which runStep then says.
		if runs, err := c.runs().Unfinished(ctx); err != nil {
			return nil, runError(err, "run")
		} else if !slices.ContainsFunc(runs, func(r *run.Run) bool { return slices.Contains(r.Turn.Sessions, c.request.Session) }) {
			return c.noteSession(ctx, session.Activity{Checkpoint: note})
		}
	}
	return runStep(ctx, c, in)
}

// workedIn notes a step of a run in the caller's session, which may have no hooks to do that.
func (c *call) workedIn(ctx context.Context, r *run.Run, in runInput) error {
	if c.request.Session == "" {
		return nil
	}
	activity := session.Activity{Session: c.request.Session, Run: r}
	if in.Action == "checkpoint" {
		activity.Checkpoint = strings.TrimSpace(in.Note)
	}
	return c.desk().Exclusive(ctx, func(tx *store.Tx) error { return session.Record(ctx, tx, c.Snapshot, activity) })
}

// sessionID also names a caller whose client does not: by its server's process, or else by the day.
func (c *call) sessionID() string {
	switch day := time.Now().UTC().Format(time.DateOnly); {
	case c.request.Session != "":
		return c.request.Session
	case c.request.Process != 0:
		return fmt.Sprintf("mcp:%s-%d", day, c.request.Process)
	default:
		return "shell:" + day
	}
}

type sessionNoted struct {
	Session string `json:"session"`
	// Saved is "checkpoint" or "summary".
	Saved string `json:"saved"`
	// Run is the session's own, if it is unfinished.
	Run *runBrief `json:"run,omitempty"`
}

func (c *call) noteSession(ctx context.Context, activity session.Activity) (*sessionNoted, error) {
	a, size := &sessionNoted{Session: c.sessionID(), Saved: "checkpoint"}, len(activity.Checkpoint)
	if sum := activity.Summary; sum != nil {
		a.Saved, size = "summary", max(len(sum.Done), len(sum.Decided), len(sum.Next))
	}
	if size > session.MaxText {
		return nil, fmt.Errorf("a text has %d bytes and the limit is %d; a briefing shows only its start, so keep the rest in a todo or a memory", size, session.MaxText)
	}
	r, err := c.runs().Bound(ctx, c.request.Session)
	if err != nil {
		return nil, runError(err, "run")
	} else if r != nil {
		a.Run = c.briefOf(r)
	}
	activity.Session, activity.Run = a.Session, r
	return a, c.exclusive(ctx, "run", func(c *call, tx *store.Tx) error { return session.Record(ctx, tx, c.Snapshot, activity) })
}

func (a *sessionNoted) write(p *page) {
	if a.Saved == "checkpoint" {
		p.line("This session has no run, so the checkpoint is kept with session:%s. The next briefing has it.", printable(a.Session))
		return
	}
	if p.line("Saved the summary of session:%s. The next briefing has it.", printable(a.Session)); a.Run != nil {
		p.line("Run %s is unfinished: %s. Next: %s.", a.Run.ID, a.Run.standing(), a.Run.Next)
	}
}
