package approval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// ErrChanged is the cause of an error when a request is no longer as it was shown.
var ErrChanged = errors.New("the request has changed since it was shown, so nothing was decided")

// MaxWaiting is how many requests may wait in one checkout.
const MaxWaiting = 50

// Kind is what is particular to one kind of request.
type Kind struct {
	// Show returns the items of a waiting request as they stand in a snapshot.
	Show func(*index.Snapshot, *Request) ([]Item, error)
	// Look stands in for Show, for a kind that has to read the local records.
	Look func(context.Context, *store.Tx, *index.Snapshot, *Request) ([]Item, error)
	// Carry returns what the request's decision does. It only reads the records. An error leaves the request waiting.
	Carry func(context.Context, *store.Tx, *index.Snapshot, *Request) (Effect, error)
	// About, if set, gives the nodes, the paths and the run that the request's decision is listed under in the timeline.
	About func(*Request) timeline.Event
}

// Desk holds the requests of one checkout.
type Desk struct {
	Repo    git.Repo
	Records *store.Records
	Index   *index.Index
	Kinds   map[string]Kind
}

// Key returns the key of a local record that belongs to one checkout. It survives a move of the checkout.
func Key(repo git.Repo, kind, id string) string {
	return kind + "/" + store.Digest([]byte(repo.RelativeGitDir()))[:12] + "/" + id
}

// Waiting requests are kept apart, so that listing them does not slow with the years.
func (d Desk) waitingKey(id string) string { return Key(d.Repo, "request", id) }
func (d Desk) closedKey(id string) string  { return Key(d.Repo, "closed-request", id) }

// Ask stores a new request and returns it, or else the one that already waits for the same.
// replaces, if set, is the id of a waiting request to take back.
func (d Desk) Ask(ctx context.Context, r *Request, replaces string) (*Request, error) {
	err := d.Exclusive(ctx, func(tx *store.Tx) error {
		records := map[string]any{}
		others, err := d.File(tx, r, records)
		if err != nil {
			return err
		} else if others >= MaxWaiting && replaces == "" {
			return fmt.Errorf("%d requests already wait; have a person decide some with `corbel approve`, or name one in replaces", others)
		}
		if replaces != "" && replaces != r.ID {
			old, err := d.get(tx, replaces)
			if err != nil {
				return err
			}
			if old.State != Waiting && old.ReplacedBy != r.ID {
				return fmt.Errorf("request %s is already %s, so it cannot be replaced; inspect request:%[1]s", old.ID, old.State)
			}
			old.State, old.ReplacedBy = Replaced, r.ID
			records[d.waitingKey(old.ID)], records[d.closedKey(old.ID)] = nil, old
		}
		return tx.Put(records)
	})
	return r, err
}

// File adds to records what stores a new request, and counts the others that wait. If one already
// waits for the same, r becomes that one. Of d it needs only Repo, as does Withdraw.
func (d Desk) File(tx *store.Tx, r *Request, records map[string]any) (others int, err error) {
	r.State, r.Created = Waiting, time.Now().UTC()
	waiting, err := d.waiting(tx)
	hash := r.Hash()
	waiting = slices.DeleteFunc(waiting, func(other *Request) bool {
		same := other.ID == r.ID || other.Hash() == hash
		if same {
			*r = *other
		}
		return same
	})
	records[d.waitingKey(r.ID)] = r
	return len(waiting), err
}

// Withdraw adds to records what takes a request back, if it still waits.
func (d Desk) Withdraw(tx *store.Tx, id string, records map[string]any) error {
	var r Request
	found, err := tx.Get(d.waitingKey(id), &r)
	if found {
		r.State = Withdrawn
		records[d.waitingKey(id)], records[d.closedKey(id)] = nil, r
	}
	return err
}

// Waiting lists the requests that wait, the oldest first, as they were when they were made.
func (d Desk) Waiting(ctx context.Context) (waiting []*Request, err error) {
	err = d.View(ctx, func(tx *store.Tx) (err error) {
		waiting, err = d.waiting(tx)
		return err
	})
	return waiting, err
}

func (d Desk) waiting(tx *store.Tx) ([]*Request, error) {
	waiting, err := store.Scan[*Request](tx, d.waitingKey(""))
	slices.SortStableFunc(waiting, func(a, b *Request) int { return a.Created.Compare(b.Created) })
	return waiting, err
}

