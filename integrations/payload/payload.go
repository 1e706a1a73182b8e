// Package payload reads and writes what several clients have in common: the events of their hooks, and the streams of their headless runs.
package payload

import (
	"cmp"
	"encoding/json"

	"corbel/engine/hook"
)

// Dialect is how one client speaks to its hooks, and how its calls name their session.
type Dialect struct {
	Name string
	// Sent recognises the client's payloads when it runs a hook that was set up for another. It may be nil.
	Sent func(*Payload) bool
	Read func(*Payload) hook.Event
	// Reply returns what to print as JSON, or nil.
	Reply func(hook.Event, hook.Answer) any
	// Clues returns nothing for a call that is not this client's.
	Clues func(Call) []hook.Clue
}

// Call is what is known of a call of a tool.
type Call struct {
	Getenv func(string) string
	// Tool, Client and Meta are set for a call through MCP, and not for a command.
	Tool, Client string
	Meta         map[string]any
}

// Payload has the fields that corbel reads, of any client.
type Payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Agent      string `json:"agent_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Source     string `json:"source"`
	Reason     string `json:"reason"`

	Tool     string          `json:"tool_name"`
	Call     string          `json:"tool_use_id"`
	RawInput json.RawMessage `json:"tool_input"`

	Again       bool       `json:"stop_hook_active"`
	LastMessage string     `json:"last_assistant_message"`
	Background  []struct{} `json:"background_tasks"`

	// Codex's.
	Turn   string `json:"turn_id"`
	Remote bool   `json:"tool_target_is_remote"`

	// Cursor's.
	CursorVersion string   `json:"cursor_version"`
	Conversation  string   `json:"conversation_id"`
	Roots         []string `json:"workspace_roots"`
	Text          string   `json:"text"`
	Status        string   `json:"status"`
	Loops         int      `json:"loop_count"`
}

// Input is a tool's input.
type Input struct {
	Command    string `json:"command"`
	WorkingDir string `json:"working_directory"`

	FilePath string  `json:"file_path"`
	Path     string  `json:"path"`
	Notebook string  `json:"notebook_path"`
	Content  *string `json:"content"`
	Contents *string `json:"contents"`
	replacement
	Edits []replacement `json:"edits"`
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

// Input returns as much of the tool's input as has the expected form.
func (p *Payload) Input() (in Input) {
	_ = json.Unmarshal(p.RawInput, &in)
	return in
}

// FileEdits returns the edit of a tool that changes one file, or nothing if it names none.
func (in Input) FileEdits() []hook.Edit {
	edit := hook.Edit{Path: cmp.Or(in.FilePath, in.Path, in.Notebook), Content: cmp.Or(in.Content, in.Contents)}
	if edit.Path == "" {
		return nil
	}
	for _, r := range append(in.Edits, in.replacement) {
		if r.Old != r.New {
			edit.Replacements = append(edit.Replacements, hook.Replacement(r))
		}
	}
	return []hook.Edit{edit}
}

// Session joins a client's name and its id of a session. It is "" without an id.
func Session(client, id string) string {
	if id == "" {
		return ""
	}
	return client + ":" + id
}

var kinds = map[string]hook.Kind{
	"SessionStart": hook.Start, "PostCompact": hook.Compacted, "PreToolUse": hook.Before, "PostToolUse": hook.After,
	"PostToolUseFailure": hook.After, "Stop": hook.Stop, "SessionEnd": hook.End,
}

// Common reads what Claude Code and Codex send alike, which is all but their editing tools.
func (p *Payload) Common(client string) hook.Event {
	e := hook.Event{
		Kind: kinds[p.Event], Name: p.Event, Session: Session(client, p.Session), Agent: p.Agent, Dir: p.Dir, Reason: cmp.Or(p.Source, p.Reason),
		Call: p.Call, Failed: p.Event == "PostToolUseFailure", Unheard: p.Event == "PostCompact", Asking: hook.Asks(p.LastMessage), Again: p.Again,
	}
	if e.Kind == hook.Start && p.Source == "compact" {
		e.Kind = hook.Compacted
	}
	if p.Tool == "Bash" {
		e.Command = p.Input().Command
	}
	if e.Kind == hook.Before && e.Command != "" { // its environment names the session or the subagent
		e.Signs = []string{e.Session, Session(client, cmp.Or(p.Agent, p.Session))}
	}
	return e
}

// Reply is the answer that Claude Code and Codex take alike. It never says "allow", which
// would skip their own prompt, and has no other key, which would make Codex ignore it.
func Reply(e hook.Event, a hook.Answer) any {
	type object = map[string]string
	switch {
	case a.Refusal != "" && e.Kind == hook.Stop:
		return object{"decision": "block", "reason": a.Refusal}
	case a.Refusal != "":
		return map[string]object{"hookSpecificOutput": {"hookEventName": e.Name, "permissionDecision": "deny", "permissionDecisionReason": a.Refusal}}
	case a.Context != "":
		return map[string]object{"hookSpecificOutput": {"hookEventName": e.Name, "additionalContext": a.Context}}
	}
	return nil
}
