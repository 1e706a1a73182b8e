package main

import (
	"context"
	"fmt"
	"time"

	"corbel/engine/drive"
	"corbel/engine/trace"
	"corbel/tools"
)

// tailEvery is how often a trace is read for new events.
const tailEvery = 200 * time.Millisecond

// watch prints a job's trace as it grows, and then how the job has ended. Under --json each is a line of JSON.
func (a *app) watch(ctx context.Context, id string) error {
	repo, err := a.client().Repo(ctx)
	if err != nil {
		return err
	}
	got, err := a.driving(ctx, tools.Driving{Step: tools.GetJob, ID: id})
	var from int64
	tail := func() error {
		for {
			events, next, err := trace.Read(repo, got.Job.ID, from)
			for _, e := range events {
				if err == nil {
					err = a.print(e, traceLine(e))
				}
			}
			if from = next; err != nil || len(events) == 0 {
				return err
			}
		}
	}
	for err == nil {
		if err := tail(); err != nil {
			return err
		} else if !got.Job.Active() {
			return a.conclude(ctx, id)
		} else if got.Job.State == drive.Suspended && !a.json {
			_ = a.tellOfJob(ctx, tools.Driving{Step: tools.ShowJob, ID: id}) // the next step reports an error
		}
		for was := got.Job.Standing(); err == nil && got.Job.Standing() == was; {
			got, err = a.awaitJob(ctx, got.Job, tail)
		}
	}
	return err
}

// awaitJob calls meanwhile at short intervals, for the length of one wait.
func (a *app) awaitJob(ctx context.Context, j *drive.Job, meanwhile func() error) (tools.Driven, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var got tools.Driven
	ended := make(chan error, 1)
	go func() {
		var err error
		got, err = a.driving(ctx, tools.Driving{Step: tools.AwaitJob, ID: j.ID, Report: drive.Report{Standing: j.Standing()}})
		ended <- err
	}()
	for {
		select {
		case err := <-ended:
			return got, err
		case <-time.After(tailEvery):
		}
		if err := meanwhile(); err != nil {
			cancel()
			<-ended //nolint:errcheck // it was cancelled
			return got, fmt.Errorf("follow the trace: %w", err)
		}
	}
}

func traceLine(e trace.Event) string { return e.At.Local().Format(time.TimeOnly) + " " + e.Line() }
