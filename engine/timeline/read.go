package timeline

import (
	"cmp"
	"errors"
	"math"
	"time"

	"corbel/engine/git"
	"corbel/engine/graph"
	"corbel/engine/store"
)

// Query chooses the events that meet all of its fields that are set.
type Query struct {
	// Node takes in the nodes that were under it when the event happened. Path is one file.
	Node, Path          string
	Kind                Kind
	Actor, Session, Run string
	// Text is met by an event whose summary and paths hold each of its words, in any letter case.
	Text string
	// Since is the earliest time that is included, and Until the first that is not.
	Since, Until time.Time
	// Before is Page.Next, or an event's id.
	Before string
	// Limit is the most events to return. The default is 50.
	Limit int
	// Everywhere takes in the repository's other checkouts.
	Everywhere bool
}

// Page is a part of what a query chooses.
type Page struct {
	// Events has the latest first, and is never nil.
	Events []Event `json:"events"`
	// Next, if there may be earlier events, is the Query.Before that gives them.
	Next string `json:"next,omitempty"`
}

// maxMisses is how many events Browse looks at in vain before it returns a short page.
// Only terms that are each common and seldom come together get that far.
const maxMisses = 2000

// Read returns the latest events of a checkout that a query chooses, the latest first.
func Read(tx *store.Tx, repo git.Repo, q Query) ([]Event, error) {
	page, err := read(tx, repo, q, math.MaxInt)
	return page.Events, err
}

// Browse is Read for someone who waits: it does a bounded amount of work, and says where to go on.
func Browse(tx *store.Tx, repo git.Repo, q Query) (Page, error) { return read(tx, repo, q, maxMisses) }

func read(tx *store.Tx, repo git.Repo, q Query, patience int) (page Page, err error) {
	page.Events = []Event{}
	var cursors []*store.Cursor
	defer func() {
		for _, c := range cursors {
			err = errors.Join(err, c.Close())
		}
	}()
	for _, prefix := range q.lists(repo) {
		c, err := tx.Cursor(prefix)
		if err != nil {
			return page, err
		}
		cursors = append(cursors, c)
	}
	floor, bound := idAt(q.Since, 0), cmp.Or(q.Before, "~")
	if !q.Until.IsZero() {
		bound = min(bound, idAt(q.Until, 0))
	}
	for len(cursors) > 0 {
		id, agreed := latest(cursors, bound)
		switch {
		case id == "" || id < floor:
			return page, nil
		case !agreed:
			// No later event is on every list. Once patience ends, id is tried and passed, so that a page ends at an id.
			if bound, patience = id+"\x00", patience-1; patience >= 0 {
				continue
			}
			if same, agreed := latest(cursors, bound); same != id || !agreed {
				page.Next = id
				return page, nil
			}
		case len(page.Events) == cmp.Or(max(q.Limit, 0), 50):
			page.Next = page.Events[len(page.Events)-1].ID
			return page, nil
		default:
			var e Event
			found, err := tx.Get(eventPrefix+id, &e)
			if err != nil {
				return page, err
			}
			if bound = id; found {
				page.Events = append(page.Events, e)
			}
		}
	}
	return page, nil
}

// latest returns the last id before bound that could be on every list, or "", and whether it is.
func latest(cursors []*store.Cursor, bound string) (id string, agreed bool) {
	agreed = true
	for i, c := range cursors {
		found, ok := c.Before(bound)
		if !ok {
			return "", false
		}
		id, agreed, bound = found, agreed && (i == 0 || found == id), found+"\x00"
	}
	return id, agreed
}

// lists returns none for a text with no word, which nothing meets.
func (q Query) lists(repo git.Repo) []string {
	words := wordsOf(q.Text)
	if q.Text != "" && words == nil {
		return nil
	}
	r := record{Event: Event{Kind: q.Kind, Actor: q.Actor, Session: q.Session, Run: q.Run, Paths: []string{q.Path}}}
	if q.Node != graph.RootID {
		r.Nodes = []string{q.Node}
	}
	if !q.Everywhere {
		r.Checkout = checkoutOf(repo)
	}
	if lists := r.lists(words); lists != nil {
		return lists
	}
	return []string{eventPrefix}
}
