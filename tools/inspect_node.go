package tools

import (
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/lists"
	"corbel/engine/note"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/rule"
)

// maxDoc is the most bytes shown of a node's doc.
const maxDoc = 8000

// nodeDetail is what a node's record says, and what else is attached to the node.
type nodeDetail struct {
	// Path is that of its record, which a derived or a planned node lacks.
	Path        string           `json:"path,omitempty"`
	Doc         string           `json:"doc,omitempty"`
	Scope       []string         `json:"scope,omitempty"`
	Shares      []string         `json:"shares,omitempty"`
	Entry       []string         `json:"entry,omitempty"`
	Tags        []string         `json:"tags,omitempty"`
	Stack       []string         `json:"stack,omitempty"`
	Attachments []string         `json:"attachments,omitempty"`
	Color       plan.Color       `json:"color,omitempty"`
	Shape       string           `json:"shape,omitempty"`
	Criteria    []plan.Criterion `json:"criteria,omitempty"`
	// Roles has the files that a declared node itself owns, by role.
	Roles   map[graph.Role]lists.Part[string] `json:"roles,omitempty"`
	Rules   lists.Part[nodeRule]              `json:"rules"`
	Notes   lists.Part[noteThread]            `json:"notes"`
	Pending lists.Part[proposal.Change]       `json:"pending"`
	// Run is the latest run on it, Rejection what a person said of its draft, and Unmet has the criteria that the run did not show.
	Run       string   `json:"run,omitempty"`
	Rejection string   `json:"rejection,omitempty"`
	Unmet     []string `json:"unmet,omitempty"`
}

type nodeRule struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	Title string `json:"title"`
}

// nodeDetail takes nil for the record of a derived node.
func (c *call) nodeDetail(id string, r *plan.Node, st *standing, limit int) *nodeDetail {
	d := &nodeDetail{Notes: c.noteThreads(note.Open(c.Snapshot, id), limit), Pending: lists.PartOf(st.Pending[id], limit)}
	local := st.runs.Nodes[id]
	d.Run, d.Rejection, d.Unmet = local.Run, c.screen(local.Comment), screenEach(c, local.Unmet)
	var rules []nodeRule
	for _, r := range rule.For(c.Snapshot, nil, []string{id}) {
		rules = append(rules, nodeRule{r.ID, r.EffectiveKind(), oneLine(c.screen(r.Name()))})
	}
	if d.Rules = lists.PartOf(rules, limit); r == nil {
		return d
	}
	d.Path, d.Doc, d.Color, d.Shape = r.Path, phrase.Cut(c.screen(r.Text), maxDoc), r.Color, r.Shape
	d.Scope, d.Shares, d.Entry = screenEach(c, r.Scope), screenEach(c, r.Shares), screenEach(c, r.Entry)
	d.Tags, d.Stack, d.Attachments = screenEach(c, r.Tags), screenEach(c, r.Stack), screenEach(c, r.Attachments)
	for _, criterion := range r.Criteria {
		d.Criteria = append(d.Criteria, plan.Criterion{Text: c.screen(criterion.Text), Check: c.screen(criterion.Check)})
	}
	return d
}

func (c *call) filesByRole(n *graph.Node, limit int) map[graph.Role]lists.Part[string] {
	if n.Record == nil {
		return nil
	}
	roles := map[graph.Role]lists.Part[string]{}
	for role, ids := range n.ByRole(c.Snapshot) {
		roles[role] = c.ownPaths(ids, limit)
	}
	return roles
}

// writeRecord writes what comes before the node's parts.
func (d *nodeDetail) writeRecord(p *page, stage string) {
	if d.Path != "" {
		p.line("Stage: %s. Declared in %s", stage, d.Path)
	}
	if p.quote(d.Doc); d.Run != "" {
		p.line("Its latest run is run:%s.", d.Run)
	}
	if d.Rejection != "" {
		p.line("A person rejected its draft, and said:")
		p.quote(d.Rejection)
	}
	for _, list := range []struct {
		name  string
		items []string
	}{
		{"Scope", d.Scope}, {"Shares", d.Shares}, {"Entry points", d.Entry}, {"Tags", d.Tags}, {"Stack", d.Stack}, {"Attachments", d.Attachments},
		{"Drawn as", strings.Fields(string(d.Color) + " " + d.Shape)},
	} {
		if len(list.items) > 0 {
			p.line("%s: %s", list.name, phrase.Cut(strings.Join(list.items, ", "), 2000))
		}
	}
	writeSection(p, "Criteria:", d.Criteria, func(p *page, criterion plan.Criterion) {
		if p.quote("- " + criterion.Text); criterion.Check != "" {
			p.quote("  check: " + criterion.Check)
		} else if slices.Contains(d.Unmet, flat(criterion.Text)) {
			p.line("  Its run showed this by neither a check nor a reason.")
		}
	})
}

func (d *nodeDetail) writeRoles(p *page, hasParts bool) {
	for _, role := range graph.Roles {
		writeOwned(p, strings.ToUpper(string(role[:1]))+string(role[1:])+" files", d.Roles[role], hasParts)
	}
}

func (d *nodeDetail) writeAttached(p *page) {
	writePart(p, "Rules; inspect rule:ID for more:", d.Rules, raiseLimit, func(p *page, r nodeRule) { p.line("  %s (%s) %q", r.ID, r.Kind, r.Title) })
	writePart(p, "Pending changes:", d.Pending, raiseLimit, func(p *page, change proposal.Change) {
		p.line("  %s: %s", change.ID, flat(change.Summary))
		p.quote(strings.TrimSpace(change.Why + "\n" + change.Comment))
	})
	writeThreads(p, "Open notes", d.Notes)
}
