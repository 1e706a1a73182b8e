package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"corbel/integrations/setup"
)

// describeSetup words the report of init or uninstall, with idle for one without changes.
func describeSetup(site *setup.Site, report setup.Report, dryRun bool, idle string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	switch {
	case len(report.Changes) == 0:
		fmt.Fprintln(w, idle)
	case dryRun:
		fmt.Fprintln(w, "This is a dry run. These files would be:")
	default:
		fmt.Fprintln(w, "Settings:")
	}
	for _, change := range report.Changes {
		parts := change.Added
		if change.Action == "deleted" {
			parts = []string{"it held only " + strings.Join(change.Removed, " and ")}
		} else if len(change.Removed) > 0 {
			parts = append(parts, "without "+strings.Join(change.Removed, " and "))
		}
		fmt.Fprintf(w, "  %s\t%s\t%s\n", change.Action, shortPath(site, change.Path), strings.Join(parts, "; "))
	}
	if report.Backups != "" && len(report.Changes) > 0 {
		fmt.Fprintf(w, "Backups are in %s.\n", shortPath(site, report.Backups))
	}
	if len(report.Remains) > 0 {
		fmt.Fprintln(w, "\nWhat remains:")
	}
	for _, remnant := range report.Remains {
		fmt.Fprintf(w, "  %s\t%s\n", shortPath(site, remnant.Path), remnant.Why)
	}
	if len(report.Next) > 0 {
		fmt.Fprintln(w, "\nNext:\n  "+strings.Join(report.Next, "\n  "))
	}
	_ = w.Flush() // a strings.Builder takes everything
	return strings.TrimSuffix(text.String(), "\n")
}

// shortPath spells a path from the checkout or from the home folder, if it is in one.
func shortPath(site *setup.Site, path string) string {
	if name, err := filepath.Rel(site.Root, path); err == nil && filepath.IsLocal(name) {
		return name
	}
	if name, err := filepath.Rel(site.Home, path); err == nil && filepath.IsLocal(name) {
		return filepath.Join("~", name)
	}
	return path
}
