package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/names"
	"corbel/engine/phrase"
	"corbel/engine/store"
	"corbel/engine/target"
	"corbel/engine/timeline"
)

var timelineTool = Tool{
	Name:        "timeline",
	Summary:     "Show what happened here, the latest first",
	Description: "What happened, latest first.",
	Example:     `{"since": "2h"}`,
	Positional:  "target",
	ReadOnly:    true,
	handler:     handle(showTimeline),
}

type timelineInput struct {
	Target string `json:"target,omitempty" jsonschema_description:"Node, file or run:ID."`
	Kind   string `json:"kind,omitempty" jsonschema_description:"Such as edit or test."`
	Actor  string `json:"actor,omitempty" jsonschema_description:"Such as person."`
	Since  string `json:"since,omitempty" jsonschema_description:"Age or date."`
	Until  string `json:"until,omitempty" jsonschema_description:"Age or date."`
	Limit  int    `json:"limit,omitempty" jsonschema_description:"Default 20."`
	Where
}

type timelineAnswer struct {
	timeline.Page
	query timeline.Query
}

func showTimeline(ctx context.Context, c *call, in timelineInput) (*timelineAnswer, error) {
	q, err := in.query(time.Now())
	if err != nil {
		return nil, err
	}
	unknown := c.narrowTo(ctx, &q, strings.TrimSpace(in.Target))
	a := &timelineAnswer{query: q}
	if a.Page, err = c.events(ctx, q); err != nil {
		return nil, outOfReach(err, "timeline")
	}
	if len(a.Events) == 0 && unknown != nil {
		return nil, unknown
	}
	return a, nil
}

func (in timelineInput) query(now time.Time) (q timeline.Query, err error) {
	q.Kind, q.Actor = timeline.Kind(strings.TrimSuffix(strings.ToLower(in.Kind), "s")), strings.ToLower(in.Actor)
	if in.Kind != "" && !slices.Contains(timeline.Kinds, q.Kind) {
		return q, fmt.Errorf("no kind %q; the kinds are %s", in.Kind, phrase.List(timeline.Kinds))
	}
	if q.Actor != "" && !slices.Contains(timeline.Actors, q.Actor) {
		return q, fmt.Errorf("no actor %q; the actors are %s", in.Actor, strings.Join(timeline.Actors, ", "))
	}
	if in.Since != "" {
		if q.Since, err = timeline.Moment(in.Since, now); err != nil {
			return q, fmt.Errorf("since: %w", err)
		}
	}
	if timeline.IsID(in.Until) {
		q.Before = in.Until
	} else if in.Until != "" {
		if q.Until, err = timeline.Moment(in.Until, now); err != nil {
			return q, fmt.Errorf("until: %w", err)
		} else if q.Until.Before(q.Since) {
			return q, fmt.Errorf("until (%s) is earlier than since (%s); swap them", in.Until, in.Since)
		}
	}
	q.Limit, err = bounded("limit", in.Limit, 20, 1, 1000)
	return q, err
}

// narrowTo makes a query ask for what a name stands for. It returns the error for a
// name that stands for nothing now, though a file or a node that has gone may still have events.
func (c *call) narrowTo(ctx context.Context, q *timeline.Query, name string) (unknown error) {
	if names.Is("run", name) {
		q.Run = runID(name)
		return nil
	}
	if id, ok := strings.CutPrefix(name, "session:"); ok {
		q.Session = id
		return nil
	}
	if name == "" {
		return nil
	}
	paths := target.Paths(c.Snapshot, name, c.request.Dir)
	if i := slices.IndexFunc(paths, func(path string) bool { return c.File(path) != nil }); i >= 0 {
		q.Path = paths[i]
		return nil
	}
	if q.Node, unknown = c.anyNode(name); unknown != nil {
		q.Node = bareNode(name)
		if len(paths) > 0 && len(c.eventsAside(ctx, timeline.Query{Path: paths[0], Limit: 1})) > 0 {
			q.Node, q.Path = "", paths[0]
		}
	}
	return unknown
}

func (c *call) events(ctx context.Context, q timeline.Query) (page timeline.Page, err error) {
	err = c.workspace.Records.View(ctx, func(tx *store.Tx) (err error) {
		page, err = timeline.Browse(tx, c.Repo, q)
		return err
	})
	return page, err
}

// asidePatience is how long an answer that is about something else waits for records that another process has.
const asidePatience = 100 * time.Millisecond

// eventsAside returns none if they cannot be read. The timeline tool says why.
func (c *call) eventsAside(ctx context.Context, q timeline.Query) []timeline.Event {
	ctx, cancel := context.WithTimeout(ctx, asidePatience)
	defer cancel()
	page, _ := c.events(ctx, q)
	return page.Events
}

func (a *timelineAnswer) write(p *page) {
	switch all := (a.query == timeline.Query{Limit: a.query.Limit}); {
	case len(a.Events) > 0:
	case all:
		p.line("No events yet. Sessions, edits and commands are recorded by the hooks that `corbel init` installs.")
	case a.Next == "":
		p.line("No event matches.")
	}
	next := a.Next
	if shown := writeEvents(p, "", a.Events, a.query); shown < len(a.Events) {
		next = a.Events[shown-1].ID
	}
	if next != "" {
		p.line("For earlier ones, set until to %s", next)
	}
}

// writeEvents leaves out what the query has fixed. It returns how many fit in an answer.
func writeEvents(p *page, indent string, events []timeline.Event, q timeline.Query) int {
	session := q.Session
	for i, e := range events {
		if i > 0 && p.Len() > maxAnswer-4000 {
			return i
		}
		if e.Session != session && indent == "" {
			if session = e.Session; session == "" {
				p.line("Outside a session")
			} else {
				p.line("session:%s", printable(session))
			}
		}
		p.line("%s%s", cmp.Or(indent, "  "), eventLine(e, q))
	}
	return len(events)
}

func eventLine(e timeline.Event, q timeline.Query) string {
	line := fmt.Sprintf("%s %s by %s", e.At.Format(timeline.TimeLayout), e.Kind, e.Actor)
	if e.Failed && e.Kind != timeline.Decision && !strings.HasPrefix(e.Summary, "failed") {
		line += ", failed"
	}
	if e.Summary != "" {
		line += fmt.Sprintf(" %q", e.Summary)
	}
	if len(e.Paths) > 0 {
		line += "; " + firstFew(e.Paths, e.MorePaths)
	}
	if len(e.Nodes) > 0 && !slices.Equal(e.Nodes, []string{q.Node}) {
		line += "; in " + firstFew(e.Nodes, 0)
	}
	if e.Run != "" && e.Run != q.Run {
		line += "; run:" + e.Run
	}
	if e.Target != "" && e.Target != "run:"+e.Run {
		line += "; " + printable(e.Target)
	}
	return line
}

// recentEvents returns the few that are shown with a node.
func (c *call) recentEvents(ctx context.Context, node string, limit int) []timeline.Event {
	return c.eventsAside(ctx, timeline.Query{Node: node, Limit: min(limit, 5)})
}

func writeRecentEvents(p *page, events []timeline.Event) {
	if len(events) > 0 {
		p.heading("Recent events; timeline has all:")
		writeEvents(p, "  ", events, timeline.Query{})
	}
}
