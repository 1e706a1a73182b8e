package setup

import (
	"context"
	"os"
	"slices"
	"strings"

	"corbel/engine/lazy"
	"corbel/integrations/settings"
)

// A Hook is one event of a client for which it is to run `corbel hook CLIENT`.
type Hook struct {
	// Event is the client's own name for it. A client lists each event once.
	Event string
	// Matcher is a regular expression for the names of tools, or is empty.
	Matcher string
	// Timeout is in seconds. corbel gives up sooner by itself.
	Timeout int
	// Otherwise, if set, is what the command must print where corbel is not
	// installed, as the client would take silence for a refusal.
	Otherwise string
}

// HookLines returns the client's hooks as they are written to run program.
//
// Each command succeeds in silence if the program is missing, is too old or
// crashes, as exit code 2 would refuse the agent's action. It then reads its
// input, which a client may still be writing. `sh -c` makes it one command in
// whatever shell the client picks. Codex trusts a hook by its text: keep that stable.
func HookLines(client, program string, hooks []Hook) settings.Hooks {
	call := " hook " + client
	var lines settings.Hooks
	for _, hook := range hooks {
		script := quoteWord(program) + call + " 2>/dev/null || cat >/dev/null"
		if hook.Otherwise != "" {
			script = quoteWord(program) + call + " 2>/dev/null || { cat >/dev/null; echo " + quoteWord(hook.Otherwise) + "; }"
		}
		command := "sh -c '" + strings.ReplaceAll(script, "'", `'\''`) + "'"
		lines.List = append(lines.List, settings.Hook{Event: hook.Event, Matcher: hook.Matcher, Command: command, Timeout: hook.Timeout})
	}
	list := lines.List
	lines.Runs = func(command string) bool {
		return strings.Contains(command, "corbel") && strings.Contains(command, call) ||
			slices.ContainsFunc(list, func(hook settings.Hook) bool { return hook.Command == command })
	}
	runs := lines.Runs
	lines.Ours = func(command string) bool { return runs(command) && hookCommand().MatchString(command) }
	return lines
}

var (
	hookCommand = lazy.Regexp(`(?s)^sh -c '([^ "]+|".+") hook \w+ 2>/dev/null \|\| (cat >/dev/null|\{ cat >/dev/null; echo .*; \})'$`)
	handWritten = lazy.Regexp(`[^\s"']*corbel[^\s"']*`)
	plainWord   = lazy.Regexp(`^[\w./-]+$`)
)

func quoteWord(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(word) + `"`
}

// programOf undoes HookLines. Of a command that a person wrote, it takes the word that names corbel.
func programOf(command string) string {
	match := hookCommand().FindStringSubmatch(strings.ReplaceAll(command, `'\''`, "'"))
	if match == nil {
		return os.ExpandEnv(strings.Replace(handWritten().FindString(command), "~/", "$HOME/", 1))
	}
	word := strings.TrimSuffix(strings.TrimPrefix(match[1], `"`), `"`)
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(word)
}

// HookFiles are where a client's hooks can go. Local may be the same file as Team.
type HookFiles struct{ Team, Local, User string }

// AddHooks wires a client that would run a hook twice if two of its files had it.
func (w *Wiring) AddHooks(ctx context.Context, s *Site, choice Choice, files HookFiles, lines func(program string) settings.Hooks) {
	var (
		team, own = lines("corbel"), lines(s.Program)
		on        = !choice.NoHooks
		shared    = choice.Team || s.Committed(ctx, files.Local, team)
		private   = !shared && s.Unshared(ctx, files.Local)
		// The team's hooks do nothing until corbel is on PATH.
		everywhere = on && !private && (!shared || !s.OnPath) && !SameFile(files.User, files.Local)
	)
	w.Entries = append(w.Entries,
		Entry{What: TheHooks, Path: files.Team, Scope: Team, Edit: team, Wanted: on && choice.Team},
		Entry{What: TheHooks, Path: files.Local, Edit: own, Wanted: on && private},
		Entry{What: TheHooks, Path: files.User, Scope: User, Edit: own, Wanted: everywhere},
	)
	if everywhere {
		w.Next = append(w.Next, HooksEverywhere)
	}
}

// HooksEverywhere is what to tell a person whose hooks went into the user's settings.
const HooksEverywhere = "the hooks are in your user settings, and so run in all your repositories; `corbel off` silences them in one."
