package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/names"
	"corbel/engine/run"
	"corbel/engine/target"
	"corbel/engine/workspace"
)

var runTool = Tool{
	Name:    "run",
	Summary: "Start, plan, checkpoint, resume or give up a piece of work",
	Description: "Track work to be proven, as a feature or a node's pending changes; a small fix needs none. " +
		"start pins the tree and returns the context. Edit, then verify, which alone ends it well. Each answer names the next action. " +
		"checkpoint, and wrap-up to close a session, also work with no run.",
	Example: `{"action": "start", "task": "retry a failed payment"}`,
	Actions: []Action{
		{"start", "Begin a run, and get its context", "task", []string{"nodes", "paths", "plan", "review", "worktree", "executor"}},
		{"plan", "Record the plan, or add nodes and paths", "plan", []string{"id", "nodes", "paths", "note", "review"}},
		{"checkpoint", "Note where the work stands, or why a criterion holds", "note", []string{"id", "reasons"}},
		{"resume", "Take a run over, and get its context afresh", "id", nil},
		{"cancel", "Give a run up, and keep its edits", "id", []string{"note"}},
		{"fail", "End a run that cannot succeed", "note", []string{"id", "failure"}},
		{"rollback", "Ask a person to take back a run's own changes", "id", nil},
		{"undo", "Ask a person to undo a rollback", "id", nil},
		{"wrap-up", "Sum this session up for the next", "note", []string{"decided", "next"}},
	},
	handler: handle(runOrSession),
}

type runInput struct {
	Action   string     `json:"action" jsonschema_description:"rollback, and its undo, ask a person."`
	ID       string     `json:"id,omitempty" jsonschema_description:"Default: this session's run."`
	Task     string     `json:"task,omitempty" jsonschema_description:"The work, in words."`
	Nodes    stringList `json:"nodes,omitempty" jsonschema_description:"Nodes, or flow:ID, that it builds or changes."`
	Paths    stringList `json:"paths,omitempty" jsonschema_description:"Other paths or globs it will edit."`
	Plan     string     `json:"plan,omitempty" jsonschema_description:"The steps, in Markdown."`
	Note     string     `json:"note,omitempty" jsonschema_description:"What is done and what is next, or why."`
	Reasons  stringList `json:"reasons,omitempty" jsonschema_description:"With checkpoint, for criteria without a check: NODE#1: why it holds."`
	Review   string     `json:"review,omitempty" jsonschema:"enum=plan,enum=code,enum=both" jsonschema_description:"Have a person review it."`
	Worktree bool       `json:"worktree,omitempty" jsonschema_description:"With start: work in a new git worktree, which a person applies."`
	Executor string     `json:"executor,omitempty" jsonschema_description:"With start: ask a person to let claude or codex do it unattended. The task may be pending, for all such changes."`
	Failure  string     `json:"failure,omitempty" jsonschema_description:"With fail: FAMILY/CODE, such as dependency/missing-package."`
	Decided  string     `json:"decided,omitempty" jsonschema_description:"With wrap-up: decisions, and why."`
	Next     string     `json:"next,omitempty" jsonschema_description:"With wrap-up: the next step."`
	Where
}

// Limits on what a run is given.
const (
	maxRunText  = 20_000
	maxRunPaths = 200
	// runBudget is the tokens of the pack that comes with a run.
	runBudget = 2000
)

// Runs returns the runs of a workspace.
func Runs(w *workspace.Workspace) run.Keeper {
	return run.Keeper{Desk: Desk(w), History: w.History, Shelf: w.Shelf}
}

func (c *call) runs() run.Keeper { return Runs(c.workspace) }

func (c *call) caller() run.Caller {
	return run.Caller{Session: c.request.Session, Process: c.request.Process, Key: c.newID()}
}

// runID takes an id in any form that an answer prints.
func runID(name string) string { return names.ID("run", name) }

