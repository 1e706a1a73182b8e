package worktree

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/git"
)

// Conflict is a file that a worktree and its origin have changed in ways that cannot both be kept.
type Conflict struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// The names of the sides in conflict markers and messages.
const (
	worktreeSide = "the worktree"
	originSide   = "the main checkout"
)

// step is what becomes of one file of a checkout. Its Old is the file as it is, and its New as it would be.
type step struct {
	git.Difference
	// incoming is the other side's change.
	incoming git.Difference
	// merged is set if both sides have changed it. With a conflict, New is the best that can be left for someone to resolve.
	merged   bool
	conflict string
	// mark is the file's fingerprint, and folder is set if a folder, whose files all go, stands in its place.
	mark   string
	folder bool
}

// combination is a three-way merge of differences into the files of a checkout.
type combination struct {
	into       git.Repo
	here, from string
	// before has the checkout's side of each file that the differences name.
	before string
	steps  []*step
}

// combine writes nothing but git objects. It leaves out what the checkout has already. The differences start from the tree base.
func combine(ctx context.Context, into git.Repo, here, from, base string, differences []git.Difference) (c *combination, err error) {
	c = &combination{into: into, here: here, from: from}
	var present []string
	for _, d := range differences {
		st := &step{Difference: git.Difference{Path: d.Path}, incoming: d}
		if info, _ := lstat(into, d.Path); info != nil && storable(info) {
			// The fingerprint comes first, so that a file which is saved meanwhile is not overwritten.
			if st.mark, err = into.Fingerprint(d.Path); err != nil {
				return nil, err
			}
			present = append(present, d.Path)
		}
		c.steps = append(c.steps, st)
	}
	if c.before, err = into.Freeze(ctx, base, present); err != nil {
		return nil, err
	}
	entries, err := into.Tree(ctx, c.before)
	if err != nil {
		return nil, err
	}
	for _, st := range c.steps {
		if st.mark != "" {
			st.Old = entries[st.Path]
		}
		if err := c.resolve(ctx, st); err != nil {
			return nil, err
		}
	}
	c.steps = slices.DeleteFunc(c.steps, func(st *step) bool { return st.New == st.Old && st.conflict == "" })
	c.findObstacles()
	return c, nil
}

func (c *combination) resolve(ctx context.Context, st *step) (err error) {
	var none git.Entry
	base, ours, theirs := st.incoming.Old, st.Old, st.incoming.New
	switch st.New = theirs; {
	case ours == base, ours == theirs:
		return nil
	case ours == none:
		st.conflict = c.here + " has deleted it, and " + c.from + " has changed it"
		return nil
	case theirs == none:
		st.New, st.conflict = ours, c.from+" has deleted it, and "+c.here+" has changed it"
		return nil
	case !ours.Regular() || !theirs.Regular() || base != none && !base.Regular():
		st.New, st.conflict = ours, "both have changed it, and it is or was a link"
		return nil
	}
	if st.merged = true; theirs.Mode == base.Mode {
		st.New.Mode = ours.Mode
	}
	switch {
	case theirs.ID == base.ID:
		st.New.ID = ours.ID
	case ours.ID != base.ID && ours.ID != theirs.ID:
		st.New.ID, st.conflict, err = c.mergeLines(ctx, ours.ID, base.ID, theirs.ID)
	}
	return err
}

