package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/automation"
	"corbel/engine/store"
)

// AutomationAct is the name of the deciding command for automations.
const AutomationAct = "automation"

// AutomationVerbs are its first words.
var AutomationVerbs = []string{"add", "set", "pause", "resume", "remove"}

var automationAct = Act{
	Name: AutomationAct, Words: "[NAME | add|set NAME KEY=VALUE... TASK... | pause|resume|remove NAME]",
	Summary: "List or change the runs that start on a schedule",
	prepare: prepareAutomation,
}

func prepareAutomation(ctx context.Context, c *call, tx *store.Tx, words []string) (string, approval.Effect, error) {
	if len(words) < 2 || !slices.Contains(AutomationVerbs, words[0]) || len(words) > 2 && words[0] != "add" && words[0] != "set" {
		return "", approval.Effect{}, errors.New("automation takes add or set with a name, KEY=VALUE words and a task, or pause, resume or remove with a name; see `corbel automation --help`")
	}
	verb, name := words[0], automation.Name(words[1])
	switch verb {
	case "pause":
		effect, err := automation.Pause(tx, name)
		return "pause automation " + name, effect, err
	case "remove":
		effect, err := automation.Remove(tx, name)
		return "remove automation " + name + "; its runs stay", effect, err
	case "resume":
		a, effect, err := automation.Resume(tx, c.Repo, name, time.Now())
		if err != nil {
			return "", effect, err
		}
		item := a.Item()
		if effect.Shown = quoted(item.Why); a.Due.Before(time.Now()) {
			item.Summary += "; its time has passed, so it starts at once"
		}
		return fmt.Sprintf("resume automation %s, from %s: %s", name, a.Checkout.Root, item.Summary), effect, nil
	}
	if strings.Contains(name, "=") {
		return "", approval.Effect{}, fmt.Errorf("%s takes a name first, as in `corbel automation %[1]s nightly when=@daily TASK`", verb)
	}
	given, err := automationWords(words[2:])
	if err != nil {
		return "", approval.Effect{}, err
	}
	change, err := c.automationChange(ctx, tx, name, verb == "set", given)
	if err != nil {
		return "", approval.Effect{}, err
	}
	item, effect, err := change.Prepare(tx, c.Repo, time.Now())
	if err == nil && item.Stale != "" {
		err = errors.New(item.Stale)
	}
	if effect.Shown = quoted(item.Why); item.Destructive != "" {
		effect.Shown += "It " + item.Destructive + "\n"
	}
	return item.Summary, effect, err
}

// automationWords takes KEY=VALUE from either end of some words. The rest is the task.
func automationWords(words []string) (given automationFields, err error) {
	given = automationFields{}
	take := func(word string) bool {
		key, value, isPair := strings.Cut(word, "=")
		if isPair = isPair && key != "" && !strings.ContainsFunc(key, func(r rune) bool { return r < 'a' || r > 'z' }); isPair {
			err = errors.Join(err, given.set(key, value))
		}
		return isPair
	}
	task := strings.Join(takeFromEnds(words, take), " ")
	if id, isTodo := cutTodo(task); isTodo {
		return given, errors.Join(err, given.set("todo", id))
	} else if task != "" {
		err = errors.Join(err, given.set("task", task))
	}
	return given, err
}
