package todo

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/names"
	"corbel/engine/store"
)

// Board is the todos as one reader sees them, with their claims. Callers must not change what its methods return.
type Board struct {
	*Set
	// Claims is by id, and may have some of todos that are not in the set.
	Claims map[string]Claim
}

// Find returns the todo of an id in any printed form. The error is the same for one that is hidden and one that never was.
func Find(set *Set, name string) (*Entry, error) {
	id := ID(name)
	if e := set.Get(id); e != nil {
		return e, nil
	} else if id == "" {
		return nil, errors.New("give a todo's id; todo list shows them")
	} else if err := set.Unread(id); err != nil {
		return nil, err
	}
	if near := names.Nearest(id, set.IDs, 1); len(near) > 0 {
		return nil, fmt.Errorf("no todo %q in this checkout; %s", id, names.Closest(near))
	}
	return nil, fmt.Errorf("no todo %q in this checkout; todo list shows their ids", id)
}

// Startable returns the todos that are ready, not blocked and not claimed, the best first.
func (b Board) Startable() []*Entry {
	ready := slices.Clip(orderOf(b.Set).ready)
	if len(b.Claims) == 0 {
		return ready
	}
	claimed := map[*Entry]bool{}
	for id := range b.Claims {
		if e := b.Get(id); e != nil && e.Record.State() == Ready {
			claimed[e] = true
		}
	}
	if len(claimed) == 0 {
		return ready
	}
	return slices.DeleteFunc(slices.Clone(ready), func(e *Entry) bool { return claimed[e] })
}

// Startable is Board.Startable for a caller that has the records open. It offers nothing if the claims cannot be read.
func Startable(tx *store.Tx, set *Set) []*Entry {
	claims, err := Claims(tx)
	if err != nil {
		return nil
	}
	return Board{set, claims}.Startable()
}

// Abandoned returns the open todos whose claimant has left, in order of id.
func (b Board) Abandoned() (left []*Entry) {
	for _, id := range slices.Sorted(maps.Keys(b.Claims)) {
		if e, c := b.Get(id), b.Claims[id]; e != nil && e.Record.State().Open() && !c.Finished && c.Abandoned() != "" {
			left = append(left, e)
		}
	}
	return left
}

// Namesake returns another open todo with the same title, or nil.
func Namesake(set *Set, t *Todo) *Entry {
	for _, e := range set.Entries {
		if e.ID() != t.ID && e.Record.State().Open() && strings.EqualFold(e.Record.Name(), t.Name()) {
			return e
		}
	}
	return nil
}
