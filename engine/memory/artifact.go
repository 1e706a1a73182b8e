package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// Artifact is a long text, such as a log or a report, that belongs to a run or a session. Its text is given only when it is asked for.
type Artifact struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Owner is run:ID or session:ID.
	Owner string    `json:"owner"`
	At    time.Time `json:"at"`
	Lines int       `json:"lines"`
}

// The most bytes in an artifact, and the most artifacts of one run or session.
const (
	MaxArtifact  = 200_000
	maxArtifacts = 50
)

// An artifact's text is stored apart, so that a list reads none.
func artifactKey(id string) string     { return "artifact/" + id }
func artifactTextKey(id string) string { return "artifact-text/" + id }
func ownedKey(owner, id string) string { return "artifact-of/" + owner + "\x00" + id }

// Keep stores a text, redacted, as an artifact of the caller's run or else of its session. Its first line is its title.
func (k Keeper) Keep(ctx context.Context, by Caller, text string) (a Artifact, err error) {
	if len(text) > MaxArtifact {
		return a, fmt.Errorf("the text has %d bytes, and an artifact has at most %d; keep the part that matters", len(text), MaxArtifact)
	} else if text = strings.TrimRight(asTyped(text), " \t\n"); text == "" {
		return a, errors.New("text is empty; give what is to be kept, with its title as the first line")
	}
	owner := "run:" + by.Run
	if by.Run == "" {
		owner = "session:" + by.Session
	}
	err = k.Desk.Exclusive(ctx, func(tx *store.Tx) error {
		if found, err := tx.Get(artifactKey(by.Key), &a); found || err != nil {
			return err
		}
		if others, err := Artifacts(tx, owner); err != nil {
			return err
		} else if len(others) >= maxArtifacts {
			return fmt.Errorf("%w: %s has %d artifacts, which is the limit; delete one", ErrRefused, owner, len(others))
		}
		s, err := k.Desk.Index.Snapshot(ctx)
		if err != nil {
			return err
		}
		text = s.Gate.Redact(text)
		title, rest := plan.SplitTitle(text)
		head := plan.Header{Title: title, Text: rest}
		a = Artifact{by.Key, phrase.Line(head.Headline(), 120), owner, time.Now().UTC(), strings.Count(text, "\n") + 1}
		records, err := timeline.Records(tx, s, timeline.Event{
			Kind: timeline.Note, Actor: timeline.Agent, Session: by.Session, Run: by.Run, Summary: "kept an artifact", Target: "artifact:" + a.ID,
		})
		if err != nil {
			return err
		}
		records[artifactKey(a.ID)], records[ownedKey(owner, a.ID)], records[artifactTextKey(a.ID)] = a, a, text
		return tx.Put(records)
	})
	return a, err
}

// Artifacts returns those of run:ID or session:ID, the earliest first.
func Artifacts(tx *store.Tx, owner string) ([]Artifact, error) {
	all, err := store.Scan[Artifact](tx, ownedKey(owner, ""))
	slices.SortStableFunc(all, func(a, b Artifact) int { return a.At.Compare(b.At) })
	return all, err
}

// ReadArtifact returns an artifact and its text.
func ReadArtifact(tx *store.Tx, id string) (a Artifact, text string, err error) {
	if found, err := tx.Get(artifactKey(id), &a); !found {
		return a, "", cmp.Or(err, fmt.Errorf("no artifact %q; inspect a run or a session for those that it has", id))
	}
	_, err = tx.Get(artifactTextKey(id), &text)
	return a, text, err
}

// DropArtifacts deletes some for good.
func DropArtifacts(tx *store.Tx, artifacts ...Artifact) error {
	records := map[string]any{}
	for _, a := range artifacts {
		records[artifactKey(a.ID)], records[ownedKey(a.Owner, a.ID)], records[artifactTextKey(a.ID)] = nil, nil, nil
	}
	if len(records) == 0 {
		return nil
	}
	return tx.Put(records)
}

// PruneArtifacts deletes those that were kept before a time.
func PruneArtifacts(tx *store.Tx, before time.Time) error {
	all, err := store.Scan[Artifact](tx, artifactKey(""))
	if err != nil {
		return err
	}
	return DropArtifacts(tx, slices.DeleteFunc(all, func(a Artifact) bool { return !a.At.Before(before) })...)
}
