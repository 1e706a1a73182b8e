package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"corbel/engine/bench"
	"corbel/engine/drive"
	"corbel/engine/executor"
	"corbel/server/client"
	"corbel/server/driver"
	"corbel/tools"
)

// benchCorbel gives a bench the same tools and the same driver that a user gets.
type benchCorbel struct{ order drive.Order }

// call leaves out the lines that would lead an agent to corbel itself.
func (benchCorbel) call(ctx context.Context, dir, tool string, arguments map[string]any) (string, error) {
	c := client.New(client.Options{Dir: dir, NoDaemon: true})
	encoded, _ := json.Marshal(arguments) // they are strings and numbers
	answer, err := c.Call(ctx, tool, encoded, false, client.Waiting{})
	var text strings.Builder
	for line := range strings.Lines(answer) {
		if !strings.HasPrefix(line, "view: ") && !strings.HasPrefix(line, "checkout: ") {
			text.WriteString(line)
		}
	}
	return text.String(), errors.Join(err, c.Close())
}

func (h benchCorbel) Overview(ctx context.Context, dir string) (string, error) {
	text, err := h.call(ctx, dir, "map", map[string]any{"depth": 2})
	text, _, _ = strings.Cut(text, "\nFor ") // the rest says which tool to call next
	return "## How this repository is laid out\n\n" + text, err
}

func (h benchCorbel) Pack(ctx context.Context, dir, text string) (string, error) {
	return h.call(ctx, dir, "context", map[string]any{"task": text})
}

func (benchCorbel) step(ctx context.Context, dir string, step tools.Driving) (*drive.Job, error) {
	c := client.New(client.Options{Dir: dir, NoDaemon: client.DaemonForbidden()})
	got, err := c.Drive(ctx, step, false, client.Waiting{})
	return got.Job, errors.Join(err, c.Close())
}

// Loop ends a run that comes to wait for a person, as none is there.
func (h benchCorbel) Loop(ctx context.Context, dir, text string, limits drive.Limits) (work bench.Work, err error) {
	h.order.Here, h.order.Limits = true, limits
	arguments, _ := json.Marshal(map[string]string{"action": "start", "task": text}) // they are strings
	job, err := h.step(ctx, dir, tools.Driving{Step: tools.SubmitJob, Order: h.order, Arguments: arguments})
	if err != nil {
		return work, err
	}
	driving, stop := context.WithCancel(ctx)
	defer stop()
	err = driver.Drive(driving, job.ID, driver.Options{
		Dir: dir, NoDaemon: client.DaemonForbidden(),
		Suspended: func() { work.Stopped = "waiting for a person"; stop() },
		Turned: func(o executor.Outcome) {
			work.Steps, work.Usage, work.Failure = work.Steps+o.Steps, work.Usage.Add(o.Usage), o.Failure
		},
	})
	if err = errors.Join(err, context.Cause(ctx)); err != nil {
		return work, err
	}
	if job, err = h.step(ctx, dir, tools.Driving{Step: tools.GetJob, ID: job.ID}); err != nil {
		return work, err
	}
	if work.Repairs = max(0, job.Round-1); job.Failure != nil {
		work.Stopped = job.Failure.Code
	}
	return work, nil
}

func (benchCorbel) Leave(dir string) {
	c := client.New(client.Options{Dir: dir, NoDaemon: true})
	_, _ = c.StopDaemon(context.Background()) // it also goes once its folder has
	_ = c.Close()
}
