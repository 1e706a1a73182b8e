package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"corbel/tools"
)

func (a *app) actCommand(act tools.Act) *cobra.Command {
	cmd := &cobra.Command{
		Use:               strings.TrimSpace(act.Name + " " + act.Words),
		Short:             act.Summary,
		GroupID:           groupDecide,
		ValidArgsFunction: a.completeAct(act),
		RunE:              func(cmd *cobra.Command, words []string) error { return a.act(cmd.Context(), act.Name, words) },
	}
	switch act.Name {
	case tools.TrashAct:
		a.alsoShowTrash(cmd)
	case tools.Visibility:
		a.alsoShowRecords(cmd)
	case tools.AutomationAct:
		a.alsoShowAutomations(cmd)
	}
	return cmd
}

func (a *app) completeAct(act tools.Act) cobra.CompletionFunc {
	return func(cmd *cobra.Command, words []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		if strings.HasSuffix(act.Name, "link") {
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		if len(words) == 0 && act.Words == "NODE" {
			offers, _ = a.completeNodes(cmd, words, typed)
		} else if len(words) == 0 && strings.Contains(act.Words, "|") && act.Words == strings.ToLower(act.Words) {
			offers = strings.Split(act.Words, "|")
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

// act shows what one of tools.Acts would do, and does it if the person agrees.
func (a *app) act(ctx context.Context, name string, words []string) error {
	p, err := a.person(name)
	if err != nil {
		return err
	}
	for {
		shown, err := a.deciding(ctx, tools.Deciding{Act: name, Words: words})
		if err != nil {
			return err
		}
		r := shown.Requests[0]
		if len(r.Items) == 0 {
			return a.print(actResult{}, "There is nothing to change.")
		}
		p.say("This will %s.", r.Title)
		p.showDiff(r.Items[0].Diff)
		if err := p.confirm("Go ahead?"); err != nil {
			return err
		}
		done, err := a.deciding(ctx, tools.Deciding{Act: name, Words: words, Hash: r.Hash()})
		switch {
		case err != nil:
			return err
		case done.Made != "":
			return a.print(actResult{true, done.Made}, "Saved "+done.Made+".")
		case !done.Changed:
			return a.print(actResult{Changed: true}, "Done.")
		}
		p.say("\nSomething changed while you were reading, so here it is again.")
	}
}

func (a *app) deciding(ctx context.Context, step tools.Deciding) (tools.Docket, error) {
	defer a.bar.clear()
	waiting := a.bar.waiting()
	if step.Decision != nil || step.Hash != "" { // the index is ready, and a bar would speak of it
		waiting.Report = nil
	}
	return a.client().Decide(ctx, "", step, waiting)
}
