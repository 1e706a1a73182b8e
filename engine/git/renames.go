package git

import (
	"context"
	"slices"
)

// renameOptions make a diff list renames alone. Past the limit on files, only those with no edit are found.
var renameOptions = []string{"-z", "-M", "-l5000", "--name-status", "--diff-filter=R", "--end-of-options"}

// Renames returns the new path of each file that was renamed between two revisions.
func (r Repo) Renames(ctx context.Context, from, to string) (map[string]string, error) {
	return r.renames(ctx, append(append([]string{"diff-tree", "-r"}, renameOptions...), from, to, "--"))
}

// StagedRenames is Renames from a commit to git's index.
func (r Repo) StagedRenames(ctx context.Context, from string) (map[string]string, error) {
	return r.renames(ctx, append(append([]string{"diff-index", "--cached"}, renameOptions...), from, "--"))
}

func (r Repo) renames(ctx context.Context, args []string) (map[string]string, error) {
	// Git loads whole files to compare them. One may be too large, or be absent from a partial clone, and an exact match needs no content.
	out, err := r.runWith(ctx, nil, []string{"GIT_ALLOC_LIMIT=256m"}, "", args...)
	if err != nil && ctx.Err() == nil {
		args[slices.Index(args, "-M")] = "-M100%"
		out, err = r.Run(ctx, "", args...)
	}
	renames := map[string]string{}
	for fields := SplitNUL(out); len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]] = fields[2]
	}
	return renames, err
}
