package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"corbel/engine/backup"
	"corbel/tools"
)

// shownTime is how a time is shown to a person.
const shownTime = "2006-01-02 15:04"

func (a *app) keep(ctx context.Context, keeping tools.Keeping) (tools.Kept, error) {
	defer a.bar.clear()
	waiting := a.bar.waiting()
	if keeping.Hash != "" { // the index is ready, and a bar would speak of it
		waiting.Report = nil
	}
	return a.client().Keep(ctx, keeping, waiting)
}

// backupFile returns the absolute path that a command's one word names, or "" without it. It keeps the slash that marks a folder.
func (a *app) backupFile(words []string) (string, error) {
	if len(words) == 0 {
		return "", nil
	}
	name, err := a.absolute(words[0])
	if strings.HasSuffix(words[0], "/") {
		name += "/"
	}
	return name, err
}

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup [FILE]",
		Short:   "Save all records, local and hidden ones too, in one zip file",
		Long:    "Save .corbel, the local records and the hidden ones in one zip file, outside the checkout. Given a folder, it makes a new file there; given nothing, in your state folder.",
		GroupID: groupDecide,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			if err := noAgent("backup"); err != nil {
				return err
			}
			file, err := a.backupFile(words)
			if err != nil {
				return err
			}
			kept, err := a.keep(cmd.Context(), tools.Keeping{Chore: tools.BackUp, File: file})
			if err != nil {
				return err
			}
			text := fmt.Sprintf("Saved %s\nIt has .corbel, the local records and any hidden ones, and is not encrypted.", kept.Saved.File)
			for _, name := range kept.Saved.Skipped {
				text += "\nLeft out, as it is no plain file: " + name
			}
			return a.print(kept.Saved, text)
		},
	}
}

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore [FILE]",
		Short:   "Bring the records back from a backup",
		Long:    "Show what a backup would change, and restore it if you agree. Given a folder, it takes the latest there; given nothing, the latest in your state folder.",
		GroupID: groupDecide,
		Args:    cobra.MaximumNArgs(1),
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "check the backup and say what would change")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		file, err := a.backupFile(words)
		if err != nil {
			return err
		} else if !*dryRun {
			return a.restore(cmd.Context(), file)
		} else if err := noAgent("restore"); err != nil {
			return err
		}
		shown, err := a.keep(cmd.Context(), tools.Keeping{Chore: tools.Restore, File: file})
		if err != nil {
			return err
		}
		return a.print(shown.Plan, describeRestore(shown.Plan))
	}
	return cmd
}

func (a *app) restore(ctx context.Context, file string) error {
	p, err := a.person("restore")
	if err != nil {
		return err
	}
	for {
		shown, err := a.keep(ctx, tools.Keeping{Chore: tools.Restore, File: file})
		if err != nil {
			return err
		}
		p.say("%s", describeRestore(shown.Plan))
		if err := p.confirm("Go ahead?"); err != nil {
			return err
		}
		done, err := a.keep(ctx, tools.Keeping{Chore: tools.Restore, File: shown.Plan.File, Hash: shown.Plan.Hash})
		if err != nil {
			return err
		} else if !done.Changed {
			text := "Restored. What was there before is in " + done.Plan.Before
			if done.Plan.Unpinned != nil {
				text += "\nSome runs cannot be compared or rolled back, as this clone lacks their commits; fetch those, and restore again."
			}
			return a.print(done.Plan, text)
		}
		p.say("\nSomething changed while you were reading, so here it is again.")
	}
}

func describeRestore(plan backup.Plan) string {
	lines := []string{plan.File, fmt.Sprintf("was made at %s in %s.", plan.Manifest.Made.Local().Format(shownTime), plan.Manifest.Checkout)}
	if plan.Foreign {
		lines = append(lines, "This clone lacks its commit, so it may be of ANOTHER REPOSITORY.")
	}
	lines = append(lines, "Restoring it will:")
	const most = 20
	list := func(verb string, names []string, most int) {
		for _, name := range names[:min(most, len(names))] {
			lines = append(lines, "  "+fmt.Sprintf(verb, name))
		}
		if len(names) > most {
			lines = append(lines, fmt.Sprintf("    and %d more, which --dry-run --json lists", len(names)-most))
		}
	}
	list("add %s", plan.Added, most)
	list("replace %s", plan.Replaced, most)
	list("leave %s as it is, since a commit has changed it or its record has moved", plan.Left, most)
	if plan.Hidden > 0 {
		lines = append(lines, fmt.Sprintf("  write hidden records: %d", plan.Hidden))
	}
	lines = append(lines,
		fmt.Sprintf("  write local todos and memories: %d", plan.Records["shelf"]),
		fmt.Sprintf("  put its runs (%d), requests (%d), events (%d), sessions, claims and grants in place of this clone's",
			plan.Records["run"]+plan.Records["closed-run"], plan.Records["request"]+plan.Records["closed-request"], plan.Records["event"]))
	list("let corbel %s", plan.Allows, len(plan.Allows))
	return strings.Join(append(lines, "What is there now is backed up first."), "\n")
}
