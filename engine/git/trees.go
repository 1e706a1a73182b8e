package git

import (
	"context"
	"slices"
	"strings"
)

// Entry is a file of a commit.
type Entry struct {
	Mode, ID string
}

// The modes of entries that are not regular files.
const (
	ModeLink      = "120000"
	ModeSubmodule = "160000"
)

// Regular reports whether the entry is an ordinary file.
func (e Entry) Regular() bool { return strings.HasPrefix(e.Mode, "100") }

// Tree returns a commit's files by path. For the commit "" there are none.
func (r Repo) Tree(ctx context.Context, commit string) (map[string]Entry, error) {
	tree := map[string]Entry{}
	if commit == "" {
		return tree, nil
	}
	out, err := r.Run(ctx, "", "ls-tree", "-r", "-z", "--end-of-options", commit)
	for _, line := range SplitNUL(out) {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		tree[name] = Entry{fields[0], fields[2]}
	}
	return tree, err
}

// Has reports whether a revision has a file or a folder.
func (r Repo) Has(ctx context.Context, revision, name string) (bool, error) {
	id, err := r.lookUp(ctx, "", "rev-parse", "--quiet", "--verify", "--end-of-options", revision+":"+name)
	return id != "", err
}

// Difference is a file that two trees do not share. The Entry of a tree that lacks it is zero.
type Difference struct {
	Path     string
	Old, New Entry
}

// Differences compares two trees or commits, in order of path.
func (r Repo) Differences(ctx context.Context, from, to string) (all []Difference, err error) {
	out, err := r.Run(ctx, "", "diff-tree", "-r", "-z", "--no-renames", "--end-of-options", from, to)
	entry := func(mode, id string) Entry {
		if strings.Trim(id, "0") == "" {
			return Entry{}
		}
		return Entry{mode, id}
	}
	for pair := range slices.Chunk(SplitNUL(out), 2) {
		f := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		all = append(all, Difference{pair[1], entry(f[0], f[2]), entry(f[1], f[3])})
	}
	return all, err
}
