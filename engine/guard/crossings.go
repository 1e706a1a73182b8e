package guard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/index"
	"corbel/engine/phrase"
)

// crossings reports the edits outside the boundary, to files that need care, and to what only a person may change.
func crossings(_ context.Context, in Input) ([]Finding, error) {
	set, b := in.Changes, in.Boundary
	found := Protected(set.Base, set.Head)
	var outside []string
	for _, f := range set.Files {
		for _, file := range slices.Compact([]string{cmp.Or(f.Old, f.New).Path, f.Path()}) {
			leftover := f.How == change.Added && !evidence.IsCode(&index.File{Path: file}) // of a test runner
			switch {
			case leftover || b.Allows(set.Base, file) || set.Head.File(file) != nil && b.Allows(set.Head, file):
			case b.Firm:
				found = append(found, Finding{
					Code: "outside-boundary", Action: Block, Path: file, Message: string(f.How) + " outside the boundary that a person set",
					Fix: "undo that, or ask for a wider boundary",
				}.about())
			default:
				outside = append(outside, file)
			}
		}
	}
	if outside != nil {
		found = append(found, Finding{Code: "beyond-plan", Message: "changed beyond the planned paths: " + phrase.Few(outside), Fix: "check that the task needs that"}.about())
	}
	if kinds := delicate(set); kinds != nil {
		var parts []string
		for _, kind := range kinds {
			parts = append(parts, kind.name+" ("+phrase.Few(kind.paths)+")")
		}
		found = append(found, Finding{Code: "delicate-files", Message: "changed " + strings.Join(parts, ", "), Fix: kinds[0].advice}.about())
	}
	return found, nil
}
