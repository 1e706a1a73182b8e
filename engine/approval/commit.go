package approval

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// Effect is what a decision does. It happens together with the decision or not at all, across a crash too.
type Effect struct {
	Writes []store.Write `json:"writes,omitempty"`
	// Restore changes any files. With it, Writes are not made: they only say which declared files it changes.
	Restore *git.Restoration `json:"restore,omitempty"`
	// Records are put in the local records. A nil value deletes its key.
	Records map[string]any `json:"records,omitempty"`
	// First and Last write and delete files outside the repository, before and after the rest. A crash can so leave a copy, and loses nothing.
	First []func() error `json:"-"`
	Last  []func() error `json:"-"`
	// Discreet is for what agents must not learn of. Its decision leaves no event, and a closed request with no title and no items.
	Discreet bool `json:"-"`
	// Shown, if set, is what a deciding command shows in place of the diff of Writes.
	Shown string `json:"-"`
}

// intent is an Effect as it is read back.
type intent struct {
	Writes  []store.Write              `json:"writes"`
	Restore *git.Restoration           `json:"restore"`
	Records map[string]json.RawMessage `json:"records"`
}

func (d Desk) intentKey() string { return Key(d.Repo, "intent", "") }

// IsIntent reports whether a key is that of an effect under way, which any checkout would go on to carry out.
func IsIntent(key string) bool { return strings.HasPrefix(key, "intent/") }

// commit closes a request, together with its effect.
func (d Desk) commit(ctx context.Context, tx *store.Tx, s *index.Snapshot, r *Request, effect Effect) error {
	records := map[string]any{d.waitingKey(r.ID): nil, d.closedKey(r.ID): r}
	events := []timeline.Event{d.event(s, r, effect)}
	if effect.Discreet {
		events, records[d.closedKey(r.ID)] = nil, &Request{ID: r.ID, Created: r.Created, State: r.State, Decision: r.Decision}
	}
	event, err := timeline.Records(tx, s, events...)
	if err != nil {
		return err
	}
	maps.Copy(records, event)
	maps.Copy(records, effect.Records)
	if err := d.remember(tx, effect.Writes, records); err != nil {
		return err
	}
	effect.Records = records
	if err = d.Apply(ctx, tx, effect); errors.Is(err, store.ErrStale) {
		return errors.Join(ErrChanged, err)
	}
	return err
}

// Apply carries out an effect that needs no decision. Call it inside Exclusive.
func (d Desk) Apply(ctx context.Context, tx *store.Tx, effect Effect) error {
	both := func() error { return d.span(ctx, tx, effect) }
	for _, step := range slices.Concat(effect.First, []func() error{both}, effect.Last) {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// span changes two stores. The files decide: the records are first stored as an
// intent, which settle keeps if the files were written and drops if they were not.
func (d Desk) span(ctx context.Context, tx *store.Tx, effect Effect) error {
	records := map[string]any{d.intentKey(): nil}
	maps.Copy(records, effect.Records)
	if len(effect.Writes) == 0 && effect.Restore == nil {
		return tx.Put(records)
	}
	if err := tx.Put(map[string]any{d.intentKey(): Effect{Writes: effect.Writes, Restore: effect.Restore, Records: records}}); err != nil {
		return err
	}
	if effect.Restore != nil {
		if err := d.Repo.Restore(context.WithoutCancel(ctx), *effect.Restore); err != nil {
			return errors.Join(err, tx.Put(map[string]any{d.intentKey(): nil}))
		}
	} else if err := store.Apply(d.Repo, effect.Writes); errors.Is(err, store.ErrStale) {
		return errors.Join(err, tx.Put(map[string]any{d.intentKey(): nil}))
	} else if err != nil {
		return err // the next call settles it
	}
	if err := tx.Put(records); !errors.Is(err, store.ErrUnwritable) {
		return err
	}
	return nil // the intent has the records, and a caller who was told of a failure would make the change twice
}

// settle ends a commit that was cut off.
func (d Desk) settle(ctx context.Context, tx *store.Tx) error {
	var cut intent
	if found, err := tx.Get(d.intentKey(), &cut); !found {
		return err
	}
	if err := store.Recover(d.Repo); err != nil {
		return err
	}
	written, err := store.Applied(d.Repo, cut.Writes)
	if err != nil {
		return err
	}
	records := map[string]any{d.intentKey(): nil}
	if cut.Restore != nil && d.Repo.Restore(context.WithoutCancel(ctx), *cut.Restore) == nil || written {
		for key, value := range cut.Records {
			if records[key] = value; string(value) == "null" {
				records[key] = nil
			}
		}
	}
	return tx.Put(records)
}

// Exclusive is Records.Exclusive, once a decision that was cut off has been settled.
func (d Desk) Exclusive(ctx context.Context, work func(*store.Tx) error) error {
	return d.Records.Exclusive(ctx, func(tx *store.Tx) error {
		if err := d.settle(ctx, tx); err != nil {
			return err
		}
		return work(tx)
	})
}

// View is Records.View for what decisions write: it never shows half of one.
func (d Desk) View(ctx context.Context, read func(*store.Tx) error) error {
	var unsettled bool
	err := d.Records.View(ctx, func(tx *store.Tx) (err error) {
		if unsettled, err = tx.Get(d.intentKey(), new(intent)); unsettled || err != nil {
			return err
		}
		return read(tx)
	})
	if unsettled {
		return d.Exclusive(ctx, read)
	}
	return err
}
