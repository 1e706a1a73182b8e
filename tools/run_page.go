package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/guard"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/names"
	"corbel/engine/phrase"
	"corbel/engine/run"
)

// runURI is followed by a run's id.
const runURI = "corbel://run/"

type runAnswer struct {
	*runBrief
	URI      string         `json:"uri"`
	Started  time.Time      `json:"started"`
	Nodes    []string       `json:"nodes,omitempty"`
	Boundary guard.Boundary `json:"boundary"`
	// Details is the text of its todo.
	Details string `json:"details,omitempty"`
	Plan    string `json:"plan,omitempty"`
	// Checkpoints has the latest last.
	Checkpoints []run.Checkpoint    `json:"checkpoints,omitempty"`
	Criteria    []run.Criterion     `json:"criteria,omitempty"`
	Attached    attachments         `json:"attached,omitzero"`
	Changed     lists.Part[runFile] `json:"changed"`
	// Others lists the files that are not counted, as another session changed them.
	Others []string `json:"others,omitempty"`
	// Missing has the checks that have not passed on the code as it is.
	Missing []evidence.Check `json:"missing"`
	// Findings are those of the latest verdict that ask for something.
	Findings  []guard.Finding   `json:"findings,omitempty"`
	Artifacts []memory.Artifact `json:"artifacts,omitempty"`
	// Headless is set if corbel drives it.
	Headless *jobAnswer `json:"headless,omitempty"`
	// Gap says why its changes are not shown.
	Gap     string         `json:"gap,omitempty"`
	Context *contextAnswer `json:"context,omitempty"`

	// inFull repeats what the run was told, and opening shows what it is held to.
	inFull, opening, finished bool
}

type runFile struct {
	Path string `json:"path"`
	How  string `json:"how"`
}

func (c *call) showRun(ctx context.Context, r *run.Run, inFull bool, limit int) (a *runAnswer, err error) {
	a = &runAnswer{
		URI: runURI + r.ID, Started: r.Started, Nodes: r.Nodes, Boundary: r.Boundary, Details: c.screen(r.Details), Plan: c.screen(r.Plan), Criteria: r.Criteria(c.Snapshot),
		Others: lists.First(slices.Sorted(maps.Keys(r.Base.Others)), limit), Missing: []evidence.Check{}, inFull: inFull, finished: r.Finished(),
	}
	if a.runBrief, err = c.describeRun(ctx, r); err != nil {
		return nil, err
	}
	if a.Artifacts, err = c.artifactsOf(ctx, "run:"+r.ID); err != nil {
		return nil, err
	}
	a.Attached = c.attachmentsOf(ctx, r)
	for i, criterion := range a.Criteria {
		a.Criteria[i].Text, a.Criteria[i].Reason = c.screen(criterion.Text), c.screen(criterion.Reason)
	}
	for _, point := range r.Checkpoints[max(0, len(r.Checkpoints)-min(limit, 3)):] {
		a.Checkpoints = append(a.Checkpoints, run.Checkpoint{At: point.At, Note: c.screen(point.Note)})
	}
	if r.Verdict != nil && r.State != run.Coding {
		a.Findings = lists.First(slices.DeleteFunc(slices.Clone(r.Verdict.Findings), func(f guard.Finding) bool { return f.Action == "" || f.Action == guard.RunTests }), limit)
	}
	looked, err := c.runs().Look(ctx, c.Snapshot, r)
	if errors.Is(err, run.ErrGone) {
		a.Gap = err.Error()
		return a, nil
	} else if err != nil {
		return nil, err
	}
	a.Changed = lists.MapPart(looked.Input.Changes.Files, limit, func(f *change.File) runFile { return runFile{f.Path(), string(f.How)} })
	for _, check := range looked.Lacking() {
		check.Proof = nil // verify shows it
		a.Missing = append(a.Missing, check)
	}
	return a, nil
}

