package clienttest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"corbel/engine/disk"
)

// toolsVar names the folder that has the clients' node_modules, if it is not .ci/tools.
const toolsVar = "CORBEL_TEST_TOOLS"

// A Client is one of the real programs.
type Client struct {
	// Name is the program's, which is also corbel's name for it.
	Name string

	pkg      string // on npm
	binary   string // a glob under node_modules
	headless []string
	prepare  func(s *Sandbox, modelURL string)
	trust    func(s *Sandbox, root string)
}

// Claude is Claude Code.
func Claude() Client {
	return Client{
		Name: "claude", pkg: "@anthropic-ai/claude-code", binary: "@anthropic-ai/claude-code-linux-*/claude", headless: []string{"-p"},
		prepare: func(s *Sandbox, modelURL string) {
			s.Env = append(s.Env, "ANTHROPIC_BASE_URL="+modelURL, "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_TMPDIR="+s.temp,
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
				"CLAUDE_CODE_MCP_STARTUP_WAIT_MS=60000") // on a busy machine, its first turn would start without the server
		},
		trust: acceptTrustDialog,
	}
}

// acceptTrustDialog stores what the dialog does, as the dialog needs a network.
func acceptTrustDialog(s *Sandbox, root string) {
	path := filepath.Join(s.Home, ".claude.json")
	state := map[string]any{}
	if data, err := os.ReadFile(path); err == nil {
		s.must(json.Unmarshal(data, &state))
	}
	table := state
	for _, key := range []string{"projects", root} {
		if table[key] == nil {
			table[key] = map[string]any{}
		}
		table = table[key].(map[string]any)
	}
	table["hasTrustDialogAccepted"] = true
	data, err := json.MarshalIndent(state, "", "  ")
	s.must(err)
	s.Write(path, string(data))
}

// Codex is the Codex CLI.
func Codex() Client {
	return Client{
		Name: "codex", pkg: "@openai/codex", binary: "@openai/codex-linux-*/vendor/*/bin/codex", headless: []string{"exec"},
		prepare: func(s *Sandbox, modelURL string) {
			s.Env = append(s.Env, "MOCK_API_KEY=dummy")
			s.Write(filepath.Join(s.Home, ".codex", "config.toml"), fmt.Sprintf(codexConfig, modelURL+"/v1"))
		},
		trust: func(s *Sandbox, root string) { s.Converse(root, nil, "--trust") },
	}
}

const codexConfig = `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = %q
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`

// find returns the client's native program, if the pinned version is installed.
func (c Client) find() (string, error) {
	root, err := os.Getwd()
	if err != nil {
		return "", err
	}
	var pins struct{ Dependencies map[string]string }
	for disk.ReadJSON(filepath.Join(root, ".ci", "clients.json"), &pins) != nil {
		if root == filepath.Dir(root) {
			return "", fmt.Errorf("the test does not run below a checkout with .ci/clients.json")
		}
		root = filepath.Dir(root)
	}
	tools := os.Getenv(toolsVar)
	if tools == "" {
		tools = filepath.Join(root, ".ci", "tools")
	}
	modules := filepath.Join(tools, "node_modules")
	var installed struct{ Version string }
	err = disk.ReadJSON(filepath.Join(modules, c.pkg, "package.json"), &installed)
	programs, _ := filepath.Glob(filepath.Join(strings.NewReplacer("[", `\[`, "*", `\*`, "?", `\?`).Replace(modules), c.binary))
	if want := pins.Dependencies[c.pkg]; err != nil || installed.Version != want || len(programs) == 0 {
		return "", fmt.Errorf("%s %s is not installed in %s; run `bash .ci/clients`", c.pkg, want, tools)
	}
	return programs[0], nil
}
