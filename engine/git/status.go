package git

import (
	"context"
	"strings"
)

// Staged returns the files of git's index by path.
func (r Repo) Staged(ctx context.Context) (map[string]Entry, error) {
	out, err := r.Run(ctx, "", "ls-files", "--stage", "-z")
	entries := map[string]Entry{}
	for _, line := range SplitNUL(out) {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		entries[name] = Entry{fields[0], fields[1]}
	}
	return entries, err
}

// Dirty returns the tracked paths that differ from HEAD, staged or not.
func (r Repo) Dirty(ctx context.Context) (map[string]bool, error) { return r.status(ctx, "no") }

// Uncommitted is Dirty with the untracked files too.
func (r Repo) Uncommitted(ctx context.Context) (map[string]bool, error) { return r.status(ctx, "all") }

func (r Repo) status(ctx context.Context, untracked string) (map[string]bool, error) {
	out, err := r.Run(ctx, "", "status", "--porcelain", "-z", "--no-renames", "--untracked-files="+untracked, "--ignore-submodules=dirty")
	dirty := map[string]bool{}
	for _, line := range SplitNUL(out) {
		dirty[line[len("XY "):]] = true
	}
	return dirty, err
}
