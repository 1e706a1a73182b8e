// Package claude connects Claude Code to corbel.
package claude

import (
	"context"
	"path/filepath"
	"strings"

	"corbel/integrations/settings"
	"corbel/integrations/setup"
)

// Client describes Claude Code.
func Client() setup.Client {
	return setup.Client{
		Name: "claude", Title: "Claude Code", Programs: []string{"claude"}, AsksForTools: true,
		Traces: func(s *setup.Site) []string {
			return []string{stateFile(s), s.File(".claude"), s.File("CLAUDE.md"), s.File(".mcp.json")}
		},
		Skills: ".claude/skills", Subagent: subagent, Wiring: wiring, Examine: examine,
		Strict: true, SkipsMark: true,
	}
}

// stateFile holds the local scope: each project's servers and trust.
func stateFile(s *setup.Site) string {
	return filepath.Join(s.ClientFolder("CLAUDE_CONFIG_DIR", "."), ".claude.json")
}

// settingsFiles hold permissions and hooks. Claude Code reads the project's only in
// the top folder, and the main checkout's local ones in every worktree and subfolder.
func settingsFiles(s *setup.Site) (project, local, user string) {
	user = filepath.Join(s.ClientFolder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json")
	return s.File(".claude/settings.json"), s.MainFile(".claude/settings.local.json"), user
}

func wiring(ctx context.Context, s *setup.Site, choice setup.Choice) setup.Wiring {
	var w setup.Wiring
	addServer(ctx, &w, s, choice)
	addTools(ctx, &w, s, choice)
	addHooks(ctx, &w, s, choice)
	addAdvice(ctx, &w, s, choice)
	return w
}

func addServer(ctx context.Context, w *setup.Wiring, s *setup.Site, choice setup.Choice) {
	server := func(command string, path ...string) settings.Server {
		return settings.Server{
			Format: settings.JSON, Path: append(path, "mcpServers", "corbel"), Command: command, Args: []string{"mcp"},
			More: []settings.Field{{Key: "type", Value: "stdio"}},
		}
	}
	project, team := s.File(".mcp.json"), server("corbel")
	// The local scope outranks the team's entry, which only works through PATH.
	local := !s.OnPath || !choice.Team && !s.Committed(ctx, project, team)
	w.Entries = append(w.Entries,
		setup.Entry{What: setup.TheServer, Path: project, Scope: setup.Team, Edit: team, Wanted: choice.Team},
		setup.Entry{What: setup.TheServer, Key: s.Main, Path: stateFile(s), Edit: server(s.Program, "projects", s.Main), Wanted: local},
	)
	step := "start `claude` here and trust the folder"
	if !local {
		step += ", then approve the corbel server"
	}
	w.Next = append(w.Next, step+"; /mcp shows the connection.")
}

func addTools(ctx context.Context, w *setup.Wiring, s *setup.Site, choice setup.Choice) {
	rules := settings.Items{Path: []string{"permissions", "allow"}}
	for _, tool := range s.ReadOnly {
		rules.Values = append(rules.Values, "mcp__corbel__"+tool)
	}
	project, local, user := settingsFiles(s)
	personal, hideable := choice.Allow && !choice.Team, s.Hideable(ctx, local)
	w.Entries = append(w.Entries,
		setup.Entry{What: setup.TheTools, Path: project, Scope: setup.Team, Edit: rules, Wanted: choice.Allow && choice.Team},
		setup.Entry{What: setup.TheTools, Path: local, Edit: rules, Wanted: personal && hideable},
		setup.Entry{What: setup.TheTools, Path: user, Scope: setup.User, Edit: rules, Wanted: personal && !hideable},
	)
}

func hookLines(program string) settings.Hooks { return setup.HookLines("claude", program, Hooks) }

// addHooks repeats the team's hooks in the local settings, for sessions that
// start in a subfolder. Claude Code runs equal commands once.
func addHooks(ctx context.Context, w *setup.Wiring, s *setup.Site, choice setup.Choice) {
	project, local, user := settingsFiles(s)
	team, own := hookLines("corbel"), hookLines(s.Program)
	shared := s.OnPath && (choice.Team || s.Committed(ctx, project, team))
	if shared {
		own = team
	}
	on, hideable := !choice.NoHooks, s.Hideable(ctx, local)
	everywhere := on && !hideable && !shared
	w.Entries = append(w.Entries,
		setup.Entry{What: setup.TheHooks, Path: project, Scope: setup.Team, Edit: team, Wanted: on && choice.Team},
		setup.Entry{What: setup.TheHooks, Path: local, Edit: own, Wanted: on && hideable},
		setup.Entry{What: setup.TheHooks, Path: user, Scope: setup.User, Edit: own, Wanted: everywhere},
	)
	if everywhere {
		w.Next = append(w.Next, setup.HooksEverywhere)
	}
}

// addAdvice never makes a CLAUDE.md or a CLAUDE.local.md, as with either one
// Claude Code stops reading AGENTS.md. A file in .claude/rules has no such effect.
func addAdvice(ctx context.Context, w *setup.Wiring, s *setup.Site, choice setup.Choice) {
	advice, agents, rule := setup.AdviceLines(), s.File("AGENTS.md"), s.File(".claude/rules/corbel.md")
	candidates := []string{s.File("CLAUDE.md"), s.File(".claude/CLAUDE.md"), agents}
	standing := agents
	for _, path := range candidates {
		if setup.Exists(path) {
			if !strings.Contains(setup.Read(path), "@AGENTS.md") {
				standing = path
			}
			break
		}
	}
	for _, path := range candidates {
		w.Entries = append(w.Entries, setup.Entry{
			What: setup.TheAdvice, Path: path, Scope: setup.Team, Edit: advice, Wanted: choice.Instruct && choice.Team && path == standing,
		})
	}
	personal := choice.Instruct && !choice.Team && !s.Committed(ctx, standing, advice)
	if personal && !s.Hideable(ctx, rule) {
		personal = false
		w.Next = append(w.Next, "got no instructions, as git would show .claude/rules/corbel.md; --team adds them for everyone.")
	}
	w.Entries = append(w.Entries, setup.Entry{What: setup.TheAdvice, Path: rule, Edit: advice, Wanted: personal})
}