func runStep(ctx context.Context, c *call, in runInput) (*runAnswer, error) {
	if in.Worktree {
		return c.startInWorktree(ctx, in)
	}
	order, err := c.runOrder(in)
	if err != nil {
		return nil, err
	}
	var r *run.Run
	var given *contextAnswer
	k, by, id, note := c.runs(), c.caller(), runID(in.ID), strings.TrimSpace(in.Note)
	switch in.Action {
	case "start":
		if id, isTodo := cutTodo(order.Task); isTodo && id != "" {
			order.Todo = id
			return c.runTodo(ctx, by, order)
		}
		if given, err = c.packFor(ctx, &order); err == nil {
			r, err = k.Start(ctx, by, order)
		}
	case "plan":
		if order.Plan == "" && order.Nodes == nil && order.Paths == nil && in.Review == "" {
			return nil, errors.New("plan needs a plan, nodes or paths")
		}
		r, err = k.Plan(ctx, by, id, order)
	case "checkpoint":
		r, err = c.checkpoint(ctx, id, note, in.Reasons)
	case "resume":
		r, given, err = c.resume(ctx, id)
	case "cancel":
		r, err = k.End(ctx, by, id, run.Cancelled, run.Failure{Family: "user-action", Code: "cancelled", Detail: note})
	case "fail":
		family, code, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(in.Failure)), " ", "-"), "/")
		r, err = k.End(ctx, by, id, run.Failed, run.Failure{Family: family, Code: code, Detail: note})
	case "rollback":
		r, err = k.Rollback(ctx, by, id)
	case "undo":
		r, err = k.UndoRollback(ctx, by, id)
	}
	if err == nil {
		err = c.workedIn(ctx, r, in)
	}
	if err != nil {
		return nil, runError(err, "run")
	}
	if r.Finished() {
		c.cancelChecks(r.ID)
	}
	a, err := c.showRun(ctx, r, in.Action == "resume" || in.Action == "start" && r.Bugs != nil, 20)
	if err == nil {
		a.Context, a.opening = given, given != nil
	}
	return a, err
}

func (c *call) runOrder(in runInput) (order run.Order, err error) {
	if size := max(len(in.Task), len(in.Plan), len(in.Note), len(strings.Join(in.Reasons, ""))); size > maxRunText {
		return order, fmt.Errorf("a text has %d bytes and the limit is %d; keep the rest in a file, and name that", size, maxRunText)
	}
	review := strings.ToLower(strings.TrimSpace(in.Review))
	if !slices.Contains([]string{"", "plan", "code", "both"}, review) {
		return order, fmt.Errorf("review cannot be %q; choose from plan, code, both", in.Review)
	}
	order = run.Order{
		Task: strings.TrimSpace(in.Task), Plan: strings.TrimSpace(in.Plan), Why: strings.TrimSpace(in.Note),
		ReviewPlan: review == "plan" || review == "both", ReviewCode: review == "code" || review == "both",
	}
	order.Subject, err = c.runSubject(in.Nodes, in.Paths)
	return order, err
}

// packFor returns the context of an order, and notes its files there. repaired has the bugs of a run that is resumed.
func (c *call) packFor(ctx context.Context, order *run.Order, repaired ...string) (*contextAnswer, error) {
	task, nodes, bugs := c.aboutBugs(ctx, order.Task)
	in := contextInput{Task: task, Budget: runBudget, workstream: order.Workstream, todos: slices.Concat([]string{order.Todo}, bugs, repaired)}
	if order.Task == "" && order.Nodes == nil {
		return nil, errors.New("task is empty; say what is to be done, or name nodes")
	} else if order.Task == "" {
		order.Task = "build " + strings.Join(order.Nodes, ", ")
	}
	for _, id := range slices.Concat(order.Nodes, nodes) {
		in.Targets = append(in.Targets, "node:"+id)
	}
	for _, p := range order.Paths {
		in.Targets = append(in.Targets, p.Path())
	}
	in.Targets = lists.First(slices.DeleteFunc(in.Targets, func(name string) bool { // it may be yet to be made, or have gone
		t, err := target.Find(c.Snapshot, name, c.Repo.Root)
		return err != nil || t.Kind == target.Symbol
	}), maxTargets)
	if len(in.Targets) == 0 {
		in.Task = cmp.Or(task, order.Task)
	}
	given, err := packContext(ctx, c, in)
	if err != nil {
		return nil, err
	}
	for _, file := range given.Files {
		order.Files = append(order.Files, file.Path)
	}
	return given, nil
}

func (c *call) checkpoint(ctx context.Context, id, note string, reasons []string) (*run.Run, error) {
	if note == "" && len(reasons) == 0 {
		return nil, errors.New("note is empty; say what is done and what is next")
	}
	byID := map[string]string{}
	for _, reason := range reasons {
		criterion, why, _ := strings.Cut(reason, ":")
		byID[criterion] = why
	}
	return c.runs().Checkpoint(ctx, c.caller(), id, note, byID)
}

func (c *call) resume(ctx context.Context, id string) (*run.Run, *contextAnswer, error) {
	r, err := c.runs().Find(ctx, id, c.request.Session)
	if err != nil {
		return nil, nil, err
	}
	order := run.Order{Task: strings.TrimSpace(r.Task + "\n" + r.Details), Todo: r.Todo, Subject: r.Subject, Workstream: r.Workstream}
	given, err := c.packFor(ctx, &order, r.Bugs...)
	if err != nil {
		return nil, nil, err
	}
	r, err = c.runs().Resume(ctx, c.caller(), r.ID, order.Files)
	return r, given, err
}