func (a *runAnswer) write(p *page) {
	a.writeStanding(p)
	if a.Headless != nil {
		a.Headless.writeDriving(p)
	}
	if a.Gap != "" {
		p.line("Note: %s.", a.Gap)
	}
	if !a.finished {
		a.writeEvidence(p)
	}
	if a.inFull {
		a.writeHistory(p)
	}
	if a.Attached.write(p, a.ID, a.inFull); a.inFull || a.opening {
		a.writeTerms(p)
	}
	if a.writeRequest(p); a.Context != nil {
		var pack page
		a.Context.write(&pack)
		p.heading("%s", strings.TrimSuffix(pack.String(), "\n"))
	}
}

func (a *runAnswer) writeEvidence(p *page) {
	switch {
	case a.Gap != "":
	case len(a.Missing) == 0 && a.Changed.Total == 0:
		p.line("Missing evidence: none yet, as nothing has changed.")
	case len(a.Missing) == 0:
		p.line("Missing evidence: none, for %s.", phrase.Count(a.Changed.Total, "changed file"))
	case a.Changed.Total == 0:
		p.line("Missing evidence:")
	default:
		p.line("Missing evidence, for %s:", phrase.Count(a.Changed.Total, "changed file"))
	}
	for _, check := range lists.First(a.Missing, 10) {
		p.line("  %s: %s", check.State, phrase.Cut(check.String(), 300))
	}
	p.cut(min(10, len(a.Missing)), len(a.Missing), "verify lists them all")
}

func (a *runAnswer) writeHistory(p *page) {
	p.heading("Task:")
	p.quote(a.Task)
	if p.quote(a.Details); a.Plan != "" {
		p.line("Plan:")
		p.quote(a.Plan)
	}
	for _, point := range a.Checkpoints {
		p.line("Checkpoint, %s:", point.At.Format(time.RFC3339))
		p.quote(point.Note)
	}
	writeSection(p, "Changed:", a.Changed.Items, func(p *page, f runFile) { p.line("  %s %s", f.How, f.Path) })
	if p.cut(len(a.Changed.Items), a.Changed.Total, "inspect run:"+a.ID+" with a higher limit"); len(a.Others) > 0 {
		p.line("Not counted, as another session changed them: %s", strings.Join(a.Others, ", "))
	}
	writeArtifacts(p, a.Artifacts)
	writeSection(p, "The latest verify found:", a.Findings, func(p *page, f guard.Finding) { p.line("  %s: %s", f.Action, f) })
}

func (a *runAnswer) writeTerms(p *page) {
	if len(a.Nodes) > 0 {
		p.line("Nodes: %s", strings.Join(a.Nodes, ", "))
	}
	if paths := a.Boundary.Paths; len(paths) > 0 {
		list := strings.Trim(fmt.Sprint(lists.First(paths, 12)), "[]")
		if len(paths) > 12 {
			list += fmt.Sprintf(" and %d more", len(paths)-12)
		}
		p.line("Boundary: %s, with their tests. %s", list, map[bool]string{false: "An edit outside only warns.", true: "A person set it, so an edit outside is refused."}[a.Boundary.Firm])
	}
	writeSection(p, "Acceptance criteria:", lists.First(a.Criteria, 30), func(p *page, c run.Criterion) {
		how := "has no check; give a reason with checkpoint"
		if c.Check != "" {
			how = "is checked by " + c.Check
		} else if c.Reason != "" {
			how = "has a reason"
		}
		p.line("%s %s", c.ID, how)
		p.quote(cmp.Or(c.Text, c.Check))
	})
	p.cut(min(30, len(a.Criteria)), len(a.Criteria), "inspect a node for its own")
}

// inspectRun returns nil for a target that names no run.
func (c *call) inspectRun(ctx context.Context, target string, limit int) (answer, error) {
	if !names.Is("run", target) {
		return nil, nil
	}
	return c.withJob(ctx, runID(target), func() (*runAnswer, error) {
		r, err := c.runs().Find(ctx, runID(target), c.request.Session)
		if err != nil {
			return nil, outOfReach(err, "inspect")
		}
		return c.showRun(ctx, r, true, limit)
	})
}
