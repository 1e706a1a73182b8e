package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/search"
	"corbel/engine/todo"
)

// The most todos in an answer of next and of list, and the most problems.
const (
	maxNext         = 10
	maxTodos        = 100
	maxTodoProblems = 10
)

// todoTally counts the todos that an agent may see.
type todoTally struct {
	Counts    map[todo.Status]int `json:"counts"`
	Startable int                 `json:"startable"`
	// Problems are the mistakes in their files, and Gap says what could not be read.
	Problems lists.Part[plan.Problem] `json:"problems,omitzero"`
	Gap      string                   `json:"gap,omitempty"`
}

func tallyOf(board todo.Board, limit int) todoTally {
	t := todoTally{Counts: map[todo.Status]int{}, Startable: len(board.Startable()), Gap: board.Gap}
	for _, status := range todo.Statuses {
		t.Counts[status] = todo.Count(board.Set, status)
	}
	if problems := todo.Problems(board.Set); len(problems) > 0 {
		t.Problems = lists.PartOf(problems, limit)
	}
	return t
}

func (t todoTally) writeCounts(p *page) {
	var counts []string
	for _, status := range todo.Statuses {
		switch n := t.Counts[status]; {
		case n == 0:
		case status == todo.Idea:
			counts = append(counts, phrase.Count(n, "idea"))
		case status == todo.Ready && t.Startable < n:
			counts = append(counts, fmt.Sprintf("%d ready (%d blocked or claimed)", n, n-t.Startable))
		default:
			counts = append(counts, fmt.Sprintf("%d %s", n, strings.ReplaceAll(string(status), "-", " ")))
		}
	}
	if counts != nil {
		p.heading("All todos: %s.", strings.Join(counts, ", "))
	}
}

func (t todoTally) writeProblems(p *page) {
	writeCounted(p, "Mistakes in the files of todos", t.Problems, "status with a higher limit shows more", writeMistake)
}

type todoList struct {
	Todos lists.Part[todoBrief] `json:"todos"`
	// Abandoned has, for next, the todos that someone has claimed and left.
	Abandoned lists.Part[todoBrief] `json:"abandoned,omitzero"`
	todoTally
	// Workstreams counts the open todos of each.
	Workstreams []todo.OpenWorkstream `json:"workstreams,omitempty"`

	next bool
}

func (c *call) listTodos(ctx context.Context, in todoInput) (*todoList, error) {
	filter, err := todo.NewFilter(c.Snapshot, in.fields())
	if err != nil {
		return nil, err
	} else if len(in.Text) > search.MaxQuery {
		return nil, errors.New("a list takes a few words to look for in text; to save a text, use add or update")
	}
	board, err := c.todos(ctx)
	if err != nil {
		return nil, err
	}
	a := &todoList{todoTally: tallyOf(board, maxTodoProblems), next: in.Action == "next"}
	if a.next {
		if a.Todos = c.todoBriefs(board, filter.Keep(board.Startable()), maxNext); len(board.Claims) > 0 {
			a.Abandoned = c.todoBriefs(board, filter.Keep(board.Abandoned()), maxNext)
		}
		return a, nil
	}
	a.Todos = c.todoHits(board, filter.Keep(todo.Search(board.Set, in.Text)), in.Text, maxTodos)
	for _, stream := range lists.First(todo.OpenWorkstreams(board.Set), maxNext) {
		a.Workstreams = append(a.Workstreams, todo.OpenWorkstream{Name: c.screen(stream.Name), Open: stream.Open})
	}
	return a, nil
}

// todoHits describes the first todos that a query has found, unless it did so by words that the gate keeps back.
func (c *call) todoHits(board todo.Board, found []*todo.Entry, query string, limit int) lists.Part[todoBrief] {
	hits, words := lists.Part[todoBrief]{Total: len(found), Items: []todoBrief{}}, strings.Fields(strings.ToLower(query))
	for _, e := range found {
		if len(hits.Items) == limit {
			break
		}
		if len(words) > 0 {
			shown, _ := c.Gate.Screen(e.Record.Words())
			if shown = strings.ToLower(shown); slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(shown, word) }) {
				hits.Total--
				continue
			}
		}
		hits.Items = append(hits.Items, c.todoBrief(board, e))
	}
	return hits
}

func (a *todoList) write(p *page) {
	const how = "narrow with kind, priority, nodes or workstream"
	switch {
	case a.next && a.Todos.Total == 0:
		p.line("No todo can be started now.")
	case a.next:
		writeTodos(p, "Can be started now, the best first", a.Todos, how)
	case a.Todos.Total == 0:
		p.line("No todo matches.")
	default:
		writeTodos(p, "Todos", a.Todos, how)
	}
	writeTodos(p, "Abandoned; start goes on with a run of this checkout, and release frees any", a.Abandoned, how)
	a.writeCounts(p)
	var streams []string
	for _, stream := range a.Workstreams {
		streams = append(streams, fmt.Sprintf("%s (%d open)", stream.Name, stream.Open))
	}
	if streams != nil {
		p.line("Largest workstreams: %s.", strings.Join(streams, ", "))
	}
	if a.Gap != "" {
		p.line("Note: %s.", a.Gap)
	}
	a.writeProblems(p)
}

// todoStatus is what todos add to status.
type todoStatus struct {
	todoTally
	InProgress lists.Part[todoBrief] `json:"inProgress"`
	// Next is the best of those that can be started.
	Next *todoBrief `json:"next,omitempty"`

	unread bool
}

// todoStatus returns nil where there are no todos.
func (c *call) todoStatus(ctx context.Context, limit int) *todoStatus {
	board, err := c.todos(ctx)
	if err != nil {
		return &todoStatus{todoTally: todoTally{Gap: "todos are not shown, as " + err.Error()}, unread: true}
	} else if len(board.Entries)+len(board.Problems) == 0 {
		return nil
	}
	a := &todoStatus{todoTally: tallyOf(board, limit)}
	a.InProgress = c.todoBriefs(board, todo.Ranked(board.Set)[:a.Counts[todo.InProgress]], limit)
	if startable := board.Startable(); len(startable) > 0 {
		a.Next = new(c.todoBrief(board, startable[0]))
	}
	return a
}

func (a *todoStatus) write(p *page) {
	if a == nil {
		return
	} else if a.unread {
		p.line("Note: %s.", a.Gap)
	}
	a.writeCounts(p)
	for _, b := range a.InProgress.Items {
		b.writeEntry(p)
	}
	if p.cut(len(a.InProgress.Items), a.InProgress.Total, "todo list has more that are in progress"); a.Next != nil {
		p.line("The best to start: %s", a.Next)
		p.quote(a.Next.Title)
	}
	a.writeProblems(p)
}
