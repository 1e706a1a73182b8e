package claude

import (
	"slices"
	"strings"

	"corbel/engine/hook"
	"corbel/integrations/payload"
	"corbel/integrations/setup"
)

const writers = "Write|Edit|MultiEdit|NotebookEdit|Bash"

func editsFiles(tool string) bool {
	return tool != "Bash" && slices.Contains(strings.Split(writers, "|"), tool)
}

// Hooks are the events that corbel needs. Its own tools are matched because only that hook names the session of a call.
var Hooks = []setup.Hook{
	{Event: "SessionStart", Timeout: 5},
	{Event: "PreToolUse", Matcher: "^(" + writers + "|mcp__.*corbel__.*)$", Timeout: 5},
	{Event: "PostToolUse", Matcher: writers, Timeout: 5},
	{Event: "PostToolUseFailure", Matcher: "Bash", Timeout: 5},
	{Event: "Stop", Timeout: 5},
	{Event: "SessionEnd", Timeout: 2},
}

// Dialect is Claude Code's.
var Dialect = payload.Dialect{Name: "claude", Read: readEvent, Reply: payload.Reply, Clues: clues}

func readEvent(p *payload.Payload) hook.Event {
	e := p.Common("claude")
	switch {
	case e.Kind == hook.Stop && len(p.Background) > 0: // it waits for them, and is not done
		e.Kind = ""
	case e.Kind == hook.Before && strings.HasPrefix(p.Tool, "mcp__"):
		e.Signs = []string{"claude call " + p.Call}
	case editsFiles(p.Tool):
		e.Edits = p.Input().FileEdits()
	}
	return e
}

// clues trusts a server's environment last, as that keeps its first session through /clear and /resume.
func clues(call payload.Call) []hook.Clue {
	session := payload.Session("claude", call.Getenv("CLAUDE_CODE_SESSION_ID"))
	if id, ok := call.Meta["claudecode/toolUseId"].(string); ok {
		return []hook.Clue{{Sign: "claude call " + id, Session: session}}
	} else if session != "" && (call.Tool == "" || call.Client == "claude-code") {
		return []hook.Clue{{Sign: session, Session: session}}
	}
	return nil
}
