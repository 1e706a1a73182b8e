package claude

import (
	"cmp"
	"strconv"
	"strings"

	"corbel/engine/executor"
	"corbel/engine/trace"
	"corbel/integrations/payload"
)

// event is a line of `--output-format stream-json`.
type event struct {
	Type, Subtype string
	Session       string `json:"session_id"`
	// Parent is set within a subagent.
	Parent  string `json:"parent_tool_use_id"`
	Message struct {
		ID      string
		Usage   tokens
		Content []struct {
			Type, Text, ID, Name string
			Input                map[string]any
			Call                 string `json:"tool_use_id"`
			Content              payload.Content
			Failed               bool `json:"is_error"`
		}
	}
	Content payload.Content
	Servers []struct{ Name, Status string } `json:"mcp_servers"`

	// Call was refused, by what RefusedBy names.
	Call      string `json:"tool_use_id"`
	RefusedBy string `json:"decision_reason_type"`

	// Error is the client's own class of an error.
	Error       string
	Synthetic   bool   `json:"is_api_error_message"`
	Status      int    `json:"api_error_status"`
	ErrorType   string `json:"api_error_type"`
	RetryStatus int    `json:"error_status"`
	Attempt     int

	Result  string
	Errors  []string
	Failed  bool   `json:"is_error"`
	Reason  string `json:"terminal_reason"`
	Usage   tokens
	Cost    float64 `json:"total_cost_usd"`
	ByModel map[string]struct {
		InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int64
		CostUSD                                                                   float64
	} `json:"model_usage_since_last_result"`
}

type tokens struct {
	Input   int64 `json:"input_tokens"`
	Written int64 `json:"cache_creation_input_tokens"`
	Read    int64 `json:"cache_read_input_tokens"`
	Output  int64 `json:"output_tokens"`
}

func (t tokens) usage() trace.Usage {
	return trace.Usage{Input: t.Input + t.Written, Cached: t.Read, Output: t.Output}
}

// stream reads one turn.
type stream struct {
	task executor.Task
	turn *executor.Turn
	// settled is the usage up to the last result, and messages has that of each message since, for a turn that is cut off.
	settled  trace.Usage
	messages map[string]trace.Usage
	// refusedBy is by call.
	refusedBy map[string]string
	// class is that of the latest error from the API.
	class string
}

// Reader reads `--output-format stream-json`.
func (Executor) Reader(task executor.Task, turn *executor.Turn) func([]byte) {
	turn.Expect()
	return (&stream{task: task, turn: turn, messages: map[string]trace.Usage{}, refusedBy: map[string]string{}}).read
}

func (s *stream) read(line []byte) {
	var e event
	if !payload.Decode(line, &e) {
		s.turn.Print(string(line))
		return
	}
	switch e.Type {
	case "system":
		s.system(&e)
	case "assistant":
		s.assistant(&e)
	case "user":
		s.results(&e)
	case "result":
		s.account(&e)
		s.judge(&e)
	}
}

func (s *stream) system(e *event) {
	switch e.Subtype {
	case "init":
		s.turn.Session(e.Session)
		for _, server := range e.Servers {
			if server.Status != "connected" {
				s.turn.Note("the MCP server " + server.Name + " is not connected: " + server.Status)
			}
		}
	case "permission_denied":
		s.refusedBy[e.Call] = cmp.Or(e.RefusedBy, "permissions")
	case "api_retry":
		s.turn.Note("the model's service failed (" + cmp.Or(code(e.RetryStatus), e.Error) + "); retry " + strconv.Itoa(e.Attempt))
	case "model_fallback", "informational":
		s.turn.Note(string(e.Content))
	case "compact_boundary":
		s.turn.Note("the conversation was compacted")
	}
}

func (s *stream) assistant(e *event) {
	if e.Synthetic {
		s.class = e.Error
		return
	}
	s.messages[e.Message.ID] = e.Message.Usage.usage() // each block of a message repeats it
	total := s.settled
	for _, usage := range s.messages {
		total = total.Add(usage)
	}
	s.turn.Use(total)
	for _, block := range e.Message.Content {
		switch {
		case block.Type == "text" && e.Parent == "":
			s.turn.Say(block.Text)
		case block.Type == "tool_use":
			s.turn.Call(executor.Call{ID: block.ID, Tool: block.Name, Subject: payload.Subject(block.Input), Edits: editsFiles(block.Name)})
		}
	}
}

func (s *stream) results(e *event) {
	for _, block := range e.Message.Content {
		if block.Type != "tool_result" {
			continue
		}
		text, by := string(block.Content), s.refusedBy[block.Call]
		if block.Failed && strings.HasPrefix(text, "PreToolUse:") { // a hook's plain denial has no event of its own
			by = "hook"
		}
		if by != "" {
			s.turn.Refuse(block.Call, text, by == "hook")
		} else {
			s.turn.Result(block.Call, text, block.Failed)
		}
	}
}

// account prefers the figures by model, as only they take in subagents and leave out earlier turns.
func (s *stream) account(e *event) {
	var used trace.Usage
	for _, m := range e.ByModel {
		used = used.Add(trace.Usage{Input: m.InputTokens + m.CacheCreationInputTokens, Cached: m.CacheReadInputTokens, Output: m.OutputTokens, Cost: m.CostUSD})
	}
	if e.ByModel == nil {
		used = e.Usage.usage()
		used.Cost = max(0, e.Cost-s.task.Before.Cost-s.settled.Cost)
	}
	s.settled = s.settled.Add(used)
	clear(s.messages)
	s.turn.Use(s.settled)
}

// classes are those of the client's own that settle the family.
var classes = map[string]executor.Family{"authentication_failed": executor.Login, "billing_error": executor.Quota}

func (s *stream) judge(e *event) {
	if !e.Failed {
		s.turn.Finish()
		return
	}
	failure := executor.Failure{Code: cmp.Or(code(e.Status), e.ErrorType, s.class, e.Subtype), Detail: cmp.Or(strings.Join(e.Errors, "; "), e.Result)}
	failure.Family = cmp.Or(classes[s.class], executor.Classify(e.Status, e.ErrorType+" "+failure.Detail))
	switch {
	case strings.HasPrefix(e.Subtype, "error_max_"):
		failure.Family = executor.Limit
	case failure.Family != "":
	case e.Reason == "api_error" || s.class != "":
		failure.Family = executor.APIError
	default:
		failure.Family = executor.Crash
	}
	s.turn.Fail(failure)
}

func code(status int) string {
	if status == 0 {
		return ""
	}
	return strconv.Itoa(status)
}
