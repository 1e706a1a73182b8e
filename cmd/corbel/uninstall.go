package main

import (
	"context"

	"github.com/spf13/cobra"

	"corbel/engine/backup"
	"corbel/engine/projects"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/integrations"
	"corbel/integrations/setup"
)

// uninstallResult is what uninstall prints under --json.
type uninstallResult struct {
	Checkout string `json:"checkout"`
	DryRun   bool   `json:"dry_run"`
	// Stopped is set if a daemon was running.
	Stopped bool `json:"daemon_stopped"`
	setup.Report
}

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Undo init and stop the daemon, keeping .corbel/",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "say what would change, and write nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return a.uninstall(cmd.Context(), *dryRun) }
	return cmd
}

func (a *app) uninstall(ctx context.Context, dryRun bool) error {
	site, err := a.site(ctx)
	if err != nil {
		return err
	}
	result := uninstallResult{Checkout: site.Root, DryRun: dryRun}
	if result.Report, err = site.Uninstall(ctx, integrations.Clients(), dryRun); err != nil {
		return err
	}
	daemon, news := a.client().StopDaemon, "Stopped the daemon.\n"
	if dryRun {
		daemon, news = a.client().FindDaemon, "Would stop the daemon.\n"
	}
	running, err := daemon(ctx)
	if err != nil {
		return err
	}
	hidden, _ := shelf.HiddenDir(ctx, site.Repo) // a folder that cannot be told is not listed
	backups, _ := backup.Folder(ctx, site.Repo)
	if !dryRun {
		if err := projects.Forget(site.Repo); err != nil {
			return err
		}
	}
	if result.Stopped = running != nil; !result.Stopped {
		news = ""
	}
	for _, kept := range []setup.Remnant{
		{Path: site.File(store.Dir), Why: "what your project has declared"},
		{Path: site.StateDir(), Why: "the index and local records"},
		{Path: hidden, Why: "your hidden todos and memories"},
		{Path: backups, Why: "your backups"},
		{Path: site.Program, Why: "this program"},
	} {
		if setup.Exists(kept.Path) {
			result.Remains = append(result.Remains, kept)
		}
	}
	return a.print(result, news+describeSetup(site, result.Report, dryRun, "There are no settings to remove."))
}
