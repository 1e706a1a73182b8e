package projects

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"corbel/engine/disk"
)

// MaxLinks is the most projects that one is linked to.
const MaxLinks = 8

// A link is a file in the state folder of each of its two projects, and holds only while both have it. So it
// needs no daemon to be read, and a new clone in the place of a linked one is a stranger.

func (p Project) linkDir() string { return filepath.Join(p.stateDir(), "links") }

func (p Project) linkTo(other Project) string {
	return filepath.Join(p.linkDir(), other.fileName())
}

// Links lists, in order of path, the projects that p has been linked to. Linked says whether each link still holds.
func (p Project) Links() (all []Project) {
	names, _ := fs.Glob(os.DirFS(p.linkDir()), "*.json") // only a bad pattern fails
	for _, name := range names {
		var other Project
		if name = filepath.Join(p.linkDir(), name); disk.ReadJSON(name, &other) == nil && p.linkTo(other) == name {
			all = append(all, other)
		}
	}
	slices.SortFunc(all, byRoot)
	return all
}

// Linked reports whether each of two projects names the other.
func Linked(a, b Project) bool {
	return disk.ReadJSON(a.linkTo(b), new(Project)) == nil && disk.ReadJSON(b.linkTo(a), new(Project)) == nil
}

// Link returns the steps that link each of some projects with every other. There are none if all are linked.
func Link(group []Project) (steps []func() error, err error) {
	for _, p := range group {
		links := p.Links()
		for _, other := range group {
			if other.CommonDir == p.CommonDir || slices.Contains(links, other) {
				continue
			}
			links = append(slices.DeleteFunc(links, func(known Project) bool { return known.CommonDir == other.CommonDir }), other)
			steps = append(steps, func() error { return writeJSON(p.linkTo(other), other) })
		}
		if len(links) > MaxLinks {
			return nil, fmt.Errorf("%s would have %d links, and the limit is %d; `corbel unlink` ends one", p.Root, len(links), MaxLinks)
		}
	}
	return steps, nil
}

// Unlink ends a link. Its end in p is enough for that, so the other project may have gone.
func Unlink(p, other Project) error {
	if err := os.Remove(p.linkTo(other)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = os.Remove(other.linkTo(p))
	return nil
}
