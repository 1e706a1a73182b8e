package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/worktree"
)

type worktreeList struct {
	Worktrees []worktreeEntry `json:"worktrees"`
}

type worktreeEntry struct {
	ID      string    `json:"id"`
	Path    string    `json:"path"`
	Origin  string    `json:"origin"`
	Applied time.Time `json:"applied,omitzero"`
	Gone    bool      `json:"gone,omitempty"`
	// Unapplied counts files. It is -1 if they cannot be compared.
	Unapplied int       `json:"unapplied"`
	Run       *runBrief `json:"run,omitempty"`
}

func (c *call) listWorktrees(ctx context.Context) (*worktreeList, error) {
	var trees []*worktree.Tree
	latest := map[string]*run.Run{}
	err := c.desk().View(ctx, func(tx *store.Tx) (err error) {
		trees, err = worktree.All(tx, c.Repo)
		for _, t := range trees {
			if err == nil {
				latest[t.ID], err = t.Latest(tx)
			}
		}
		return err
	})
	a := &worktreeList{[]worktreeEntry{}}
	for _, t := range trees {
		entry := worktreeEntry{ID: t.ID, Path: t.Path, Origin: t.Origin, Applied: t.Applied, Gone: t.Gone, Unapplied: -1}
		if w, err := t.Work(ctx, c.Repo, c.Gate); err == nil {
			entry.Unapplied = len(w.Files) + len(w.Stranded)
		}
		if r := latest[t.ID]; r != nil && !t.Gone {
			if r, err := t.Keeper(c.runs()).Get(ctx, r.ID); err == nil {
				entry.Run = c.briefOf(r)
			}
		}
		a.Worktrees = append(a.Worktrees, entry)
	}
	return a, err
}

func (a *worktreeList) write(p *page) {
	if len(a.Worktrees) == 0 {
		p.line("No run has a worktree.")
	}
	for _, t := range a.Worktrees {
		var state string
		switch {
		case t.Gone:
			state = "its folder has gone"
		case t.Unapplied < 0:
			state = "its files cannot be compared; `corbel worktree diff " + t.ID + "` says why"
		case t.Unapplied > 0:
			state = phrase.Count(t.Unapplied, "file") + " not applied"
		case !t.Applied.IsZero():
			state = "applied"
		default:
			state = "nothing to apply"
		}
		p.heading("worktree %s: %s", t.ID, state)
		if p.line("  %s", t.Path); t.Run != nil {
			p.line("  run:%s: %s", t.Run.ID, t.Run.standing())
			p.quote(oneLine(t.Run.Task))
		}
	}
}

type cleanedWorktrees struct {
	Worktrees []worktree.Cleaned `json:"worktrees"`
}

func (a cleanedWorktrees) write(p *page) {
	if len(a.Worktrees) == 0 {
		p.line("No worktree of a run came from this checkout.")
	}
	for _, t := range a.Worktrees {
		if t.Kept == "" {
			p.line("Removed worktree %s.", t.ID)
		} else {
			p.line("Kept worktree %s: %s.", t.ID, t.Kept)
		}
	}
}

type mergedWorktree struct {
	ID        string              `json:"id"`
	Path      string              `json:"path"`
	Files     int                 `json:"files"`
	Conflicts []worktree.Conflict `json:"conflicts"`
}

func (a mergedWorktree) write(p *page) {
	p.line("Merged the main checkout into worktree %s: %s changed in %s", a.ID, phrase.Count(a.Files, "file"), a.Path)
	writeConflicts(p, a.Conflicts)
	if len(a.Conflicts) > 0 {
		p.line("Resolve them in that folder, and leave the main checkout alone. A file without markers is as the worktree had it, or as the side that kept it.")
	}
	p.line("Next: `corbel verify` in that folder; then a person runs `corbel apply %s`.", a.ID)
}

func writeConflicts(p *page, conflicts []worktree.Conflict) {
	writeSection(p, "Conflicts:", conflicts, func(p *page, c worktree.Conflict) { p.line("  %s: %s", c.Path, c.Why) })
}

type worktreeReview struct {
	ID        string              `json:"id"`
	Files     int                 `json:"files"`
	Proof     string              `json:"proof"`
	Verified  bool                `json:"verified"`
	Groups    []worktree.Group    `json:"groups"`
	Conflicts []worktree.Conflict `json:"conflicts,omitempty"`
	Stranded  []string            `json:"stranded,omitempty"`
}

// describeReview gives the lines of the files in paths, or of all. A todo or a memory may be hidden, so it gives none of theirs.
func (c *call) describeReview(r *worktree.Review, paths []string) *worktreeReview {
	for _, f := range r.Files {
		wanted := slices.ContainsFunc(paths, func(p string) bool { return strings.HasPrefix(f.Path+"/", strings.TrimSuffix(p, "/")+"/") })
		switch {
		case f.Diff == "":
		case len(paths) > 0 && !wanted, store.InDir(f.Path) && !index.IsDeclared(f.Path):
			f.Diff = ""
		case c.Gate.Withholds(f.Path):
			f.Diff = neverSent(f.Path)
		default:
			f.Diff = c.screen(f.Diff)
		}
	}
	return &worktreeReview{r.Tree.ID, len(r.Files), r.Proof, r.Verified, nonNil(r.Groups), r.Conflicts, r.Stranded}
}

func (a *worktreeReview) write(p *page) {
	p.line("Worktree %s would change %s here. The work is %s.", a.ID, phrase.Count(a.Files, "file"), a.Proof)
	if writeConflicts(p, a.Conflicts); a.Conflicts != nil {
		p.line("It cannot be applied until they are resolved; `corbel worktree merge %s` begins that.", a.ID)
	}
	writeSection(p, "Cannot be applied, being never-send, large or a repository:", a.Stranded, writeIndented)
	for _, g := range a.Groups {
		p.heading("%s:", g.Heading())
		for _, f := range g.Files {
			p.line("  %s", f.Heading())
		}
	}
	for _, g := range a.Groups {
		for _, f := range g.Files {
			if f.Diff != "" {
				p.heading("%s:", f.Path)
				p.quote(f.Diff)
			}
		}
	}
}
