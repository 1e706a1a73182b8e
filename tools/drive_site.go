package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/drive"
	"corbel/engine/git"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/workspace"
	"corbel/engine/worktree"
)

// jobSite is the drive.Site. It gives a headless agent the answers that the tools would.
type jobSite struct {
	workspace *workspace.Workspace
	request   Request
}

func (s jobSite) in(ctx context.Context, repo git.Repo) (*call, error) {
	s.request.Host.Viewer = nil
	return (&call{workspace: s.workspace, request: s.request}).in(ctx, repo)
}

func (s jobSite) Place(ctx context.Context, j *drive.Job) (git.Repo, string, error) {
	c, err := s.in(ctx, j.Origin)
	if err != nil {
		return git.Repo{}, "", err
	}
	t, err := worktree.Create(ctx, c.desk(), c.Snapshot, j.ID)
	if err != nil {
		return git.Repo{}, "", err
	}
	return t.Repo(), t.ID, nil
}

func (s jobSite) Brief(ctx context.Context, j *drive.Job, by run.Caller) (string, error) {
	c, err := s.in(ctx, j.Dir)
	if err != nil {
		return "", err
	}
	var r *run.Run
	var given *contextAnswer
	if c.request.Session, c.request.Process, c.request.Key = by.Session, by.Process, by.Key; j.Begun {
		r, given, err = c.resume(ctx, j.ID)
	} else {
		r, given, err = c.startJob(ctx, j.Order, by)
	}
	if err != nil {
		return "", err
	}
	a, err := c.showRun(ctx, r, true, 20)
	if err != nil {
		return "", err
	}
	a.Context = given
	return c.renderText(a), nil
}

func (c *call) startJob(ctx context.Context, o drive.Order, by run.Caller) (r *run.Run, given *contextAnswer, err error) {
	order := run.Order{Task: o.Task, Todo: o.Todo, Plan: o.Plan, Subject: run.Subject{Nodes: o.Nodes, Paths: o.Paths}, ReviewPlan: o.ReviewPlan, ReviewCode: o.ReviewCode}
	if o.Pending {
		pending, err := c.pendingChanges(ctx)
		if err != nil {
			return nil, nil, err
		}
		lines := []string{cmp.Or(o.Task, "Implement the pending changes.")}
		for _, change := range pending {
			order.Nodes, lines = append(order.Nodes, change.Node), append(lines, "- "+change.Summary)
		}
		order.Task, order.Nodes = phrase.Cut(strings.Join(lines, "\n"), maxRunText), slices.Compact(slices.Sorted(slices.Values(order.Nodes)))
	}
	about := order
	if o.Todo != "" {
		if err := c.todoIsFree(ctx, o.Todo, by.Key); err != nil {
			return nil, nil, err
		} else if about, err = c.aboutTodo(ctx, order); err != nil {
			return nil, nil, err
		}
	}
	if given, err = c.packFor(ctx, &about); err != nil {
		return nil, nil, err
	}
	if order.Files = about.Files; o.Todo == "" {
		order.Task = about.Task
	}
	r, err = c.runs().Start(ctx, by, order)
	return r, given, err
}

// todoIsFree fails if a todo has an unfinished run in this checkout, other than that of an id.
func (c *call) todoIsFree(ctx context.Context, todo, id string) error {
	runs, err := c.runs().OnTodo(ctx, todo)
	if i := slices.IndexFunc(runs, func(r *run.Run) bool { return !r.Finished() && r.ID != id }); i >= 0 {
		return fmt.Errorf("%w: todo %s has run %s; `corbel run retry %[3]s --executor NAME` has corbel drive that", ErrRefused, todo, runs[i].ID)
	}
	return err
}

func (s jobSite) Decided(ctx context.Context, j *drive.Job, request *approval.Request) (string, error) {
	c, err := s.in(ctx, j.Dir)
	if err != nil {
		return "", err
	}
	a, err := c.describeRequest(ctx, request, false)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(c.renderText(a), "\ncheckout: "+c.Repo.Root+"\n"), nil
}
