package tools

import (
	"context"
	"errors"

	"corbel/engine/drift"
	"corbel/engine/lens"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/run"
	"corbel/engine/signal"
	"corbel/engine/store"
)

// standing is how the whole plan stands: against the code, against HEAD, and with what waits or is pending.
type standing struct {
	proposal.Outlook
	drift   *drift.Report
	signals signal.ByNode
	runs    run.Standings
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
		st.runs, _ = c.runs().Standings(ctx, c.Snapshot) // gap says why the records cannot be read
		st.signals, err = signal.Of(ctx, c.Snapshot, st.drift, st.runs.Local(st.Pending))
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
