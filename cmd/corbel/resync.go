package main

import "github.com/spf13/cobra"

// resyncCommand is short for `propose --from resync`.
func (a *app) resyncCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "resync [FLOW...]",
		Short:             "Propose the smallest change that lets the plan follow the code",
		GroupID:           groupAsk,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, flows []string) error {
			return a.ask(cmd.Context(), "propose", map[string]any{"from": "resync", "names": flows})
		},
	}
}
