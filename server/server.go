// Package server is corbel's MCP server. It holds no index: it knows its tools and
// prompts from the start, and hands each call to a client of the daemon. So it
// answers a handshake at once, and outlives any daemon.
package server

import (
	"context"
	_ "embed" // for the instructions
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/engine/git"
	"corbel/server/build"
	"corbel/server/client"
	"corbel/server/service"
	"corbel/tools"
)

// Patience is how long a call waits for the index. Some clients give up on a call soon after.
const Patience = 20 * time.Second

// instructions teach the order of calls. Codex shows only the first paragraph up front.
//
//go:embed instructions.md
var instructions string

type server struct {
	client   *client.Client
	patience time.Duration
}

// New returns a server that answers through c. A call that has waited for the
// index for patience says how far that is, and to ask again.
func New(c *client.Client, patience time.Duration) *mcp.Server {
	s := &server{c, patience}
	host := mcp.NewServer(&mcp.Implementation{Name: "corbel", Version: build.Version()}, &mcp.ServerOptions{
		Instructions: instructions,
		// No list announces changes, so clients need not subscribe.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, tool := range tools.All {
		host.AddTool(&mcp.Tool{
			Name:        tool.Name,
			Description: tool.Description + " Example: " + tool.Example,
			InputSchema: tool.Schema(),
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint:    tool.ReadOnly,
				IdempotentHint:  tool.ReadOnly,
				DestructiveHint: new(false),
				OpenWorldHint:   new(false),
			},
		}, s.callTool)
	}
	return host
}

// callTool answers with text alone, since clients hide the text of a structured result.
func (s *server) callTool(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	waiting := client.Waiting{Patience: s.patience, Report: notifier(ctx, request)}
	text, err := s.client.Call(ctx, request.Params.Name, request.Params.Arguments, false, waiting)
	if errors.Is(err, git.ErrNoRepository) {
		text = fmt.Sprintf("%v (in a tool call, with the argument checkout)", err)
	} else if err != nil {
		text = err.Error()
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
}

// notifier returns a function that tells the caller of progress, if it asked for that.
func notifier(ctx context.Context, request *mcp.CallToolRequest) func(service.Progress) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	told := -1
	return func(p service.Progress) {
		if p.Done <= told { // the protocol wants each notification to show more
			return
		}
		told = p.Done
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // if the caller has gone, ctx ends too
			ProgressToken: token,
			Progress:      float64(p.Done),
			Total:         float64(p.Total),
			Message:       "indexing: " + p.String(),
		})
	}
}
