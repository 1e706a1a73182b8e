package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/shelf"
	"corbel/tools"
)

// look shows a person what no agent may see.
func (a *app) look(ctx context.Context, command string, look tools.Look) (*person, *tools.Sight, error) {
	p, err := a.person(command)
	if err != nil {
		return nil, nil, err
	}
	docket, err := a.deciding(ctx, tools.Deciding{Look: &look})
	if err == nil && docket.Sight == nil {
		err = fmt.Errorf("the daemon cannot do %q; run `corbel daemon stop` and try again", command)
	}
	return p, docket.Sight, err
}

// alsoShowRecords makes the deciding command visibility show records, where its words change none.
func (a *app) alsoShowRecords(cmd *cobra.Command) {
	cmd.Example = "  corbel visibility\n  corbel visibility memory:k3f9x2ab private\n  corbel visibility new human-only memory \"The staging host is rebuilt on Mondays.\""
	cmd.ValidArgsFunction = func(_ *cobra.Command, words []string, _ string) (offers []string, _ cobra.ShellCompDirective) {
		for _, level := range shelf.Visibilities {
			if len(words) == 1 {
				offers = append(offers, string(level))
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if len(words) > 1 || len(words) == 1 && words[0] == "new" {
			return a.act(cmd.Context(), tools.Visibility, words)
		}
		p, sight, err := a.look(cmd.Context(), tools.Visibility, tools.Look{Record: strings.Join(words, "")})
		if err != nil {
			return err
		} else if a.json {
			return a.printJSON(sight)
		}
		p.showRecords(sight, len(words) == 1)
		return nil
	}
}

func (p *person) showRecords(sight *tools.Sight, inFull bool) {
	var rows [][]string
	for _, r := range sight.Records {
		if rows = append(rows, []string{r.Name, string(r.Visibility), r.Headline}); inFull {
			p.say("%s is %s, and is kept in %s.\n\n%s", r.Name, r.Visibility, cmp.Or(r.Path, "the local records"), r.Words)
			return
		}
	}
	if rows == nil {
		p.say("No todo or memory is pinned or hidden.")
	} else {
		p.table(rows)
	}
	for _, problem := range sight.Problems {
		p.say("Problem: %v", problem)
	}
	p.say("Hidden records are files in %s.", sight.Folder)
}
