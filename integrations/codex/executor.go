package codex

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/executor"
	"corbel/integrations/settings"
	"corbel/integrations/setup"
	"corbel/prompts"
)

// Executor drives `codex exec`.
type Executor struct{ Settings executor.Settings }

type table = map[string]any

// flagsFile is where Codex takes settings from -c to be.
const flagsFile = "/<session-flags>/config.toml"

// forwarded are the variables that corbel's server needs, besides the few that Codex passes on by itself.
var forwarded = []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "CI", "CORBEL_NO_DAEMON", "CORBEL_IDLE"}

// Command keeps Codex's sandbox, with the checkout writable.
func (e Executor) Command(task executor.Task, scratch string) (executor.Command, error) {
	own := e.Settings.Executors["codex"]
	argv := []string{own.Path("codex"), "exec", "--json"}
	set := func(key string, value any) { argv = append(argv, "-c", key+"="+inline(value)) }
	set("sandbox_mode", "workspace-write") // unlike -s, this holds for a resumed session too
	set("approval_policy", "never")        // what the sandbox stops is refused, as nobody is there to ask
	if task.Model.Name != "" {
		argv = append(argv, "--model="+task.Model.Name)
	}
	if task.Model.Effort != "" {
		set("model_reasoning_effort", task.Model.Effort)
	}
	site, key := setup.SiteOf(task), "mcp_servers.corbel"
	if overHTTP(site) { // Codex merges entries, and refuses one that has both an address and a command
		set(key+".enabled", false)
		key += "_run"
	}
	if task.Corbel != "" {
		set(key, table{
			"command": task.Corbel, "args": []string{"mcp"}, "env_vars": forwarded, "enabled": true, "required": true, "default_tools_approval_mode": "approve",
		})
		set("hooks", flagHooks(site, task.Corbel))
		for _, role := range prompts.Roles {
			file := filepath.Join(scratch, role.Name+".toml")
			if err := os.WriteFile(file, []byte(e.roleFile(role)), 0o600); err != nil {
				return executor.Command{}, err
			}
			set("agents."+prompts.Prefix+role.Name+".config_file", file)
		}
	} else { // the user may have the server on everywhere, and an entry is not valid without a command
		set(key, table{"command": "corbel", "enabled": false})
	}
	if argv = append(argv, own.Args...); task.Session != "" {
		argv = append(argv, "resume", task.Session)
	}
	return executor.Command{Argv: append(argv, "-"), Input: task.Prompt, Unset: setup.SessionVariables}, nil
}

// overHTTP reports whether the user's own entry for corbel is an address.
func overHTTP(site *setup.Site) bool {
	return setup.Value(settings.TOML, userFile(site), "mcp_servers", "corbel", "url") != nil
}

// roleFile gives a role the model of its kind of work.
func (e Executor) roleFile(role prompts.Role) string {
	text := subagent(role).Text
	_, model, _ := executor.Choose(e.Settings, "codex", role.Work) // every kind of work has a profile
	if model.Name != "" {
		text += "model = " + inline(model.Name) + "\n"
	}
	if model.Effort != "" {
		text += "model_reasoning_effort = " + inline(model.Effort) + "\n"
	}
	return text
}

// flagHooks returns corbel's hooks as accepted for this one session, so that no other hook escapes its review.
// Installed copies of them are switched off, as Codex would run both.
func flagHooks(site *setup.Site, program string) table {
	lines, state := hookLines(program), table{}
	all := table{"state": state}
	for _, hook := range lines.List {
		group := table{"hooks": []table{{"type": "command", "command": hook.Command, "timeout": hook.Timeout}}}
		if hook.Matcher != "" {
			group["matcher"] = hook.Matcher
		}
		all[hook.Event] = []table{group}
		key, hash := Review(setup.Installed{Path: flagsFile, Placed: settings.Placed{Hook: hook}})
		state[key] = table{"trusted_hash": hash}
	}
	files := hookFiles(site)
	for _, file := range []string{files.Team, files.Local, files.User} {
		installed, _ := lines.Find(setup.Read(file)) // Codex cannot read it either
		for _, hook := range installed {
			if key, _ := Review(setup.Installed{Path: file, Placed: hook}); lines.Ours(hook.Command) {
				state[key] = table{"enabled": false}
			}
		}
	}
	return all
}

// inline writes a value as TOML on one line.
func inline(value any) string {
	var parts []string
	switch v := value.(type) {
	case table:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, inline(key)+"="+inline(v[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []table:
		for _, item := range v {
			parts = append(parts, inline(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return settings.Literal(value)
}
