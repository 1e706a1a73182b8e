package worktree

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/store"
)

// ErrConflict is the cause of an error when work cannot be applied until it is merged. ErrRefused is one too.
var ErrConflict = errors.New("nothing was changed")

// Apply returns a line and the effect that writes a tree's work to the files of its origin, whose x and s are given, and hands its
// finished runs over with what they did to todos and nodes. The effect's Shown is the review, and binds all that is written.
// Nothing is staged or committed. Only a person's decision may carry the effect out; then call Applied.
func Apply(ctx context.Context, tx *store.Tx, x *index.Index, s *index.Snapshot, t *Tree) (string, approval.Effect, error) {
	if err := t.idle(tx, s.Repo); err != nil {
		return "", approval.Effect{}, err
	}
	r, err := Look(ctx, tx, x, s, t)
	if err != nil {
		return "", approval.Effect{}, err
	} else if r.Conflicts != nil {
		return "", approval.Effect{}, refuse("%w, as worktree %s has %s", ErrConflict, t.ID, r.Advice())
	}
	effect, err := r.combined.effect(ctx, r.work.Result)
	if err != nil {
		return "", effect, err
	}
	effect.Records = map[string]any{}
	if err := handBack(ctx, tx, t, s.Repo, effect.Records); err != nil || len(r.work.Files)+len(effect.Records) == 0 {
		return "apply worktree " + t.ID, approval.Effect{}, err
	}
	after := *t
	after.Seed, after.Applied, after.Conflicts, after.Written = r.work.Result, time.Now().UTC(), nil, nil
	for _, f := range r.Files {
		after.Written = append(after.Written, f.Path)
	}
	effect.Records[Prefix+t.ID], effect.Writes, effect.Shown = &after, r.declared, r.text()
	// Until the record has changed its old Seed is needed, so no pin is replaced.
	effect.First = append(effect.First, func() error {
		return errors.Join(s.Repo.Pin(ctx, t.pin("seed-"+after.Seed[:12]), after.Seed), s.Repo.Pin(ctx, t.pin("replaced"), r.combined.before))
	})
	return fmt.Sprintf("apply %s of worktree %s to this checkout; the work is %s", phrase.Count(len(r.Files), "file"), t.ID, r.Proof), effect, nil
}

// Applied keeps what an apply has just written from counting as the change of a run that is under way in the origin. "" stands for the latest.
func Applied(ctx context.Context, k run.Keeper, id string) error {
	trees, err := treesOf(ctx, k.Desk)
	if trees = slices.DeleteFunc(trees, func(t *Tree) bool { return id != "" && t.ID != id }); len(trees) == 0 {
		return err
	}
	t := slices.MaxFunc(trees, func(a, b *Tree) int { return a.Applied.Compare(b.Applied) })
	return k.Edited(ctx, "worktree:"+t.ID, t.Written)
}

// Advice lists the conflicts, and says how to resolve them.
func (r *Review) Advice() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s:\n", phrase.Count(len(r.Conflicts), "conflict"))
	for _, c := range r.Conflicts[:min(maxListed, len(r.Conflicts))] {
		fmt.Fprintf(&b, "  %s: %s\n", c.Path, c.Why)
	}
	if more := len(r.Conflicts) - maxListed; more > 0 {
		fmt.Fprintf(&b, "  and %d more\n", more)
	}
	fmt.Fprintf(&b, "Both sides are kept. Tell your agent: use the merger subagent on worktree %s.\n", r.Tree.ID)
	fmt.Fprintf(&b, "Or run `corbel worktree merge %s`, and resolve them yourself in %s. Then apply it", r.Tree.ID, r.Tree.Path)
	return b.String()
}

const maxListed = 20

func (r *Review) text() string {
	var b strings.Builder
	for _, g := range r.Groups {
		fmt.Fprintf(&b, "\n== %s: %s\n", g.Heading(), phrase.Count(len(g.Files), "file"))
		for _, f := range g.Files {
			fmt.Fprintf(&b, "%s\n%s", f.Heading(), f.Diff)
		}
	}
	if r.Stranded != nil {
		fmt.Fprintf(&b, "\nNot applied, being never-send, over %d MiB or a repository; copy them yourself from %s:\n  %s\n",
			MaxFileSize>>20, r.Tree.Path, strings.Join(r.Stranded, "\n  "))
	}
	fmt.Fprintf(&b, "\nAs git trees: %.12s into %.12s\n", r.work.Result, r.combined.before)
	return b.String()
}
