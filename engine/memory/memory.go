// Package memory keeps what was learnt about a project: gotchas, commands, terms, known issues and docs.
// It ties each to the code that it cites, sees it go stale, and chooses what an agent needs for a task or an edit.
package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/lists"
	"corbel/engine/names"
	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// The kinds of memory.
const (
	Gotcha     = "gotcha"
	Command    = "command"
	Term       = "term"
	KnownIssue = "known-issue"
	Doc        = "doc"
)

// The statuses. A memory is also stale, whatever it has stored, while Stale finds something.
const (
	Active   = "active"
	Outdated = "stale"
	Archived = "archived"
)

// The origins.
const (
	ByPerson = "person"
	ByAgent  = "agent"
	Imported = "import"
)

// Kinds and Statuses list all that there are.
var (
	Kinds    = []string{Gotcha, Command, Term, KnownIssue, Doc}
	Statuses = []string{Active, Outdated, Archived}
)

// Memory is one thing that was learnt. Its scope is its Flow, Nodes, Paths and Cites or, with none, the project.
type Memory struct {
	plan.Header `json:"-"`
	Kind        string           `json:"kind,omitempty" jsonschema:"enum=gotcha,enum=command,enum=term,enum=known-issue,enum=doc" jsonschema_description:"Default: gotcha, or known-issue if it has tests."`
	Flow        plan.Ref         `json:"flow,omitempty" jsonschema_description:"A lens whose files it is about."`
	Nodes       []plan.Ref       `json:"nodes,omitempty" jsonschema_description:"The nodes that it is about, with those under them."`
	Paths       []plan.Pattern   `json:"paths,omitempty" jsonschema_description:"The files, folders and globs that it is about."`
	Cites       []Cite           `json:"cites,omitempty" jsonschema_description:"The code that it rests on. It is stale once that changes or goes."`
	Tests       []plan.Pattern   `json:"tests,omitempty" jsonschema_description:"For a known issue: the tests that a change in its scope must pass, as path or path:name."`
	Workstream  string           `json:"workstream,omitempty"`
	Status      string           `json:"status,omitempty" jsonschema:"enum=active,enum=stale,enum=archived" jsonschema_description:"Default: active."`
	Visibility  shelf.Visibility `json:"visibility,omitempty" jsonschema:"enum=ai-eligible,enum=ai-pinned,enum=human-only,enum=private,enum=never-send" jsonschema_description:"Default: ai-eligible."`
	Origin      string           `json:"origin,omitempty" jsonschema:"enum=person,enum=agent,enum=import" jsonschema_description:"Default: person."`
	Source      string           `json:"source,omitempty" jsonschema_description:"The run or the session that saved it, or the file that it was imported from."`
	Created     string           `json:"created,omitempty" jsonschema_description:"A date or a time, as in RFC 3339."`
	Updated     string           `json:"updated,omitempty" jsonschema_description:"When it was last changed or confirmed."`
}

// Entry is a stored memory.
type Entry = shelf.Entry[*Memory]

// Set is the memories that one reader may see.
type Set = shelf.Set[*Memory]

// Folder implements plan.Record.
func (*Memory) Folder() string { return "memory" }

// Visible implements shelf.Record.
func (m *Memory) Visible() shelf.Visibility { return m.Visibility }

// EffectiveKind is its Kind, or the default.
func (m *Memory) EffectiveKind() string {
	if m.Kind == "" && len(m.Tests) > 0 {
		return KnownIssue
	}
	return cmp.Or(m.Kind, Gotcha)
}

// requiredTests returns its tests if they are required, as only a known issue's are.
func (m *Memory) requiredTests() []plan.Pattern {
	if m.EffectiveKind() != KnownIssue {
		return nil
	}
	return m.Tests
}

// Words is its title and its text, a line apart. They have not passed the privacy gate.
func (m *Memory) Words() string { return strings.TrimSpace(m.Title + "\n" + m.Text) }

// When is the time of its last change, or zero if it does not say.
func (m *Memory) When() time.Time {
	for _, layout := range []string{time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02 15:04"} {
		if at, err := time.Parse(layout, cmp.Or(m.Updated, m.Created)); err == nil {
			return at
		}
	}
	return time.Time{}
}

// Scope names what it is about, as Edit.Scope takes it, without the workstream. It is nil for the project.
func (m *Memory) Scope() (scope []string) {
	if m.Flow != "" {
		scope = append(scope, "flow:"+string(m.Flow))
	}
	for _, node := range m.Nodes {
		scope = append(scope, "node:"+string(node))
	}
	return append(scope, lists.Strings(m.patterns())...)
}

func (m *Memory) patterns() []plan.Pattern {
	all := slices.Clone(m.Paths)
	for _, c := range m.Cites {
		all = append(all, c.Code)
	}
	return all
}

// ID takes an id in any form that an answer prints.
func ID(name string) string { return names.ID("memory", name) }

// Find returns the memory of an id. The error is the same for one that is hidden as for one that never was.
func Find(set *Set, name string) (*Entry, error) {
	id := ID(name)
	if e := set.Get(id); e != nil {
		return e, nil
	} else if err := set.Unread(id); err != nil {
		return nil, err
	}
	if near := names.Nearest(id, set.IDs, 1); len(near) > 0 {
		return nil, fmt.Errorf("no memory %q; %s", id, names.Closest(near))
	}
	return nil, fmt.Errorf("no memory %q; `memory list` shows those that there are", id)
}

// Latest returns all memories, the last changed first. Callers must not change the list.
var Latest = shelf.Per(func(set *Set) []*Entry {
	when, order := make([]time.Time, len(set.Entries)), make([]int, len(set.Entries))
	for i, e := range set.Entries {
		when[i], order[i] = e.Record.When(), i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(when[b].Compare(when[a]), b-a) })
	latest := make([]*Entry, len(order))
	for i, at := range order {
		latest[i] = set.Entries[at]
	}
	return latest
})

// Pinned returns the memories that are always sent, the last changed first. Callers must not change the list.
var Pinned = shelf.Per(func(set *Set) (pinned []*Entry) {
	for _, e := range Latest(set) {
		if e.Record.Visibility == shelf.Pinned && e.Record.Status != Archived {
			pinned = append(pinned, e)
		}
	}
	return pinned
})

// Recent returns the n last changed that are neither pinned nor archived, and were not imported.
func Recent(set *Set, n int) []*Entry { return lists.First(recent(set), n) }

var recent = shelf.Per(func(set *Set) []*Entry {
	return slices.DeleteFunc(slices.Clone(Latest(set)), func(e *Entry) bool {
		return e.Record.Visibility == shelf.Pinned || e.Record.Status == Archived || e.Record.Origin == Imported
	})
})
