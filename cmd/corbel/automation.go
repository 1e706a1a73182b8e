package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/automation"
	"corbel/tools"
)

const automationHelp = `With no words, list the automations. With a name, show one with its coming times.

  corbel automation add nightly when='0 3 * * mon-fri' executor=claude cost=2 "fix the lint findings"
  corbel automation add later when=05:00 run=k3f9x2ab
  corbel automation set nightly zone=Europe/Berlin rounds=3

Keys:
  when      a cron expression, a date with a time, or a time of day
  zone      a time zone such as Europe/Berlin; by default this machine's
  task      the work, which other words also give; or todo=ID, nodes=A,B or pending=true
  paths     other files, folders or globs that it will edit
  run       a run to continue, which is then told the task
  executor  who does the work; or profile
  rounds, time, cost
            the limits of each run
  here      true to work in this checkout, and not in a worktree`

// alsoShowAutomations makes the deciding command show automations, where its words change none.
func (a *app) alsoShowAutomations(cmd *cobra.Command) {
	act := cmd.RunE
	cmd.Long, cmd.ValidArgsFunction = cmd.Short+".\n\n"+automationHelp, completeAutomation
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		switch {
		case len(words) == 0 || len(words) == 1 && words[0] == "list":
			return a.showAutomation(cmd.Context(), automation.Every)
		case len(words) == 1 && !slices.Contains(tools.AutomationVerbs, words[0]):
			return a.showAutomation(cmd.Context(), words[0])
		}
		if err := act(cmd, words); err != nil || a.json || words[0] == "remove" {
			return err
		}
		return a.showAutomation(cmd.Context(), words[1])
	}
}

func (a *app) showAutomation(ctx context.Context, name string) error {
	return a.ask(ctx, "inspect", map[string]string{"target": automation.Prefix + automation.Name(name)})
}

func completeAutomation(_ *cobra.Command, words []string, _ string) ([]string, cobra.ShellCompDirective) {
	switch {
	case len(words) == 0:
		return tools.AutomationVerbs, cobra.ShellCompDirectiveNoFileComp
	case len(words) > 1 && (words[0] == "add" || words[0] == "set"):
		return strings.Fields(strings.Join(tools.AutomationKeys, "= ") + "="), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}
