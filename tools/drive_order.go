package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"corbel/engine/drive"
	"corbel/engine/proposal"
	"corbel/engine/store"
	"corbel/engine/todo"
	"corbel/engine/workspace"
)

// allPending is the task that stands for all the pending changes.
const allPending = "pending"

// jobOrder adds the work that start names to an order, and refuses what could not begin.
func (c *call) jobOrder(ctx context.Context, in runInput, o drive.Order) (drive.Order, error) {
	order, err := c.runOrder(in)
	if err != nil {
		return o, err
	}
	o.Task, o.Plan, o.Nodes, o.Paths = c.Gate.Redact(order.Task), c.Gate.Redact(order.Plan), order.Nodes, order.Paths
	o.ReviewPlan, o.ReviewCode = order.ReviewPlan, order.ReviewCode
	if id, isTodo := cutTodo(o.Task); isTodo && id != "" {
		board, err := c.todos(ctx)
		if err != nil {
			return o, err
		}
		e, err := todo.Find(board.Set, id)
		if err != nil {
			return o, err
		}
		if err := c.todoIsFree(ctx, e.ID(), ""); err != nil {
			return o, err
		}
		if err := c.desk().View(ctx, func(tx *store.Tx) error { return todo.Begin(ctx, tx, c.Snapshot, board.Set, todo.Actor{}).MayStart(e) }); err != nil {
			return o, err
		}
		o.Task, o.Todo = "", e.ID()
	} else if strings.EqualFold(o.Task, allPending) {
		o.Task, o.Pending = "", true
	}
	if _, err := c.bugsOf(ctx, o.Task); err != nil {
		return o, err
	}
	if o.Pending {
		if _, err := c.pendingChanges(ctx); err != nil {
			return o, err
		}
	}
	return o, o.Check()
}

// pendingChanges fails if there are none.
func (c *call) pendingChanges(ctx context.Context) (pending []proposal.Change, err error) {
	changes, err := proposal.Changes(ctx, c.desk(), c.Snapshot)
	for _, change := range changes {
		if change.State == proposal.Pending {
			pending = append(pending, change)
		}
	}
	if err == nil && pending == nil {
		err = fmt.Errorf("%w: no change is pending, so there is nothing to build", ErrRefused)
	}
	return pending, err
}

func (c *call) submitJob(ctx context.Context, d *Driving) (j *drive.Job, err error) {
	var in runInput
	if err := decodeArguments(d.Arguments, &in); err != nil {
		return nil, err
	}
	order, err := c.jobOrder(ctx, in, d.Order)
	if err != nil {
		return nil, err
	}
	err = c.exclusive(ctx, "run", func(c *call, tx *store.Tx) error {
		queued, effect, err := drive.Enqueue(tx, c.Repo, c.newID(), order, drive.Shell)
		if j = queued; err != nil {
			return err
		}
		return c.desk().Apply(ctx, tx, effect)
	})
	return j, err
}

// askForJob is start with an executor, through a tool. The daemon would run that outside the client's sandbox, so a person decides.
func (c *call) askForJob(ctx context.Context, in runInput) (answer, error) {
	order, err := c.jobOrder(ctx, in, drive.Order{Executor: strings.TrimSpace(in.Executor)})
	if err != nil {
		return nil, jobError(err)
	} else if strings.ContainsFunc(order.Executor, func(r rune) bool { return r <= ' ' || r > '~' }) || len(order.Executor) > 60 {
		return nil, errors.New("executor is one word: claude, codex, or a template in the person's settings")
	}
	request, err := drive.Request(c.newID(), order)
	if err == nil {
		request, err = c.desk().Ask(ctx, request, "")
	}
	if err != nil {
		return nil, jobError(err)
	}
	return c.describeRequest(ctx, request, false)
}

// NothingPending reports whether a checkout is known to have no change that waits for its code.
func NothingPending(ctx context.Context, w *workspace.Workspace) bool {
	c, err := newCall(ctx, w, Request{})
	if err == nil {
		_, err = c.pendingChanges(ctx)
	}
	return errors.Is(err, ErrRefused)
}
