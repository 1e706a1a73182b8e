package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/diagram"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// maxMemories is the most shown in one group, and maxHeadline the most bytes of one's line.
const maxMemories, maxHeadline = 100, 200

type memoryRow struct {
	shelved
	Headline   string   `json:"headline"`
	Kind       string   `json:"kind"`
	Status     string   `json:"status"`
	Stale      []string `json:"stale,omitempty"`
	Scope      []string `json:"scope,omitempty"`
	Workstream string   `json:"workstream,omitempty"`
	Origin     string   `json:"origin"`
	Changed    string   `json:"changed,omitempty"`
}

func (c *call) headline(m *memory.Memory) string {
	// A secret may run over several lines, so the whole is screened first.
	screened := memory.Memory{Header: plan.Header{Title: c.screenShelved(m.Title)}}
	if m.Title == "" {
		screened.Text = c.screenShelved(m.Text)
	}
	return cmp.Or(phrase.Cut(screened.Headline(), maxHeadline), m.ID)
}

func (c *call) memoryRow(e *memory.Entry) memoryRow {
	m, stale := e.Record, memory.Stale(c.Snapshot, e.Record)
	return memoryRow{shelvedOf(e), c.headline(m), m.EffectiveKind(), memory.Standing(m, stale), stale, m.Scope(), m.Workstream, cmp.Or(m.Origin, memory.ByPerson), cmp.Or(m.Updated, m.Created)}
}

type memoriesAnswer struct {
	// Groups has stale, pinned, active and archived. A memory is in the first that fits.
	Groups map[string]lists.Part[memoryRow] `json:"groups"`
	// Total and Workstreams are of all memories, whatever the filters.
	Total       int                      `json:"total"`
	Workstreams []string                 `json:"workstreams"`
	Problems    lists.Part[plan.Problem] `json:"problems"`
	Gap         string                   `json:"gap,omitempty"`
}

func (c *call) memories() (any, error) {
	query, err := c.query()
	if err != nil {
		return nil, err
	}
	set, err := shelf.Load[*memory.Memory](c.ctx, c.w.Shelf, c.Snapshot, c.reader())
	if err != nil {
		return nil, err
	}
	found := memory.Latest(set)
	if query != "" {
		found = memory.Search(c.Snapshot, set, query)
	}
	kind, workstream := c.arg("kind"), c.arg("workstream")
	groups, streams := map[string][]*memory.Entry{}, map[string]bool{}
	for _, e := range found {
		if m := e.Record; (kind == "" || kind == m.EffectiveKind()) && (workstream == "" || workstream == m.Workstream) {
			group := memory.Standing(m, memory.Stale(c.Snapshot, m))
			if group == memory.Active && m.Visibility == shelf.Pinned {
				group = "pinned"
			}
			groups[group] = append(groups[group], e)
		}
	}
	for _, e := range set.Entries {
		streams[e.Record.Workstream] = true
	}
	a := memoriesAnswer{map[string]lists.Part[memoryRow]{}, len(set.Entries), namesIn(streams), lists.PartOf(set.Problems, maxListed), set.Gap}
	for name, entries := range groups {
		a.Groups[name] = lists.MapPart(entries, maxMemories, c.memoryRow)
	}
	return verbatim{a}, nil
}

// memoryOn lists the memories whose scope holds a node.
func (c *call) memoryOn(node string) lists.Part[mention] {
	return lists.MapPart(memory.About(c.Snapshot, c.memorySet(), nil, []string{node}), recentEvents, c.mentionMemory)
}

type memoryAnswer struct {
	memoryRow
	Title   string        `json:"title,omitempty"`
	Text    []prose       `json:"text"`
	Nodes   []diagram.Ref `json:"nodes"`
	Tests   []string      `json:"tests"`
	Source  string        `json:"source,omitempty"`
	Created string        `json:"created,omitempty"`
	Similar []mention     `json:"similar"`
	Takers  []taker       `json:"takers"`
	// Form is what a paired browser edits.
	Form *memoryFields `json:"form,omitempty"`
}

// memoryFields is a memory in a form. In a change, what is absent stays as it is.
type memoryFields struct {
	Title      string           `json:"title,omitempty"`
	Text       string           `json:"text,omitempty"`
	Kind       string           `json:"kind,omitempty"`
	Scope      []string         `json:"scope,omitempty"`
	Tests      []string         `json:"tests,omitempty"`
	Workstream *string          `json:"workstream,omitempty"`
	Status     string           `json:"status,omitempty"`
	Visibility shelf.Visibility `json:"visibility,omitempty"`
	Place      shelf.Place      `json:"place,omitempty"`
}

func (c *call) memory() (any, error) {
	set, err := shelf.Load[*memory.Memory](c.ctx, c.w.Shelf, c.Snapshot, c.reader())
	if err != nil {
		return nil, err
	}
	e := set.Get(memory.ID(c.arg("id")))
	if e == nil {
		return nil, fmt.Errorf("there is no memory %q in this checkout", c.arg("id"))
	}
	m := e.Record
	a := memoryAnswer{
		memoryRow: c.memoryRow(e), Title: m.Title, Text: proseOf(c.screenShelved(m.Text)), Nodes: c.refsOf(lists.Strings(m.Nodes)), Tests: lists.Strings(m.Tests),
		Source: m.Source, Created: m.Created, Similar: lists.Map(memory.Similar(set, m), c.mentionMemory),
	}
	if a.Takers = c.takersOf("memory:"+m.ID, a.shelved); c.paired {
		a.Form = &memoryFields{Title: m.Title, Text: m.Text, Kind: a.Kind, Scope: a.Scope, Tests: a.Tests, Workstream: &m.Workstream, Visibility: a.Visibility, Place: e.Place}
		if e.Place == shelf.Hidden { // to show it to agents is not yet to commit it
			a.Form.Place = shelf.Local
		}
	}
	return verbatim{a}, nil
}

// saveMemory changes the fields that are given of a memory, or adds one if there is no id.
func (c *call) saveMemory() (any, error) {
	var in memoryFields
	if err := c.body(&in); err != nil {
		return nil, err
	} else if in.Place != "" && in.Place != shelf.Shared && in.Place != shelf.Local {
		return nil, fmt.Errorf("a memory is %s or %s, unless its visibility hides it", shelf.Shared, shelf.Local)
	}
	edit := memory.Edit{Title: in.Title, Text: in.Text, Kind: in.Kind, Scope: in.Scope, Tests: in.Tests, Status: in.Status, Visibility: in.Visibility, Place: in.Place}
	if in.Scope != nil && len(in.Scope) == 0 {
		edit.Scope = []string{"."}
	}
	if in.Workstream != nil {
		edit.Scope = append(slices.Clip(edit.Scope), "workstream:"+strings.TrimSpace(*in.Workstream))
	}
	return c.changeMemory(edit)
}

func (c *call) deleteMemory() (any, error) { return c.changeMemory(memory.Edit{Delete: true}) }

func (c *call) changeMemory(edit memory.Edit) (any, error) {
	edit.ID, edit.Revision, edit.Dir = c.arg("id"), c.arg("revision"), c.Repo.Root
	result, err := memory.Keeper{Desk: c.desk(), Shelf: c.w.Shelf}.Change(c.ctx, memory.Caller{Reader: shelf.Person, Key: store.NewID()}, edit)
	if err != nil || result.Entry == nil {
		return saved{}, err
	}
	return saved{ID: result.Entry.ID()}, nil
}
