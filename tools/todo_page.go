package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/shelf"
	"corbel/engine/todo"
)

// todoBrief is a todo without its text.
type todoBrief struct {
	ID         string      `json:"id"`
	Title      string      `json:"title"`
	Kind       string      `json:"kind"`
	Status     todo.Status `json:"status"`
	Priority   string      `json:"priority"`
	Nodes      []string    `json:"nodes,omitempty"`
	Workstream string      `json:"workstream,omitempty"`
	Pinned     bool        `json:"pinned,omitempty"`
	HasPlan    bool        `json:"hasPlan,omitempty"`
	Revision   string      `json:"revision"`
	// Blocked is set also for a blocker that this checkout lacks, which WaitsFor does not name.
	Blocked  bool       `json:"blocked,omitempty"`
	WaitsFor []string   `json:"waitsFor,omitempty"`
	Claim    *todoClaim `json:"claim,omitempty"`
}

type todoClaim struct {
	Holder string `json:"holder"`
	Run    string `json:"run,omitempty"`
	// Checkout is set if it is another worktree, and Abandoned says why anyone may release the claim.
	Checkout  string `json:"checkout,omitempty"`
	Abandoned string `json:"abandoned,omitempty"`
	finished  bool
}

func (c *call) todoBrief(board todo.Board, e *todo.Entry) todoBrief {
	t := e.Record
	b := todoBrief{
		ID: t.ID, Title: c.screen(t.Name()), Kind: cmp.Or(t.Kind, todo.Task), Status: t.State(), Priority: cmp.Or(t.Priority, todo.Normal),
		Workstream: c.screen(string(t.Workstream)), Pinned: t.Visibility == shelf.Pinned, HasPlan: t.Plan() != "", Revision: e.Revision,
	}
	for _, id := range t.Nodes {
		b.Nodes = append(b.Nodes, string(id))
	}
	if !b.Status.Open() {
		return b
	}
	open, absent := todo.Blocking(board.Set, t)
	b.Blocked = absent || open != nil
	for _, blocker := range open {
		b.WaitsFor = append(b.WaitsFor, blocker.ID())
	}
	if claim, claimed := board.Claims[t.ID]; claimed {
		if b.Claim = (&todoClaim{Holder: claim.Holder, Run: claim.Run, Abandoned: claim.Abandoned(), finished: claim.Finished}); claim.Checkout != c.Repo.Root {
			b.Claim.Checkout = claim.Checkout
		}
	}
	return b
}

// todoBriefs describes the first of some todos.
func (c *call) todoBriefs(board todo.Board, entries []*todo.Entry, limit int) lists.Part[todoBrief] {
	return lists.MapPart(entries, limit, func(e *todo.Entry) todoBrief { return c.todoBrief(board, e) })
}

// String gives the id and all but the title, in a line.
func (b todoBrief) String() string {
	facts := []string{strings.ReplaceAll(string(b.Status), "-", " ")}
	add := func(given bool, format string, args ...any) {
		if given {
			facts = append(facts, fmt.Sprintf(format, args...))
		}
	}
	add(b.Kind != todo.Task, "%s", b.Kind)
	add(b.Priority != todo.Normal, "%s priority", b.Priority)
	add(b.Pinned, "pinned")
	add(b.HasPlan, "with a plan")
	add(b.Nodes != nil, "on %s", phrase.Cut(strings.Join(b.Nodes, " and "), lineWidth))
	add(b.Workstream != "", "in workstream %s", b.Workstream)
	add(b.WaitsFor != nil, "waits for todo:%s", phrase.Cut(strings.Join(b.WaitsFor, " and todo:"), lineWidth))
	add(b.Blocked && b.WaitsFor == nil, "has a blocker that is not in this checkout")
	if c := b.Claim; c != nil && c.finished {
		add(true, "but %s", c.Abandoned)
	} else if c != nil {
		add(c.Holder != "run "+c.Run, "claimed by %s", c.Holder)
		add(c.Run != "", "run:%s", c.Run)
		add(c.Checkout != "", "in %s", c.Checkout)
		add(c.Abandoned != "", "abandoned as %s", c.Abandoned)
	}
	return "todo:" + b.ID + " (" + strings.Join(facts, ", ") + ")"
}

