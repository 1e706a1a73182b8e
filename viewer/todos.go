package viewer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"corbel/engine/diagram"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/todo"
)

// maxColumn is the most todos shown of one status.
const maxColumn = 100

func (c *call) book() todo.Book { return todo.Book{Desk: c.desk(), Shelf: c.w.Shelf} }

var asPerson = todo.Actor{Person: true}

type todoCard struct {
	shelved
	Title      string          `json:"title"`
	Kind       string          `json:"kind"`
	Status     todo.Status     `json:"status"`
	Priority   string          `json:"priority"`
	Workstream todo.Workstream `json:"workstream,omitempty"`
	Nodes      []diagram.Ref   `json:"nodes"`
	Blocked    bool            `json:"blocked,omitempty"`
	Claim      *claim          `json:"claim,omitempty"`
}

type claim struct {
	Holder  string    `json:"holder"`
	Session string    `json:"session,omitempty"`
	Seen    time.Time `json:"seen"`
	// Worktree is set if it is not this one.
	Worktree string `json:"worktree,omitempty"`
	// Abandoned says why anyone may release it.
	Abandoned string `json:"abandoned,omitempty"`
	Finished  bool   `json:"finished,omitempty"`
}

func (c *call) todoCard(board todo.Board, e *todo.Entry) todoCard {
	t := e.Record
	card := todoCard{
		shelved: shelvedOf(e), Title: cmp.Or(t.Title, t.ID), Kind: cmp.Or(t.Kind, todo.Task), Status: t.State(), Priority: cmp.Or(t.Priority, todo.Normal),
		Workstream: t.Workstream, Nodes: c.refsOf(t.NodeIDs(c.Snapshot)), Blocked: t.State().Open() && todo.Blocked(board.Set, t),
	}
	if held, is := board.Claims[t.ID]; is && t.State().Open() {
		card.Claim = &claim{Holder: held.Holder, Session: held.Session, Seen: held.Seen, Abandoned: held.Abandoned(), Finished: held.Finished}
		if held.Checkout != c.Repo.Root {
			card.Claim.Worktree = held.Checkout
		}
	}
	return card
}

type boardAnswer struct {
	Columns map[todo.Status]lists.Part[todoCard] `json:"columns"`
	// Total and Workstreams are of all todos, whatever the filters.
	Total       int      `json:"total"`
	Workstreams []string `json:"workstreams"`
	// Next is the id of the best of those that an agent can start now.
	Next     string                   `json:"next,omitempty"`
	Problems lists.Part[plan.Problem] `json:"problems"`
	Gap      string                   `json:"gap,omitempty"`
}

func (c *call) todos() (any, error) {
	query, err := c.query()
	if err != nil {
		return nil, err
	}
	board, err := c.book().Board(c.ctx, c.Snapshot, c.reader())
	if err != nil {
		return nil, err
	}
	kind, workstream, node := c.arg("kind"), todo.WorkstreamOf(c.arg("workstream")), c.arg("node")
	byStatus, streams := map[todo.Status][]*todo.Entry{}, map[string]bool{}
	for _, e := range todo.Search(board.Set, query) {
		if t := e.Record; (kind == "" || kind == cmp.Or(t.Kind, todo.Task)) && (workstream == "" || workstream == t.Workstream) && (node == "" || c.isUnder(t, node)) {
			byStatus[t.State()] = append(byStatus[t.State()], e)
		}
	}
	for _, e := range board.Entries {
		streams[string(e.Record.Workstream)] = true
	}
	a := boardAnswer{Columns: map[todo.Status]lists.Part[todoCard]{}, Total: len(board.Entries), Workstreams: namesIn(streams), Problems: lists.PartOf(todo.Problems(board.Set), maxListed), Gap: board.Gap}
	for _, status := range todo.Statuses {
		if !status.Open() { // what is closed has no urgency
			slices.SortStableFunc(byStatus[status], func(a, b *todo.Entry) int { return cmp.Compare(b.Record.Created, a.Record.Created) })
		}
		a.Columns[status] = lists.MapPart(byStatus[status], maxColumn, func(e *todo.Entry) todoCard { return c.todoCard(board, e) })
	}
	startable := board.Startable()
	if at := slices.IndexFunc(startable, func(e *todo.Entry) bool { return !shelvedOf(e).Visibility.Hides() }); at >= 0 {
		a.Next = startable[at].ID()
	}
	return verbatim{a}, nil
}

