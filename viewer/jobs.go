package viewer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/drive"
	"corbel/engine/lists"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/trace"
	"corbel/engine/worktree"
)

// maxEnded is how many finished jobs the queue lists, besides those whose work waits to be applied.
const maxEnded = 50

func (c *call) jobs() drive.Jobs { return c.viewer.host.Jobs(c.w) }

type jobEntry struct {
	ID    string      `json:"id"`
	Task  string      `json:"task"`
	State drive.State `json:"state"`
	// Standing says the state in a few words, with what holds it up.
	Standing string      `json:"standing"`
	Result   run.State   `json:"result,omitempty"`
	By       string      `json:"by"`
	Executor string      `json:"executor,omitempty"`
	Model    string      `json:"model,omitempty"`
	Round    int         `json:"round"`
	Usage    trace.Usage `json:"usage"`
	Queued   time.Time   `json:"queued"`
	Ended    time.Time   `json:"ended,omitzero"`
	// Due says that its work waits to be applied.
	Due bool `json:"due,omitempty"`
	// Withheld says that the reader may not see what was said in it.
	Withheld bool `json:"withheld,omitempty"`
}

// withholds reports whether what was said in a job may have the words of a record that the reader may not see.
func (c *call) withholds(j *drive.Job) bool {
	switch {
	case c.paired:
		return false
	case j.Order.Todo != "" && c.todoSet().Get(j.Order.Todo) == nil:
		return true
	case !j.Begun:
		return false
	}
	var r *run.Run
	err := c.desk().View(c.ctx, func(tx *store.Tx) (err error) {
		if r, err = run.Stored(tx, j.Dir, j.ID); r == nil && err == nil { // an apply has handed it back
			r, err = run.Stored(tx, j.Origin, j.ID)
		}
		return err
	})
	return err != nil || r != nil && len(r.Attachments) > 0
}

func (c *call) jobEntry(j *drive.Job) jobEntry {
	shown, withheld := *j, c.withholds(j)
	if withheld {
		shown.Why = ""
	}
	return jobEntry{
		ID: j.ID, Task: c.withTodoTitles(j.Order.Work()), State: j.State, Standing: shown.Standing(), Result: j.Result, By: j.By,
		Executor: cmp.Or(j.Executor, j.Order.Executor), Model: j.Model, Round: j.Round, Usage: j.Usage, Queued: j.Queued, Ended: j.Ended, Withheld: withheld,
	}
}

// queue lists the unfinished jobs in their order and then the others, and says if there are more.
func (c *call) queue() (any, error) {
	all, err := c.jobs().All(c.ctx, math.MaxInt)
	if err != nil {
		return nil, err
	}
	due, err := worktree.Due(c.ctx, c.keeper())
	jobs, ended := []jobEntry{}, 0
	for _, j := range all {
		isDue := j.State == drive.Finished && slices.ContainsFunc(due, func(r *run.Run) bool { return r.ID == j.ID })
		if j.State == drive.Finished && !isDue {
			if ended++; ended > maxEnded {
				continue
			}
		}
		entry := c.jobEntry(j)
		entry.Due = isDue
		jobs = append(jobs, entry)
	}
	return map[string]any{"jobs": jobs, "more": ended > maxEnded}, err
}

type jobDetail struct {
	jobEntry
	Profile string `json:"profile,omitempty"`
	Limits  string `json:"limits"`
	// Seconds is the time that its finished turns and checks have taken of the limit.
	Seconds   int          `json:"seconds"`
	Begun     bool         `json:"begun"`
	HookFired bool         `json:"hookFired"`
	Failure   *run.Failure `json:"failure,omitempty"`
	Refused   []string     `json:"refused,omitempty"`
	// Question is what it has asked, and Requests has the ids of the others that it waits for.
	Question string   `json:"question,omitempty"`
	Requests []string `json:"requests,omitempty"`
	// Unsent is what a person has said that has been in no prompt yet.
	Unsent []string `json:"unsent,omitempty"`
	// Origin is the checkout where it was ordered, if that is another.
	Origin string `json:"origin,omitempty"`
}

type worktreeDetail struct {
	ID      string    `json:"id"`
	Path    string    `json:"path"`
	Gone    bool      `json:"gone"`
	Applied time.Time `json:"applied,omitzero"`
	// Idle says that it came from this checkout and has no unfinished run, and Due that it also has work to apply.
	Idle bool `json:"idle"`
	Due  bool `json:"due"`
}