// Get returns a request. One that waits is shown as it stands now.
func (d Desk) Get(ctx context.Context, id string) (*Request, error) {
	r, err := d.stored(ctx, id)
	if err != nil || r.State != Waiting {
		return r, err
	}
	_, err = d.refresh(ctx, nil, r)
	return r, err
}

func (d Desk) stored(ctx context.Context, id string) (r *Request, err error) {
	err = d.View(ctx, func(tx *store.Tx) (err error) {
		r, err = d.get(tx, id)
		return err
	})
	return r, err
}

func (d Desk) get(tx *store.Tx, id string) (*Request, error) {
	var r Request
	for _, key := range []string{d.waitingKey(id), d.closedKey(id)} {
		if found, err := tx.Get(key, &r); found || err != nil {
			return &r, err
		}
	}
	return nil, fmt.Errorf("no request %q in this checkout; status lists those that wait", id)
}

// refresh shows a request as it stands. tx is nil unless the caller has the records open.
func (d Desk) refresh(ctx context.Context, tx *store.Tx, r *Request) (*index.Snapshot, error) {
	kind, ok := d.Kinds[r.Kind]
	if !ok {
		return nil, fmt.Errorf("request %s is of the kind %q, which this corbel does not know; upgrade corbel", r.ID, r.Kind)
	}
	s, err := d.Index.Snapshot(ctx)
	look := func(tx *store.Tx) (err error) {
		r.Items, err = kind.Look(ctx, tx, s, r)
		return err
	}
	switch {
	case err != nil:
	case kind.Look == nil:
		r.Items, err = kind.Show(s, r)
	case tx != nil:
		err = look(tx)
	default:
		err = d.View(ctx, look)
	}
	return s, err
}

// Wait returns a request once it no longer waits, or as it stands at a deadline. A moot one is returned at once.
func (d Desk) Wait(ctx context.Context, id string, until time.Time) (*Request, error) {
	r, err := d.Get(ctx, id)
	if err != nil || r.Moot() {
		return r, err
	}
	deadline := time.After(time.Until(until))
	for {
		changed := d.Records.Changed()
		if now, err := d.stored(ctx, id); err != nil || now.State != Waiting {
			return now, err
		}
		select {
		case <-changed:
		case <-deadline:
			return r, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// Decide closes a request with a person's decision, and carries out what they
// accepted. Giving the same decision again changes nothing.
func (d Desk) Decide(ctx context.Context, id string, decision Decision) (r *Request, err error) {
	err = d.Exclusive(ctx, func(tx *store.Tx) error {
		if r, err = d.get(tx, id); err != nil {
			return err
		}
		if was := r.Decision; was != nil && was.Hash == decision.Hash && slices.Equal(was.Answers, decision.Answers) {
			return nil
		} else if r.State != Waiting {
			return fmt.Errorf("request %s is already %s", id, r.State)
		}
		if on, err := formOn(tx); err != nil {
			return err
		} else if decision.By != Terminal && decision.By != Viewer && (decision.By != Form || !on) {
			return fmt.Errorf("deciding by %q is not turned on; a person decides with `corbel approve`", decision.By)
		}
		s, err := d.refresh(ctx, tx, r)
		if err != nil {
			return err
		}
		if err := r.close(decision); err != nil {
			return err
		}
		effect, err := d.Kinds[r.Kind].Carry(ctx, tx, s, r)
		if err != nil {
			return err
		}
		return d.commit(ctx, tx, s, r, effect)
	})
	return r, err
}

// Enact makes and decides a request in one step, for what a person asks for themselves.
// prepare runs as the only writer, and must give the request that was shown with hash.
func (d Desk) Enact(ctx context.Context, id, hash string, by Channel, prepare func(*store.Tx, *index.Snapshot) (*Request, Effect, error)) (r *Request, err error) {
	err = d.Exclusive(ctx, func(tx *store.Tx) error {
		if found, err := tx.Get(d.closedKey(id), &r); found || err != nil {
			return err
		}
		s, err := d.Index.Snapshot(ctx)
		if err != nil {
			return err
		}
		var effect Effect
		if r, effect, err = prepare(tx, s); err != nil {
			return err
		}
		r.ID, r.Created = id, time.Now().UTC()
		if err := r.close(Decision{Hash: hash, Answers: slices.Repeat([]Answer{{Accepted: true}}, len(r.Items)), By: by}); err != nil {
			return err
		}
		return d.commit(ctx, tx, s, r, effect)
	})
	return r, err
}
