package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/run"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// The most records, and bytes of their words, that are attached to one run. They then fit in an answer together with its pack.
const (
	maxAttached     = 10
	maxAttachedText = 10_000
)

// sendable returns a record if a person may send it to an agent, or else why they may not.
func (all Records) sendable(s *index.Snapshot, name string) (Record, error) {
	r, err := all.Find(name)
	switch {
	case err != nil:
		return r, err
	case r.Visibility.Hides() && r.Visibility != shelf.HumanOnly:
		return r, fmt.Errorf("%s is %s, so no agent gets it; `corbel visibility %[1]s %[3]s` changes that", r.Name, r.Visibility, shelf.HumanOnly)
	case r.Place == shelf.Shared && s.Gate.Names(r.Path):
		return r, fmt.Errorf("a never-send pattern names %s", r.Path)
	}
	if _, rule := s.Gate.Screen(r.Words); rule != "" {
		return r, fmt.Errorf("%s holds a secret (%s), which is never sent; take that out first", r.Name, rule)
	}
	return r, nil
}

// unchanged returns the records of those attachments that can be sent as they were shown.
func (all Records) unchanged(s *index.Snapshot, attachments []run.Attachment) (records []Record) {
	for _, a := range attachments {
		if r, err := all.sendable(s, a.Name); err == nil && r.Revision == a.Revision {
			records = append(records, r)
		}
	}
	return records
}

// Attach says in a line what attaching some records to a run does, and returns that. With no names, it takes all off.
// The id "" stands for the run that has the turn, or else the only one. all must be a person's reading.
func (all Records) Attach(ctx context.Context, tx *store.Tx, s *index.Snapshot, id string, names []string) (string, approval.Effect, error) {
	var records []Record
	id, effect, err := run.Attach(ctx, tx, s, id, func(had []run.Attachment) (now []run.Attachment, _ error) {
		if len(names) == 0 {
			return nil, nil
		}
		records = all.unchanged(s, had)
		for _, name := range names {
			r, err := all.sendable(s, name)
			if err != nil {
				return nil, err
			} else if !slices.Contains(records, r) {
				records = append(records, r)
			}
		}
		size := 0
		for _, r := range records {
			now, size = append(now, run.Attachment{Name: r.Name, Revision: r.Revision}), size+len(r.Words)
		}
		if len(now) > maxAttached || size > maxAttachedText {
			return nil, fmt.Errorf("a run takes up to %d records with %d bytes in all, and these are %d with %d", maxAttached, maxAttachedText, len(now), size)
		}
		return now, nil
	})
	if records == nil {
		return "take all attachments off run " + id + "; an agent that was sent them keeps them", effect, err
	}
	var attached []string
	for _, r := range records {
		attached, effect.Shown = append(attached, r.Name), effect.Shown+shown(r)
	}
	return fmt.Sprintf("send %s to any agent that works on run %s, until that ends", strings.Join(attached, ", "), id), effect, err
}

// Attached returns the records that a person has attached to a run, for a session that works on it. This is
// the only way that a hidden record reaches an agent. One that has changed since it was attached is left out.
func Attached(ctx context.Context, sh *shelf.Shelf, s *index.Snapshot, r *run.Run, session string) (records []Record, err error) {
	attachments := r.AttachedFor(session)
	if attachments == nil {
		return nil, nil
	}
	err = sh.Records.View(ctx, func(tx *store.Tx) error {
		all, err := ReadRecords(ctx, tx, sh, s, shelf.Person)
		if err != nil { // its text may name other hidden records
			return errors.New("what the person attached to it cannot be read; `corbel visibility` tells them why")
		}
		records = all.unchanged(s, attachments)
		return nil
	})
	return records, err
}
