package tools

import (
	"context"
	"errors"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/drive"
	"corbel/engine/run"
)

var waitTool = Tool{
	Name:    "wait",
	Summary: "Wait for a person's decision on a request, a long verify or a run's turn",
	Description: "Wait for a request's decision (what was accepted or rejected, with comments), a long verify, or a queued run's turn. If a request still " +
		"waits after a call or two, end your turn and say so.",
	Example:    `{"id": "k3f9x2ab", "seconds": 1}`,
	Positional: "id",
	ReadOnly:   true,
	handler:    handle(wait),
}

type waitInput struct {
	ID      string `json:"id" jsonschema_description:"A request, verify or run."`
	Seconds int    `json:"seconds,omitempty" jsonschema_description:"Default and at most 20."`
	Where
}

func wait(ctx context.Context, c *call, in waitInput) (answer, error) {
	seconds, err := bounded("seconds", in.Seconds, 20, 1, 20)
	if err != nil {
		return nil, err
	} else if requestID(in.ID) == "" {
		return nil, errors.New("id is empty; give the id that propose returned, or find it with status")
	}
	until := c.deadline(time.Duration(seconds) * time.Second)
	if id := requestID(in.ID); strings.HasPrefix(id, verifyPrefix) {
		return c.awaitVerify(ctx, id, until)
	}
	if a, err := c.awaitJobEnd(ctx, runID(in.ID), until); a != nil || err != nil {
		return a, err
	}
	if r, err := c.runs().Get(ctx, runID(in.ID)); err == nil && r.Hold != run.Queued && r.Request != "" {
		in.ID = r.Request
	} else if err == nil {
		return c.awaitTurn(ctx, r.ID, until)
	}
	r, err := c.desk().Wait(ctx, requestID(in.ID), until)
	if err != nil {
		return nil, outOfReach(err, "wait")
	}
	now, err := c.afresh(ctx) // the decision has changed the plan
	if err != nil {
		return nil, err
	}
	if j, err := c.jobOf(ctx, drive.StartedBy(r.ID)); j != nil && err == nil {
		return now.showJob(ctx, j)
	}
	a, err := now.describeRequest(ctx, r, false)
	if a.brief = true; err != nil || r.State == approval.Waiting || run.Behind(r) == "" {
		return a, err
	}
	moved, err := c.runs().Get(ctx, run.Behind(r))
	if err == nil {
		a.Run, err = now.describeRun(ctx, moved)
	}
	return a, err
}

func (c *call) awaitTurn(ctx context.Context, id string, until time.Time) (answer, error) {
	r, err := c.runs().Wait(ctx, id, c.request.Session, until)
	if err != nil {
		return nil, err
	}
	now, err := c.afresh(ctx)
	if err != nil {
		return nil, err
	}
	return now.showRun(ctx, r, false, 20)
}
