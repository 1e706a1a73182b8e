package git

import (
	"context"
	"slices"
	"strings"
)

// reflogLimit is the option that says how far back a reflog is read.
const reflogLimit = "--max-count=2000"

// Move is a step of a branch from one commit to another.
type Move struct{ From, To string }

// Incoming returns, in order, the moves by which a branch took in the work of others since it was at a
// commit: pulls, merges, rebases and resets, but not its own commits. The branch "" is a detached HEAD.
// known is false if the reflog does not reach back to the commit.
func (r Repo) Incoming(ctx context.Context, branch, since string) (moves []Move, known bool, err error) {
	ref := "HEAD"
	if branch != "" {
		ref = "refs/heads/" + branch
	}
	if id, err := r.Commit(ctx, ref); id == "" {
		return nil, false, err
	}
	out, err := r.Run(ctx, "", "log", "--walk-reflogs", "--no-show-signature", reflogLimit, "--format=%H %gs", ref, "--")
	entries := slices.Collect(strings.Lines(out))
	at := slices.IndexFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, since+" ") })
	if err != nil || at < 0 {
		return nil, false, err
	}
	from := since
	for _, entry := range slices.Backward(entries[:at]) {
		to, how, _ := strings.Cut(entry, " ")
		if strings.HasPrefix(how, "reset:") { // going back over own commits brings nothing in
			if from, err = r.MergeBase(ctx, from, to); err != nil {
				return nil, false, err
			}
		}
		switch last := len(moves) - 1; {
		case from == to, from == "", isOwn(how):
		case last >= 0 && moves[last].To == from: // the steps of a rebase count as one
			moves[last].To = to
		default:
			moves = append(moves, Move{from, to})
		}
		from = to
	}
	return moves, true, nil
}

func isOwn(how string) bool {
	verb, _, _ := strings.Cut(how, ":")
	return slices.Contains([]string{"commit", "commit (amend)", "commit (initial)", "commit (cherry-pick)", "cherry-pick", "revert", "am"}, verb)
}
