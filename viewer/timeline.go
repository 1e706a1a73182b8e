package viewer

import (
	"strings"
	"time"

	"corbel/engine/diagram"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// A page of the timeline has pageOfEvents, and a node or a run shows recentEvents.
const pageOfEvents, recentEvents = 100, 8

type event struct {
	timeline.Event
	// Nodes has those that still exist.
	Nodes []diagram.Ref `json:"nodes"`
	// Gone has those of Paths that no longer exist.
	Gone []string `json:"gone,omitempty"`
	// About is the todo or the memory that Target names.
	About *mention `json:"about,omitempty"`
}

type eventPage struct {
	Events []event `json:"events"`
	Next   string  `json:"next,omitempty"`
}

func (c *call) timeline() (_ any, err error) {
	q := timeline.Query{
		Node: c.arg("node"), Path: c.arg("path"), Run: c.arg("run"), Session: c.arg("session"), Text: strings.TrimSpace(c.arg("q")),
		Kind: timeline.Kind(c.arg("kind")), Actor: c.arg("actor"), Before: c.arg("before"), Limit: pageOfEvents,
	}
	if since := c.arg("since"); since != "" {
		if q.Since, err = timeline.Moment(since, time.Now()); err != nil {
			return nil, err
		}
	}
	return c.eventsOf(q)
}

func (c *call) eventsOf(q timeline.Query) (eventPage, error) {
	var page timeline.Page
	err := c.w.Records.View(c.ctx, func(tx *store.Tx) (err error) {
		page, err = timeline.Browse(tx, c.Repo, q)
		return err
	})
	events := []event{}
	for _, e := range page.Events {
		about, isShelved := c.lookUp(e.Target)
		if isShelved && about == nil && !c.paired { // it may have been hidden since
			continue
		}
		if e.Kind == timeline.Run {
			e.Summary = c.withTodoTitles(e.Summary)
		}
		events = append(events, event{e, c.refsOf(e.Nodes), c.gone(e.Paths), about})
	}
	return eventPage{events, page.Next}, err
}
