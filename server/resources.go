package server

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/resources"
	"corbel/server/client"
)

// maxCompletions is the most values that the protocol allows in a completion.
const maxCompletions = 100

func (s *server) addResources() {
	s.addRoot()
	s.host.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: resources.NodeTemplate,
		Name:        "node",
		Description: "A part of the repository: its purpose, parts, files and dependencies, as the map tool gives them.",
		MIMEType:    "text/plain",
	}, s.readResource)
	s.host.AddReceivingMiddleware(s.listTopNodes)
}

// addRoot also tells clients that the list of resources has changed.
func (s *server) addRoot() { s.host.AddResource(resourceOf(resources.Root), s.readResource) }

func resourceOf(n resources.Node) *mcp.Resource {
	return &mcp.Resource{URI: n.URI(), Name: n.ID, Title: n.Name, Description: n.Purpose, MIMEType: "text/plain"}
}

// listTopNodes adds the top level to the list of resources, if the index is ready. If
// it is not, clients are told to list again after the first call that succeeds.
func (s *server) listTopNodes(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if err != nil {
			return result, err
		}
		switch result := result.(type) {
		case *mcp.ListResourcesResult:
			ctx, cancel := limit(ctx, s.patience.List)
			defer cancel()
			nodes, err := s.client.TopNodes(ctx)
			s.listedShort.Store(err != nil)
			for _, n := range nodes {
				result.Resources = append(result.Resources, resourceOf(n))
			}
		case *mcp.CallToolResult:
			if !result.IsError && s.listedShort.Swap(false) {
				s.addRoot()
			}
		}
		return result, nil
	}
}

// limit ends ctx after d, unless d is 0.
func limit(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	if d == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, d)
}

func (s *server) readResource(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	var text string
	tool, arguments, err := resources.Call(request.Params.URI)
	if err == nil {
		text, err = s.client.Call(ctx, tool, arguments, false, client.Waiting{Patience: s.patience.Call})
	}
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{MIMEType: "text/plain", Text: text}}}, nil
}

// complete offers node ids, which the template and the prompts all take.
func (s *server) complete(ctx context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	ctx, cancel := limit(ctx, s.patience.List)
	defer cancel()
	ids, _ := s.client.NodeIDs(ctx, request.Params.Argument.Value) // with no index yet, there is nothing to offer
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values:  append([]string{}, ids[:min(len(ids), maxCompletions)]...),
		Total:   len(ids),
		HasMore: len(ids) > maxCompletions,
	}}, nil
}
