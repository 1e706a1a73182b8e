package main

import (
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/store"
	"corbel/tools"
)

func (a *app) repairCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "repair",
		Short:   "Check the local records, and save what is left of damaged ones",
		Long:    "Read all of the local records. If they are damaged, make a new store of all that can still be read, and keep the damaged files beside it.",
		GroupID: groupDecide,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := noAgent("repair"); err != nil {
				return err
			}
			kept, err := a.keep(cmd.Context(), tools.Keeping{Chore: tools.Repair})
			if err != nil {
				return err
			}
			return a.print(kept.Repaired, describeRepair(kept.Repaired))
		},
	}
}

func describeRepair(done store.Repaired) string {
	if done.Damage == "" {
		return "The local records are sound, so nothing was changed."
	}
	lines := []string{"The local records were damaged (" + done.Damage + "), and work again."}
	if done.Loss == "" {
		lines = append(lines, "Nothing was lost.")
	} else {
		lines = append(lines,
			"Something was lost: "+done.Loss+".",
			"A local memory, a claim, a run, a request or an event may be missing, or be as it was earlier. .corbel and hidden records are untouched.",
			"Grants and deciding in the chat are off, and automations are paused, until you allow them again.",
			"If you have a backup, `corbel restore --dry-run` shows what that would bring back.")
	}
	if done.Kept != "" {
		lines = append(lines, "The damaged files are in "+done.Kept+"; delete that when you no longer want them.")
	}
	return strings.Join(lines, "\n")
}
