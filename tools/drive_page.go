package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/drive"
	"corbel/engine/incident"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/todo"
	"corbel/engine/trace"
	"corbel/engine/worktree"
)

// listedJobs is how many finished jobs the queue shows.
const listedJobs = 10

// jobBrief is where a headless run stands.
type jobBrief struct {
	ID       string       `json:"id"`
	Task     string       `json:"task"`
	State    drive.State  `json:"state"`
	Result   run.State    `json:"result,omitempty"`
	Failure  *run.Failure `json:"failure,omitempty"`
	Standing string       `json:"standing"`
	Next     string       `json:"next"`
	Executor string       `json:"executor"`
	Model    string       `json:"model,omitempty"`
	Rounds   int          `json:"rounds"`
	Seconds  int          `json:"seconds"`
	Usage    trace.Usage  `json:"usage"`
	Limits   string       `json:"limits"`
	// Worktree is the path of its own, once it has one.
	Worktree  string   `json:"worktree,omitempty"`
	HookFired bool     `json:"hookFired"`
	Refused   []string `json:"refused,omitempty"`

	// secret is set if its todo is no longer one that an agent may read, and so neither is what was said about that.
	secret bool
	// unpriced is set if it has a limit on cost, and a turn has ended with no cost reported.
	unpriced bool
}

func (c *call) jobBrief(ctx context.Context, j *drive.Job) *jobBrief {
	a := &jobBrief{
		ID: j.ID, Task: c.screen(j.Order.Work()), State: j.State, Result: j.Result, Failure: j.Failure, Executor: j.Executor, Model: j.Model, Rounds: j.Round,
		Seconds: int(j.Used.Time.Seconds()), Usage: j.Usage, Limits: j.Order.Limits.String(), HookFired: j.HookFired, Refused: j.Refused,
		unpriced: j.Order.Limits.Cost > 0 && j.Answer != "" && j.Usage.Cost == 0,
	}
	todos, _ := incident.Named(j.Order.Task)
	if j.Order.Todo != "" {
		todos = []string{j.Order.Todo}
	}
	if todos != nil {
		a.Task, a.secret = c.todosOfJob(ctx, todos)
	}
	shown := *j
	if a.secret {
		if shown.Why = ""; j.Failure != nil {
			a.Failure = &run.Failure{Family: j.Failure.Family, Code: j.Failure.Code}
		}
	}
	if a.Standing, a.Next = shown.Standing(), shown.Next(); j.Tree != "" {
		a.Worktree = j.Dir.Root
		_ = c.desk().View(ctx, func(tx *store.Tx) error { // the job has just been read from them
			t, err := worktree.Get(tx, c.Repo, j.Tree)
			if t == nil || t.Gone {
				a.Worktree = ""
			}
			if j.State == drive.Finished && t != nil && t.Applied.After(j.Ended) {
				a.Next = "none; its work has been applied"
			} else if j.State == drive.Finished && a.Worktree == "" {
				a.Next = "none; its worktree has been removed"
			}
			return err
		})
	}
	if a.Executor == "" {
		a.Executor = j.Order.Executor
	}
	return a
}

// todosOfJob names some todos, unless an agent may no longer read them all.
func (c *call) todosOfJob(ctx context.Context, ids []string) (task string, secret bool) {
	const gone = "(its task is no longer known)"
	board, err := c.todos(ctx)
	if err != nil {
		return gone, true
	}
	var names []string
	for _, id := range ids {
		e, err := todo.Find(board.Set, id)
		if err != nil {
			return gone, true
		}
		names = append(names, "todo:"+e.ID()+" "+c.screen(e.Record.Name()))
	}
	return strings.Join(names, "; "), false
}

func (a *jobBrief) writeLine(p *page) {
	p.line("run:%s: %s. Next: %s.", a.ID, a.Standing, a.Next)
	p.quote(oneLine(a.Task))
}

// writeUse says what the job has taken, and what has gone unguarded.
func (a *jobBrief) writeUse(p *page) {
	if a.Rounds == 0 {
		p.line("It may take %s.", a.Limits)
		return
	}
	used := fmt.Sprintf("%s and %v", phrase.Count(a.Rounds, "round"), time.Duration(a.Seconds)*time.Second)
	if a.Usage != (trace.Usage{}) {
		used += ", with " + a.Usage.String()
	}
	if p.line("%s has taken %s. The limits are %s.", a.Executor, used, a.Limits); len(a.Refused) > 0 {
		p.line("Its client's permissions refused it: %s.", strings.Join(a.Refused, ", "))
	}
	if a.unpriced {
		p.line("It reports no cost, so that limit has no effect.")
	}
	if !a.HookFired && a.State != drive.Running {
		p.line("No hook fired, so no edit was checked as it was made.")
	}
}

