package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"corbel/engine/guide"
	"corbel/engine/phrase"
)

// AgentsMD is what `corbel agents-md` calls. It is not offered to agents.
var AgentsMD = Tool{Name: "agents-md", handler: handle(composeGuides)}

type guidesInput struct {
	Check bool `json:"check,omitempty"`
	Where
}

// Guides is the answer of AgentsMD.
type Guides struct {
	// OK is false if a check found a document out of date.
	OK        bool            `json:"ok"`
	Documents []guideDocument `json:"documents"`
	Notes     []string        `json:"notes"`
}

type guideDocument struct {
	Path string `json:"path"`
	// State is current, and otherwise missing or outdated in a check, and created or updated outside one.
	State string `json:"state"`
	// Diff has the hunks between the section that the file had and the right one.
	Diff string `json:"diff,omitempty"`
}

func composeGuides(ctx context.Context, c *call, in guidesInput) (*Guides, error) {
	set, err := guide.Compose(ctx, c.Snapshot)
	if err == nil && !in.Check {
		err = set.Write(c.Repo)
	}
	if err != nil {
		return nil, err
	}
	a := &Guides{OK: true, Notes: []string{}}
	absent, stale := "created", "updated"
	if in.Check {
		absent, stale = "missing", "outdated"
	}
	var paths []string
	for _, d := range set.Documents {
		described := guideDocument{Path: d.Path, State: stale}
		switch {
		case d.Current():
			described.State = "current"
		case d.Before == nil || d.Was == "" && in.Check:
			described.State = absent
		case d.Was != "":
			_, described.Diff, _ = strings.Cut(udiff.Unified("a", "b", c.Gate.Redact(d.Was), d.Is), "+++ b\n")
		}
		a.OK = a.OK && (d.Current() || !in.Check)
		a.Documents, paths = append(a.Documents, described), append(paths, d.Path)
	}
	if n := len(set.Untracked); n > 0 {
		a.Notes = append(a.Notes, "Only what git tracks is described, which leaves out "+phrase.Count(n, "file")+", such as "+set.Untracked[0]+". `git add` what belongs, and run this again.")
	}
	if hiding := set.Unread(c.Snapshot); hiding != "" {
		a.Notes = append(a.Notes, "Claude Code reads "+hiding+" in place of "+guide.Agents+". Add the line "+guide.Import(hiding)+" to it, so that it reads both.")
	}
	visible, err := c.Repo.Unignored(ctx, paths)
	for _, name := range paths {
		if !slices.Contains(visible, name) {
			a.Notes = append(a.Notes, "git ignores "+name+", so a clone has it only after `git add --force`.")
		}
	}
	return a, err
}

func (a *Guides) write(p *page) {
	for _, d := range a.Documents {
		if d.State == "missing" {
			p.line("%s: corbel's section is missing", d.Path)
		} else {
			p.line("%s: %s", d.Path, d.State)
		}
		p.WriteString(d.Diff)
	}
	for _, note := range a.Notes {
		p.heading("%s", note)
	}
	if !a.OK {
		p.heading("Run `corbel agents-md`, and commit what it changes.")
	}
}

// Text gives the answer as a person reads it.
func (a *Guides) Text() string { return textOf(a) }
