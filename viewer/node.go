package viewer

import (
	"slices"

	"corbel/engine/diagram"
	"corbel/engine/drift"
	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/lists"
	"corbel/engine/note"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/rule"
	"corbel/engine/timeline"
)

// maxListed is the most items in a list of the inspector, and maxFiles the most in one of files.
const maxListed, maxFiles = 50, 1000

type nodeAnswer struct {
	*diagram.Card
	Trail    []diagram.Ref `json:"trail"`
	Children []diagram.Ref `json:"children"`
	// Record is the path of its file, if it has one.
	Record      string                `json:"record,omitempty"`
	Doc         []prose               `json:"doc"`
	Criteria    []plan.Criterion      `json:"criteria,omitempty"`
	Scope       []plan.Pattern        `json:"scope,omitempty"`
	Tags        []string              `json:"tags,omitempty"`
	Stack       []string              `json:"stack,omitempty"`
	Attachments []string              `json:"attachments,omitempty"`
	Entry       []place               `json:"entry,omitempty"`
	Evidence    lists.Part[excerpt]   `json:"evidence"`
	Roles       []roleFiles           `json:"roles"`
	Rules       []diagram.Ref         `json:"rules"`
	Broken      lists.Part[violation] `json:"broken"`
	Notes       []thread              `json:"notes"`
	Pending     []proposal.Change     `json:"pending,omitempty"`
	// Drift says where its record and the code have come apart.
	Drift  []string            `json:"drift,omitempty"`
	Events []event             `json:"events"`
	Todos  lists.Part[mention] `json:"todos"`
	Memory lists.Part[mention] `json:"memory"`
}

type roleFiles struct {
	Role graph.Role `json:"role"`
	lists.Part[string]
}

func (c *call) node() (any, error) {
	before, after, err := c.sides()
	if err != nil {
		return nil, err
	}
	n, s := find(c.arg("id"), after, before)
	if n == nil {
		return nil, noNode(c.arg("id"))
	}
	st, err := c.standing()
	if err != nil {
		return nil, err
	}
	a := nodeAnswer{
		Card: n.Card(st.board), Trail: n.Trail(), Roles: filesByRole(s, n), Pending: st.Pending[n.ID],
		Children: lists.Map(n.Children, (*diagram.Node).Ref),
		Rules:    lists.Map(rule.For(s, nil, []string{n.ID}), func(r *plan.Rule) diagram.Ref { return diagram.Ref{ID: r.ID, Name: r.Name()} }),
		Broken:   lists.MapPart(n.Violations(), maxListed, violationIn(s)),
		Notes:    lists.Map(note.On(s, n.ID), c.thread),
	}
	a.Doc = []prose{{Tag: "p", Text: a.Purpose}}
	if n.Lens != nil {
		a.Evidence = lists.MapPart(n.Lens.Evidence, maxListed, c.evidenceIn(s))
	}
	if r := n.Record; r != nil {
		a.Record, a.Criteria, a.Scope, a.Tags, a.Stack, a.Attachments = r.Path, r.Criteria, r.Scope, r.Tags, r.Stack, r.Attachments
		if r.Text != "" {
			a.Doc = c.prose(r.Text)
		}
	}
	recent, _ := c.eventsOf(timeline.Query{Node: n.ID, Limit: recentEvents}) // the timeline says why they cannot be read
	a.Entry, a.Events = entryPoints(s, n), recent.Events
	a.Todos, a.Memory = c.todosOn(n.ID), c.memoryOn(n.ID)
	if s == c.Snapshot {
		a.Drift = driftOf(s, st.drift, n)
	}
	return a, nil
}

// entryPoints are those of the node's record, or else those that the inventory finds in its files.
func entryPoints(s *index.Snapshot, n *diagram.Node) (places []place) {
	if n.Record != nil && n.Record.Entry != nil {
		for _, p := range n.Record.Entry {
			if file, line, ok := drift.Locate(s, p); ok {
				places = append(places, place{Path: s.Files[file].Path, Line: max(1, line), Name: string(p)})
			}
		}
		return places
	}
	files := n.Files()
	for _, e := range inventory.EntryPoints(s) {
		if id, ok := s.ID(e.Path); ok && lists.InSorted(files, id) && len(places) < maxListed {
			places = append(places, place{Path: e.Path, Line: max(1, e.Line), Name: e.Path})
		}
	}
	return places
}

func filesByRole(s *index.Snapshot, n *diagram.Node) []roleFiles {
	byRole := map[graph.Role][]index.ID{}
	if n.Structure != nil {
		byRole = n.Structure.ByRole(s)
	} else if n.Lens != nil {
		byRole = (&graph.Node{Record: n.Record, Files: n.Lens.Files}).ByRole(s)
	}
	roles := []roleFiles{}
	for _, role := range graph.Roles {
		if len(byRole[role]) > 0 {
			roles = append(roles, roleFiles{role, lists.MapPart(byRole[role], maxFiles, func(id index.ID) string { return s.Files[id].Path })})
		}
	}
	return roles
}

func driftOf(s *index.Snapshot, whole *drift.Report, n *diagram.Node) (lines []string) {
	for _, p := range slices.Concat(plan.Of(s).Problems, whole.Dangling) {
		if n.Parent == nil || n.Record != nil && p.Path == n.Record.Path {
			lines = append(lines, p.String())
		}
	}
	report := whole.Only(s, func(id string) bool { return id == n.ID })
	for _, p := range report.Paths {
		lines = append(lines, p.String())
	}
	for _, e := range report.Edges {
		lines = append(lines, e.String())
	}
	for _, u := range lists.First(report.Unowned, maxListed) {
		lines = append(lines, u.Path+" is in no scope")
	}
	return lines
}
