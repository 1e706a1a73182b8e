package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// Limits on what a session keeps.
const (
	maxCheckpoints = 20
	maxRuns        = 50
	// MaxText is the most bytes in a checkpoint, and in each part of a summary.
	MaxText = 4000
)

// Activity is something that a session did.
type Activity struct {
	// Session is its id. Without one, only Events are stored.
	Session string
	// At is now, if it is zero.
	At time.Time
	// Events go on the timeline, in the same write.
	Events []timeline.Event
	// Run is the run that it worked in, or nil.
	Run        *run.Run
	Workstream string
	// Checkpoint is one of Run too, if that is set, and is then on the timeline already.
	Checkpoint string
	// Summary takes the place of an earlier one.
	Summary *Summary
	Ended   bool
}

// Record stores an activity, and begins its session if that is new.
func Record(ctx context.Context, tx *store.Tx, s *index.Snapshot, a Activity) error {
	records, err := a.records(ctx, tx, s)
	if err != nil || len(records) == 0 {
		return err
	}
	return tx.Put(records)
}

// records returns what Record puts.
func (a Activity) records(ctx context.Context, tx *store.Tx, s *index.Snapshot) (map[string]any, error) {
	if a.Session == "" {
		return timeline.Records(tx, s, a.Events...)
	}
	a.At = cmp.Or(a.At, time.Now()).UTC()
	client, _, _ := strings.Cut(a.Session, ":")
	r := &record{Session{ID: a.Session, Client: client, Started: a.At}, map[string]string{}, map[string]string{}}
	if _, err := tx.Get(keyPrefix+r.ID, r); err != nil {
		return nil, err
	}
	if r.Seen, r.Ended = a.At, (time.Time{}); a.Ended {
		r.Ended = a.At
	}
	if branch, _, err := s.Repo.Head(ctx); err == nil {
		r.Branch = branch
	}
	if a.Run != nil {
		r.Runs = slices.DeleteFunc(r.Runs, func(id string) bool { return id == a.Run.ID })
		r.Runs = append(r.Runs[max(0, len(r.Runs)+1-maxRuns):], a.Run.ID)
	}
	if a.Workstream != "" {
		r.Workstream = a.Workstream
		delete(r.Through, r.Workstream)
	} else if a.Run != nil && a.Run.Workstream != "" {
		r.Workstream, r.Through[a.Run.Workstream] = a.Run.Workstream, a.Run.Todo
	}
	events, err := timeline.Records(tx, s, append(r.take(s, a), a.Events...)...)
	if err != nil {
		return nil, err
	}
	records, lists := map[string]any{keyPrefix + r.ID: r}, []string{listOfAll(s.Repo)}
	if a.isWork() {
		lists = append(lists, listOfWork(s.Repo))
	}
	if a.isWork() && r.Workstream != "" {
		lists = append(lists, listOfStream(r.Workstream))
	}
	for _, list := range lists {
		if err := r.lead(tx, list, records); err != nil {
			return nil, err
		}
	}
	maps.Copy(records, events)
	return records, nil
}

func (a Activity) isWork() bool {
	return a.Run != nil || a.Checkpoint != "" || a.Summary != nil || slices.ContainsFunc(a.Events, func(e timeline.Event) bool { return len(changedBy(e)) > 0 })
}

// take keeps an activity's words, unless they repeat the last, and returns the events that tell of them.
func (r *record) take(s *index.Snapshot, a Activity) (events []timeline.Event) {
	tell := func(summary string) {
		events = append(events, timeline.Event{At: a.At, Kind: timeline.Session, Actor: timeline.Agent, Session: r.ID, Summary: summary})
	}
	note, last := phrase.Cut(s.Gate.Redact(a.Checkpoint), MaxText), len(r.Checkpoints)-1
	if note != "" && (last < 0 || r.Checkpoints[last].Note != note) {
		point := Checkpoint{At: a.At, Note: note}
		if a.Run == nil {
			tell("checkpoint: " + note)
		} else {
			point.Run = a.Run.ID
		}
		r.Checkpoints = append(r.Checkpoints[max(0, last+2-maxCheckpoints):], point)
	}
	if a.Summary != nil {
		now := Summary{Done: s.Gate.Redact(a.Summary.Done), Decided: s.Gate.Redact(a.Summary.Decided), Next: s.Gate.Redact(a.Summary.Next), At: r.Summary.At}
		if now != r.Summary {
			tell("wrapped up: " + now.Done)
		}
		r.Summary, r.Summary.At = now, a.At
	}
	return events
}

// lead adds to records what makes a session the latest on a list. Places are counted, so a clock that is set back does no harm.
func (r *record) lead(tx *store.Tx, list string, records map[string]any) error {
	c, err := tx.Cursor(list)
	if err != nil {
		return err
	}
	last, _ := c.Before("~")
	if own, listed := r.Listed[list]; !listed || own != last {
		if listed {
			records[list+own] = nil
		}
		var n uint64
		n, err = strconv.ParseUint(cmp.Or(last, "0"), 10, 64)
		r.Listed[list] = fmt.Sprintf("%012d", n+1)
		records[list+r.Listed[list]] = r.ID
	}
	return errors.Join(err, c.Close())
}
