package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/names"
	"corbel/engine/run"
	"corbel/engine/shelf"
	"corbel/engine/todo"
	"corbel/engine/workspace"
)

var todoFields = []string{"text", "plan", "kind", "priority", "nodes", "blockers", "workstream"}

var todoTool = Tool{
	Name:        "todo",
	Summary:     "Keep tasks and bugs, and start the next",
	Description: "Tasks and bugs. next: what can be started. start opens the run of an id or a new title.",
	Example:     `{"action": "add", "title": "Add tax"}`,
	Actions: []Action{
		{"next", "Show what can be started now, the best first", "", []string{"kind", "priority", "nodes", "workstream"}},
		{"list", "List the open todos, or those of a status", "text", []string{"status", "kind", "priority", "nodes", "workstream"}},
		{"add", "Add a task or a bug", "title", append([]string{"status"}, todoFields...)},
		{"update", "Change some fields of a todo, or move it", "id", append([]string{"title", "status", "revision", "as"}, todoFields...)},
		{"start", "Claim a todo, or add one, and open its run", "id", append([]string{"title", "as"}, todoFields...)},
		{"claim", "Keep others from taking a todo", "id", []string{"as"}},
		{"release", "Give a claim up, or free an abandoned one", "id", []string{"as", "force"}},
		{"delete", "Move a todo to the trash", "id", []string{"as"}},
	},
	handler: handle(keepTodos),
}

type todoInput struct {
	Action     string     `json:"action" jsonschema_description:"A step."`
	ID         string     `json:"id,omitempty" jsonschema_description:"A todo."`
	Title      string     `json:"title,omitempty" jsonschema_description:"A line."`
	Text       string     `json:"text,omitempty" jsonschema_description:"Details."`
	Plan       string     `json:"plan,omitempty" jsonschema_description:"Steps."`
	Kind       string     `json:"kind,omitempty" jsonschema_description:"task, bug"`
	Status     string     `json:"status,omitempty" jsonschema_description:"idea, ready, done, etc."`
	Priority   string     `json:"priority,omitempty" jsonschema_description:"urgent, high, low"`
	Nodes      stringList `json:"nodes,omitempty" jsonschema_description:"Adds nodes; -ID removes."`
	Blockers   stringList `json:"blockers,omitempty" jsonschema_description:"Todo ids, alike."`
	Workstream string     `json:"workstream,omitempty" jsonschema_description:"An effort."`
	Revision   string     `json:"revision,omitempty" jsonschema_description:"To replace text."`
	As         string     `json:"as,omitempty" jsonschema_description:"Claimant."`
	Force      bool       `json:"force,omitempty" jsonschema_description:"Any claim."`
	Where
}

func (in todoInput) fields() todo.Fields {
	return todo.Fields{
		Title: in.Title, Text: in.Text, Plan: in.Plan, Kind: in.Kind, Status: in.Status, Priority: in.Priority,
		Nodes: in.Nodes, Blockers: in.Blockers, Workstream: in.Workstream,
	}
}

func todoBook(w *workspace.Workspace) todo.Book { return todo.Book{Desk: Desk(w), Shelf: w.Shelf} }

// TodoIDs lists those that an agent may see, the open ones first. It has none if they cannot be read.
func TodoIDs(ctx context.Context, w *workspace.Workspace, s *index.Snapshot) (ids []string) {
	if board, err := todoBook(w).Board(ctx, s, shelf.Agent); err == nil {
		for _, e := range todo.Ranked(board.Set) {
			ids = append(ids, e.ID())
		}
	}
	return ids
}

// todos returns the todos that an agent may see.
func (c *call) todos(ctx context.Context) (todo.Board, error) {
	return todoBook(c.workspace).Board(ctx, c.Snapshot, shelf.Agent)
}

