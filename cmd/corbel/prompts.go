package main

import (
	"strings"

	"github.com/spf13/cobra"

	"corbel/prompts"
)

// promptCommand prints a prompt, for a client that cannot list them.
func (a *app) promptCommand(p prompts.Prompt) *cobra.Command {
	return &cobra.Command{
		Use:               p.Name + " [" + strings.ToUpper(p.Argument) + "...]",
		Short:             "Print the " + p.Name + " prompt, to hand to an agent",
		Long:              p.Description + ". This prints the request; your agent answers it.\n\n" + strings.ToUpper(p.Argument) + ": " + p.Hint,
		GroupID:           groupAsk,
		ValidArgsFunction: a.completeNodes,
		RunE: func(_ *cobra.Command, args []string) error {
			text := p.Render(strings.Join(args, " "))
			return a.print(map[string]string{"prompt": text}, strings.TrimSuffix(text, "\n"))
		},
	}
}
