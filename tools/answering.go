package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"corbel/engine/git"
	"corbel/engine/names"
	"corbel/engine/workspace"
	"corbel/engine/worktree"
)

// Answering returns the checkout that answers a call made in w. It is one of w's worktrees if that has the run, the request or
// the note that the call names, or else if the call comes through MCP from a session whose run is there and names no checkout.
func Answering(ctx context.Context, w *workspace.Workspace, tool string, throughMCP bool, request Request) git.Repo {
	var in struct{ Action, ID, Run, Target, Checkout string }
	if !worktree.Possible(w.Repo) || request.Linked || len(request.Arguments) > maxArguments {
		return w.Repo
	}
	_ = json.Unmarshal(request.Arguments, &in) // the tool says what is wrong with its arguments
	var named string
	switch tool {
	case runTool.Name, waitTool.Name, noteTool.Name, Verify:
		named = cmp.Or(in.ID, in.Run)
	case inspectTool.Name:
		if strings.Contains(in.Target, ":") {
			named = in.Target
		}
	}
	if holder, found := Holder(ctx, w, named); found {
		return holder
	}
	if !throughMCP || in.Checkout != "" || in.Action == "start" {
		return w.Repo
	}
	return worktree.Workplace(ctx, Desk(w), request.Session)
}

// Holder returns w's checkout or that one of its worktrees which has a run, a request or a note, named as any answer prints it.
func Holder(ctx context.Context, w *workspace.Workspace, name string) (holder git.Repo, found bool) {
	id := names.ID("note", requestID(runID(name)))
	if id == "" || !worktree.Possible(w.Repo) {
		return w.Repo, false
	}
	return worktree.Holder(ctx, Desk(w), id)
}
