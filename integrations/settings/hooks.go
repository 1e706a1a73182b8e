package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A Hook is a command that a client runs at an event. Timeout is in seconds.
type Hook struct {
	Event, Matcher, Command string
	Timeout                 int
}

// Hooks is corbel's hooks under the key "hooks" of a JSON file, among any others.
type Hooks struct {
	List []Hook
	// Flat is Cursor's layout, with a version and no groups around the commands.
	Flat bool
	// Ours reports whether corbel wrote a command, and Runs whether it runs
	// corbel's hook at all. One that a person wrote is neither doubled nor removed.
	Ours, Runs func(command string) bool
}

// A handler is where one command stands in the file.
type handler struct {
	event, command string
	// object has the command, and is item index of list. group has the matcher,
	// and is item groupIndex of groups. In a flat file they are the same.
	object, list, group, groups hujson.Value
	index, groupIndex           int
}

func (h handler) alone() bool {
	return h.object.StartOffset == h.group.StartOffset || len(elements(h.list)) == 1
}

// handlers lists the commands that match, and passes over what has another shape.
func (h Hooks) handlers(text string, match func(string) bool) ([]handler, error) {
	value, err := JSON.Get(text, "hooks")
	if value == nil || err != nil {
		return nil, err
	}
	events, _, err := descend(text, []string{"hooks"})
	table, ok := events.Value.(*hujson.Object)
	if !ok || err != nil {
		return nil, fmt.Errorf("%s does not hold keys and values", describe([]string{"hooks"}))
	}
	var found []handler
	for i, event := range table.Members {
		name := stringOf(event.Name)
		if memberIndex(events, name) != i {
			continue
		}
		for j, group := range elements(event.Value) {
			at := handler{event: name, object: group, group: group, groups: event.Value, groupIndex: j}
			objects := []hujson.Value{group}
			if !h.Flat {
				at.list = member(group, "hooks")
				objects = elements(at.list)
			}
			for at.index, at.object = range objects {
				if at.command = stringOf(member(at.object, "command")); match(at.command) {
					found = append(found, at)
				}
			}
		}
	}
	return found, nil
}

// In reports whether any event has a hook of ours.
func (h Hooks) In(text string) (bool, error) {
	found, err := h.handlers(text, h.Ours)
	return len(found) > 0, err
}

// A Placed hook is number Index of the group number Group of its event.
type Placed struct {
	Hook
	Group, Index int
}

// Find lists the hooks that run corbel, whoever wrote them.
func (h Hooks) Find(text string) ([]Placed, error) {
	found, err := h.handlers(text, h.Runs)
	var all []Placed
	for _, at := range found {
		timeout, _ := member(at.object, "timeout").Value.(hujson.Literal)
		hook := Hook{Event: at.event, Matcher: stringOf(member(at.group, "matcher")), Command: at.command, Timeout: int(timeout.Int())}
		all = append(all, Placed{hook, at.groupIndex, at.index})
	}
	return all, err
}

// Add appends the hooks that are missing, and renews ours where they stand, as
// Codex remembers a reviewed hook by its position. A changed time-out stays.
func (h Hooks) Add(text string) (string, error) {
	text, err := h.removeWhere(text, func(at handler) bool {
		return !slices.ContainsFunc(h.List, func(hook Hook) bool { return hook.Event == at.event })
	})
	if err != nil {
		return "", err
	}
	if version, _ := JSON.Get(text, "version"); h.Flat && version == nil {
		if text, err = JSON.Set(text, []string{"version"}, 1); err != nil {
			return "", err
		}
	}
	for _, hook := range h.List {
		if text, err = h.add(text, hook); err != nil {
			return "", err
		}
	}
	return text, nil
}

func (h Hooks) add(text string, hook Hook) (string, error) {
	found, err := h.handlers(text, h.Runs)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(found, func(at handler) bool { return at.event == hook.Event })
	if i < 0 {
		return appendJSON(text, []string{"hooks", hook.Event}, h.render(hook))
	}
	replace := func(old hujson.Value, with string) (string, error) {
		return h.add(text[:old.StartOffset]+Literal(with)+text[old.EndOffset:], hook)
	}
	switch at, matcher := found[i], member(found[i].group, "matcher"); {
	case !h.Ours(at.command):
	case at.command != hook.Command:
		return replace(member(at.object, "command"), hook.Command)
	case at.alone() && matcher.Value != nil && stringOf(matcher) != hook.Matcher:
		return replace(matcher, hook.Matcher)
	}
	return text, nil
}

func (h Hooks) render(hook Hook) string {
	fields := fmt.Sprintf(`"command": %s, "timeout": %d`, Literal(hook.Command), hook.Timeout)
	if !h.Flat {
		fields = `"hooks": [{"type": "command", ` + fields + "}]"
	}
	if hook.Matcher != "" {
		fields = `"matcher": ` + Literal(hook.Matcher) + ", " + fields
	}
	return "{" + fields + "}"
}

// Remove takes out our hooks, and what held nothing else.
func (h Hooks) Remove(text string) (string, error) {
	shorter, err := h.removeWhere(text, func(handler) bool { return true })
	if err != nil || shorter == text || !h.Flat {
		return shorter, err
	}
	if bare, err := cutJSON(shorter, []string{"version"}); err == nil && Blank(bare) {
		return bare, nil
	}
	return shorter, nil
}

func (h Hooks) removeWhere(text string, unwanted func(handler) bool) (string, error) {
	for {
		found, err := h.handlers(text, h.Ours)
		i := slices.IndexFunc(found, unwanted)
		if i < 0 {
			return text, err
		}
		at := found[i]
		if !at.alone() {
			text = cutItem(text, at.list, at.index)
			continue
		}
		text = cutItem(text, at.groups, at.groupIndex)
		if list, _, _ := descend(text, []string{"hooks", at.event}); strings.Trim(text[list.StartOffset:list.EndOffset], space+"[]") == "" {
			if text, err = JSON.remove(text, []string{"hooks", at.event}); err != nil {
				return "", err
			}
		}
	}
}
