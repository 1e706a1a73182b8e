package viewer

import (
	"cmp"
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/memory"
	"corbel/engine/shelf"
	"corbel/engine/todo"
)

// reader lets only a paired browser see the hidden todos and memories.
func (c *call) reader() shelf.Reader { return shelf.Reader(c.paired) }

// shelved is what a todo and a memory have alike.
type shelved struct {
	ID         string           `json:"id"`
	Revision   string           `json:"revision"`
	Place      shelf.Place      `json:"place"`
	Visibility shelf.Visibility `json:"visibility"`
	// Path is that of its file, if it is in the checkout.
	Path string `json:"path,omitempty"`
}

func shelvedOf[R shelf.Record](e *shelf.Entry[R]) shelved {
	out := shelved{ID: e.ID(), Revision: e.Revision, Place: e.Place, Visibility: cmp.Or(e.Record.Visible(), shelf.Eligible)}
	if e.Place == shelf.Shared {
		out.Path = e.Record.Head().Path
	} else if e.Place == shelf.Hidden && !out.Visibility.Hides() { // its file was edited by hand
		out.Visibility = shelf.Private
	}
	return out
}

// mention names a todo or a memory in another's page.
type mention struct {
	// Kind is todo or memory.
	Kind   string `json:"kind"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status,omitempty"`
}

func (c *call) mentionTodo(e *todo.Entry) mention {
	return mention{"todo", e.ID(), c.screenShelved(cmp.Or(e.Record.Title, e.ID())), string(e.Record.State())}
}

func (c *call) mentionMemory(e *memory.Entry) mention {
	return mention{Kind: "memory", ID: e.ID(), Title: c.headline(e.Record)}
}

// todoSet and memorySet are for a page that is about something else, and are empty if the records cannot be read. Their own pages say why.
func (c *call) todoSet() *todo.Set {
	if c.knownTodos == nil {
		set, _ := shelf.Load[*todo.Todo](c.ctx, c.w.Shelf, c.Snapshot, c.reader())
		c.knownTodos = cmp.Or(set, &todo.Set{})
	}
	return c.knownTodos
}

func (c *call) memorySet() *memory.Set {
	if c.knownMemory == nil {
		set, _ := shelf.Load[*memory.Memory](c.ctx, c.w.Shelf, c.Snapshot, c.reader())
		c.knownMemory = cmp.Or(set, &memory.Set{})
	}
	return c.knownMemory
}

var todoName = lazy.Regexp(`\btodo:[\w.-]*\w`)

// withTodoTitles puts each todo's title in the place of its id, which is all that a run stores of it.
func (c *call) withTodoTitles(text string) string {
	return todoName().ReplaceAllStringFunc(text, func(name string) string {
		if found, _ := c.lookUp(name); found != nil {
			return found.Title
		}
		return "a todo"
	})
}

// lookUp finds what a target such as todo:ID names. It is nil for a record that the reader may not see, as for one that has gone.
// isShelved is false for a target of any other kind.
func (c *call) lookUp(target string) (found *mention, isShelved bool) {
	kind, id, _ := strings.Cut(target, ":")
	switch kind {
	case "todo":
		if e := c.todoSet().Get(id); e != nil {
			found = new(c.mentionTodo(e))
		}
	case "memory":
		if e := c.memorySet().Get(id); e != nil {
			found = new(c.mentionMemory(e))
		}
	default:
		return nil, false
	}
	return found, true
}
