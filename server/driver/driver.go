// Package driver is the process that carries out one headless run. It asks for each move as a
// client of the daemon, and runs the executor and the checks itself, with its own permissions.
package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"corbel/engine/drive"
	"corbel/engine/executor"
	"corbel/engine/git"
	"corbel/engine/notify"
	"corbel/engine/run"
	"corbel/engine/trace"
	"corbel/integrations"
	"corbel/server/client"
	"corbel/tools"
)

// runVariable has the run's id in an executor's environment.
const runVariable = "CORBEL_RUN"

// lastWord is how long a driver that has been told to stop takes to say where it stood.
const lastWord = 10 * time.Second

// Options say how a job is driven.
type Options struct {
	// Dir is in any checkout of the repository.
	Dir string
	// NoDaemon is as for a client.
	NoDaemon bool
	// Show, if set, is given each event of the trace. Suspended, if set, is called when the job comes to wait for a person.
	Show      func(trace.Event)
	Suspended func()
	// Turned, if set, is told how each turn of the executor ended.
	Turned func(executor.Outcome)
}

type driver struct {
	Options
	id     string
	repo   git.Repo
	client *client.Client
	job    *drive.Job
	agent  agent
	// sideBySide is how many jobs may run at once.
	sideBySide int

	mu    sync.Mutex // guards the rest
	trace *trace.File
	round int
}

// agent is what an order's executor and profile come to.
type agent struct {
	executor.Executor
	name  string
	model executor.Model
	// client is the one whose hooks it runs, if any.
	client string
}

func choose(settings executor.Settings, order drive.Order) (a agent, err error) {
	if a.name, a.model, err = executor.Choose(settings, order.Executor, order.Profile); err != nil {
		return a, err
	}
	if a.client = a.name; settings.Executors[a.name].Command != nil {
		a.client = settings.Executors[a.name].Stream
	}
	a.Executor, err = integrations.Executor(a.name, settings)
	return a, err
}

// Check returns the name of an order's executor, or says why this process could not start that.
func Check(order drive.Order) (string, error) {
	if id := os.Getenv(runVariable); id != "" {
		return "", fmt.Errorf("%w: this is the agent of headless run %s, which starts no other", tools.ErrRefused, id)
	}
	settings, err := executor.LoadSettings()
	if err != nil {
		return "", err
	}
	a, err := choose(settings, order)
	return a.name, err
}

// Drive returns once a queued job is no longer this process's to drive. If ctx ends or anything fails, the job is left Interrupted.
func Drive(ctx context.Context, id string, options Options) (err error) {
	d := &driver{Options: options, id: id}
	d.client = d.connect(options.Dir)
	defer func() { _ = d.client.Close() }() // a cache that was not saved is built again
	if d.repo, err = d.client.Repo(ctx); err != nil {
		return err
	}
	got, err := d.step(ctx, tools.Driving{Step: tools.GetJob})
	if err != nil {
		return err
	}
	held, err := drive.Hold(ctx, d.repo, id)
	if err != nil {
		return err
	}
	defer held.Close()
	if d.trace, err = trace.Open(d.repo, id); err != nil {
		return err
	}
	defer d.trace.Close()
	d.job = got.Job
	claimed := 0
	if err = d.claim(ctx); err == nil {
		claimed, err = os.Getpid(), d.loop(ctx)
	}
	if err == nil {
		return nil
	}
	why := "its driver failed: " + trace.Clean(err.Error(), 1000)
	if ctx.Err() != nil {
		why, err = "its driver was told to stop", nil
	}
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWord)
	defer cancel()
	// If this fails too, the free lock says as much.
	if got, unsaid := d.client.Drive(ending, tools.Driving{Step: tools.InterruptJob, ID: id, Text: why, Report: drive.Report{Driver: claimed}}, false, client.Waiting{}); unsaid == nil {
		d.see(ending, got.Job)
	}
	return err
}

func (d *driver) connect(dir string) *client.Client {
	return client.New(client.Options{Dir: dir, NoDaemon: d.NoDaemon, Session: run.DriverSession(d.id)})
}

