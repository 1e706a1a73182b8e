// Package codex connects the Codex CLI to corbel.
//
// Codex starts its first turn without a slow server unless that is `required`,
// and refuses to start at all if a required server's command is missing. So
// `required` is never committed. Codex merges the project's settings over the
// user's key by key: the person's own file says `required = true` and
// `enabled = false`, and the team's entry switches it on for its project.
package codex

import (
	"context"
	"os"
	"path/filepath"

	"corbel/integrations/settings"
	"corbel/integrations/setup"
)

// Client describes Codex. It runs read-only tools without asking.
func Client() setup.Client {
	return setup.Client{
		Name: "codex", Title: "Codex", Programs: []string{"codex"},
		Traces: func(s *setup.Site) []string { return []string{filepath.Dir(userFile(s)), s.File(".codex")} },
		Skills: ".agents/skills", Subagent: subagent, Wiring: wiring, Examine: examine,
		Strict: true,
	}
}

func userFile(s *setup.Site) string {
	return filepath.Join(s.ClientFolder("CODEX_HOME", ".codex"), "config.toml")
}

func projectFile(s *setup.Site) string { return s.File(".codex/config.toml") }

// hookFiles follows Codex, which reads the main checkout's hooks in a linked worktree.
func hookFiles(s *setup.Site) setup.HookFiles {
	const name = ".codex/hooks.json"
	return setup.HookFiles{Team: s.File(name), Local: s.MainFile(name), User: filepath.Join(filepath.Dir(userFile(s)), "hooks.json")}
}

func hookLines(program string) settings.Hooks { return setup.HookLines("codex", program, Hooks) }

func server(command string, more ...settings.Field) settings.Server {
	return settings.Server{Format: settings.TOML, Path: []string{"mcp_servers", "corbel"}, Command: command, Args: []string{"mcp"}, More: more}
}

func wiring(ctx context.Context, s *setup.Site, choice setup.Choice) setup.Wiring {
	var (
		project, user = projectFile(s), userFile(s)
		required      = settings.Field{Key: "required", Value: true}
		enabled       = settings.Field{Key: "enabled", Value: true}
		team          = server("corbel", enabled)
		own           = server(s.Program, required, settings.Field{Key: "enabled", Value: false, Default: true})

		shared     = choice.Team || s.Committed(ctx, project, team)
		private    = !shared && s.Unshared(ctx, project)
		everywhere = !shared && !private
		// The team's bare command wins the merge, so it has to be found before it is required.
		found = s.OnPath || filepath.Base(s.Program) == "corbel"
	)
	if shared && !s.OnPath {
		path := filepath.Dir(s.Program) + string(os.PathListSeparator) + os.Getenv("PATH")
		own.More = append(own.More, settings.Field{Key: "env.PATH", Value: path})
	}
	w := setup.Wiring{Entries: []setup.Entry{
		{What: setup.TheServer, Path: project, Scope: setup.Team, Edit: team, Wanted: choice.Team},
		{What: setup.TheServer, Path: project, Edit: server(s.Program, required, enabled), Wanted: private},
		{What: "the server as required", Path: user, Scope: setup.User, Edit: own, Wanted: (shared && found || everywhere) && !setup.SameFile(user, project)},
		{What: "the server in every project", Path: user, Scope: setup.User, Edit: switchedOn{own}, Wanted: everywhere && !setup.SameFile(user, project)},
	}}
	if everywhere {
		w.Next = append(w.Next, "start `codex`. This project's .codex/config.toml is shared, so corbel is on in all your projects.")
	} else {
		w.Next = append(w.Next, "start `codex` here and trust the folder (or run `codex exec --trust` once); /mcp shows the connection.")
	}
	if shared && !found {
		w.Next = append(w.Next, "the team's entry runs `corbel`; put this program on PATH under that name, and run init again.")
	}
	if !choice.NoHooks {
		w.Next = append(w.Next, "accept corbel's hooks when `codex` asks, or under /hooks. Until then it skips them in silence.")
	}
	w.AddHooks(ctx, s, choice, hookFiles(s), hookLines)
	addAdvice(ctx, &w, s, choice, private)
	return w
}

// addAdvice keeps personal advice in the project's settings. An
// AGENTS.override.md would hide the team's AGENTS.md, and a hidden AGENTS.md
// would be overwritten by the first one that a teammate commits.
func addAdvice(ctx context.Context, w *setup.Wiring, s *setup.Site, choice setup.Choice, private bool) {
	const key = "developer_instructions"
	agents := s.File("AGENTS.md")
	own := settings.Text{Format: settings.TOML, Path: []string{key}, Value: setup.Advice}
	taken := func(path string) bool {
		value, _ := settings.TOML.Get(setup.Read(path), key)
		return value != nil && !setup.Holds(path, own)
	}
	personal := choice.Instruct && !choice.Team && !s.Committed(ctx, agents, setup.AdviceLines())
	if personal && (!private || taken(userFile(s)) || taken(projectFile(s))) {
		personal = false
		w.Next = append(w.Next, "got no instructions, as there is no free personal place for them; --team adds them to AGENTS.md.")
	}
	w.Entries = append(w.Entries,
		setup.Entry{What: setup.TheAdvice, Path: agents, Scope: setup.Team, Edit: setup.AdviceLines(), Wanted: choice.Instruct && choice.Team},
		setup.Entry{What: setup.TheAdvice, Path: projectFile(s), Edit: own, Wanted: personal},
	)
}

// switchedOn is the user's server being enabled. It is an entry of its own, as
// other checkouts may go on needing the server while it is off.
type switchedOn struct{ server settings.Server }

func (e switchedOn) key() []string { return []string{"mcp_servers", "corbel", "enabled"} }

func (e switchedOn) In(text string) (bool, error) {
	if ours, err := e.server.In(text); !ours {
		return false, err
	}
	value, err := settings.TOML.Get(text, e.key()...)
	return value != false, err
}

func (e switchedOn) Add(text string) (string, error) { return settings.TOML.Set(text, e.key(), true) }

func (e switchedOn) Remove(text string) (string, error) {
	if on, err := e.In(text); !on {
		return text, err
	}
	return settings.TOML.Set(text, e.key(), false)
}
