package evidence

import (
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/script"
	"corbel/engine/store"
)

// Reformatted carries the proofs of treeBefore over to the tree of s, if command is the configured formatter.
func Reformatted(tx *store.Tx, s *index.Snapshot, command, treeBefore string) error {
	if treeBefore == Tree(s) || !isFormatter(s, command) {
		return nil
	}
	proofs, err := stored(tx, s)
	if records := carry(s, proofs, treeBefore); err == nil && len(records) > 0 {
		return tx.Put(records)
	}
	return err
}

// isFormatter reports whether a line does nothing but run configured formatters, on whichever paths.
func isFormatter(s *index.Snapshot, line string) bool {
	var known []string
	bare := func(step script.Step) string {
		step.Argv = append(step.Argv[:1:1], slices.DeleteFunc(slices.Clone(step.Argv[1:]), func(word string) bool {
			name := script.Resolve(s, step.Dir, strings.TrimSuffix(word, "..."))
			return word == filesWord || word == "--" || strings.Contains(word, "*") || s.File(name) != nil || s.IsDir(name) && (strings.ContainsAny(word, "./") || !has("fmt format run", word))
		})...)
		step.Dir = "."
		return canonical(step)
	}
	for _, formatter := range s.Settings.Commands.Format {
		if formatter == strings.TrimSpace(line) {
			return true
		}
		for _, step := range script.Read(s, formatter).Own() {
			known = append(known, bare(step))
		}
	}
	if known == nil {
		return false
	}
	r := script.Read(s, line)
	return r.Plain && len(r.Steps) > 0 && !slices.ContainsFunc(r.Own(), func(step script.Step) bool { return !slices.Contains(known, bare(step)) })
}
