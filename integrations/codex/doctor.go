package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/store"
	"corbel/integrations/settings"
	"corbel/integrations/setup"
)

const reviewStep = "start `codex` here and accept corbel's hooks when it asks, or under /hooks"

func examine(e *setup.Exam) {
	project, user, hooks := projectFile(e.Site), userFile(e.Site), hookFiles(e.Site)
	e.Parses(settings.TOML, project, user)
	e.Parses(settings.JSON, hooks.Local, hooks.User)
	// setting follows Codex, which merges the project's settings over the user's.
	setting := func(keys ...string) any {
		if value := setup.Value(settings.TOML, project, keys...); value != nil {
			return value
		}
		return setup.Value(settings.TOML, user, keys...)
	}
	e.Plugin = setup.HasPlugin(setting("plugins"))

	keys := server("").Path
	places := []setup.Place{{Path: project, Keys: keys}}
	// The user's entry is switched off where it only serves to require the team's.
	if setting(append(keys, "enabled")...) != false {
		places = append(places, setup.Place{Path: user, Keys: keys})
	}
	searched, _ := setting(append(keys, "env", "PATH")...).(string)
	source := e.Server(settings.TOML, searched, places...)
	switch {
	case source == "":
	case setting(append(keys, "enabled")...) == false:
		e.Add("start", setup.Fail, "the server has enabled = false", "set it to true in "+e.Short(source))
	case setting(append(keys, "required")...) != true:
		e.Add("start", setup.Warn, "the server is not required, so a first turn may start without it", "set required = true under [mcp_servers.corbel] in "+e.Short(user))
	}

	lines := hookLines(e.Program)
	installed := e.Hooks(lines, hooks.Local, hooks.User)
	if source == project || len(installed) > 0 && installed[0].Path == hooks.Local {
		level := func(dir string) string {
			text, _ := setup.Value(settings.TOML, user, "projects", dir, "trust_level").(string)
			return text
		}
		if cmp.Or(level(e.Root), level(e.Main)) == "trusted" {
			e.Add("trust", setup.OK, "the folder is trusted", "")
		} else {
			e.Add("trust", setup.Fail, "the folder is not trusted, so Codex ignores .codex/", "start `codex` here and trust the folder, or run `codex exec --trust` once")
		}
	}
	switch {
	case len(installed) == 0 && !e.Plugin:
	case setting("features", "hooks") == false:
		e.Add("events", setup.Fail, "features.hooks is false", "take that out of config.toml")
	default:
		checkReviews(e, installed)
		e.Events(lines)
	}
}

// checkReviews looks for the person's review of each hook, without which Codex skips it in silence.
func checkReviews(e *setup.Exam, installed []setup.Installed) {
	states, _ := setup.Value(settings.TOML, userFile(e.Site), "hooks", "state").(map[string]any)
	if len(installed) == 0 { // they are the plugin's, of which Codex has its own copy
		for key := range states {
			if strings.HasPrefix(key, "corbel@") {
				e.Add("review", setup.OK, "hooks of the plugin have been reviewed", "")
				return
			}
		}
		e.Add("review", setup.Fail, "Codex skips the plugin's hooks until you review them", reviewStep)
		return
	}
	var skipped, changed []string
	for _, h := range installed {
		key, hash := Review(h)
		switch state, _ := states[key].(map[string]any); {
		case state["trusted_hash"] == nil || state["enabled"] == false:
			skipped = append(skipped, h.Event)
		case state["trusted_hash"] != hash:
			changed = append(changed, h.Event)
		}
	}
	switch {
	case len(skipped) > 0:
		e.Add("review", setup.Fail, "Codex skips these hooks, as you have not accepted them: "+strings.Join(slices.Concat(skipped, changed), ", "), reviewStep)
	case len(changed) > 0: // no failure, as another version of Codex may hash in another way
		e.Add("review", setup.Warn, "Codex skips hooks that changed after your review, as these seem to have: "+strings.Join(changed, ", "), reviewStep)
	default:
		e.Add("review", setup.OK, "you have accepted the hooks", "")
	}
}

var wordStart = lazy.Regexp(`\B[A-Z]`)

// Review returns the key and the hash under which Codex remembers that a person has accepted a hook.
func Review(h setup.Installed) (key, hash string) {
	const defaultTimeout = 600
	event := strings.ToLower(wordStart().ReplaceAllString(h.Event, "_$0"))
	identity := map[string]any{
		"event_name": event,
		"hooks":      []any{map[string]any{"type": "command", "command": h.Command, "timeout": cmp.Or(h.Timeout, defaultTimeout), "async": false}},
	}
	if h.Matcher != "" {
		identity["matcher"] = h.Matcher
	}
	return fmt.Sprintf("%s:%s:%d:%d", h.Path, event, h.Group, h.Index), "sha256:" + store.Digest(settings.Literal(identity))
}
