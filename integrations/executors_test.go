package integrations

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/executor"
	"corbel/engine/trace"
	"corbel/integrations/setup"
)

// replay has a template print a client's stream.
func replay(t *testing.T, client, stream string, task executor.Task) (executor.Outcome, string) {
	t.Helper()
	e, err := Executor("replay", executor.Settings{Executors: map[string]executor.Definition{"replay": {Command: []string{"cat"}, Stream: client, Resume: []string{}}}})
	if err != nil {
		t.Fatal(err)
	}
	var events []trace.Event
	task.Dir, task.Prompt = t.TempDir(), stream
	outcome, err := executor.Run(t.Context(), e, task, func(e trace.Event) { events = append(events, e) })
	if err != nil {
		t.Fatal(err)
	}
	return outcome, lines(events)
}

func TestStreams(t *testing.T) {
	for _, c := range []struct {
		name, client, stream, shown string
		task                        executor.Task
	}{{
		name: "subagents, new shapes and a file's content", client: "claude",
		stream: `{"type":"system","subtype":"init","session_id":"s1","mcp_servers":[{"name":"corbel","status":"failed"}]}
A banner
{"type":"novel","message":7}
{"type":"assistant","message":{"id":"m1","content":[{"type":"tool_use","id":"a","name":"Read","input":{"file_path":".env"}}]},"attempt":"new"}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":[{"type":"text","text":"A=1\nB=2"}]}]}}
{"type":"assistant","message":{"id":"m2","content":[{"type":"text","text":"Mine."}]}}
{"type":"assistant","parent_tool_use_id":"b","message":{"id":"m3","content":[{"type":"text","text":"A subagent's."}]}}
{"type":"result","total_cost_usd":9,"usage":{"input_tokens":1},"model_usage_since_last_result":{"a":{"inputTokens":10,"cacheCreationInputTokens":5,"cacheReadInputTokens":100,"outputTokens":2,"costUSD":0.25},"b":{"outputTokens":3,"costUSD":0.5}}}`,
		shown: `session s1
note    the MCP server corbel is not connected: failed
message A banner
tool    Read: .env
result  Read: 2 lines
message Mine.
usage   115 tokens in (100 cached), 5 out, $0.75
`,
	}, {
		name: "only a running total of cost", client: "claude", task: executor.Task{Session: "s1", Before: trace.Usage{Cost: 2}},
		stream: `{"type":"result","total_cost_usd":3,"usage":{"input_tokens":4,"output_tokens":1}}`,
		shown:  "usage   4 tokens in, 1 out, $1.00\n",
	}, {
		name: "cut off", client: "claude",
		stream: `{"type":"assistant","message":{"id":"m1","usage":{"input_tokens":7},"content":[{"type":"thinking"}]}}
{"type":"assistant","message":{"id":"m1","usage":{"input_tokens":7},"content":[{"type":"text","text":"So"}]}}`,
		shown: "message So\nusage   7 tokens in, 0 out\nerror   crash (exit 0): it gave no reason\n",
	}, {
		name: "a refusal after an edit is no failure", client: "codex", task: executor.Task{Session: "s1", Before: trace.Usage{Input: 60, Cached: 40, Output: 10}},
		stream: `{"type":"error","message":"Reconnecting... 1/5"}
{"type":"item.completed","item":{"id":"1","type":"file_change","changes":[{"path":"a"},{"path":"b"}],"status":"completed"}}
{"type":"item.started","item":{"id":"2","type":"command_execution","command":"/bin/bash -lc 'ls $X'","exit_code":null}}
{"type":"item.completed","item":{"id":"2","type":"command_execution","aggregated_output":"no","exit_code":2,"status":"failed"}}
{"type":"item.completed","item":{"id":"3","type":"mcp_tool_call","server":"s","tool":"t","result":null,"error":{"message":"interactive approval is unavailable"},"status":"failed"}}
{"type":"turn.completed","usage":{"input_tokens":300,"cached_input_tokens":140,"output_tokens":30}}`,
		shown: `note    Reconnecting... 1/5
tool    apply_patch: a, b
result  apply_patch: done
tool    Bash: ls $X
failed  Bash: Exit code 2 no
tool    mcp__s__t
refused mcp__s__t: interactive approval is unavailable
usage   200 tokens in (100 cached), 20 out
`,
	}, {
		name: "the service's own error", client: "codex",
		stream: `{"type":"turn.failed","error":{"message":"{\"error\":{\"type\":\"invalid_request_error\",\"message\":\"No such model\"}}"}}`,
		shown:  "error   api-error (invalid_request_error): No such model\n",
	}} {
		if _, shown := replay(t, c.client, c.stream, c.task); shown != c.shown {
			t.Errorf("%s: %s", c.name, cmp.Diff(c.shown, shown))
		}
	}
}

func TestNoProfileChangesPermissions(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	scratch := t.TempDir()
	for _, name := range Executors(executor.Settings{}) {
		e, _ := Executor(name, executor.Settings{})
		words := func(model executor.Model) []string {
			command, err := e.Command(executor.Task{Dir: scratch, Corbel: "/bin/corbel", Model: model}, scratch)
			if err != nil {
				t.Fatal(err)
			}
			return command.Argv
		}
		plain := words(executor.Model{})
		for _, word := range words(executor.Model{Name: "big", Effort: "max"}) {
			if !slices.Contains(plain, word) && !strings.Contains(word, "=big") && !strings.Contains(word, "effort=") {
				t.Errorf("%s: a profile added %s", name, word)
			}
			if strings.Contains(word, "danger") || strings.Contains(word, "bypass") {
				t.Errorf("%s gets %s", name, word)
			}
		}
	}
}

func TestAnUnknownExecutor(t *testing.T) {
	settings := executor.Settings{Executors: map[string]executor.Definition{"bare": {}, "odd": {Command: []string{"a"}, Stream: "xml"}}}
	for name, want := range map[string]string{"clade": "bare, claude, codex, odd", "bare": "needs a command", "odd": `no stream "xml"`} {
		if _, err := Executor(name, settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAClientsFolderComesFromTheTasksEnvironment(t *testing.T) {
	t.Setenv("CODEX_HOME", t.TempDir())
	want := t.TempDir()
	if got := setup.SiteOf(executor.Task{Dir: want, Env: []string{"CODEX_HOME=" + want}}).ClientFolder("CODEX_HOME", ".codex"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
