package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/drift"
	"corbel/engine/graph"
	"corbel/engine/lens"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/signal"
	"corbel/engine/store"
)

// standing is how the whole plan stands: against the code, against HEAD, and with what waits or is pending.
type standing struct {
	proposal.Outlook
	drift   *drift.Report
	signals signal.Board
	// gap says why Outlook is empty, if it could not be read.
	gap string
}

func (c *call) outlook(ctx context.Context) (outlook proposal.Outlook, gap string, err error) {
	outlook, err = proposal.OutlookOf(ctx, c.desk(), c.Snapshot)
	if errors.Is(err, store.ErrUnreachable) {
		return outlook, "planned nodes and pending changes are not shown, as " + err.Error(), nil
	}
	return outlook, "", err
}

// standing returns nil for a repository that has declared and proposed nothing.
func (c *call) standing(ctx context.Context) (st *standing, err error) {
	st = &standing{}
	if st.Outlook, st.gap, err = c.outlook(ctx); err != nil || !c.hasPlan() && st.Planned == nil {
		return nil, err
	}
	if st.drift, err = c.driftReport(ctx); err != nil {
		return nil, err
	}
	if len(plan.Of(c.Snapshot).Nodes.Sound)+len(plan.Of(c.Snapshot).Notes.Sound) > 0 {
		st.signals, err = signal.Of(ctx, c.Snapshot, st.drift, slices.Collect(maps.Keys(st.Pending)))
	}
	return st, err
}

func (c *call) hasPlan() bool {
	p := plan.Of(c.Snapshot)
	return len(p.Flows.Sound)+len(p.Nodes.Sound)+len(p.Rules.Sound)+len(p.Notes.Sound)+len(p.Problems) > 0
}

func (c *call) driftReport(ctx context.Context) (*drift.Report, error) {
	report, err := lens.Checker(c.Snapshot).Report(ctx)
	if err != nil {
		return nil, err
	}
	report.Dangling = append(report.Dangling, lens.Problems(c.Snapshot)...)
	return report, nil
}

// marks is what the plan says of a node wherever it is listed.
type marks struct {
	// DeclaredKind is the kind in its record, and Stage is empty for a node that has none.
	DeclaredKind string          `json:"declared_kind,omitempty"`
	Group        string          `json:"group,omitempty"`
	Stage        string          `json:"stage,omitempty"`
	Locked       bool            `json:"locked,omitempty"`
	Pinned       bool            `json:"pinned,omitempty"`
	Signals      []signal.Signal `json:"signals,omitempty"`
}

func marksOf(n *plan.Node) marks {
	if n == nil {
		return marks{}
	}
	return marks{oneLine(n.Kind), oneLine(string(n.Group)), cmp.Or(n.Stage, plan.Approved), n.Locked, n.Pinned, nil}
}

// brief leaves out what is usual.
func (m marks) brief() string {
	words := []string{m.DeclaredKind}
	if m.Group != "" {
		words = append(words, "in group "+m.Group)
	}
	if m.Stage != plan.Approved {
		words = append(words, m.Stage)
	}
	if m.Locked {
		words = append(words, "locked")
	}
	if m.Pinned {
		words = append(words, "pinned")
	}
	for _, s := range m.Signals {
		words = append(words, string(s))
	}
	if words = slices.DeleteFunc(words, func(word string) bool { return word == "" }); len(words) == 0 {
		return ""
	}
	return " [" + strings.Join(words, ", ") + "]"
}

func (n *mapNode) signal(board signal.Board) {
	n.Signals = board[n.ID]
	for i := range n.Children {
		n.Children[i].signal(board)
	}
}

// levelPlan is what the plan adds to a level of the map.
type levelPlan struct {
	Groups  []plan.Group  `json:"groups,omitempty"`
	Planned []plannedNode `json:"planned,omitempty"`
	// Declared has the edges that leave the node or one of its children, and those that lead to it.
	Declared part[drift.Edge] `json:"declared_edges"`
	Drift    driftPart        `json:"drift"`
	Gap      string           `json:"gap,omitempty"`
}

type plannedNode struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Parent  string `json:"parent"`
	Request string `json:"request"`
}

