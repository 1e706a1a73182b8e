package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/executor"
	"corbel/engine/index"
	"corbel/engine/note"
	"corbel/engine/run"
	"corbel/engine/trace"
)

// Report is what a driver says as it asks for its next move.
type Report struct {
	// Driver is its process, and Most is how many jobs may run side by side.
	Driver int `json:"driver"`
	Most   int `json:"most,omitempty"`
	// Standing is the job's, as the driver last saw it.
	Standing string `json:"standing,omitempty"`

	// Move is the number of the move that it has made, if any. Cut says that the move was stopped before its end.
	Move int           `json:"move,omitempty"`
	Took time.Duration `json:"took,omitempty"`
	Cut  bool          `json:"cut,omitempty"`
	// Outcome is a turn's. Hooks is as for Bind, Hooked says that a hook has handled its session, and Asks that its answer ends in a question.
	Outcome executor.Outcome `json:"outcome,omitzero"`
	Hooks   string           `json:"hooks,omitempty"`
	Hooked  bool             `json:"hooked,omitempty"`
	Asks    bool             `json:"asks,omitempty"`
	// Verdict is the text that verify gave.
	Verdict string `json:"verdict,omitempty"`
}

// Claim makes a process the driver of a job. It must Hold the job.
func (b Jobs) Claim(ctx context.Context, id string, driver int, executorName, model string) (*Job, error) {
	return b.update(ctx, id, func(e edit) error {
		p := &e.Progress
		if e.State != Queued || p.Driver != 0 && p.Driver != driver {
			return refuse("run %s is %s, and waits for no driver; next: %s", id, e.Standing(), e.Next())
		}
		if p.Open && !p.Verify {
			e.tell(cutShort)
		}
		if e.Executor != executorName {
			e.useSession("", "")
		}
		p.Driver, p.Open, e.Executor, e.Model = driver, false, executorName, model
		return e.forgetOld()
	})
}

// Bind notes the conversation of a turn as soon as it is known, so that a crash does not lose it.
// hooks is the same as the client's hooks name it, or is "" for an agent that has none.
func (b Jobs) Bind(ctx context.Context, id, session, hooks string) (*Job, error) {
	j, err := b.update(ctx, id, func(e edit) error {
		e.useSession(session, hooks)
		return nil
	})
	if err != nil || hooks == "" {
		return j, err
	}
	k, err := b.Keeper(j.Dir)
	if err == nil {
		_, err = k.Join(ctx, run.Caller{Session: hooks}, id)
	}
	return j, err
}

func (j *Job) useSession(session, hooks string) {
	if session != j.Session || session == "" {
		j.Session, j.SessionUsage, j.Progress.Hooks = session, trace.Usage{}, hooks
		j.Progress.Briefed = j.Progress.Briefed && session != ""
	}
}

func (j *Job) tell(news string) {
	if news != "" && !slices.Contains(j.News, news) {
		j.News = append(j.News, news)
	}
}

// Record takes in the report of a move, once.
func (b Jobs) Record(ctx context.Context, id string, rep Report) error {
	j, err := b.Get(ctx, id)
	if err != nil || !j.Progress.Open || rep.Move != j.Progress.Move || rep.Driver != j.Progress.Driver {
		return err
	}
	k, err := b.Keeper(j.Dir)
	if err != nil {
		return err
	}
	r, err := k.Get(ctx, j.ID)
	if err != nil {
		return err
	}
	waiting, err := k.Desk.Waiting(ctx)
	if err != nil {
		return err
	}
	s, err := k.Desk.Index.Snapshot(ctx)
	if err != nil {
		return err
	}
	_, err = b.update(ctx, j.ID, func(e edit) error {
		if !e.Progress.Open {
			return nil
		}
		e.Progress.Open, e.Used.Time = false, e.Used.Time+rep.Took
		if e.HookFired = e.HookFired || rep.Hooked || r.Base.Hooked; e.Progress.Verify {
			return e.afterChecks(r, rep)
		}
		return e.afterTurn(s, waiting, rep)
	})
	return err
}

func (e edit) afterChecks(r *run.Run, rep Report) error {
	if rep.Cut {
		return nil
	}
	e.Progress.Verify, e.News = false, nil
	switch {
	case r.Finished(), r.Request != "":
	case !r.FoundEmpty.IsZero() && e.Progress.Asks && !e.steered(): // it has stopped to ask, though not in the form that it was told
		return e.ask(e.Answer)
	default:
		e.tell(verdictNews(rep.Verdict))
	}
	return nil
}

func (e edit) afterTurn(s *index.Snapshot, waiting []*approval.Request, rep Report) error {
	o, p := rep.Outcome, &e.Progress
	e.useSession(o.Session, rep.Hooks)
	if e.Usage, e.Used.Cost = e.Usage.Add(o.Usage), e.Used.Cost+o.Usage.Cost; e.Session != "" {
		e.SessionUsage = e.SessionUsage.Add(o.Usage)
	}
	e.Answer, e.Refused = cmp.Or(o.Answer, e.Answer), slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.Refused, o.Refused))))
	switch {
	case rep.Cut:
		e.tell(cutShort)
		return nil
	case o.Failure != nil && o.Failure.Family == executor.LostSession && p.Resumed:
		e.useSession("", "")
		p.Free = true
		return nil
	case o.Failure != nil:
		p.Failed = e.failureOf(o.Failure)
		return nil //nolint:nilerr // it is the job that fails
	}
	e.News, e.Heard, p.Briefed, p.Asks, p.Verify = nil, e.Sent, e.Session != "", rep.Asks, true
	for _, request := range waiting {
		if holdsUp(e.Job, request) {
			e.Requests = append(e.Requests, request.ID)
		}
	}
	questions := []string{questionIn(o.Answer)}
	for _, t := range note.Questions(s) {
		if !t.Answered() && t.Author == note.Agent && !slices.Contains(p.Notes, t.ID) {
			p.Notes, questions = append(p.Notes, t.ID), append(questions, fmt.Sprintf("On node %s: %s", t.Node, s.Gate.Redact(t.Text)))
			e.tell(noteNews(t.ID))
		}
	}
	if question := strings.TrimSpace(strings.Join(questions, "\n")); question != "" && !e.steered() {
		return e.ask(question)
	}
	return nil
}

// failureOf puts an executor's failure down to one of a run's families.
func (j *Job) failureOf(f *executor.Failure) *run.Failure {
	why := &run.Failure{Family: "harness", Code: string(f.Family), Detail: f.Detail + "\nWhat to do: " + f.Advice() + "."}
	switch f.Family {
	case executor.APIError, executor.Quota, executor.Login:
		why.Family = "provider"
	case executor.MissingProgram:
		why.Family = "environment"
	case executor.Limit:
		if why.Code = "client-limit"; j.Order.Limits.Cost > 0 {
			why.Code = "cost-limit"
		}
	}
	return why
}
