package server

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/prompts"
)

func (s *server) addPrompt(p prompts.Prompt) {
	s.host.AddPrompt(&mcp.Prompt{
		Name:        p.Name,
		Description: p.Description,
		// Claude Code splits what follows a prompt's name at spaces, and drops the surplus.
		Arguments: []*mcp.PromptArgument{{Name: p.Argument, Description: p.Hint + " Put several words in quotes."}},
	}, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		text := &mcp.TextContent{Text: p.Render(request.Params.Arguments[p.Argument])}
		return &mcp.GetPromptResult{Description: p.Description, Messages: []*mcp.PromptMessage{{Role: "user", Content: text}}}, nil
	})
}