func (b todoBrief) writeEntry(p *page) {
	p.line("%s", b)
	p.quote(phrase.Cut(b.Title, todo.MaxTitle))
}

func writeTodos(p *page, title string, todos lists.Part[todoBrief], how string) {
	writeCounted(p, title, todos, how, func(p *page, b todoBrief) { b.writeEntry(p) })
}

// todoChange is a todo as a change has left it.
type todoChange struct {
	todoBrief
	Did string `json:"did"`
	// Namesake is an open todo with the same title as a new one.
	Namesake string `json:"namesake,omitempty"`
}

func (a *todoChange) write(p *page) {
	if p.line("%s: %s, revision %s.", a.Did, a.todoBrief, a.Revision); a.Namesake != "" {
		p.line("todo:%s has the same title; if it is the same work, delete one.", a.Namesake)
	}
}

// todoAnswer is one todo in full.
type todoAnswer struct {
	todoBrief
	URI string `json:"uri"`
	// Path is set for a todo that has a file in the checkout.
	Path    string                `json:"path,omitempty"`
	Created string                `json:"created,omitempty"`
	Text    string                `json:"text,omitempty"`
	Plan    string                `json:"plan,omitempty"`
	Before  lists.Part[todoBrief] `json:"blockers"`
	After   lists.Part[todoBrief] `json:"blocks"`
	// Unknown has those of its nodes that name none, as after a folder was renamed.
	Unknown []string `json:"unknownNodes,omitempty"`
	// Runs has those of this checkout that worked on it, the latest first.
	Runs lists.Part[*runBrief] `json:"runs"`
}

// inspectTodo returns nil for a target that names no todo.
func (c *call) inspectTodo(ctx context.Context, target string, limit int) (answer, error) {
	id, ok := cutTodo(target)
	if !ok || c.File("todo") != nil && !strings.Contains(target, todo.URI) && strings.Trim(id, "0123456789-") == "" { // lines of a file of that name
		return nil, nil
	}
	board, err := c.todos(ctx)
	if err != nil {
		return nil, err
	}
	e, err := todo.Find(board.Set, id)
	if err != nil {
		return nil, err
	}
	t := e.Record
	a := &todoAnswer{
		todoBrief: c.todoBrief(board, e), URI: todo.URI + id, Created: t.Created, Text: c.screen(t.Description()), Plan: c.screen(t.Plan()),
		After: c.todoBriefs(board, todo.Waiting(board.Set, id), limit), Runs: lists.PartOf[*runBrief](nil, 0),
	}
	if e.Place == shelf.Shared {
		a.Path = t.Path
	}
	a.Unknown = t.UnknownNodes(c.Snapshot)
	var blockers []*todo.Entry
	for _, ref := range t.Blockers {
		if blocker := board.Get(string(ref)); blocker != nil && !slices.Contains(blockers, blocker) {
			blockers = append(blockers, blocker)
		}
	}
	if a.Before = c.todoBriefs(board, blockers, limit); board.Gap != "" {
		return a, nil
	}
	runs, err := c.runs().OnTodo(ctx, id)
	a.Runs = lists.MapPart(runs, limit, c.briefOf)
	return a, err
}

func (a *todoAnswer) write(p *page) {
	a.writeEntry(p)
	p.line("%s.", strings.TrimSuffix("Revision "+a.Revision+", in "+a.Path, ", in "))
	if a.Unknown != nil {
		p.line("No node has the id %s, so the todo is not shown there; update takes one off as -ID.", phrase.Cut(flat(strings.Join(a.Unknown, " or ")), lineWidth))
	}
	for _, section := range [][2]string{{"Text:", a.Text}, {"Plan:", a.Plan}} {
		if section[1] != "" {
			p.heading("%s", section[0])
			p.quote(section[1])
		}
	}
	writeTodos(p, "Blockers", a.Before, raiseLimit)
	writeTodos(p, "Waiting for it", a.After, raiseLimit)
	writePart(p, "Runs:", a.Runs, raiseLimit, func(p *page, r *runBrief) { p.line("run:%s: %s. Next: %s.", r.ID, r.standing(), r.Next) })
}
