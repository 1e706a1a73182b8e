// Package tools is what an agent can ask. Each tool is a schema, a call to the
// engine package that decides, and an answer as compact text or as JSON. The MCP
// server and the command line both derive from the table All.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/invopop/jsonschema"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/process"
	"corbel/engine/workspace"
)

// All lists the tools in the order that clients show them.
var All = []Tool{
	statusTool,
	mapTool,
	contextTool,
	searchTool,
	inspectTool,
	impactTool,
	checkTool,
	diffTool,
	timelineTool,
	noteTool,
	memoryTool,
	proposeTool,
	verifyTool,
	waitTool,
	runTool,
	todoTool,
	serviceTool,
	exportTool,
}

// Tool is one thing that an agent can ask.
type Tool struct {
	Name string
	// Summary is one line, for the command line's help.
	Summary string
	// Description tells a model what comes back and when to choose the tool.
	Description string
	// Example holds the arguments of one call, as JSON. A test runs it.
	Example string
	// Positional names the argument that a command's words fill, if any.
	Positional string
	// Actions lists the values of the argument "action", for a tool that has one.
	Actions  []Action
	ReadOnly bool

	handler
}

type handler struct {
	input reflect.Type
	run   func(context.Context, *call, json.RawMessage) (answer, error)
}

// handle adapts a function whose input is a struct that embeds Where.
func handle[In any, Out answer](run func(context.Context, *call, In) (Out, error)) handler {
	return handler{reflect.TypeFor[In](), func(ctx context.Context, c *call, arguments json.RawMessage) (answer, error) {
		var in In
		if err := decodeArguments(arguments, &in); err != nil {
			return nil, err
		}
		return run(ctx, c, in)
	}}
}

// Schema describes the tool's arguments.
func (t Tool) Schema() *jsonschema.Schema {
	schema := (&jsonschema.Reflector{DoNotReference: true, Anonymous: true}).ReflectFromType(t.input)
	schema.Version = ""
	for _, action := range t.Actions {
		property := schema.Properties.Value("action")
		property.Enum = append(property.Enum, action.Name)
	}
	return schema
}

// Where is the argument that every tool takes. Whoever chooses the workspace reads it.
type Where struct {
	Checkout string `json:"checkout,omitempty" jsonschema_description:"Another worktree's path."`
}

// Find returns the tool of a name, among All and those that only a command calls. The error lists All.
func Find(name string) (Tool, error) {
	for _, t := range slices.Concat(All, []Tool{SaveMap, Import, AgentsMD, Readiness, Worktrees}) {
		if t.Name == name {
			return t, nil
		}
	}
	return Tool{}, fmt.Errorf("no tool %q; the tools are %s", name, phrase.List(lists.Map(All, func(t Tool) string { return t.Name })))
}

// Host describes the process that answers.
type Host struct {
	Version string
	// DaemonPID is 0 when a command works in its own process.
	DaemonPID int
	// Viewer returns the read-only link of a checkout. It is nil where there is no daemon.
	Viewer func(git.Repo) (string, error)
	// Errands holds the work that outlives its call.
	Errands *process.Errands
	// Executor returns the name of the executor that a name and a profile come to. Either may be empty.
	Executor func(name, profile string) (string, error)
}

// Request is one call of a tool.
type Request struct {
	Arguments json.RawMessage
	// JSON asks for the answer as one JSON object instead of text.
	JSON bool
	// Dir is the caller's absolute working directory, with links resolved. A
	// relative path that is not found from the checkout's root is tried from here.
	Dir string
	// Env is the caller's environment, which the daemon's own is not.
	Env []string
	// Key is random, and is the same when a call whose answer was lost is made again.
	Key string
	// Session is the caller's conversation, as CLIENT:ID, or is empty.
	Session string
	// Process is 0, or the id of a process that lives as long as the session.
	Process int
	// Linked is set when a linked project adds the answer to its own. One that finds nothing is then empty.
	Linked bool
	// Until, if set, is when the caller gives up.
	Until time.Time
	Host  Host
}

// Call answers from one snapshot that is taken after the call began. The answer,
// and the text of an error, have passed the privacy gate. If ctx ends while the
// index is being built, the error wraps the context's cause.
func (t Tool) Call(ctx context.Context, w *workspace.Workspace, request Request) (string, error) {
	const most = 4
	for attempt := 1; ; attempt++ { // a file may be saved between the snapshot and the reading of its text
		if text, err := t.callOnce(ctx, w, request); !t.ReadOnly || attempt == most || !errors.Is(err, index.ErrChanged) {
			return text, err
		}
	}
}

func (t Tool) callOnce(ctx context.Context, w *workspace.Workspace, request Request) (string, error) {
	c, err := newCall(ctx, w, request)
	if err != nil {
		return "", err
	}
	var result answer
	if err = t.checkAction(request.Arguments); err == nil {
		result, err = t.run(ctx, c, request.Arguments)
	}
	switch {
	case err != nil:
		return "", c.screenError(err)
	case request.Linked && foundNothing(result):
		return "", nil
	}
	return c.render(result)
}
