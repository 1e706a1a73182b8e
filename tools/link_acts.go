package tools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/projects"
	"corbel/engine/store"
)

var linkAct = Act{
	Name: "link", Words: "PATH...", Summary: "Let search, todos and memory span this repository and others",
	prepare: func(ctx context.Context, c *call, _ *store.Tx, words []string) (string, approval.Effect, error) {
		if len(words) == 0 {
			return "", approval.Effect{}, errors.New("link takes the folders of other repositories; `corbel projects` lists those in use")
		}
		group := []projects.Project{projects.Of(c.Repo)}
		roots := []string{group[0].Root}
		for _, word := range words {
			repo, err := git.Discover(ctx, c.folder(word))
			if err != nil {
				return "", approval.Effect{}, err
			} else if repo.CommonDir == c.Repo.CommonDir {
				return "", approval.Effect{}, fmt.Errorf("%s belongs to this repository, whose worktrees need no link", word)
			}
			if p := projects.Of(repo); !slices.Contains(group, p) {
				group, roots = append(group, p), append(roots, p.Root)
			}
		}
		steps, err := projects.Link(group)
		if steps != nil { // `corbel projects` shows both ends of a link, also one that was never indexed
			for _, p := range group {
				steps = append(steps, func() error {
					return projects.Register(git.Repo{Root: p.Root, GitDir: p.CommonDir, CommonDir: p.CommonDir})
				})
			}
		}
		summary := "link " + strings.Join(roots, " and ") + ", so that an agent in one can search and read the code of another, and read and change its todos and memory"
		return summary, approval.Effect{First: steps, Discreet: true}, err // the paths are not for agents once the link has ended
	},
}

var unlinkAct = Act{
	Name: "unlink", Words: "[PATH...]", Summary: "End the links to some repositories, or to all",
	prepare: func(ctx context.Context, c *call, _ *store.Tx, words []string) (string, approval.Effect, error) {
		here := projects.Of(c.Repo)
		links := here.Links()
		var named []projects.Project
		for _, word := range words {
			repo, _ := git.Discover(ctx, c.folder(word)) // it may have gone
			i := slices.IndexFunc(links, func(p projects.Project) bool { return p.CommonDir == repo.CommonDir || p.Root == c.folder(word) })
			if i < 0 {
				return "", approval.Effect{}, fmt.Errorf("there is no link to %s; `corbel projects` shows the links", word)
			}
			named = append(named, links[i])
		}
		effect, roots := approval.Effect{Discreet: true}, []string{}
		for _, other := range links {
			if len(words) == 0 || slices.Contains(named, other) {
				effect.First, roots = append(effect.First, func() error { return projects.Unlink(here, other) }), append(roots, other.Root)
			}
		}
		return "end the link to " + strings.Join(roots, " and "), effect, nil
	},
}

// folder makes a path that a person has typed absolute.
func (c *call) folder(word string) string {
	if filepath.IsAbs(word) {
		return filepath.Clean(word)
	}
	return filepath.Join(c.request.Dir, word)
}