func keepTodos(ctx context.Context, c *call, in todoInput) (answer, error) {
	var e *todo.Entry
	var err error
	book, by, did := todoBook(c.workspace), todo.Actor{Name: in.As, Session: c.request.Session, Process: c.request.Process}, ""
	switch in.Action {
	case "next", "list":
		return c.listTodos(ctx, in)
	case "start":
		return c.startTodo(ctx, in)
	case "add":
		did = "Added"
		e, err = book.Add(ctx, by, c.newID(), in.fields())
	case "update":
		if in.fields().Empty() {
			return nil, errors.New("update needs something to change: title, status, " + strings.Join(todoFields, ", "))
		}
		did = "Updated"
		e, err = book.Update(ctx, by, in.ID, in.Revision, in.fields())
	case "claim":
		did = "Claimed"
		e, err = book.Claim(ctx, by, in.ID)
	case "release":
		did = "Released"
		if before, err := c.todos(ctx); err == nil && before.Claims[todo.ID(in.ID)].Todo == "" {
			did = "Not claimed, so left as it is"
		}
		e, err = book.Release(ctx, by, in.ID, in.Force)
	case "delete":
		did = "Moved to the trash"
		e, err = book.Delete(ctx, by, in.ID)
	}
	if err != nil {
		return nil, runError(err, "todo")
	}
	now, err := c.afresh(ctx)
	if err != nil {
		return nil, err
	}
	board, err := now.todos(ctx)
	if err != nil {
		return nil, err
	}
	a := &todoChange{todoBrief: c.todoBrief(board, e), Did: did}
	if in.Action == "add" {
		if other := todo.Namesake(board.Set, e.Record); other != nil {
			a.Namesake = other.ID()
		}
	}
	return a, nil
}

// startTodo opens the run of a todo that is there, or that it adds.
func (c *call) startTodo(ctx context.Context, in todoInput) (*runAnswer, error) {
	order, by, fields := run.Order{Todo: todo.ID(in.ID)}, c.caller(), in.fields()
	switch by.Name = strings.TrimSpace(in.As); {
	case order.Todo != "" && !fields.Empty():
		return nil, errors.New("start takes a todo's id, or the title and the fields of a new one; to change a todo, use update first")
	case order.Todo == "" && strings.TrimSpace(in.Title) == "":
		return nil, errors.New("start needs a todo's id, which todo next offers, or the title of a new one")
	case order.Todo == "":
		order.NewTodo = &fields
	}
	return c.runTodo(ctx, by, order)
}

// runTodo starts an order that names or makes a todo.
func (c *call) runTodo(ctx context.Context, by run.Caller, order run.Order) (*runAnswer, error) {
	about, err := c.aboutTodo(ctx, order)
	if err != nil {
		return nil, err
	}
	given, err := c.packFor(ctx, &about)
	if err != nil {
		return nil, err
	}
	order.Files = about.Files
	r, err := c.runs().Start(ctx, by, order)
	if err == nil {
		err = c.workedIn(ctx, r, runInput{})
	}
	if err != nil {
		return nil, runError(err, "todo")
	}
	a, err := c.showRun(ctx, r, true, 20)
	if err == nil {
		a.Context, a.opening = given, true
	}
	return a, err
}

// aboutTodo returns an order with the words and the nodes of its todo, to choose a pack by. It is not to be stored.
func (c *call) aboutTodo(ctx context.Context, order run.Order) (run.Order, error) {
	if f := order.NewTodo; f != nil {
		order.Task, order.Workstream = strings.Join([]string{f.Title, f.Text, f.Plan}, "\n"), string(todo.WorkstreamOf(f.Workstream))
		for _, name := range f.Nodes {
			if id, err := c.anyNode(name); err == nil { // adding the todo says what is wrong with it
				order.Nodes = append(order.Nodes, id)
			}
		}
		return order, nil
	}
	board, err := c.todos(ctx)
	if err != nil {
		return order, err
	}
	e, err := todo.Find(board.Set, order.Todo)
	if err != nil {
		return order, err
	}
	t := e.Record
	order.Task = strings.Join([]string{t.Name(), t.Details(), cmp.Or(order.Plan, t.Plan())}, "\n")
	order.Nodes, order.Workstream = slices.Concat(order.Nodes, t.NodeIDs(c.Snapshot)), string(t.Workstream)
	return order, nil
}

// cutTodo returns the id of the todo that a whole text names, as todo:ID or by its URI.
func cutTodo(text string) (id string, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	return todo.ID(text), names.Is("todo", text) && len(strings.Fields(text)) == 1
}
