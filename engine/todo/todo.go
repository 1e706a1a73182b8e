// Package todo keeps the work that is yet to be done: tasks and bugs, what blocks them, and who has claimed them.
package todo

import (
	"cmp"
	"strings"

	"corbel/engine/names"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// Status is how far a todo has come.
type Status string

// The statuses. The last two stand aside from the way that the others make.
const (
	Idea       Status = "idea"
	Ready      Status = "ready"
	InProgress Status = "in-progress"
	Done       Status = "done"
	Rejected   Status = "rejected"
	Archived   Status = "archived"
)

// Open reports whether there is work left. Only an open todo blocks another.
func (s Status) Open() bool { return s == Idea || s == Ready || s == InProgress }

// The kinds of todo.
const (
	Task = "task"
	Bug  = "bug"
)

// Normal is the priority of a todo that has none.
const Normal = "normal"

// Statuses, Kinds and Priorities list all that there are. The highest priority is first.
var (
	Statuses   = []Status{Idea, Ready, InProgress, Done, Rejected, Archived}
	Kinds      = []string{Task, Bug}
	Priorities = []string{"urgent", "high", Normal, "low"}
)

// Todo is a task or a bug. Its Text is its description, and then its plan.
type Todo struct {
	plan.Header `json:"-"`
	Kind        string           `json:"kind,omitempty" jsonschema:"enum=task,enum=bug" jsonschema_description:"Default: task."`
	Status      Status           `json:"status,omitempty" jsonschema:"enum=idea,enum=ready,enum=in-progress,enum=done,enum=rejected,enum=archived" jsonschema_description:"Default: idea."`
	Priority    string           `json:"priority,omitempty" jsonschema:"enum=urgent,enum=high,enum=normal,enum=low" jsonschema_description:"Default: normal."`
	Nodes       []plan.Ref       `json:"nodes,omitempty" jsonschema_description:"The nodes that it is about."`
	Blockers    []Ref            `json:"blockers,omitempty" jsonschema_description:"The ids of the todos that must come first."`
	Workstream  Workstream       `json:"workstream,omitempty" jsonschema_description:"The name of the effort that it belongs to."`
	Created     string           `json:"created,omitempty" jsonschema_description:"A date or a time, as in RFC 3339. Of equals, the oldest is started first."`
	Visibility  shelf.Visibility `json:"visibility,omitempty" jsonschema:"enum=ai-eligible,enum=ai-pinned,enum=human-only,enum=private,enum=never-send" jsonschema_description:"Default: ai-eligible."`
}

// Entry is a stored todo.
type Entry = shelf.Entry[*Todo]

// Set is all the todos that a reader may see.
type Set = shelf.Set[*Todo]

// Folder implements plan.Record.
func (*Todo) Folder() string { return "todos" }

// Visible implements shelf.Record.
func (t *Todo) Visible() shelf.Visibility { return t.Visibility }

// Name is the title or, for a file without a heading, the first line of its description, or else the id.
func (t *Todo) Name() string {
	if t.Title != "" {
		return t.Title
	}
	line, _, _ := strings.Cut(t.Description(), "\n")
	return cmp.Or(phrase.Flat(strings.TrimLeft(line, "#")), t.ID)
}

// State is the status, which for a file without one is Idea.
func (t *Todo) State() Status { return cmp.Or(t.Status, Idea) }

// Ref is a todo's id.
type Ref string

// URI is followed by a todo's id.
const URI = "corbel://todo/"

// ID takes an id in any form that is printed.
func ID(name string) string { return names.ID("todo", name) }

// UnmarshalText takes an id as ID does.
func (r *Ref) UnmarshalText(text []byte) error {
	*r = Ref(ID(string(text)))
	return nil
}
