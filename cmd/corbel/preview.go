package main

import (
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/audit"
	"corbel/tools"
)

func (a *app) previewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "preview [TASK...]", Short: "Show what a pack would send, and why each item is in or out", GroupID: groupDecide, ValidArgsFunction: cobra.NoFileCompletions}
	var ask audit.Ask
	cmd.Flags().StringArrayVar(&ask.Targets, "targets", nil, "paths, symbols or nodes to start from, as for context")
	cmd.Flags().IntVar(&ask.Limit, "limit", 0, "most files, and most tests; default 10")
	cmd.Flags().IntVar(&ask.Budget, "budget", 0, "most tokens of text; default 3000")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		ask.Task = strings.Join(words, " ")
		p, sight, err := a.look(cmd.Context(), "preview", tools.Look{Preview: &ask})
		if err != nil {
			return err
		} else if a.json {
			return a.printJSON(sight.Preview)
		}
		p.say("%s\nThat is the whole pack, of about %d tokens. Nothing was sent.", sight.Preview.Text, sight.Preview.Tokens)
		for i, item := range sight.Preview.Items {
			if i == 0 || item.In != sight.Preview.Items[i-1].In {
				p.say("%s", map[bool]string{true: "\nIn:", false: "\nOut:"}[item.In])
			}
			name := item.Name
			if count, more := strings.CutSuffix(name, " more"); more && strings.Trim(count, "0123456789") == "" { // the rest of a list
				name += " of the kind " + item.Kind
			} else if !strings.HasPrefix(name, item.Kind+":") {
				name = item.Kind + " " + name
			}
			if item.Title != "" {
				name += " (" + item.Title + ")"
			}
			p.say("  %s: %s", name, item.Reason)
		}
		return nil
	}
	return cmd
}
