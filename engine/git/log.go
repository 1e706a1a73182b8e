package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// logOptions keep a user's settings from changing what git log prints.
var logOptions = []string{"log", "--no-renames", "--no-follow", "--no-show-signature", "--no-color", "--root"}

// Removals returns the latest commits up to head, and after since unless that is "", that removed or renamed
// a file at or under a path. The first commit of a shallow clone is never one of them.
func (r Repo) Removals(ctx context.Context, since, head, name string, most int) ([]string, error) {
	if since != "" {
		head = since + ".." + head
	}
	out, err := r.Run(ctx, "", append(slices.Clip(logOptions),
		"--format=%x00%H", "--diff-filter=D", "--name-only", "-z", "-n", strconv.Itoa(most), "--end-of-options", head, "--", ":(literal)"+name)...)
	var commits []string
	for _, entry := range logEntries(out) {
		commits = append(commits, entry.header)
	}
	return commits, err
}

// Change is a commit that changed a file.
type Change struct {
	// Parent is empty for a first commit.
	Commit, Parent string
}

// LastChanges returns, for each file that is or was under a folder, the latest commit up to head that changed it.
func (r Repo) LastChanges(ctx context.Context, head, dir string) (map[string]Change, error) {
	out, err := r.Run(ctx, "", append(slices.Clip(logOptions),
		"--format=%x00%H %P", "--name-only", "-z", "--end-of-options", head, "--", ":(literal)"+dir)...)
	changes := map[string]Change{}
	for _, entry := range logEntries(out) {
		ids := append(strings.Fields(entry.header), "")
		for _, name := range entry.paths {
			if _, known := changes[name]; !known {
				changes[name] = Change{ids[0], ids[1]}
			}
		}
	}
	return changes, err
}

type logEntry struct {
	header string
	paths  []string
}

// logEntries reads a log whose format starts with a NUL, so that an empty field comes before each header.
func logEntries(out string) (entries []logEntry) {
	fields := strings.Split(out, "\x00")
	for i := 1; i < len(fields); i++ {
		switch {
		case fields[i] == "":
		case fields[i-1] == "":
			entries = append(entries, logEntry{header: fields[i]})
		case entries != nil:
			last := &entries[len(entries)-1]
			if last.paths == nil { // a line break parts the header from the first
				fields[i] = strings.TrimPrefix(fields[i], "\n")
			}
			last.paths = append(last.paths, fields[i])
		}
	}
	return entries
}
