package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"corbel/tools"
)

func (a *app) agentsMDCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   tools.AgentsMD.Name,
		Short: "Write a section of AGENTS.md, an onboarding document and a module map",
		Long: "Write a section of AGENTS.md, an onboarding document and a module map, from the map, the rules and the commands.\n" +
			"Only the text between corbel's markers changes, and only files that git tracks are described.",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
	}
	check := cmd.Flags().Bool("check", false, "write nothing; show what is out of date, and exit with 1 if anything is")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		answer, err := a.call(cmd.Context(), tools.AgentsMD.Name, fmt.Sprintf(`{"check": %t}`, *check), true)
		if err != nil {
			return err
		}
		var guides tools.Guides
		if err := json.Unmarshal([]byte(answer), &guides); err != nil {
			return err
		}
		if !a.json {
			answer = guides.Text()
		}
		if err := a.output("-", answer); err != nil || guides.OK {
			return err
		}
		return quietExit(exitRefused)
	}
	return cmd
}
