package todo

import (
	"context"
	"errors"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// Book has the todos of one checkout. Each change reads and writes as the only writer, and is made wholly or not at all.
type Book struct {
	Desk  approval.Desk
	Shelf *shelf.Shelf
}

// Board returns the todos and their claims. Where the local records are out of reach, its Gap says so.
func (b Book) Board(ctx context.Context, s *index.Snapshot, reader shelf.Reader) (board Board, err error) {
	err = b.Desk.View(ctx, func(tx *store.Tx) (err error) {
		if board.Set, err = shelf.Read[*Todo](ctx, tx, b.Shelf, s, reader); err == nil && len(board.Entries) > 0 {
			board.Claims, err = Claims(tx)
		}
		return err
	})
	if errors.Is(err, store.ErrUnreachable) {
		gap := "claims and local todos are left out, as " + err.Error()
		if board.Set, err = shelf.Read[*Todo](ctx, nil, b.Shelf, s, reader); err == nil {
			board.Set = &Set{Entries: board.Entries, Problems: board.Problems, Gap: gap}
		}
	}
	return board, err
}

func (b Book) change(ctx context.Context, by Actor, work func(*Draft) (*Entry, error)) (e *Entry, err error) {
	err = b.Desk.Exclusive(ctx, func(tx *store.Tx) error {
		s, err := b.Desk.Index.Snapshot(ctx)
		if err != nil {
			return err
		}
		set, err := shelf.Read[*Todo](ctx, tx, b.Shelf, s, shelf.Reader(by.Person))
		if err != nil {
			return err
		}
		d := Begin(ctx, tx, s, set, by)
		if err := d.checkName(); err != nil {
			return err
		} else if e, err = work(d); err != nil {
			return err
		}
		effect, err := d.Effect()
		if err != nil || len(effect.Writes)+len(effect.Records)+len(effect.First)+len(effect.Last) == 0 {
			return err
		}
		return b.Desk.Apply(ctx, tx, effect)
	})
	return e, err
}

func (b Book) changeOne(ctx context.Context, by Actor, id string, work func(*Draft, *Entry) (*Entry, error)) (*Entry, error) {
	return b.change(ctx, by, func(d *Draft) (*Entry, error) {
		e, err := Find(d.Set, id)
		if err != nil {
			return nil, err
		}
		return work(d, e)
	})
}

// Add carries out Draft.Add. id is short and random.
func (b Book) Add(ctx context.Context, by Actor, id string, f Fields) (*Entry, error) {
	return b.change(ctx, by, func(d *Draft) (*Entry, error) { return d.Add(id, f) })
}

// Update carries out Draft.Update.
func (b Book) Update(ctx context.Context, by Actor, id, revision string, f Fields) (*Entry, error) {
	return b.changeOne(ctx, by, id, func(d *Draft, e *Entry) (*Entry, error) { return d.Update(e, revision, f) })
}

// Claim carries out Draft.Claim.
func (b Book) Claim(ctx context.Context, by Actor, id string) (*Entry, error) {
	return b.changeOne(ctx, by, id, func(d *Draft, e *Entry) (*Entry, error) { return e, d.Claim(e) })
}

// Release carries out Draft.Release.
func (b Book) Release(ctx context.Context, by Actor, id string, force bool) (*Entry, error) {
	return b.changeOne(ctx, by, id, func(d *Draft, e *Entry) (*Entry, error) { return d.Release(e, force) })
}

// Delete carries out Draft.Delete, and returns the todo as it was.
func (b Book) Delete(ctx context.Context, by Actor, id string) (*Entry, error) {
	return b.changeOne(ctx, by, id, func(d *Draft, e *Entry) (*Entry, error) { return e, d.Delete(e) })
}

// One reads the todo of an id and no others. It is nil unless an agent may see that.
func One(tx *store.Tx, s *index.Snapshot, id string) (*Entry, error) {
	set, err := shelf.One[*Todo](tx, s, id)
	if err != nil {
		return nil, err
	}
	return set.Get(id), nil
}
