package tools

import (
	"context"
	"slices"

	"corbel/engine/drift"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// planStatus counts the records, and where they and the code have come apart.
type planStatus struct {
	Flows    int                      `json:"flows"`
	Nodes    int                      `json:"nodes"`
	Rules    int                      `json:"rules"`
	Notes    int                      `json:"notes"`
	Drift    driftCounts              `json:"drift"`
	Problems lists.Part[plan.Problem] `json:"problems"`
}

type driftCounts struct {
	Moved      int `json:"moved"`
	Unmatched  int `json:"unmatched"`
	Unowned    int `json:"unowned"`
	Absent     int `json:"absent"`
	Undeclared int `json:"undeclared"`
}

// planStatus returns nil for a repository that declares nothing.
func (c *call) planStatus(ctx context.Context, limit int) (*planStatus, error) {
	if !c.hasPlan() {
		return nil, nil
	}
	report, err := c.driftReport(ctx)
	if err != nil {
		return nil, err
	}
	p, counts := plan.Of(c.Snapshot), driftCounts{Unowned: len(report.Unowned)}
	for _, path := range report.Paths {
		if path.MovedTo != nil {
			counts.Moved++
		} else {
			counts.Unmatched++
		}
	}
	for _, e := range report.Edges {
		if e.State == drift.Absent {
			counts.Absent++
		} else {
			counts.Undeclared++
		}
	}
	problems := lists.PartOf(slices.Concat(p.Problems, report.Dangling), limit)
	return &planStatus{len(p.Flows.Sound), len(p.Nodes.Sound), len(p.Rules.Sound), len(p.Notes.Sound), counts, problems}, nil
}

func (s *planStatus) write(p *page) {
	if s == nil {
		return
	}
	if records := tallied(tally{s.Flows, "flow"}, tally{s.Nodes, "node"}, tally{s.Rules, "rule"}, tally{s.Notes, "note"}); records != "" {
		p.heading("Plan: %s.", records)
	}
	d := s.Drift
	if found := tallied(tally{d.Moved, "moved path"}, tally{d.Unmatched, "unmatched path"}, tally{d.Unowned, "unowned file"},
		tally{d.Absent, "absent edge"}, tally{d.Undeclared, "undeclared edge"}); found != "" {
		p.line("Drift: %s; map lists them.", found)
	} else if s.Nodes > 0 {
		p.line("No drift.")
	}
	writeCounted(p, "Mistakes in the plan", s.Problems, raiseLimit, writeMistake)
}
