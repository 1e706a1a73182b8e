package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"corbel/engine/git"
	"corbel/engine/store"
)

func (a *app) migrateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "migrate",
		Short:   "Raise " + store.Dir + " to the newest format; there is only one so far",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := git.Discover(cmd.Context(), a.dir)
			if err != nil {
				return err
			}
			root, err := os.OpenRoot(repo.Root)
			if err != nil {
				return err
			}
			defer root.Close()
			if _, err := store.LoadSettings(root); err != nil { // this refuses a newer format
				return err
			}
			return a.print(migrateResult{Format: store.Format},
				fmt.Sprintf("Nothing to migrate: the project has format %d, which is the newest that this corbel knows.", store.Format))
		},
	}
}
