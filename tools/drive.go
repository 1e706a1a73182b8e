package tools

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"corbel/engine/drive"
	"corbel/engine/git"
	"corbel/engine/run"
	"corbel/engine/workspace"
)

// Driving is a step of a headless run's driver, or of a command about one. It is not a tool, and no tool leads to it.
type Driving struct {
	Step DrivingStep `json:"step"`
	ID   string      `json:"id,omitempty"`
	// Order is for SubmitJob and RetryJob. Arguments, those of the tool run's start, give SubmitJob the work.
	Order     drive.Order     `json:"order,omitzero"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Report names the driver in each of its steps.
	Report drive.Report `json:"report,omitzero"`
	// Text is a person's words, or why a driver gives up.
	Text     string `json:"text,omitempty"`
	Executor string `json:"executor,omitempty"`
	Model    string `json:"model,omitempty"`
	Session  string `json:"session,omitempty"`
	Hooks    string `json:"hooks,omitempty"`
}

// DrivingStep says what a Driving asks for.
type DrivingStep string

// The steps of commands, which give an Answer, and then those of a driver. Most are a method of drive.Jobs.
const (
	// SubmitJob and RetryJob queue a job for a driver that the caller starts.
	SubmitJob  DrivingStep = "submit"
	RetryJob   DrivingStep = "retry"
	SteerJob   DrivingStep = "steer"
	DequeueJob DrivingStep = "dequeue"
	ShowJob    DrivingStep = "show"
	ListJobs   DrivingStep = "list"

	GetJob       DrivingStep = "get"
	ClaimJob     DrivingStep = "claim"
	BindJob      DrivingStep = "bind"
	InterruptJob DrivingStep = "interrupt"
	ReportMove   DrivingStep = "report"
	// NextMove gives a Move. AwaitWord returns once the job Disturbs its driver, and AwaitJob once its Standing is new, or else after a while.
	NextMove  DrivingStep = "next"
	AwaitWord DrivingStep = "await-word"
	AwaitJob  DrivingStep = "await"
)

// ForPerson reports whether only a person may take the step.
func (s DrivingStep) ForPerson() bool { return s == RetryJob || s == SteerJob || s == DequeueJob }

// Driven is the result of a Driving. Only Answer and the Move's prompt have passed the privacy gate.
type Driven struct {
	Job    *drive.Job `json:"job,omitempty"`
	Move   drive.Move `json:"move,omitzero"`
	Answer string     `json:"answer,omitempty"`
}

// Jobs returns the headless runs of a workspace's repository.
func Jobs(w *workspace.Workspace) drive.Jobs {
	return drive.Jobs{Desk: Desk(w), Keeper: func(repo git.Repo) (run.Keeper, error) {
		other, err := w.Other(repo)
		if err != nil {
			return run.Keeper{}, err
		}
		return Runs(other), nil
	}}
}

func (c *call) jobs() drive.Jobs { return Jobs(c.workspace) }

// Do carries out the step.
func (d *Driving) Do(ctx context.Context, w *workspace.Workspace, request Request) (driven Driven, err error) {
	b, id, driver, until := Jobs(w), runID(d.ID), d.Report.Driver, time.Now().Add(callTime)
	switch d.Step {
	case GetJob:
		driven.Job, err = b.Get(ctx, id)
	case ClaimJob:
		driven.Job, err = b.Claim(ctx, id, driver, d.Executor, d.Model)
	case BindJob:
		driven.Job, err = b.Bind(ctx, id, d.Session, d.Hooks)
	case InterruptJob:
		driven.Job, err = b.Interrupt(ctx, id, driver, d.Text)
	case ReportMove:
		err = b.Record(ctx, id, d.Report)
	case NextMove:
		driven.Move, err = b.Next(ctx, jobSite{w, request}, id, d.Report, until)
	case AwaitWord:
		driven.Job, err = b.Await(ctx, id, until, func(j *drive.Job) bool { return j.Disturbs(driver) })
	case AwaitJob:
		driven.Job, err = b.Await(ctx, id, until, func(j *drive.Job) bool { return !j.Active() || j.Standing() != d.Report.Standing })
	default:
		return d.answer(ctx, w, request)
	}
	return driven, jobError(err)
}

func (d *Driving) answer(ctx context.Context, w *workspace.Workspace, request Request) (driven Driven, err error) {
	c, err := newCall(ctx, w, request)
	if err != nil {
		return driven, err
	}
	id := runID(d.ID)
	var result answer
	switch d.Step {
	case SubmitJob:
		driven.Job, err = c.submitJob(ctx, d)
	case RetryJob:
		d.Order.Task = c.Gate.Redact(strings.TrimSpace(d.Order.Task))
		driven.Job, err = c.jobs().Retry(ctx, id, d.Order, drive.Shell)
	case SteerJob:
		driven.Job, err = c.jobs().Steer(ctx, id, d.Text)
	case DequeueJob:
		driven.Job, err = c.jobs().Dequeue(ctx, id)
	case ShowJob:
		driven.Job, err = c.jobs().Get(ctx, id)
	case ListJobs:
		result, err = c.listJobs(ctx)
	default:
		err = c.unknownStep(string(d.Step))
	}
	if err == nil && result == nil {
		result, err = c.showJob(ctx, driven.Job)
	}
	if err != nil {
		return Driven{}, c.screenError(jobError(err))
	}
	driven.Answer, err = c.render(result)
	return driven, err
}

// jobOf returns nil for an id that no job has.
func (c *call) jobOf(ctx context.Context, id string) (*drive.Job, error) {
	j, err := c.jobs().Get(ctx, id)
	if errors.Is(err, drive.ErrUnknown) {
		return nil, nil
	}
	return j, err
}

// headlessStep answers the actions of the tool run that start or end a job. It returns nil for any other.
func (c *call) headlessStep(ctx context.Context, in runInput) (answer, error) {
	if in.Action == "start" && strings.TrimSpace(in.Executor) != "" {
		return c.askForJob(ctx, in)
	} else if in.Action != "cancel" || in.ID == "" {
		return nil, nil
	}
	j, err := c.jobOf(ctx, runID(in.ID))
	if j == nil || err != nil {
		return nil, jobError(err)
	}
	if j, err = c.jobs().Cancel(ctx, j.ID); err != nil {
		return nil, jobError(err)
	}
	return c.showJob(ctx, j)
}

// takenOver reports whether the caller has resumed the run of a job.
func (c *call) takenOver(ctx context.Context, j *drive.Job) bool {
	r, _ := c.runs().Bound(ctx, c.request.Session)
	return r != nil && r.ID == j.ID
}

// awaitJobEnd is the tool wait for a job: it returns when the job has ended or needs a person. It returns nil if no job
// has the id, or if the job's own agent asks, as that waits for a decision.
func (c *call) awaitJobEnd(ctx context.Context, id string, until time.Time) (answer, error) {
	j, err := c.jobOf(ctx, id)
	if j == nil || err != nil || c.request.Session != "" && j.Progress.Hooks == c.request.Session {
		return nil, outOfReach(err, "wait")
	} else if !j.Active() && c.takenOver(ctx, j) {
		return nil, nil
	}
	suspended := j.State == drive.Suspended
	if j, err = c.jobs().Await(ctx, id, until, func(j *drive.Job) bool { return !j.Active() || !suspended && j.State == drive.Suspended }); err != nil {
		return nil, err
	}
	return c.showJob(ctx, j)
}
