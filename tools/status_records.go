package tools

import (
	"context"
	"fmt"
	"slices"

	"corbel/engine/drive"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/proposal"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/worktree"
)

// recordsStatus is what the local records add to status.
type recordsStatus struct {
	Runs lists.Part[*runBrief] `json:"runs,omitzero"`
	// Headless has the unfinished runs that corbel drives, in any checkout. They are not among Runs.
	Headless lists.Part[*jobBrief] `json:"headless,omitzero"`
	// ToApply has the finished runs whose work is still in their worktrees.
	ToApply  lists.Part[*runBrief]       `json:"toApply,omitzero"`
	Requests lists.Part[waitingRequest]  `json:"requests,omitzero"`
	Pending  lists.Part[proposal.Change] `json:"pending,omitzero"`
	// RecordsGap says why the local records were not read.
	RecordsGap string `json:"recordsGap,omitempty"`
}

type waitingRequest struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Items int    `json:"items"`
}

func (c *call) recordsStatus(ctx context.Context, limit int) (a recordsStatus) {
	if err := a.fill(ctx, c, limit); err != nil {
		a.RecordsGap = fmt.Sprintf("runs, requests and pending changes are not shown, as %v", err)
	}
	return a
}

func (a *recordsStatus) fill(ctx context.Context, c *call, limit int) error {
	runs, trees, err := worktree.Unfinished(ctx, c.runs())
	if err != nil {
		return err
	}
	if runs, err = a.fillHeadless(ctx, c, runs, limit); err != nil {
		return err
	}
	holds := []run.Hold{"", run.Queued, run.Paused}
	slices.SortStableFunc(runs, func(x, y *run.Run) int { return slices.Index(holds, x.Hold) - slices.Index(holds, y.Hold) })
	a.Runs.Total = len(runs)
	for _, r := range lists.First(runs, limit) {
		brief := c.briefOf(r)
		if t := trees[r.ID]; t != nil {
			brief.Worktree = &runWorktree{ID: t.ID, Path: t.Path}
		}
		a.Runs.Items = append(a.Runs.Items, brief)
	}
	due, err := worktree.Due(ctx, c.runs())
	if err != nil {
		return err
	}
	a.ToApply.Total = len(due)
	for _, r := range lists.First(due, limit) {
		a.ToApply.Items = append(a.ToApply.Items, c.briefOf(r))
	}
	waiting, err := worktree.Waiting(ctx, c.desk())
	if err != nil {
		return err
	}
	a.Requests.Total = len(waiting)
	for _, r := range lists.First(waiting, limit) {
		a.Requests.Items = append(a.Requests.Items, waitingRequest{r.ID, r.Kind, c.screen(r.Title), len(r.Items)})
	}
	changes, err := proposal.Changes(ctx, c.desk(), c.Snapshot)
	a.Pending = c.pendingOf(changes, limit, func(string) bool { return true })
	return err
}

func (a *recordsStatus) write(p *page) {
	if a.RecordsGap != "" {
		p.line("Note: %s.", a.RecordsGap)
	}
	writeCounted(p, "Unfinished runs", a.Runs, raiseLimit, func(p *page, r *runBrief) {
		p.line("run:%s: %s. Next: %s.", r.ID, r.standing(), r.Next)
		r.Worktree.write(p)
		p.quote(oneLine(r.Task))
	})
	writeCounted(p, "Headless runs, which corbel drives", a.Headless, raiseLimit, func(p *page, j *jobBrief) { j.writeLine(p) })
	writeCounted(p, "Work in worktrees, which a person reviews with `corbel apply`", a.ToApply, raiseLimit, func(p *page, r *runBrief) {
		p.line("run:%s: %s.", r.ID, r.standing())
		p.quote(oneLine(r.Task))
	})
	writeCounted(p, "Waiting for a person, who decides with `corbel approve`", a.Requests, raiseLimit, func(p *page, r waitingRequest) {
		p.line("request:%s, a %s with %s", r.ID, r.Kind, phrase.Count(r.Items, "item"))
		p.quote(r.Title)
	})
	writeCounted(p, "Pending changes, accepted and not yet implemented", a.Pending, raiseLimit, func(p *page, c proposal.Change) {
		p.line("  %s", c.Summary)
	})
}

// fillHeadless returns the runs that it has not listed. One that a session has taken over from its driver is an ordinary run.
func (a *recordsStatus) fillHeadless(ctx context.Context, c *call, runs []*run.Run, limit int) ([]*run.Run, error) {
	var jobs []*drive.Job
	err := c.desk().View(ctx, func(tx *store.Tx) (err error) {
		jobs, err = drive.Unfinished(tx, c.Repo)
		return err
	})
	for _, j := range jobs {
		i := slices.IndexFunc(runs, func(r *run.Run) bool { return r.ID == j.ID })
		if i >= 0 && !j.Active() && runs[i].Hold != run.Paused && !runs[i].Driven() {
			continue
		} else if i >= 0 {
			runs = slices.Delete(runs, i, i+1)
		}
		if a.Headless.Total++; a.Headless.Total <= limit {
			a.Headless.Items = append(a.Headless.Items, c.jobBrief(ctx, j))
		}
	}
	return runs, err
}
