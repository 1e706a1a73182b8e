package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"corbel/engine/hook"
)

func (a *app) switchCommand(name, short, done string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, GroupID: groupSetup, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := a.client().Repo(cmd.Context())
			if err != nil {
				return err
			}
			if err := hook.SetOff(repo, name == "off"); err != nil {
				return fmt.Errorf("turn the hooks %s: %w", name, err)
			}
			return a.print(hooksResult{name}, done)
		},
	}
}

func (a *app) offCommand() *cobra.Command {
	return a.switchCommand("off", "Silence the hooks in this repository", "The hooks are off in every worktree of this repository, until `corbel on`.")
}

func (a *app) onCommand() *cobra.Command {
	return a.switchCommand("on", "Let the hooks speak again", "The hooks are on.")
}