// describeNode is describeLevel with the plan. With full set it adds all that the node's record says.
func (c *call) describeNode(ctx context.Context, n *graph.Node, depth, limit int, full bool) (*mapAnswer, error) {
	a, m := c.describeLevel(n, depth, limit), graph.Of(c.Snapshot)
	st, err := c.standing(ctx)
	if st == nil || err != nil {
		return a, err
	}
	a.signal(st.signals)
	covers := func(id string) bool { return m.Node(id) != nil && n.Covers(m.Node(id)) }
	a.Plan = &levelPlan{Gap: st.gap, Drift: c.driftPart(st.drift.Only(c.Snapshot, covers), limit)}
	problems := slices.Concat(plan.Of(c.Snapshot).Problems, st.drift.Dangling)
	if n == m.Root {
		a.Plan.Drift = c.driftPart(st.drift, limit)
	} else {
		problems = c.problemsOf(problems, covers)
	}
	a.Plan.Drift.Problems = partOf(problems, limit)
	for _, group := range cmp.Or(plan.Of(c.Snapshot).Flows.Get(plan.Structure), &plan.Flow{}).Groups {
		if slices.ContainsFunc(a.Children, func(child mapNode) bool { return strings.EqualFold(child.Group, group.ID) }) {
			a.Plan.Groups = append(a.Plan.Groups, plan.Group{ID: oneLine(group.ID), Name: oneLine(c.screen(group.Name)), Color: group.Color})
		}
	}
	for _, planned := range st.Planned {
		if planned.InFlow == plan.Structure && (n == m.Root || covers(planned.Under) || slices.ContainsFunc(a.Plan.Planned, func(p plannedNode) bool { return p.ID == planned.Under })) {
			a.Plan.Planned = append(a.Plan.Planned, plannedNode{planned.ID, oneLine(c.screen(planned.Name())), planned.Under, planned.Request})
		}
	}
	var edges []drift.Edge
	for _, from := range plan.Of(c.Snapshot).Nodes.Sound {
		at := m.Node(from.ID)
		for _, e := range from.Edges {
			if at != nil && (at == n || at.Parent == n) || m.Node(string(e.To)) == n {
				edges = append(edges, lens.Checker(c.Snapshot).Edge(from.ID, e))
			}
		}
	}
	a.Plan.Declared = c.declaredEdges(edges, limit)
	if full {
		a.Detail = c.nodeDetail(n.ID, n.Record, st, limit)
		a.Detail.Roles = c.filesByRole(n, limit)
	}
	return a, nil
}

// problemsOf keeps the problems that lie in the records, sound or broken, of some nodes.
func (c *call) problemsOf(problems []plan.Problem, chosen func(id string) bool) []plan.Problem {
	nodes, paths := plan.Of(c.Snapshot).Nodes, map[string]bool{}
	for _, n := range slices.Concat(nodes.Sound, nodes.Broken) {
		paths[n.Path] = chosen(n.ID)
	}
	return slices.DeleteFunc(problems, func(problem plan.Problem) bool { return !paths[problem.Path] })
}

func (c *call) declaredEdges(edges []drift.Edge, limit int) part[drift.Edge] {
	out := partOf(edges, limit)
	for i, e := range out.Items {
		out.Items[i].To, out.Items[i].Label = oneLine(e.To), oneLine(c.screen(e.Label))
	}
	return out
}

func (l *levelPlan) write(p *page) {
	writeSection(p, "Groups:", l.Groups, func(p *page, g plan.Group) { p.line("  %s %q", g.ID, cmp.Or(g.Name, g.ID)) })
	writePlanned(p, l.Planned)
	writeDeclared(p, l.Declared)
	if l.Drift.write(p); l.Gap != "" {
		p.heading("Note: %s.", l.Gap)
	}
}

func writePlanned(p *page, nodes []plannedNode) {
	writeSection(p, "Planned, in proposals that wait:", nodes, func(p *page, n plannedNode) {
		p.line("  %s %q under %s, in request %s", n.ID, n.Name, n.Parent, n.Request)
	})
}

func writeDeclared(p *page, edges part[drift.Edge]) {
	writeSection(p, "Declared edges:", edges.Items, func(p *page, e drift.Edge) {
		if e.Label == "" {
			p.line("  %s", e)
		} else {
			p.line("  %s: %q", e, e.Label)
		}
	})
	p.cut(len(edges.Items), edges.Total, "raise limit for more")
}

type driftPart struct {
	Paths   part[drift.Path]    `json:"paths"`
	Unowned part[drift.Unowned] `json:"unowned"`
	Edges   part[drift.Edge]    `json:"edges"`
	// Problems are mistakes in records, and references to what does not exist.
	Problems part[plan.Problem] `json:"problems"`
}

func (c *call) driftPart(r *drift.Report, limit int) driftPart {
	return driftPart{partOf(r.Paths, limit), partOf(r.Unowned, limit), c.declaredEdges(r.Edges, limit), partOf(r.Dangling, limit)}
}

func (d driftPart) write(p *page) {
	const more = "raise limit for more"
	if total := d.Paths.Total + d.Unowned.Total + d.Edges.Total; total > 0 {
		p.heading("Drift (%d); propose a resync to follow the code:", total)
	}
	for _, path := range d.Paths.Items {
		if path.Rule != "" {
			p.line("  rule %s: %s", path.Rule, flat(path))
		} else {
			p.line("  %s: %s", path.Node, flat(path))
		}
	}
	p.cut(len(d.Paths.Items), d.Paths.Total, more)
	for _, u := range d.Unowned.Items {
		p.line("  %s is in no scope; it is shown in %s", u.Path, u.Node)
	}
	p.cut(len(d.Unowned.Items), d.Unowned.Total, more)
	for _, e := range d.Edges.Items {
		p.line("  %s", e)
	}
	p.cut(len(d.Edges.Items), d.Edges.Total, more)
	writePlanProblems(p, d.Problems)
}

func writePlanProblems(p *page, problems part[plan.Problem]) {
	writeSection(p, fmt.Sprintf("Mistakes in the plan (%d):", problems.Total), problems.Items, func(p *page, problem plan.Problem) { p.line("  %s", flat(problem)) })
	p.cut(len(problems.Items), problems.Total, "raise limit for more")
}

// flat keeps what holds the repository's text on one line.
func flat(value any) string { return strings.Join(strings.Fields(fmt.Sprint(value)), " ") }
