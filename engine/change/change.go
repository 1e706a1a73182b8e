// Package change compares two states of a repository, file by file and symbol by symbol.
package change

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"corbel/engine/git"
	"corbel/engine/index"
)

const (
	// Uncommitted names the changes of the working tree since HEAD, untracked files included.
	Uncommitted = "diff"
	// WorkingTree stands for the working tree at the end of a range.
	WorkingTree = "WORKTREE"
)

// IsSpec reports whether a word has the form that Open takes.
func IsSpec(word string) bool {
	base, head, _ := cutRange(word)
	inPath := strings.HasSuffix(base, "/") || strings.HasPrefix(head, "/")
	return word == Uncommitted || strings.Contains(word, "..") && strings.Trim(word, ".") != "" && !inPath && !strings.ContainsAny(word, " \t\n")
}

func cutRange(spec string) (base, head string, fromFork bool) {
	if base, head, fromFork = strings.Cut(spec, "..."); !fromFork {
		base, head, _ = strings.Cut(spec, "..")
	}
	return base, head, fromFork
}

// Set is what differs between two snapshots.
type Set struct {
	// Name is the spec that the set was opened by.
	Name       string
	Base, Head *index.Snapshot
	// Files is sorted by path.
	Files []*File

	// byOldPath has the files that Base had.
	byOldPath map[string]*File
}

// Open returns the changes that spec names: Uncommitted, or BASE...HEAD or BASE..HEAD
// as git diff reads them. now is the snapshot of the working tree, which is not touched.
func Open(ctx context.Context, x *index.Index, now *index.Snapshot, spec string) (*Set, error) {
	base, head, err := commitsOf(ctx, now.Repo, spec)
	if err != nil {
		return nil, err
	}
	before, err := x.At(ctx, now, base)
	if err == nil && head != WorkingTree {
		now, err = x.At(ctx, now, head)
	}
	if err != nil {
		return nil, err
	}
	return Between(ctx, spec, before, now)
}

// Between returns the changes from one snapshot to another.
func Between(ctx context.Context, name string, base, head *index.Snapshot) (*Set, error) {
	set := &Set{Name: name, Base: base, Head: head}
	return set, set.compare(ctx)
}

// commitsOf returns the ids of the two ends. base is "" before the first commit, and head may be WorkingTree.
func commitsOf(ctx context.Context, repo git.Repo, spec string) (base, head string, err error) {
	if spec == Uncommitted {
		base, err = repo.Commit(ctx, "HEAD")
		return base, WorkingTree, err
	}
	baseName, headName, fromFork := cutRange(spec)
	if base, err = commitOf(ctx, repo, baseName); err != nil {
		return "", "", err
	}
	toWorkingTree := headName == WorkingTree
	if toWorkingTree {
		headName = "HEAD"
	}
	if head, err = commitOf(ctx, repo, headName); err != nil {
		return "", "", err
	}
	if fromFork {
		if base, err = repo.MergeBase(ctx, base, head); err == nil && base == "" {
			err = fmt.Errorf("the ends of %s have no common ancestor here; in a shallow clone run `git fetch --unshallow`, or compare them directly with two dots", spec)
		}
	}
	if toWorkingTree {
		head = WorkingTree
	}
	return base, head, err
}

func commitOf(ctx context.Context, repo git.Repo, revision string) (string, error) {
	revision = cmp.Or(revision, "HEAD")
	id, err := repo.Commit(ctx, revision)
	if id == "" {
		return "", NoCommit(ctx, repo, revision, "a range looks like main...HEAD, HEAD~3..HEAD or main..."+WorkingTree)
	}
	return id, err
}

// NoCommit is the error for a revision that was not found. advice is for a clone that has all of its history.
func NoCommit(ctx context.Context, repo git.Repo, revision, advice string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if _, err := os.Stat(filepath.Join(repo.CommonDir, "shallow")); err == nil {
		return fmt.Errorf("no commit %q in this clone, which is shallow; `git fetch --unshallow` brings the rest of its history, and another branch must be fetched by name", revision)
	}
	return fmt.Errorf("no commit %q in this clone; %s", revision, advice)
}