// mergeLines returns a blob that has conflict markers where it must. base is "" for a file that both sides have added.
func (c *combination) mergeLines(ctx context.Context, ours, base, theirs string) (id, conflict string, err error) {
	blobs, err := c.into.Blobs(ctx, []string{ours, cmp.Or(base, ours), theirs})
	if err != nil {
		return "", "", err
	}
	dir, err := os.MkdirTemp("", "corbel-merge-")
	if err != nil {
		return "", "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	args := []string{"merge-file", "--diff3", "-L", c.here, "-L", "before both", "-L", c.from}
	for i, id := range []string{ours, base, theirs} {
		if isBinary(blobs[id]) {
			return ours, "both have changed it, and it is not text", nil
		}
		args = append(args, filepath.Join(dir, string(rune('a'+i))))
		if err := os.WriteFile(args[len(args)-1], []byte(blobs[id]), 0o600); err != nil {
			return "", "", err
		}
	}
	_, err = c.into.Run(ctx, "", args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && 0 < exit.ExitCode() && exit.ExitCode() < 128 { // it counts the conflicts
		if conflict = "both have changed the same lines"; base == "" {
			conflict = "both have added it"
		}
	} else if err != nil {
		return "", "", err
	}
	id, err = c.into.Run(ctx, "", "hash-object", "-w", "--no-filters", filepath.Join(dir, "a"))
	return strings.TrimSpace(id), conflict, err
}

func isBinary(blob string) bool { return strings.Contains(blob, "\x00") }

// findObstacles marks the files that could not be written, as something that stays is in their way.
func (c *combination) findObstacles() {
	going := map[string]bool{}
	for _, st := range c.steps {
		going[st.Path] = st.New == git.Entry{}
	}
	for _, st := range c.steps {
		if going[st.Path] || st.mark != "" {
			continue
		}
		info, obstacle := lstat(c.into, st.Path)
		if going[obstacle] {
			obstacle = ""
		} else if st.folder = info != nil && info.IsDir(); info != nil {
			_ = filepath.WalkDir(filepath.Join(c.into.Root, st.Path), func(name string, e fs.DirEntry, err error) error { // it returns no error
				if name = filepath.ToSlash(strings.TrimPrefix(name, c.into.Root+string(filepath.Separator))); err != nil || !e.IsDir() && !going[name] {
					obstacle = name
					return fs.SkipAll
				}
				return nil
			})
		}
		if obstacle != "" {
			st.New, st.folder, st.conflict = st.Old, false, obstacle+" is in its way in "+c.here
		}
	}
}

func (c *combination) conflicts() (all []Conflict) {
	for _, st := range c.steps {
		if st.conflict != "" {
			all = append(all, Conflict{st.Path, st.conflict})
		}
	}
	return all
}

// effect returns what writes the steps. incoming is the tree that the differences led to.
func (c *combination) effect(ctx context.Context, incoming string) (effect approval.Effect, err error) {
	to, way := &git.Restoration{Files: map[string]string{}}, git.Restoration{Files: map[string]string{}}
	var merged []git.Difference
	var folders []string
	for _, st := range c.steps {
		if st.New == st.Old {
			continue
		}
		if to.Files[st.Path] = st.mark; st.New != st.incoming.New {
			merged = append(merged, git.Difference{Path: st.Path, Old: st.incoming.New, New: st.New})
		}
		if st.folder {
			folders = append(folders, st.Path)
		} else if slices.ContainsFunc(folders, func(dir string) bool { return strings.HasPrefix(st.Path, dir+"/") }) {
			way.Files[st.Path] = st.mark
		}
	}
	if len(to.Files) == 0 {
		return effect, nil
	}
	if effect.Restore = to; folders != nil { // Restore puts no file in place of a folder
		effect.First = append(effect.First, func() error {
			err := c.into.Restore(ctx, way)
			for _, dir := range folders {
				removeEmpty(filepath.Join(c.into.Root, dir))
			}
			return err
		})
	}
	to.Tree, err = c.into.Replay(ctx, incoming, merged)
	return effect, err
}

// removeEmpty removes a folder that holds nothing but folders.
func removeEmpty(dir string) {
	entries, _ := os.ReadDir(dir) // it may have gone with its last file
	for _, e := range entries {
		if e.IsDir() {
			removeEmpty(filepath.Join(dir, e.Name()))
		}
	}
	_ = os.Remove(dir) // Restore names what is still in the way
}
