package tools

import (
	"context"
	"errors"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/store"
	"corbel/engine/worktree"
)

// Worktrees is what `corbel worktree` calls. It is not in the list that a client gets.
var Worktrees = Tool{
	Name:        "worktree",
	Summary:     "List, review, merge and clean the worktrees of runs",
	Description: "The worktrees that runs work in. A person brings one's work over with `corbel apply`, or drops it with `corbel discard`.",
	Actions: []Action{
		{"list", "List them, with their runs and unapplied files", "", nil},
		{"diff", "Show what applying one would change, by feature", "id", []string{"paths"}},
		{"merge", "Bring the main checkout's changes into one, to resolve conflicts there", "id", nil},
		{"clean", "Remove those that hold nothing unapplied", "", nil},
	},
	handler: handle(worktreeStep),
}

type worktreeInput struct {
	Action string     `json:"action"`
	ID     string     `json:"id,omitempty" jsonschema_description:"The id of a worktree or of its run. Default: the only one."`
	Paths  stringList `json:"paths,omitempty" jsonschema_description:"Show the lines of these files and folders alone."`
	Where
}

var applyAct = Act{
	Name: "apply", Words: "[RUN]", Summary: "Review a worktree's work by feature, and write it to this checkout",
	prepare: worktreeAct(func(ctx context.Context, c *call, tx *store.Tx, t *worktree.Tree) (string, approval.Effect, error) {
		return worktree.Apply(ctx, tx, c.workspace.Index, c.Snapshot, t)
	}),
	finish: func(ctx context.Context, c *call, _ []string, _ time.Time) error {
		return worktree.Applied(ctx, c.runs(), "")
	},
}

var discardAct = Act{
	Name: "discard", Words: "[RUN]", Summary: "Remove a worktree, with the work that nobody has applied",
	prepare: worktreeAct(func(ctx context.Context, c *call, tx *store.Tx, t *worktree.Tree) (string, approval.Effect, error) {
		return worktree.Discard(ctx, tx, c.Snapshot, t)
	}),
}

func worktreeAct(prepare func(context.Context, *call, *store.Tx, *worktree.Tree) (string, approval.Effect, error)) func(context.Context, *call, *store.Tx, []string) (string, approval.Effect, error) {
	return func(ctx context.Context, c *call, tx *store.Tx, words []string) (line string, effect approval.Effect, err error) {
		if len(words) > 1 {
			return "", effect, errors.New("name one run or worktree at a time")
		}
		t, err := worktree.Find(tx, c.Repo, strings.Join(words, ""))
		if err == nil {
			line, effect, err = prepare(ctx, c, tx, t)
		}
		return line, effect, worktreeError(err)
	}
}

func worktreeStep(ctx context.Context, c *call, in worktreeInput) (a answer, err error) {
	switch in.Action {
	case "list":
		a, err = c.listWorktrees(ctx)
	case "clean":
		var done []worktree.Cleaned
		done, err = worktree.Clean(ctx, c.desk(), c.Snapshot, 0)
		a = cleanedWorktrees{nonNil(done)}
	default:
		a, err = c.onWorktree(ctx, in)
	}
	return a, worktreeError(err)
}

// onWorktree answers from the worktree's origin, wherever it is asked.
func (c *call) onWorktree(ctx context.Context, in worktreeInput) (a answer, err error) {
	var t *worktree.Tree
	if err := c.desk().View(ctx, func(tx *store.Tx) (err error) {
		t, err = worktree.Find(tx, c.Repo, in.ID)
		return err
	}); err != nil {
		return nil, err
	}
	if origin, err := git.Discover(ctx, t.Origin); err == nil && origin != c.Repo && origin.CommonDir == c.Repo.CommonDir {
		if err := c.moveTo(ctx, origin); err != nil {
			return nil, err
		}
	}
	if in.Action == "merge" {
		m, err := worktree.Merge(ctx, c.desk(), c.Snapshot, t.ID)
		return mergedWorktree{t.ID, t.Path, m.Files, nonNil(m.Conflicts)}, err
	}
	err = c.desk().View(ctx, func(tx *store.Tx) error {
		r, err := worktree.Look(ctx, tx, c.workspace.Index, c.Snapshot, t)
		if err == nil {
			a = c.describeReview(r, in.Paths)
		}
		return err
	})
	return a, err
}
