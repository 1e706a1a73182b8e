// Package run keeps a piece of work from its start to its verdict: its state, the tree that it
// started from, whose turn it is to write, and what a person has to review.
package run

import (
	"slices"
	"time"

	"corbel/engine/guard"
	"corbel/engine/plan"
)

// State is how far a run has come.
type State string

// The states. The last three are final.
const (
	Planning           State = "planning"
	AwaitingPlanReview State = "awaiting-plan-review"
	Coding             State = "coding"
	Verifying          State = "verifying"
	Debugging          State = "debugging"
	NeedsReplan        State = "needs-replan"
	AwaitingCodeReview State = "awaiting-code-review"
	Succeeded          State = "succeeded"
	Failed             State = "failed"
	Cancelled          State = "cancelled"
)

// Hold is what keeps an unfinished run from writing, whatever its state.
type Hold string

// The holds.
const (
	Queued Hold = "queued"
	Paused Hold = "paused"
)

// families lists what a failure may be put down to.
var families = []string{"harness", "provider", "verification", "dependency", "environment", "requirements", "user-action"}

// Failure is why a run failed or was cancelled.
type Failure struct {
	Family string `json:"family"`
	Code   string `json:"code"`
	Detail string `json:"detail,omitempty"`
}

// Checkpoint is an agent's note of where the work stands.
type Checkpoint struct {
	At   time.Time `json:"at"`
	Note string    `json:"note"`
}

// Round is a verification that failed.
type Round struct {
	Tree    string `json:"tree"`
	Failure string `json:"failure"`
}

// Subject is what a run works on.
type Subject struct {
	// Nodes has ids, from any flow.
	Nodes []string `json:"nodes,omitempty"`
	// Paths are those that it plans to edit besides the nodes' own.
	Paths []plan.Pattern `json:"paths,omitempty"`
}

// Run is one piece of work. Its texts are an agent's or a person's, and must pass the privacy gate.
type Run struct {
	ID   string `json:"id"`
	Task string `json:"task"`
	// Todo is the id of the todo that it works on, if any. A Keeper then takes Task, Details and, if the run has none, Plan from that as it reads the run.
	Todo       string `json:"todo,omitempty"`
	Details    string `json:"details,omitempty"`
	Workstream string `json:"workstream,omitempty"`
	Goal       *Goal  `json:"goal,omitempty"`
	// Bugs has the ids of those that it repairs, which then give Task and Details. Opened is the bug that its own failure led to.
	Bugs   []string `json:"bugs,omitempty"`
	Opened string   `json:"opened,omitempty"`
	// Caused has the bug of each of its failures, as it may be retried. It is only stored, and is nil once the run has been read.
	Caused []string `json:"caused,omitempty"`
	Subject
	State   State     `json:"state"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Hold and Why are worked out when the run is read.
	Hold Hold   `json:"hold,omitempty"`
	Why  string `json:"why,omitempty"`

	Plan     string         `json:"plan,omitempty"`
	Boundary guard.Boundary `json:"boundary"`
	// Reasons says, by node and then by text, why a criterion holds that has no check.
	Reasons     map[string]map[string]string `json:"reasons,omitempty"`
	Checkpoints []Checkpoint                 `json:"checkpoints,omitempty"`
	Pack        Pack                         `json:"pack"`
	Attachments []Attachment                 `json:"attachments,omitempty"`

	// ReviewPlan stays set until a person has accepted the plan.
	ReviewPlan   bool `json:"reviewPlan,omitempty"`
	PlanApproved bool `json:"planApproved,omitempty"`
	ReviewCode   bool `json:"reviewCode,omitempty"`
	MaxRounds    int  `json:"maxRounds"`
	// Request is the id of the request that the run has made and that waits.
	Request string `json:"request,omitempty"`
	// Asked counts its requests.
	Asked int `json:"asked,omitempty"`
	// Comment is what a person said with their latest decision.
	Comment string `json:"comment,omitempty"`
	// Accepted has the ids of the findings that a person has let pass.
	Accepted map[string]bool `json:"accepted,omitempty"`

	Rounds []Round `json:"rounds,omitempty"`
	// Verdict is the latest.
	Verdict *guard.Verdict `json:"verdict,omitempty"`
	// FoundEmpty is when a verdict found that it had changed no file, unless it has since.
	FoundEmpty time.Time `json:"foundEmpty,omitzero"`
	// Outcome is final once the run has succeeded.
	Outcome *Outcome `json:"outcome,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// SentBack has the latest trees for which a stop was refused, and Unheeded counts those since the last verdict.
	SentBack []string `json:"sentBack,omitempty"`
	Unheeded int      `json:"unheeded,omitempty"`

	Turn Turn `json:"turn"`
	Base Base `json:"base"`
	// Undo is set while a rollback can be undone.
	Undo *Undo `json:"undo,omitempty"`
}

