package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/target"
	"corbel/engine/todo"
)

var inspectTool = Tool{
	Name:    "inspect",
	Summary: "Show a file, a symbol or a node, with what it uses and what uses it",
	Description: "One thing in full. Symbol: source, callers, callees, subtypes. File: outline, imports, users, node. Lines: source. " +
		"Node or folder: parts, dependencies. Route: handler, callers. " +
		"inventory:all: entry points, build and test commands, services, routes and dependencies. For indirect dependents, use impact.",
	Example:    `{"target": "Invoice"}`,
	Positional: "target",
	ReadOnly:   true,
	handler:    handle(inspect),
}

type inspectInput struct {
	Target string `json:"target" jsonschema_description:"A path, path:line, path:first-last, path:Symbol, name, Type.method, node id, route (GET /users/:id), session:latest, automation:all or inventory:all."`
	Limit  int    `json:"limit,omitempty" jsonschema_description:"Most per list. Default 20, up to 1000."`
	Where
}

// topicPrefix comes before a topic of the inventory. The name alone will do, if nothing in the repository has that.
const topicPrefix = "inventory:"

// inspectors are asked in turn, before the code is searched. Each returns nothing for a target that is not of its kind.
var inspectors = []func(c *call, ctx context.Context, target string, limit int) (answer, error){
	(*call).inspectRule,
	(*call).inspectFlow,
	(*call).inspectNote,
	(*call).inspectMemory,
	(*call).inspectRequest,
	(*call).inspectRun,
	(*call).inspectTodo,
	(*call).inspectSession,
	(*call).inspectWorkstream,
	(*call).inspectAutomation,
}

func inspect(ctx context.Context, c *call, in inspectInput) (answer, error) {
	limit, err := bounded("limit", in.Limit, 20, 1, 1000)
	if err != nil {
		return nil, err
	}
	for _, inspector := range inspectors {
		if a, err := inspector(c, ctx, in.Target, limit); a != nil || err != nil {
			return a, err
		}
	}
	t, err := target.Find(c.Snapshot, in.Target, c.request.Dir)
	name, prefixed := strings.CutPrefix(strings.TrimSpace(in.Target), topicPrefix)
	if name == "inventory" {
		name = overview
	}
	if topics[name] != "" && (prefixed || errors.Is(err, target.ErrUnknown)) {
		return c.inventory(name, limit), nil
	}
	if errors.Is(err, target.ErrUnknown) {
		if a := c.inspectBareID(ctx, strings.TrimSpace(in.Target), limit); a != nil {
			return a, nil
		}
	}
	if err != nil {
		a, err := c.inspectWiring(in.Target, limit, err)
		if err != nil {
			return c.inspectUnbuilt(ctx, in.Target, limit, err)
		}
		return a, nil
	}
	switch t.Kind {
	case target.Node, target.Folder:
		return c.describeNode(ctx, t.Node, 1, max(limit, usualMapLimit), true)
	case target.Lens:
		return c.describeLens(ctx, t.Lens.Flow, t.Lens, max(limit, usualMapLimit))
	case target.Symbol:
		return c.inspectSymbol(ctx, t, limit)
	case target.Lines:
		return c.inspectLines(t)
	}
	if c.Files[t.File].Skipped == index.SkippedWithheld {
		return nil, fmt.Errorf("%w: %s is a never-send file; a person decides that with the privacy settings in .corbel/project.json", ErrRefused, c.Files[t.File].Path)
	}
	return c.inspectFile(ctx, t.File, limit)
}

// inspectBareID returns the todo or the memory of an id that is given without its kind, or nil.
func (c *call) inspectBareID(ctx context.Context, id string, limit int) answer {
	if len(id) != store.IDLength || strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789") != "" { // not one that corbel gives
		return nil
	} else if a, err := c.inspectTodo(ctx, todo.URI+id, limit); err == nil {
		return a
	} else if a, err := c.inspectMemory(ctx, memoryURI+id, limit); err == nil {
		return a
	}
	return nil
}

func (c *call) nodeOf(id index.ID) string { return graph.Of(c.Snapshot).Owner(id).ID }
