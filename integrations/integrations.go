// Package integrations lists the agent clients that corbel works with. Each has
// a package of its own, and a line in Clients.
package integrations

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/integrations/claude"
	"corbel/integrations/codex"
	"corbel/integrations/cursor"
	"corbel/integrations/setup"
)

// Clients returns every client.
func Clients() []setup.Client {
	return []setup.Client{
		claude.Client(),
		codex.Client(),
		cursor.Client(),
	}
}

// Names returns the clients' names.
func Names() []string {
	return lists.Map(Clients(), func(c setup.Client) string { return c.Name })
}

// Choose returns the clients to set up: the named ones, else those set up here
// before, else those that the site shows signs of, else all of them.
func Choose(site *setup.Site, names []string) ([]setup.Client, error) {
	named := map[string]bool{}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("no client %q; choose from %s", name, strings.Join(Names(), ", "))
		}
		named[name] = true
	}
	for _, pick := range []func(setup.Client) bool{
		func(c setup.Client) bool { return named[c.Name] },
		func(c setup.Client) bool { _, ok := site.Remembered()[c.Name]; return ok },
		site.Uses,
	} {
		if picked := lists.Keep(Clients(), pick); len(picked) > 0 {
			return picked, nil
		}
	}
	return Clients(), nil
}

// agentMarkers are the variables that clients set for the commands of their agents, and not in a person's own terminal.
var agentMarkers = []string{
	"CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CURSOR_AGENT", "GEMINI_CLI", "OPENCODE", "AI_AGENT",
}

// AgentMarker returns the name of a variable in env which shows that an agent runs the process, or "".
func AgentMarker(env []string) string {
	for _, variable := range env {
		if name, value, _ := strings.Cut(variable, "="); value != "" && slices.Contains(agentMarkers, name) {
			return name
		}
	}
	return ""
}
