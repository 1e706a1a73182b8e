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
	for _, kind := range resources.Kinds {
		s.host.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: kind.Template(), Name: kind.Name, Description: kind.Description, MIMEType: "text/plain"}, s.readResource)
	}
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

// complete offers the ids of a template's kind. For a prompt those are nodes, or flows where it takes them.
func (s *server) complete(ctx context.Context, request *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	ctx, cancel := limit(ctx, s.patience.List)
	defer cancel()
	kind := resources.NodeKind
	if ref := request.Params.Ref; ref != nil && ref.URI != "" {
		kind = resources.KindOf(ref.URI)
	} else if request.Params.Argument.Name == "flows" {
		kind = resources.FlowKind
	}
	ids, _ := s.client.IDs(ctx, kind, request.Params.Argument.Value) // with no index yet, there is nothing to offer
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values:  append([]string{}, ids[:min(len(ids), maxCompletions)]...),
		Total:   len(ids),
		HasMore: len(ids) > maxCompletions,
	}}, nil
}