type jobAnswer struct {
	*jobBrief
	// Answer is the agent's last word.
	Answer string `json:"answer,omitempty"`
	// Requests are those that it waits for.
	Requests []*requestAnswer `json:"requests,omitempty"`
	// Outcome is set once it has succeeded.
	Outcome *run.Outcome `json:"outcome,omitempty"`
}

func (c *call) showJob(ctx context.Context, j *drive.Job) (*jobAnswer, error) {
	a := &jobAnswer{jobBrief: c.jobBrief(ctx, j)}
	if a.secret {
		return a, nil
	}
	if a.Answer = c.screen(j.Answer); j.Question != "" {
		a.addRequests(ctx, c, j, true, j.Question)
	}
	if j.State == drive.Suspended {
		a.addRequests(ctx, c, j, false, j.Requests...)
	}
	if j.Result != run.Succeeded {
		return a, nil
	}
	if k, err := c.jobs().Keeper(j.Dir); err == nil { // its worktree may have been removed since
		r, err := k.Get(ctx, j.ID)
		if err != nil {
			return nil, err
		}
		a.Outcome = c.screenOutcome(r.Outcome)
	}
	return a, nil
}

// addRequests leaves out those whose checkout has gone, as nobody can decide them.
func (a *jobAnswer) addRequests(ctx context.Context, c *call, j *drive.Job, asked bool, ids ...string) {
	repo := j.Dir
	if asked {
		repo = j.Origin
	}
	there, err := jobSite{c.workspace, c.request}.in(ctx, repo)
	if err != nil {
		return
	}
	for _, id := range ids {
		if r, err := there.desk().Get(ctx, id); err == nil && r.State == approval.Waiting {
			if described, err := there.describeRequest(ctx, r, asked); err == nil {
				a.Requests = append(a.Requests, described)
			}
		}
	}
}

func (a *jobAnswer) write(p *page) {
	p.line("Headless run %s: %s.", a.ID, a.Standing)
	if p.quote(oneLine(a.Task)); a.Failure != nil && a.Failure.Detail != "" {
		p.line("Why:")
		p.quote(a.Failure.Detail)
	}
	if a.writeUse(p); a.Worktree != "" {
		p.line("Its worktree: %s", a.Worktree)
	}
	if o := a.Outcome; o != nil {
		if len(o.Files) > 0 {
			p.line("It changed %s: %s", phrase.Count(len(o.Files), "file"), phrase.Cut(strings.Join(o.Files, ", "), 600))
		}
		writeOutcome(p, o)
	}
	if i := slices.IndexFunc(a.Requests, func(r *requestAnswer) bool { return r.Kind == drive.QuestionKind }); i >= 0 {
		p.line("It asks, in request %s:", a.Requests[i].ID)
		p.quote(a.Requests[i].Items[0].Why)
	} else if a.Answer != "" {
		p.line("Its last words:")
		p.quote(phrase.Cut(a.Answer, 2000))
	}
	for _, r := range a.Requests {
		if r.Kind != drive.QuestionKind {
			p.line("It waits for request %s:", r.ID)
			p.quote(r.Title)
		}
	}
	p.line("Next: %s.", a.Next)
}

// writeDriving is for a page that has said where the run itself stands.
func (a *jobAnswer) writeDriving(p *page) {
	if a.State != drive.Finished {
		p.line("corbel drives it, and it is %s; %s.", a.Standing, a.Next)
	}
	a.writeUse(p)
}

type queueAnswer struct {
	Runs []*jobBrief `json:"runs"`
}

func (c *call) listJobs(ctx context.Context) (*queueAnswer, error) {
	jobs, err := c.jobs().All(ctx, listedJobs)
	a := &queueAnswer{Runs: []*jobBrief{}}
	for _, j := range jobs {
		a.Runs = append(a.Runs, c.jobBrief(ctx, j))
	}
	return a, err
}

func (a *queueAnswer) write(p *page) {
	if len(a.Runs) == 0 {
		p.line("No headless runs. `corbel run start --executor claude -- TASK` starts one.")
	}
	for _, j := range a.Runs {
		if j.State != drive.Finished {
			j.writeLine(p)
			continue
		}
		p.line("run:%s: %s, after %s.", j.ID, j.Standing, phrase.Count(j.Rounds, "round"))
		p.quote(oneLine(j.Task))
	}
}

// withJob adds to what inspect says of a run how that is driven. A job's run may be yet to begin, or in a worktree that has gone.
func (c *call) withJob(ctx context.Context, id string, inspect func() (*runAnswer, error)) (answer, error) {
	a, unknown := inspect()
	if unknown == nil {
		id = a.ID
	}
	j, err := c.jobOf(ctx, id)
	switch {
	case j == nil || err != nil:
		return a, unknown
	case unknown != nil:
		return c.showJob(ctx, j)
	}
	a.Headless, err = c.showJob(ctx, j)
	return a, err
}
