package approval

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"corbel/engine/privacy"
	"corbel/engine/store"
)

// Diff shows writes as unified diffs, each under its path.
func Diff(writes ...store.Write) string {
	var all strings.Builder
	for _, w := range writes {
		before, _ := store.Text(w.Before) // what cannot be decoded shows as far as it can
		after, _ := store.Text(w.After)
		_, hunks, _ := strings.Cut(udiff.Unified("a", "b", before, after), "+++ b\n")
		switch {
		case w.Before == nil:
			_, hunks, _ = strings.Cut(hunks, "\n")
			fmt.Fprintf(&all, "%s (new)\n%s", w.Path, hunks)
		case w.After == nil:
			_, hunks, _ = strings.Cut(hunks, "\n")
			fmt.Fprintf(&all, "%s (deleted)\n%s", w.Path, hunks)
		case hunks != "":
			fmt.Fprintf(&all, "%s\n%s", w.Path, hunks)
		}
	}
	return all.String()
}

// NeverSent returns the path of a file in a diff that a never-send pattern names, or "".
func NeverSent(gate *privacy.Gate, diff string) string {
	for line := range strings.Lines(diff) {
		if path := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(line), " (new)"), " (deleted)"); !strings.ContainsAny(line[:1], " +-@\\\n") && gate.Names(path) {
			return path
		}
	}
	return ""
}
