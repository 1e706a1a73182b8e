package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"corbel/engine/evidence"
	"corbel/engine/grant"
	"corbel/engine/process"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// Verify is the name of the tool that gives the verdict.
const Verify = "verify"

var verifyTool = Tool{
	Name:    Verify,
	Summary: "Run the checks for a change, apply the guards, and give the verdict",
	Description: "Judge your run, or else uncommitted changes: verdict, next action and failures. Runs only checks a person granted; " +
		"`corbel verify` in your shell runs all.",
	Example: `{"ask": true}`,
	handler: handle(verify),
}

type verifyInput struct {
	Run    string `json:"run,omitempty" jsonschema_description:"A run's id. Default: yours."`
	Ask    bool   `json:"ask,omitempty" jsonschema_description:"Ask a person to grant the checks, if your shell cannot record."`
	Cancel bool   `json:"cancel,omitempty" jsonschema_description:"Stop running checks."`
	Where
}

const (
	// verifyPrefix starts the id of a verify that outlasts its call.
	verifyPrefix = "verify-"
	// callTime is how long a call waits for its checks. A command with no daemon
	// takes its checks with it as it ends, so it waits for aloneTime.
	callTime, aloneTime = 20 * time.Second, 100 * time.Second
)

func verify(ctx context.Context, c *call, in verifyInput) (answer, error) {
	if in.Cancel {
		return &cancelledChecks{c.cancelChecks(runID(in.Run))}, nil
	}
	r, err := c.runFor(ctx, in.Run)
	if err != nil {
		return nil, runError(err, Verify)
	}
	id, subject := verifyPrefix+c.newID(), c.Repo.Root+"\x00"
	if r != nil {
		subject += r.ID
	}
	errand := c.request.Host.Errands.Start(id, subject, func(ctx context.Context, errand *process.Errand) (any, error) {
		return c.verifyByGrants(ctx, errand, in)
	})
	patience := callTime
	if c.request.Host.DaemonPID == 0 && c.request.Until.IsZero() {
		patience = aloneTime
	}
	a, err := awaitChecks(ctx, errand, c.deadline(patience))
	if ctx.Err() != nil && errand.ID == id {
		errand.Cancel()
	}
	return a, err
}

// runFor returns the run of an id or, for "", the session's or nil.
func (c *call) runFor(ctx context.Context, id string) (*run.Run, error) {
	if id != "" {
		return c.runs().Get(ctx, runID(id))
	}
	return c.runs().Bound(ctx, c.request.Session)
}

// cancelChecks stops what verify runs for a run or, for "", in this checkout, and counts it.
func (c *call) cancelChecks(runID string) (n int) {
	for _, errand := range c.request.Host.Errands.Running() {
		if strings.HasPrefix(errand.Subject, c.Repo.Root+"\x00"+runID) {
			errand.Cancel()
			n++
		}
	}
	return n
}

func awaitChecks(ctx context.Context, errand *process.Errand, until time.Time) (answer, error) {
	select {
	case <-errand.Done():
	case <-time.After(time.Until(until)):
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if errand.Running() {
		return &runningChecks{errand.ID, errand.Doing()}, nil
	}
	value, err := errand.Result()
	if errors.Is(err, process.ErrCancelled) {
		return nil, fmt.Errorf("%s was cancelled, and gave no verdict; verify again", errand.ID)
	} else if err != nil {
		return nil, err
	}
	return value.(*verdictAnswer), nil
}

func (c *call) awaitVerify(ctx context.Context, id string, until time.Time) (answer, error) {
	errand := c.request.Host.Errands.Get(id)
	if errand == nil {
		return nil, fmt.Errorf("%s is not known, as after a restart of corbel; verify again, which keeps the checks that passed", id)
	}
	a, err := awaitChecks(ctx, errand, until)
	verdict, ended := a.(*verdictAnswer)
	if !ended {
		return a, err
	}
	now, err := c.workspace.Index.Snapshot(ctx)
	if err == nil && evidence.Tree(now) != verdict.Tree {
		err = fmt.Errorf("the code has changed since %s gave its verdict; verify again", id)
	}
	return verdict, err
}

// verifyByGrants runs the checks that are due and granted, and judges.
func (c *call) verifyByGrants(ctx context.Context, errand *process.Errand, in verifyInput) (*verdictAnswer, error) {
	opened, err := c.openCase(ctx, in.Run)
	if err != nil {
		return nil, err
	}
	var ungranted []grant.Grant
	ran := false
	for i, check := range opened.Input.Checks {
		var attempt *evidence.Attempt
		if !check.Due() {
			continue
		}
		err := c.exclusive(ctx, Verify, func(c *call, tx *store.Tx) error {
			if due, err := c.stillDue(tx, check); !due {
				return err
			}
			g := grant.For(c.Snapshot, check.Command)
			given, err := g.Use(tx)
			if given {
				attempt = evidence.Begin(c.Snapshot, check.Command)
			} else {
				ungranted = append(ungranted, g)
			}
			return err
		})
		if err != nil {
			return nil, err
		} else if attempt == nil {
			continue
		}
		errand.Report(check.Command)
		if err := attempt.Run(ctx, c.request.Env); err != nil {
			return nil, err
		}
		proof, err := c.recordAttempt(ctx, attempt, evidence.Origin{ID: fmt.Sprint(c.newID(), i), Actor: timeline.Corbel}, opened.Run)
		if ran = true; err != nil {
			return nil, err
		} else if check.Purpose == evidence.Build && proof.State() == evidence.Failed {
			break
		}
	}
	if errand.Report(""); ran {
		if opened, err = c.openCase(ctx, in.Run); err != nil {
			return nil, err
		}
	}
	a, err := c.judge(ctx, opened)
	if err == nil && ungranted != nil {
		err = c.askGrants(ctx, a, ungranted, in.Ask)
	}
	return a, err
}

// askGrants says in a verdict how the checks with no grant can be run, and asks for the grants if it may.
func (c *call) askGrants(ctx context.Context, a *verdictAnswer, grants []grant.Grant, ask bool) error {
	if !ask {
		a.ifUnproven("run `corbel verify` in your shell, as no person has granted these checks to this tool; if that cannot record, call verify with ask")
		return nil
	}
	request, err := grant.Request(c.newID(), grants)
	if err == nil {
		request, err = c.desk().Ask(ctx, request, "")
	}
	if err != nil {
		return err
	}
	a.ifUnproven(fmt.Sprintf("have a person decide request %s, then verify again", request.ID))
	a.Request, err = c.describeRequest(ctx, request, false)
	return err
}

// openCase opens the case as the checkout is now, which may be long after the call began.
func (c *call) openCase(ctx context.Context, id string) (*run.Case, error) {
	now, err := c.workspace.Index.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	opened, err := c.runs().Open(ctx, now, runID(id), c.request.Session)
	return opened, runError(err, Verify)
}

// stillDue reports whether a check has not been met by a command that ran since it was assessed.
func (c *call) stillDue(tx *store.Tx, check evidence.Check) (bool, error) {
	checks, err := evidence.Assess(tx, c.Snapshot, []evidence.Check{check})
	return err == nil && checks[0].Due(), err
}

func (c *call) recordAttempt(ctx context.Context, attempt *evidence.Attempt, from evidence.Origin, r *run.Run) (proof *evidence.Proof, err error) {
	if from.Session = c.request.Session; r != nil {
		from.Run = r.ID
	}
	err = c.exclusive(ctx, Verify, func(c *call, tx *store.Tx) (err error) {
		proof, err = evidence.Record(ctx, tx, c.Snapshot, attempt, from)
		return err
	})
	return proof, err
}
