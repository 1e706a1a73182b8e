package drift

import (
	"context"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// Report is where the plan and the code have come apart.
type Report struct {
	Unowned []Unowned
	// Paths has the nodes' that match nothing or have moved, and the rules' that have moved.
	Paths []Path
	// Edges has the absent ones, then the undeclared.
	Edges    []Edge
	Dangling []plan.Problem
}

// Unowned is a source file that no scope names, though the plan speaks for its part of the map.
type Unowned struct {
	Path string `json:"path"`
	// Node has it on the map for now.
	Node string `json:"node"`
}

// Report compares the whole plan with the code. With no plan it does no work.
func (c Checker) Report(ctx context.Context) (*Report, error) {
	p := plan.Of(c.Snapshot)
	if len(p.Nodes.Sound)+len(p.Flows.Sound)+len(p.Rules.Sound)+len(p.Notes.Sound) == 0 {
		return &Report{}, nil
	}
	h := newHistory(ctx, c.Snapshot)
	r := &Report{Paths: c.paths(h)}
	m := graph.Of(c.Snapshot)
	for _, id := range m.Unowned {
		name := c.Snapshot.Files[id].Path
		if !c.movedFromScope(r.Paths, name) {
			r.Unowned = append(r.Unowned, Unowned{name, m.Owner(id).ID})
		}
	}
	// A move is reported once, and not again for each edge and reference that it breaks.
	d := &draft{Checker: c, why: map[string][]string{}}
	d.follow(r.Paths)
	r.Paths = append(r.Paths, d.followIDs(h)...)
	r.Edges = d.astray()
	remaining := d.Dangling()
	r.Dangling = lists.Keep(c.Dangling(), func(p plan.Problem) bool {
		return slices.ContainsFunc(remaining, func(other plan.Problem) bool { return other.Path == p.Path && withoutAdvice(other) == withoutAdvice(p) })
	})
	return r, h.err
}

func withoutAdvice(p plan.Problem) string {
	what, _, _ := strings.Cut(p.Reason, ";")
	return what
}

// astray returns the edges that are absent, and not merely planned, or undeclared.
func (c Checker) astray() (edges []Edge) {
	for _, n := range plan.Of(c.Snapshot).Nodes.Sound {
		for _, e := range c.Edges(n) {
			if e.State == Absent && !e.Planned && c.exists(e.To) {
				edges = append(edges, e)
			}
		}
	}
	return append(edges, c.Undeclared()...)
}

// Only returns the part of the report that concerns some nodes.
func (r *Report) Only(s *index.Snapshot, wanted func(node string) bool) *Report {
	files := map[string]bool{}
	for _, n := range plan.Of(s).Nodes.Sound {
		files[n.Path] = wanted(n.ID)
	}
	return &Report{
		Unowned:  lists.Keep(r.Unowned, func(u Unowned) bool { return wanted(u.Node) }),
		Paths:    lists.Keep(r.Paths, func(p Path) bool { return p.Node != "" && wanted(p.Node) }),
		Edges:    lists.Keep(r.Edges, func(e Edge) bool { return wanted(e.From) }),
		Dangling: lists.Keep(r.Dangling, func(p plan.Problem) bool { return files[p.Path] }),
	}
}