// Finished reports whether the run's state is final.
func (r *Run) Finished() bool { return slices.Contains([]State{Succeeded, Failed, Cancelled}, r.State) }

func (r *Run) needsRepack() bool {
	return r.State == NeedsReplan && !r.ReviewPlan && r.Verdict != nil && r.Verdict.Action == guard.Repack
}

// needless reports whether the agent has said that the run needs no change: with a note
// after a verdict found none, or with reasons for criteria in a run that has edited nothing.
func (r *Run) needless() bool {
	last := len(r.Checkpoints) - 1
	return !r.FoundEmpty.IsZero() && (last >= 0 && r.Checkpoints[last].At.After(r.FoundEmpty) || len(r.Reasons) > 0 && len(r.Base.Own) == 0)
}

// lastNote returns that of the latest checkpoint, or "".
func (r *Run) lastNote() string {
	if len(r.Checkpoints) == 0 {
		return ""
	}
	return r.Checkpoints[len(r.Checkpoints)-1].Note
}

// Next gives the next allowed action, in a line.
func (r *Run) Next() string {
	switch {
	case r.Finished() && r.Request != "":
		return "a person decides request " + r.Request + "; wait gives their decision"
	case r.Finished() && r.Undo != nil:
		return "none; run undo with id " + r.ID + " asks a person to bring back what was rolled back"
	case r.State == Succeeded:
		return "none; the work is done"
	case r.Finished():
		return "none; its edits stay, and run rollback with id " + r.ID + " asks a person to take them back"
	case r.Hold == Paused && r.Goal != nil && r.Request == "":
		return "run resume with id " + r.ID + " takes this goal up"
	case r.Hold == Paused && r.Request != "" && r.Goal != nil:
		return "a person decides request " + r.Request + "; run resume with id " + r.ID + " takes this goal up"
	case r.Hold == Paused:
		return "run resume with id " + r.ID + ", or run cancel"
	case r.Hold == Queued:
		return "edit nothing yet; wait with id " + r.ID + " returns when its turn has come, or work in another worktree"
	case r.Request != "":
		return "tell the person that request " + r.Request + " waits for them; wait gives their decision"
	case r.ReviewPlan:
		return "give the plan and its paths with run plan; a person reviews it before any edit"
	case r.needsRepack():
		return "run resume gives the plan and the rules as they are now; then verify"
	case r.State == NeedsReplan:
		return "undo the edits outside the boundary, or ask for their paths with run plan; then verify"
	case r.State == Debugging:
		return "repair what verify found, then verify again"
	case r.Driven() && (r.State == Verifying || r.FoundEmpty.IsZero() || r.needless()):
		return "its agent makes the change and ends its turn, and corbel then runs the checks"
	case r.State == Verifying:
		return "verify, which runs the missing checks or names them"
	case r.needless():
		return "verify, which ends the run if it has still changed nothing"
	case !r.FoundEmpty.IsZero():
		return "make the change, then verify; if none is needed, say why in a note with run checkpoint, and verify again"
	}
	return "make the change, then verify"
}