// job says how a run is driven, and where it works. An ordinary run has neither.
func (c *call) job() (any, error) {
	var a struct {
		Job      *jobDetail      `json:"job,omitempty"`
		Worktree *worktreeDetail `json:"worktree,omitempty"`
	}
	if j, err := c.jobs().Get(c.ctx, c.arg("id")); err == nil {
		a.Job = c.jobDetail(j)
	} else if !errors.Is(err, drive.ErrUnknown) {
		return nil, err
	}
	err := c.desk().View(c.ctx, func(tx *store.Tx) error {
		t, err := worktree.OfRun(tx, c.Repo, c.arg("id"))
		if t == nil || err != nil {
			return err
		}
		a.Worktree = &worktreeDetail{ID: t.ID, Path: t.Path, Gone: t.Gone, Applied: t.Applied}
		last, err := t.Latest(tx)
		if !t.Gone && t.From(c.Repo) && (last == nil || last.Finished()) && (a.Job == nil || a.Job.State == drive.Finished) {
			a.Worktree.Idle, a.Worktree.Due = true, last != nil && t.Due(last)
		}
		return err
	})
	return a, err
}

func (c *call) jobDetail(j *drive.Job) *jobDetail {
	a := &jobDetail{
		jobEntry: c.jobEntry(j), Profile: j.Order.Profile, Limits: j.Order.Limits.String(), Seconds: int(j.Used.Time.Seconds()),
		Begun: j.Begun, HookFired: j.HookFired,
	}
	if j.Origin.Root != c.Repo.Root {
		a.Origin = j.Origin.Root
	}
	if a.Withheld {
		if j.Failure != nil {
			a.Failure = &run.Failure{Family: j.Failure.Family, Code: j.Failure.Code}
		}
		return a
	}
	a.Failure, a.Refused, a.Unsent = j.Failure, j.Refused, j.Said[min(j.Sent, len(j.Said)):]
	if j.State == drive.Suspended {
		a.Requests = j.Requests
	}
	if j.Question != "" && a.Origin == "" {
		if r, err := c.desk().Get(c.ctx, j.Question); err == nil && len(r.Items) > 0 { // the inbox says why it cannot be read
			a.Question = r.Items[0].Why
		}
	}
	return a
}

type traceAnswer struct {
	Events []trace.Event `json:"events"`
	// Next is where the following page starts.
	Next int64 `json:"next"`
}

// trace gives a page of a job's events. Only a paired browser gets the output of a call that failed, as that can have any file or record.
func (c *call) trace() (any, error) {
	j, err := c.jobs().Get(c.ctx, c.arg("id"))
	if err != nil {
		return nil, err
	} else if c.withholds(j) {
		return nil, forbidden("Only a paired browser sees this run's trace.")
	}
	from, err := strconv.ParseInt(cmp.Or(c.arg("from"), "0"), 10, 64)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a position in a trace", c.arg("from"))
	}
	events, next, err := trace.Read(c.Repo, j.ID, from)
	return traceAnswer{lists.Map(events, func(e trace.Event) trace.Event {
		if e.Kind == trace.Result && e.Failed && !c.paired {
			e.Text = ""
		}
		return e
	}), next}, err
}

// words returns what a person has typed for the agent.
func (c *call) words() (string, error) {
	var in struct{ Text string }
	err := c.body(&in)
	return strings.TrimSpace(in.Text), err
}

func (c *call) steer() (any, error) {
	text, err := c.words()
	if err == nil {
		_, err = c.jobs().Steer(c.ctx, c.arg("id"), text)
	}
	return struct{}{}, err
}

// retry has the daemon start a driver. The click is the person's approval.
func (c *call) retry() (any, error) {
	text, err := c.words()
	if err != nil {
		return nil, err
	}
	j, err := c.jobs().Get(c.ctx, c.arg("id")) // Retry would also take over an agent's own run
	if err == nil {
		_, err = c.jobs().Retry(c.ctx, j.ID, drive.Order{Task: c.Gate.Redact(text)}, string(approval.Viewer))
	}
	return struct{}{}, err
}

func (c *call) cancel() (any, error) {
	_, err := c.jobs().Cancel(c.ctx, c.arg("id"))
	return struct{}{}, err
}

func (c *call) dequeue() (any, error) {
	_, err := c.jobs().Dequeue(c.ctx, c.arg("id"))
	return struct{}{}, err
}
