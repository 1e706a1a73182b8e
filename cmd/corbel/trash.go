package main

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"corbel/engine/shelf"
	"corbel/tools"
)

// alsoShowTrash makes the trash's deciding command list it, when it is given nothing to do.
func (a *app) alsoShowTrash(cmd *cobra.Command) {
	act := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if len(words) == 0 || len(words) == 1 && words[0] == "list" {
			return a.listTrash(cmd.Context())
		}
		return act(cmd, words)
	}
	cmd.ValidArgsFunction = func(_ *cobra.Command, words []string, _ string) (offers []string, _ cobra.ShellCompDirective) {
		if len(words) == 0 {
			offers = []string{"restore", "empty"}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

// listTrash shows hidden records only on a person's terminal.
func (a *app) listTrash(ctx context.Context) error {
	if err := noAgent(tools.TrashAct); err != nil {
		return err
	}
	_, noPerson := a.person(tools.TrashAct)
	kept, err := a.keep(ctx, tools.Keeping{Chore: tools.ListTrash, Reader: shelf.Reader(noPerson == nil)})
	if err != nil {
		return err
	} else if len(kept.Trash) == 0 {
		return a.print(trashResult{[]tools.Deleted{}}, "The trash is empty.")
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, d := range kept.Trash {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", d.Target, d.At.Local().Format(shownTime), d.Place, d.Title)
	}
	_ = table.Flush() // it writes to memory
	return a.print(trashResult{kept.Trash}, text.String()+"`corbel trash restore ID` brings one back.")
}
