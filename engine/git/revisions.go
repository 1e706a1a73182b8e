package git

import (
	"context"
	"strconv"
	"time"
)

// Commit returns the id of the commit that a revision names, or "" if there is none.
func (r Repo) Commit(ctx context.Context, revision string) (string, error) {
	return r.lookUp(ctx, "", "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
}

// MergeBase returns the best common ancestor of two commit ids, or "" if there is none.
func (r Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	return r.lookUp(ctx, "", "merge-base", "--end-of-options", a, b)
}

// CommitAt returns the latest commit up to head that had been made at a time, or "" if there is none.
func (r Repo) CommitAt(ctx context.Context, head string, at time.Time) (string, error) {
	return r.lookUp(ctx, "", "rev-list", "-1", "--first-parent", "--min-age="+strconv.FormatInt(at.Unix(), 10), "--end-of-options", head, "--")
}
