package tools

import (
	"corbel/engine/drift"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

type driftPart struct {
	Paths   lists.Part[drift.Path]    `json:"paths"`
	Unowned lists.Part[drift.Unowned] `json:"unowned"`
	Edges   lists.Part[drift.Edge]    `json:"edges"`
	// Problems are mistakes in records, and references to what does not exist.
	Problems lists.Part[plan.Problem] `json:"problems"`
}

func (c *call) driftPart(r *drift.Report, limit int) driftPart {
	return driftPart{lists.PartOf(r.Paths, limit), lists.PartOf(r.Unowned, limit), c.declaredEdges(r.Edges, limit), lists.PartOf(r.Dangling, limit)}
}

func (d driftPart) write(p *page) {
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
	p.cut(len(d.Paths.Items), d.Paths.Total, raiseLimit)
	for _, u := range d.Unowned.Items {
		p.line("  %s is in no scope; it is shown in %s", u.Path, u.Node)
	}
	p.cut(len(d.Unowned.Items), d.Unowned.Total, raiseLimit)
	for _, e := range d.Edges.Items {
		p.line("  %s", e)
	}
	p.cut(len(d.Edges.Items), d.Edges.Total, raiseLimit)
	writeCounted(p, "Mistakes in the plan", d.Problems, raiseLimit, writeMistake)
}
