package main

import (
	"strings"

	"github.com/spf13/cobra"

	"corbel/prompts"
)

// promptCommand prints prompts, for a client that cannot list them.
func (a *app) promptCommand() *cobra.Command {
	cmd := parentCommand(&cobra.Command{Use: "prompt", Short: "Print a prompt, to hand to an agent", GroupID: groupAsk})
	for _, p := range prompts.All {
		cmd.AddCommand(&cobra.Command{
			Use:               p.Name + " [" + strings.ToUpper(p.Argument) + "...]",
			Short:             p.Description,
			Long:              p.Description + ". This prints the request; your agent answers it.\n\n" + strings.ToUpper(p.Argument) + ": " + p.Hint,
			ValidArgsFunction: a.completeNodes,
			RunE: func(_ *cobra.Command, args []string) error {
				text := p.Render(strings.Join(args, " "))
				if a.json {
					return a.printJSON(promptResult{text})
				}
				return a.output("-", strings.TrimSuffix(text, "\n")+"\n") // the person's own words stay as they are
			},
		})
	}
	return cmd
}
