package viewer

import (
	"cmp"
	"errors"
	"time"

	"corbel/engine/change"
	"corbel/engine/diagram"
	"corbel/engine/evidence"
	"corbel/engine/guard"
	"corbel/engine/lists"
	"corbel/engine/memory"
	"corbel/engine/run"
	"corbel/engine/timeline"
	"corbel/engine/worktree"
)

// maxRuns is how many are listed, and maxFindings how many of one's findings.
const maxRuns, maxFindings = 100, 200

type runEntry struct {
	ID      string        `json:"id"`
	Task    string        `json:"task"`
	State   run.State     `json:"state"`
	Hold    run.Hold      `json:"hold,omitempty"`
	Started time.Time     `json:"started"`
	Ended   time.Time     `json:"ended,omitzero"`
	Nodes   []diagram.Ref `json:"nodes"`
	// Request is the id of the one that it waits for.
	Request string `json:"request,omitempty"`
}

func (c *call) runEntry(r *run.Run) runEntry {
	return runEntry{r.ID, r.Task, r.State, r.Hold, r.Started, r.Ended, c.refsOf(r.Nodes), r.Request}
}

// runs lists the unfinished and then the others, and says if there are more.
func (c *call) runs() (any, error) {
	runs, _, err := worktree.Runs(c.ctx, c.keeper(), maxRuns+1)
	return map[string]any{"runs": lists.MapPart(runs, maxRuns, c.runEntry).Items, "more": len(runs) > maxRuns}, err
}

type runAnswer struct {
	runEntry
	Why         string            `json:"why,omitempty"`
	Next        string            `json:"next"`
	Branch      string            `json:"branch,omitempty"`
	Plan        []prose           `json:"plan,omitempty"`
	Approved    bool              `json:"planApproved"`
	Boundary    guard.Boundary    `json:"boundary"`
	Comment     string            `json:"comment,omitempty"`
	Checkpoints []run.Checkpoint  `json:"checkpoints,omitempty"`
	Failure     *run.Failure      `json:"failure,omitempty"`
	Outcome     *run.Outcome      `json:"outcome,omitempty"`
	Artifacts   []memory.Artifact `json:"artifacts,omitempty"`
	// Goal says how much of its budget it has used, if it has one.
	Goal string `json:"goal,omitempty"`
	// Todo is the one that it works on, if the reader may see that.
	Todo *mention `json:"todo,omitempty"`
	// Verdict, Risk and Findings are those of the latest verify.
	Verdict  guard.Action              `json:"verdict,omitempty"`
	Risk     guard.Risk                `json:"risk,omitzero"`
	Findings lists.Part[guard.Finding] `json:"findings"`
	// Changes and Checks are as they stand now. If they cannot be told, Gap says why.
	Changes *changesAnswer `json:"changes,omitempty"`
	Checks  []check        `json:"checks,omitempty"`
	Gap     string         `json:"gap,omitempty"`
	Events  eventPage      `json:"events"`
}

type check struct {
	evidence.Check
	// Outcome says in a few words how its proof ended.
	Outcome string `json:"outcome,omitempty"`
}

func (c *call) run() (any, error) {
	r, err := c.keeper().Get(c.ctx, c.arg("id"))
	if err != nil {
		return nil, err
	}
	a := runAnswer{
		runEntry: c.runEntry(r), Why: r.Why, Next: r.Next(), Branch: r.Turn.Branch, Approved: r.PlanApproved, Boundary: r.Boundary,
		Comment: r.Comment, Checkpoints: r.Checkpoints, Failure: r.Failure, Outcome: r.Outcome,
	}
	if r.Goal != nil {
		a.Goal = r.Goal.String()
	}
	if r.Todo != "" {
		a.Todo, _ = c.lookUp("todo:" + r.Todo)
	}
	if r.Plan != "" {
		a.Plan = c.prose(r.Plan)
	}
	verdict := cmp.Or(r.Verdict, &guard.Verdict{})
	a.Verdict, a.Risk, a.Findings = verdict.Action, verdict.Risk, lists.PartOf(verdict.Findings, maxFindings)
	if a.Events, err = c.eventsOf(timeline.Query{Run: r.ID, Limit: 3 * recentEvents}); err != nil {
		return nil, err
	}
	if a.Artifacts, err = c.artifactsOf("run:" + r.ID); err != nil {
		return nil, err
	}
	now, err := c.keeper().Look(c.ctx, c.Snapshot, r)
	if errors.Is(err, run.ErrGone) {
		a.Gap = err.Error()
		return a, nil
	} else if err != nil {
		return nil, err
	}
	for _, needed := range now.Input.Checks {
		if a.Checks = append(a.Checks, check{Check: needed}); needed.Proof != nil {
			a.Checks[len(a.Checks)-1].Outcome = needed.Proof.Outcome()
		}
	}
	a.Changes, err = c.describeChanges(now.Input.Changes, "")
	return a, err
}

func (c *call) changesOfRun(id string) (*change.Set, error) {
	r, err := c.keeper().Get(c.ctx, id)
	if err != nil {
		return nil, err
	}
	now, err := c.keeper().Look(c.ctx, c.Snapshot, r)
	if err != nil {
		return nil, err
	}
	return now.Input.Changes, nil
}
