package tools

import (
	"context"
	"fmt"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/run"
)

// runBrief is where a run stands, which every answer about it gives.
type runBrief struct {
	ID   string `json:"id"`
	Task string `json:"task"`
	// Todo is the id of the one that it works on, and Goal says how much of a goal's budget is used.
	Todo       string    `json:"todo,omitempty"`
	Workstream string    `json:"workstream,omitempty"`
	Goal       string    `json:"goal,omitempty"`
	State      run.State `json:"state"`
	Hold       run.Hold  `json:"hold,omitempty"`
	Why        string    `json:"why,omitempty"`
	Next       string    `json:"next"`
	// Request is what the run waits for.
	Request *requestAnswer `json:"request,omitempty"`
	Comment string         `json:"comment,omitempty"`
	Failure *run.Failure   `json:"failure,omitempty"`
	// Bugs are those that it repairs, and Opened the one that its own failure led to.
	Bugs   []string `json:"bugs,omitempty"`
	Opened string   `json:"opened,omitempty"`
	// Outcome is set once it has succeeded.
	Outcome  *run.Outcome `json:"outcome,omitempty"`
	Worktree *runWorktree `json:"worktree,omitempty"`
}

func (c *call) briefOf(r *run.Run) *runBrief {
	a := &runBrief{ID: r.ID, Task: c.screen(r.Task), Todo: r.Todo, Workstream: c.screen(r.Workstream), State: r.State, Hold: r.Hold, Why: r.Why, Next: r.Next()}
	if a.Bugs, a.Opened = r.Bugs, r.Opened; r.Goal != nil {
		a.Goal = r.Goal.String()
	}
	return a
}

// describeRun gives a run's state, what it waits for or has come to, and the next action.
func (c *call) describeRun(ctx context.Context, r *run.Run) (*runBrief, error) {
	a := c.briefOf(r)
	a.Worktree = c.worktreeOf(ctx, r)
	if a.Comment, a.Failure = c.screen(r.Comment), r.Failure; r.Failure != nil {
		a.Failure = &run.Failure{Family: r.Failure.Family, Code: r.Failure.Code, Detail: c.screen(r.Failure.Detail)}
	}
	if r.State == run.Succeeded {
		a.Outcome = c.screenOutcome(r.Outcome)
	}
	if r.Request == "" {
		return a, nil
	}
	request, err := c.desk().Get(ctx, r.Request)
	if err != nil {
		return nil, err
	}
	if request.State != approval.Waiting || request.Moot() {
		settled := *r
		settled.Request = ""
		a.Next = settled.Next()
		return a, nil
	}
	a.Request, err = c.describeRequest(ctx, request, false)
	return a, err
}

// screenOutcome changes an outcome in place, and takes nil.
func (c *call) screenOutcome(o *run.Outcome) *run.Outcome {
	if o != nil {
		for i, unmet := range o.Unmet {
			o.Unmet[i].Text = c.screen(unmet.Text)
		}
	}
	return o
}

func (a *runBrief) standing() string {
	state := strings.ReplaceAll(string(a.State), "-", " ")
	if a.Hold != "" {
		return fmt.Sprintf("%s, and %s as %s", state, a.Hold, a.Why)
	} else if a.Failure != nil {
		return fmt.Sprintf("%s (%s/%s)", state, a.Failure.Family, a.Failure.Code)
	}
	return state
}

func (a *runBrief) write(p *page) {
	a.writeStanding(p)
	a.writeRequest(p)
}

func (a *runBrief) writeStanding(p *page) {
	p.line("Run %s: %s.", a.ID, a.standing())
	p.line("Next: %s.", a.Next)
	if a.Worktree.write(p); a.Todo != "" {
		p.line("It is the run of todo:%s.", a.Todo)
	}
	if a.writeBugs(p); a.Goal != "" {
		p.line("It is a goal, which ends only through verify and a person's review: %s.", a.Goal)
	}
	if a.Failure != nil && a.Failure.Detail != a.Comment {
		p.quote(a.Failure.Detail)
	}
	if a.Comment != "" {
		p.line("The person's comment:")
		p.quote(a.Comment)
	}
	if a.Outcome != nil {
		writeOutcome(p, a.Outcome)
	}
}

func (a *runBrief) writeRequest(p *page) {
	if a.Request != nil {
		p.line("")
		a.Request.write(p)
	}
}

func writeOutcome(p *page, o *run.Outcome) {
	if len(o.Files) == 0 {
		p.line("It changed no file.")
	}
	for _, summary := range o.Implemented {
		p.line("Implemented: %s", summary)
	}
	for _, summary := range o.Pending {
		p.line("Still pending, as the code does not have it: %s", summary)
	}
	for _, doc := range o.Docs {
		p.line("Update the doc of node %s, in %s: %s.", doc.Node, doc.Path, doc.Why)
	}
	for _, c := range o.Unmet {
		p.line("Node %s needs attention, as %s has neither a check nor a reason:", c.Node, c.ID)
		p.quote(c.Text)
	}
	if o.Lessons != "" {
		p.line("Its bugs are done. Request %s offers to remember them as known issues; a person decides with `corbel approve %[1]s`.", o.Lessons)
	}
	if o.Offer != "" {
		p.line("Request %s offers its new files to the nodes' scopes; a person decides with `corbel approve %[1]s`.", o.Offer)
	}
}
