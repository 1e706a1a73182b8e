package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "index",
		Short:   "Index the checkout, and return when every query is ready",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			indexed, err := a.client().IndexAll(cmd.Context(), a.bar.waiting())
			if a.bar.clear(); err != nil {
				return err
			}
			return a.print(indexed, fmt.Sprintf("The index of %s is current. Files: %d", indexed.Checkout, indexed.Files))
		},
	}
}
