package main

import (
	"fmt"
	"io"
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
	var rows []row
	for _, change := range report.Changes {
		parts := change.Added
		switch deleted := change.Action == "deleted"; {
		case deleted && setup.Family(change.Path) != change.Path:
			parts = change.Removed
		case deleted:
			parts = []string{"it held only " + strings.Join(change.Removed, " and ")}
		case len(change.Removed) > 0:
			parts = append(parts, "without "+strings.Join(change.Removed, " and "))
		}
		rows = append(rows, row{change.Action + "\t", site.Short(change.Path), strings.Join(parts, "; ")})
	}
	printRows(w, rows)
	if report.Backups != "" && len(report.Changes) > 0 {
		fmt.Fprintf(w, "Backups are in %s.\n", site.Short(report.Backups))
	}
	if len(report.Remains) > 0 {
		fmt.Fprintln(w, "\nWhat remains:")
	}
	rows = nil
	for _, remnant := range report.Remains {
		rows = append(rows, row{"", site.Short(remnant.Path), remnant.Why})
	}
	printRows(w, rows)
	if len(report.Next) > 0 {
		fmt.Fprintln(w, "\nNext:\n  "+strings.Join(report.Next, "\n  "))
	}
	_ = w.Flush() // a strings.Builder takes everything
	return strings.TrimSuffix(text.String(), "\n")
}

type row struct{ before, path, after string }

// printRows gives one line to a run of skills or subagents of which the same is said.
func printRows(w io.Writer, rows []row) {
	family := func(r row) row { return row{r.before, setup.Family(r.path), r.after} }
	for len(rows) > 0 {
		r, n := rows[0], 1
		for n < len(rows) && family(rows[n]) == family(r) {
			n++
		}
		if n > 1 {
			r.path = fmt.Sprintf("%s (%d)", family(r).path, n)
		}
		fmt.Fprintf(w, "  %s%s\t%s\n", r.before, r.path, r.after)
		rows = rows[n:]
	}
}