// namesIn sorts the keys but the empty one, and never returns nil.
func namesIn(set map[string]bool) []string {
	delete(set, "")
	return append([]string{}, slices.Sorted(maps.Keys(set))...)
}

// isUnder reports whether a todo is about a node, or one of its parts.
func (c *call) isUnder(t *todo.Todo, node string) bool {
	return slices.ContainsFunc(t.NodeIDs(c.Snapshot), func(id string) bool {
		n := diagram.Find(c.Snapshot, id)
		for n != nil && n.ID != node {
			n = n.Parent
		}
		return n != nil
	})
}

// todosOn lists the open todos of a node, the best first.
func (c *call) todosOn(node string) lists.Part[mention] {
	var found []*todo.Entry
	for _, e := range todo.Ranked(c.todoSet()) {
		if e.Record.State().Open() && c.isUnder(e.Record, node) {
			found = append(found, e)
		}
	}
	return lists.MapPart(found, recentEvents, c.mentionTodo)
}

type todoAnswer struct {
	todoCard
	Created  string    `json:"created,omitempty"`
	Text     []prose   `json:"text"`
	Plan     []prose   `json:"plan"`
	Blockers []mention `json:"blockers"`
	// Absent is set if it waits for a todo that the reader cannot see, of which no more is said.
	Absent  bool                 `json:"absent,omitempty"`
	Waiting lists.Part[mention]  `json:"waiting"`
	Runs    lists.Part[runEntry] `json:"runs"`
	Takers  []taker              `json:"takers"`
	// Form is what a paired browser edits.
	Form *todo.Fields `json:"form,omitempty"`
}

func (c *call) todo() (any, error) {
	board, err := c.book().Board(c.ctx, c.Snapshot, c.reader())
	if err != nil {
		return nil, err
	}
	e := board.Get(todo.ID(c.arg("id")))
	if e == nil {
		return nil, fmt.Errorf("there is no todo %q in this checkout", c.arg("id"))
	}
	t := e.Record
	a := todoAnswer{
		todoCard: c.todoCard(board, e), Created: t.Created, Text: proseOf(c.screenShelved(t.Description())), Plan: proseOf(c.screenShelved(t.Plan())),
		Blockers: []mention{}, Waiting: lists.MapPart(todo.Waiting(board.Set, t.ID), maxListed, c.mentionTodo),
	}
	for _, id := range t.Blockers {
		if blocker := board.Get(string(id)); blocker != nil {
			a.Blockers = append(a.Blockers, c.mentionTodo(blocker))
		} else {
			a.Absent = true
		}
	}
	runs, _ := c.keeper().OnTodo(c.ctx, t.ID) // their page says why they cannot be read
	a.Runs = lists.MapPart(runs, maxListed, func(r *run.Run) runEntry {
		r.Task = a.Title
		return c.runEntry(r)
	})
	if a.Takers = c.takersOf("todo:"+t.ID, a.shelved); c.paired {
		a.Form = &todo.Fields{
			Title: t.Title, Text: t.Description(), Plan: t.Plan(), Kind: a.Kind, Status: string(a.Status), Priority: a.Priority,
			Nodes: lists.Strings(t.Nodes), Blockers: lists.Strings(t.Blockers), Workstream: string(t.Workstream), Visibility: a.Visibility,
		}
	}
	return verbatim{a}, nil
}

// saveTodo changes the fields that are given of a todo, or adds one if there is no id.
func (c *call) saveTodo() (_ any, err error) {
	var in todo.Fields
	if err := c.body(&in); err != nil {
		return nil, err
	}
	var e *todo.Entry
	if id := c.arg("id"); id == "" {
		e, err = c.book().Add(c.ctx, asPerson, store.NewID(), in)
	} else {
		e, err = c.book().Update(c.ctx, asPerson, id, c.arg("revision"), in)
	}
	if err != nil {
		return nil, err
	}
	return saved{ID: e.ID()}, nil
}

type saved struct {
	ID string `json:"id"`
}

func (c *call) releaseTodo() (any, error) {
	_, err := c.book().Release(c.ctx, asPerson, c.arg("id"), true)
	return struct{}{}, err
}

func (c *call) deleteTodo() (any, error) {
	_, err := c.book().Delete(c.ctx, asPerson, c.arg("id"))
	return struct{}{}, err
}
