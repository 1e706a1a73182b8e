package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"corbel/engine/executor"
	"corbel/engine/lazy"
	"corbel/engine/trace"
	"corbel/integrations/payload"
)

// event is a line of `codex exec --json`.
type event struct {
	Type, Message string
	Thread        string `json:"thread_id"`
	Item          item
	Error         struct{ Message string }
	Usage         struct {
		Input  int64 `json:"input_tokens"` // with those that were cached
		Cached int64 `json:"cached_input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

type item struct {
	ID, Type, Status, Text, Message string
	Command, Server, Tool, Query    string
	Output                          string `json:"aggregated_output"`
	Exit                            int    `json:"exit_code"`
	Changes                         []struct{ Path string }
	Arguments                       map[string]any
	Result                          struct{ Content payload.Content }
	Error                           struct{ Message string }
}

// Reader reads `codex exec --json`.
func (Executor) Reader(task executor.Task, turn *executor.Turn) func([]byte) {
	turn.Expect()
	turn.Listen(func(line string) { readLog(turn, line) })
	return func(line []byte) {
		var e event
		if !payload.Decode(line, &e) {
			turn.Print(string(line))
			return
		}
		switch e.Type {
		case "thread.started":
			turn.Session(e.Thread)
		case "item.started", "item.completed":
			readItem(turn, &e.Item, e.Type == "item.completed")
		case "error": // it may yet recover
			turn.Note(failure(e.Message).Detail)
		case "turn.failed":
			turn.Fail(failure(e.Error.Message))
		case "turn.completed":
			turn.Use(trace.Usage{Input: e.Usage.Input - e.Usage.Cached, Cached: e.Usage.Cached, Output: e.Usage.Output}.Since(task.Before))
			turn.Finish()
		}
	}
}

func readItem(turn *executor.Turn, it *item, completed bool) {
	call, output := executor.Call{ID: it.ID}, cmp.Or(it.Error.Message, string(it.Result.Content), it.Output)
	switch it.Type {
	case "agent_message":
		if completed {
			turn.Say(it.Text)
		}
		return
	case "error": // as an item it is only a warning
		turn.Note(it.Message)
		return
	case "command_execution":
		if call.Tool, call.Subject = "Bash", unwrap(it.Command); it.Exit != 0 {
			output = fmt.Sprintf("Exit code %d\n%s", it.Exit, output)
		}
	case "file_change":
		var paths []string
		for _, change := range it.Changes {
			paths = append(paths, change.Path)
		}
		call.Tool, call.Subject, call.Edits = "apply_patch", strings.Join(paths, ", "), true
	case "mcp_tool_call":
		call.Tool, call.Subject = "mcp__"+it.Server+"__"+it.Tool, payload.Subject(it.Arguments)
	case "collab_tool_call", "web_search":
		call.Tool, call.Subject = cmp.Or(it.Tool, it.Type), it.Query
	default:
		return
	}
	switch turn.Call(call); {
	case !completed:
	case it.Status == "declined" || strings.Contains(it.Error.Message, "approval"):
		turn.Refuse(it.ID, cmp.Or(output, "it needs an approval"), false)
	default:
		turn.Result(it.ID, output, it.Status == "failed")
	}
}

// readLog finds the calls that were refused, as they leave no item.
func readLog(turn *executor.Turn, line string) {
	_, reason, failed := strings.Cut(line, " codex_core::tools::router: error=")
	byHook := strings.Contains(reason, "PreToolUse hook")
	if !failed || !byHook && !strings.Contains(reason, "reject") {
		return
	}
	call := executor.Call{ID: "logged", Tool: "Bash"}
	if strings.HasPrefix(reason, "patch rejected") {
		call.Tool = "apply_patch"
	} else if byHook {
		call.Tool = "unnamed" // the line does not say which
	}
	turn.Call(call)
	turn.Refuse(call.ID, reason, byHook)
}

// unwrap takes the agent's own command out of `bash -lc 'COMMAND'`.
func unwrap(command string) string {
	words, err := shell.Fields(command, func(name string) string { return "$" + name })
	if err == nil && len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return command
}

var status = lazy.Regexp(`status:? ([45]\d\d)\b`)

// failure reads the message of an error, which is the service's own JSON or Codex's words.
func failure(message string) executor.Failure {
	f := executor.Failure{Detail: message}
	var body struct {
		Error struct{ Type, Code, Message string }
	}
	if json.Unmarshal([]byte(message), &body) == nil && body.Error.Message != "" {
		f.Code, f.Detail = cmp.Or(body.Error.Code, body.Error.Type), body.Error.Message
	}
	number := 0
	if match := status().FindStringSubmatch(message); match != nil {
		f.Code = match[1]
		number, _ = strconv.Atoi(match[1]) // it is three digits
	}
	f.Family = cmp.Or(executor.Classify(number, message), executor.APIError)
	return f
}
