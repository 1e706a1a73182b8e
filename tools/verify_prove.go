package tools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"corbel/engine/evidence"
	"corbel/engine/inventory/shell"
	"corbel/engine/lists"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/timeline"
	"corbel/engine/workspace"
)

// Proving is a step of `corbel verify`, which runs commands in its own process. It is not
// a tool, and no tool leads to it, so an agent cannot hand in a result of its own making.
type Proving struct {
	Step ProvingStep `json:"step"`
	// Run is an id, or empty for the session's run.
	Run string `json:"run,omitempty"`
	// Base, if set, is a revision to judge from, in place of any run.
	Base string `json:"base,omitempty"`
	// Check is for BeginCheck, and Command for BeginCommand.
	Check   evidence.Check    `json:"check,omitzero"`
	Command string            `json:"command,omitempty"`
	Attempt *evidence.Attempt `json:"attempt,omitempty"`
	// Cases and Commit are for AttachReport.
	Cases  []evidence.Case `json:"cases,omitempty"`
	Commit string          `json:"commit,omitempty"`
}

// ProvingStep says what a Proving asks for.
type ProvingStep string

// The steps, by what they give.
const (
	// ListChecks gives the Checks that are due, or if there are none, what GiveVerdict does.
	ListChecks ProvingStep = "list"
	// BeginCheck gives an Attempt, unless the check has been met since. BeginCommand gives one for the caller's folder.
	BeginCheck   ProvingStep = "begin-check"
	BeginCommand ProvingStep = "begin-command"
	// RecordCheck keeps the proof of an Attempt that has run. RecordCommand also gives an Answer.
	RecordCheck   ProvingStep = "record-check"
	RecordCommand ProvingStep = "record-command"
	AttachReport  ProvingStep = "attach"
	GiveVerdict   ProvingStep = "verdict"
)

// Proved is the result of a Proving. Only Answer has passed the privacy gate.
type Proved struct {
	Checks  []evidence.Check  `json:"checks,omitempty"`
	Attempt *evidence.Attempt `json:"attempt,omitempty"`
	Answer  string            `json:"answer,omitempty"`
	// Passed says that a check did not fail, that a command is a proof, or that the verdict is finalize.
	Passed bool `json:"passed,omitempty"`
}

// Do carries out the step.
func (p *Proving) Do(ctx context.Context, w *workspace.Workspace, request Request) (proved Proved, err error) {
	c, err := newCall(ctx, w, request)
	if err != nil {
		return proved, err
	}
	result, err := p.take(ctx, c, &proved)
	switch {
	case shutOut(err):
		return proved, explainShutOut(err, "no proof can be recorded from here", Verify+" with ask")
	case err != nil:
		return proved, c.screenError(err)
	case result != nil:
		proved.Answer, err = c.render(result)
	}
	return proved, err
}

func (p *Proving) take(ctx context.Context, c *call, proved *Proved) (answer, error) {
	switch p.Step {
	case ListChecks, GiveVerdict:
		opened, err := p.open(ctx, c)
		if err != nil {
			return nil, err
		}
		if due := lists.Keep(opened.Input.Checks, evidence.Check.Due); p.Step == ListChecks && len(due) > 0 {
			proved.Checks = due
			return nil, nil
		}
		a, err := c.judge(ctx, opened)
		proved.Passed = err == nil && a.finalized()
		return a, err
	case BeginCheck, BeginCommand:
		if _, err := c.runFor(ctx, p.Run); err != nil {
			return nil, err
		}
		// It takes the records for writing, so that nothing runs whose proof could not be kept.
		return nil, c.exclusive(ctx, Verify, func(c *call, tx *store.Tx) error {
			if p.Step == BeginCommand {
				proved.Attempt = evidence.Begin(c.Snapshot, c.fromRoot(p.Command))
				return nil
			}
			due, err := c.stillDue(tx, p.Check)
			if due {
				proved.Attempt = evidence.Begin(c.Snapshot, p.Check.Command)
			}
			return err
		})
	case RecordCheck, RecordCommand, AttachReport:
		return p.record(ctx, c, proved)
	}
	return nil, c.unknownStep(string(p.Step))
}

func (p *Proving) open(ctx context.Context, c *call) (*run.Case, error) {
	if p.Base != "" {
		return c.runs().Since(ctx, c.Snapshot, p.Base)
	}
	return c.openCase(ctx, p.Run)
}

// fromRoot makes a line for the caller's folder into one for the checkout's root.
func (c *call) fromRoot(line string) string {
	dir, err := filepath.Rel(c.Repo.Root, c.request.Dir)
	if err != nil || dir == "." || !filepath.IsLocal(dir) {
		return line
	} else if dir[0] == '-' {
		dir = "./" + dir
	}
	return "cd " + shell.Quote(filepath.ToSlash(dir)) + " && " + line
}

func (p *Proving) record(ctx context.Context, c *call, proved *Proved) (answer, error) {
	r, err := c.runFor(ctx, p.Run)
	if err != nil {
		return nil, err
	}
	var proof *evidence.Proof
	from := evidence.Origin{ID: c.newID(), Actor: timeline.Agent, Session: c.request.Session}
	if p.Step == AttachReport {
		proof, err = p.attach(ctx, c, from)
	} else {
		proof, err = c.recordAttempt(ctx, p.Attempt, from, r)
	}
	if err != nil {
		return nil, err
	}
	if p.Step == RecordCheck {
		proved.Passed = proof.State() != evidence.Failed
		return nil, nil
	}
	proved.Passed = proof.State() == evidence.Passed
	a := &recordedAnswer{State: proof.State(), Proof: proof, Checks: []evidence.Check{}, masked: evidence.Masked(c.Snapshot, proof.Command)}
	var looked *run.Case
	if p.Base != "" {
		looked, err = p.open(ctx, c)
	} else {
		looked, err = c.runs().Look(ctx, c.Snapshot, r)
	}
	if err == nil {
		a.Checks = append(a.Checks, looked.Input.Checks...)
	} else if errors.Is(err, run.ErrGone) {
		err = nil
	}
	return a, err
}

func (p *Proving) attach(ctx context.Context, c *call, from evidence.Origin) (proof *evidence.Proof, err error) {
	commit, err := c.Repo.Commit(ctx, p.Commit)
	if commit == "" {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("no commit %q in this clone; fetch the one that CI tested, and name it with --commit", p.Commit))
	} else if err != nil {
		return nil, err
	}
	at, err := c.workspace.Index.At(ctx, c.Snapshot, commit)
	if err != nil {
		return nil, err
	}
	err = c.exclusive(ctx, Verify, func(c *call, tx *store.Tx) (err error) {
		proof, err = evidence.Attach(tx, c.Snapshot, at, commit, p.Cases, from)
		return err
	})
	return proof, err
}
