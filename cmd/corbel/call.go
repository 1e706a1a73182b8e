package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"corbel/tools"
)

func (a *app) callCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "call TOOL [JSON]",
		Short:   "Call a tool, and print what an agent would see",
		Example: `  corbel call status '{"limit": 3}'`,
		GroupID: groupAsk,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return fmt.Errorf("call takes a tool's name and its arguments as one quoted JSON object, and got %d words", len(args))
			}
			return nil
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			for _, tool := range tools.All {
				if len(args) == 0 {
					names = append(names, cobra.CompletionWithDesc(tool.Name, tool.Summary))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.printAnswer(cmd.Context(), args[0], strings.Join(args[1:], ""))
		},
	}
}

// call returns a tool's answer to arguments in JSON. It shows the progress of indexing on a terminal.
func (a *app) call(ctx context.Context, tool, arguments string, asJSON bool) (string, error) {
	defer a.bar.clear()
	return a.client().Call(ctx, tool, []byte(arguments), asJSON, a.bar.waiting())
}

// ask is printAnswer for arguments that have yet to be made JSON.
func (a *app) ask(ctx context.Context, tool string, arguments any) error {
	var encoded strings.Builder
	if err := newEncoder(&encoded).Encode(arguments); err != nil {
		return err
	}
	return a.printAnswer(ctx, tool, encoded.String())
}

func (a *app) printAnswer(ctx context.Context, tool, arguments string) error {
	answer, err := a.call(ctx, tool, arguments, a.json)
	if err != nil {
		return err
	}
	_, err = io.WriteString(a.out, answer)
	return err
}