func (d *driver) step(ctx context.Context, step tools.Driving) (tools.Driven, error) {
	step.ID, step.Report.Driver, step.Report.Most = d.id, os.Getpid(), d.sideBySide
	return d.client.Drive(ctx, step, false, client.Waiting{})
}

func (d *driver) claim(ctx context.Context) error {
	settings, err := executor.LoadSettings()
	if err != nil {
		return err
	}
	if d.agent, err = choose(settings, d.job.Order); err != nil {
		return err
	}
	d.sideBySide = settings.SideBySide()
	_, err = d.step(ctx, tools.Driving{Step: tools.ClaimJob, Executor: d.agent.name, Model: d.agent.model.Name})
	return err
}

func (d *driver) loop(ctx context.Context) error {
	var report drive.Report
	for {
		report.Standing = d.job.Standing()
		got, err := d.step(ctx, tools.Driving{Step: tools.NextMove, Report: report})
		if err != nil {
			return err
		}
		move := got.Move
		switch d.see(ctx, move.Job); move.Do {
		case drive.Exit:
			return nil
		case drive.Turn:
			report, err = d.carryOut(ctx, move, d.turn)
		case drive.Verify:
			report, err = d.carryOut(ctx, move, d.verify)
		default:
			report = drive.Report{}
		}
		if ctx.Err() != nil { // what the move has cost is not to be lost
			ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWord)
			_, _ = d.step(ending, tools.Driving{Step: tools.ReportMove, Report: report})
			cancel()
			return context.Cause(ctx)
		} else if err != nil {
			return err
		}
	}
}

var errDisturbed = errors.New("a person has had a word")

// carryOut makes a move, and cuts it short at the limit on time or at a person's word.
func (d *driver) carryOut(ctx context.Context, move drive.Move, work func(context.Context, drive.Move, *drive.Report) error) (drive.Report, error) {
	report, began := drive.Report{Move: move.Job.Progress.Move}, time.Now()
	limited, expire := context.WithTimeout(ctx, move.Left.Time)
	defer expire()
	working, disturb := context.WithCancelCause(limited)
	var listening sync.WaitGroup
	listening.Go(func() {
		for working.Err() == nil {
			if got, err := d.step(working, tools.Driving{Step: tools.AwaitWord}); err != nil { // the next daemon may be starting
				select {
				case <-working.Done():
				case <-time.After(time.Second):
				}
			} else if got.Job.Disturbs(os.Getpid()) {
				disturb(errDisturbed)
			}
		}
	})
	err := work(working, move, &report)
	if report.Took, report.Cut = time.Since(began), err != nil && working.Err() != nil; report.Cut {
		err = nil
	}
	disturb(nil)
	listening.Wait()
	return report, err
}

// see tells of a change in how the job stands.
func (d *driver) see(ctx context.Context, j *drive.Job) {
	was := d.job
	d.mu.Lock()
	d.job, d.round = j, j.Round
	d.mu.Unlock()
	if was.Standing() == j.Standing() {
		return
	}
	d.emit(trace.Event{Kind: trace.Note, Text: j.Standing(), Failed: j.Failure != nil})
	if j.State == drive.Finished && j.Round > 0 && !j.HookFired {
		d.emit(trace.Event{Kind: trace.Note, Text: "no hook fired, so no edit was checked as it was made"})
	}
	if j.State == drive.Suspended && d.Suspended != nil {
		d.Suspended()
	}
	if j.State == drive.Suspended || !j.Active() {
		title, _, _ := strings.Cut(j.Standing(), ",")
		if err := notify.Send(ctx, "corbel: run "+j.ID+" "+title, j.Order.Work()); err != nil {
			d.emit(trace.Event{Kind: trace.Note, Text: err.Error()})
		}
	}
}

func (d *driver) emit(e trace.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if e.Round = d.round; e.At.IsZero() {
		e.At = time.Now().UTC()
	}
	_ = d.trace.Append(e) // the work is worth more than its trace
	if d.Show != nil {
		d.Show(e)
	}
}
