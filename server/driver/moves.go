package driver

import (
	"context"
	"errors"
	"os"
	"strings"

	"corbel/engine/drive"
	"corbel/engine/evidence"
	"corbel/engine/executor"
	"corbel/engine/hook"
	"corbel/engine/trace"
	"corbel/integrations/payload"
	"corbel/server/client"
	"corbel/tools"
)

func (d *driver) turn(ctx context.Context, move drive.Move, report *drive.Report) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	j := move.Job
	task := executor.Task{
		Dir: j.Dir.Root, Prompt: move.Prompt, Session: j.Session, Model: d.agent.model, Corbel: program,
		Env: append(os.Environ(), runVariable+"="+j.ID), MaxCost: move.Left.Cost, Before: j.SessionUsage,
	}
	d.emit(trace.Event{Kind: trace.Prompt, Text: move.Told})
	var unbound error
	report.Outcome, err = executor.Run(ctx, d.agent, task, func(e trace.Event) {
		if d.emit(e); e.Kind == trace.Session {
			_, unbound = d.step(ctx, tools.Driving{Step: tools.BindJob, Session: e.Text, Hooks: d.hookSession(e.Text)})
		}
	})
	if d.Turned != nil {
		d.Turned(report.Outcome)
	}
	if unbound != nil && ctx.Err() == nil {
		d.emit(trace.Event{Kind: trace.Note, Text: "its session could not be noted at once: " + unbound.Error()})
	}
	if report.Hooks = d.hookSession(report.Outcome.Session); report.Hooks != "" {
		report.Hooked = hook.Heard(d.repo, report.Hooks) && !hook.Off(d.repo)
	}
	report.Asks = hook.Asks(report.Outcome.Answer)
	return err
}

// hookSession returns a session as hooks name it, or "".
func (d *driver) hookSession(session string) string {
	if d.agent.client == "" {
		return ""
	}
	return payload.Session(d.agent.client, session)
}

// maxJudgings is how often a verdict is asked for while files keep changing under it.
const maxJudgings = 3

// verify does what `corbel verify` does, in the job's checkout.
func (d *driver) verify(ctx context.Context, move drive.Move, report *drive.Report) (err error) {
	var proved tools.Proved
	for range maxJudgings {
		proved, err = client.Checks(ctx, func(ctx context.Context, step tools.Proving) (tools.Proved, error) {
			step.Run = d.id
			return d.client.ProveIn(ctx, move.Job.Dir.Root, step, false, client.Waiting{})
		}, func(ctx context.Context, attempt *evidence.Attempt) error {
			d.emit(trace.Event{Kind: trace.Tool, Tool: "check", Text: attempt.Command})
			attempt.Sweep = true
			return attempt.Run(ctx, os.Environ())
		})
		if !errors.Is(err, tools.ErrRefused) {
			break
		}
	}
	if err != nil {
		return err
	}
	var lines []string
	for line := range strings.Lines(proved.Answer) {
		if !strings.HasPrefix(line, "view: ") && !strings.HasPrefix(line, "checkout: ") {
			lines = append(lines, line)
		}
	}
	report.Verdict = strings.Join(lines, "")
	action, _, _ := strings.Cut(strings.TrimPrefix(report.Verdict, "Verdict: "), "\n")
	_, found, _ := strings.Cut(report.Verdict, "\n\n") // what comes before is about the run
	d.emit(trace.Event{Kind: trace.Verdict, Text: action + "\n" + found, Failed: !proved.Passed})
	return nil
}
