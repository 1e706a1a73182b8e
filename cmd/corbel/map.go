package main

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"corbel/tools"
)

// addSave gives the map command its flag --save, which the tool does not have.
func (a *app) addSave(cmd *cobra.Command) {
	save, show := cmd.Flags().Bool("save", false, "Write a file in .corbel for each node that has none, instead of showing the map."), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*save {
			return show(cmd, args)
		}
		narrowed := len(args) > 0
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { narrowed = narrowed || flag.Changed && flag.Name != "save" })
		if narrowed {
			return errors.New("--save writes the whole map, and takes no node and no other flag of map")
		}
		return a.printAnswer(cmd.Context(), tools.SaveMap.Name, "{}")
	}
}
