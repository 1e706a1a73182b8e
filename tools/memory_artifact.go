package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/session"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

const artifactPrefix = "artifact:"

// portionSize is the most bytes of a long text in one answer.
const portionSize = 16_000

// portion returns as much of a text as one answer takes, from the line that from numbers or else from
// the first. rest is the target that continues it: its name and a line.
func portion(text, name, from string) (shown, rest string, _ error) {
	lines := slices.Collect(strings.Lines(text))
	start, err := strconv.Atoi(cmp.Or(from, "1"))
	if err != nil || start < 1 || start > max(len(lines), 1) {
		return "", "", fmt.Errorf("%s has %s; after its id may follow a colon and the first to show", name, phrase.Count(len(lines), "line"))
	}
	end, size := start-1, 0
	for ; end < len(lines) && (size == 0 || size+len(lines[end]) <= portionSize); end++ {
		size += len(lines[end]) + len("> ")
	}
	if end < len(lines) {
		rest = fmt.Sprintf("%s:%d", name, end+1)
	}
	return phrase.Cut(strings.Join(lines[start-1:end], ""), portionSize), rest, nil
}

type artifactAnswer struct {
	memory.Artifact
	// Done is kept or deleted, unless it was only read.
	Done string `json:"done,omitempty"`
	Text string `json:"text,omitempty"`
	Rest string `json:"rest,omitempty"`
}

func (c *call) keepArtifact(ctx context.Context, by memory.Caller, text string) (*artifactAnswer, error) {
	by.Session = c.sessionID()
	kept, err := c.memoryKeeper().Keep(ctx, by, text)
	if err == nil && by.Run == "" { // with no hooks, nothing else may have recorded the session
		err = c.desk().Exclusive(ctx, func(tx *store.Tx) error {
			return session.Record(ctx, tx, c.Snapshot, session.Activity{Session: by.Session})
		})
	}
	return &artifactAnswer{Artifact: kept, Done: "kept"}, err
}

func (c *call) dropArtifact(ctx context.Context, id string) (*artifactAnswer, error) {
	a := &artifactAnswer{Done: "deleted"}
	return a, c.desk().Exclusive(ctx, func(tx *store.Tx) (err error) {
		if a.Artifact, _, err = memory.ReadArtifact(tx, strings.ToLower(id)); err != nil {
			return err
		}
		return memory.DropArtifacts(tx, a.Artifact)
	})
}

func (c *call) inspectArtifact(ctx context.Context, name string) (*artifactAnswer, error) {
	a := &artifactAnswer{}
	id, from, _ := strings.Cut(strings.ToLower(name), ":")
	err := c.desk().View(ctx, func(tx *store.Tx) (err error) {
		a.Artifact, a.Text, err = memory.ReadArtifact(tx, id)
		return err
	})
	if err != nil {
		return nil, outOfReach(err, "inspect")
	}
	a.Text, a.Rest, err = portion(a.Text, artifactPrefix+id, from)
	return a, err
}

func (a *artifactAnswer) write(p *page) {
	switch a.Done {
	case "kept":
		p.line("Kept artifact:%s with %s: %s. Only inspect gives its text.", a.ID, flat(a.Owner), phrase.Count(a.Lines, "line"))
	case "deleted":
		p.line("Deleted artifact:%s.", a.ID)
	default:
		p.line("artifact:%s of %s, kept %s: %s", a.ID, flat(a.Owner), a.At.Format(timeline.TimeLayout), phrase.Count(a.Lines, "line"))
	}
	if p.quote(a.Text); a.Rest != "" {
		p.line("For the rest, inspect %s", a.Rest)
	}
}

// artifactsOf lists those of run:ID or session:ID.
func (c *call) artifactsOf(ctx context.Context, owner string) (all []memory.Artifact, err error) {
	err = c.desk().View(ctx, func(tx *store.Tx) (err error) {
		all, err = memory.Artifacts(tx, owner)
		return err
	})
	return all, err
}

func writeArtifacts(p *page, all []memory.Artifact) {
	writeSection(p, "Artifacts; inspect one to read it:", all, func(p *page, a memory.Artifact) {
		p.line("  artifact:%s (%s) %q", a.ID, phrase.Count(a.Lines, "line"), a.Title)
	})
}
