package todo

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// Blocking returns a todo's blockers that are open. absent is set if it also has one that is not in the set,
// which blocks too: it may be hidden, broken or on another branch.
func Blocking(set *Set, t *Todo) (open []*Entry, absent bool) {
	for _, id := range t.Blockers {
		if e := set.Get(string(id)); e == nil {
			absent = true
		} else if e.Record.State().Open() {
			open = append(open, e)
		}
	}
	return open, absent
}

// Blocked reports whether something must come before a todo.
func Blocked(set *Set, t *Todo) bool {
	open, absent := Blocking(set, t)
	return absent || open != nil
}

func (d *Draft) mayBlock(blocker, id string) error {
	if blocker == id {
		return refuse("a todo cannot block itself")
	} else if _, err := Find(d.Set, blocker); err != nil {
		return err
	}
	if cycle := chain(d.Set, blocker, id, map[string]bool{}); cycle != nil {
		slices.Reverse(cycle)
		return refuse("that would make a cycle of blockers: %s waits for %s", id, strings.Join(cycle, ", which waits for "))
	}
	return nil
}

// chain returns the ids on a way by blockers from one todo to another, the last first, or nil.
func chain(set *Set, from, to string, seen map[string]bool) []string {
	if from == to {
		return []string{to}
	}
	e := set.Get(from)
	if e == nil || seen[from] {
		return nil
	}
	seen[from] = true
	for _, id := range e.Record.Blockers {
		if rest := chain(set, string(id), to, seen); rest != nil {
			return append(rest, from)
		}
	}
	return nil
}

// unblock takes a todo off the blockers of all others.
func (d *Draft) unblock(e *Entry) error {
	for _, other := range d.Set.Entries {
		if other.ID() == e.ID() || !slices.Contains(other.Record.Blockers, Ref(e.ID())) {
			continue
		}
		t := *other.Record
		t.Blockers, _ = edited(t.Blockers, []string{"-" + e.ID()}, ID, nil) // nothing is added
		if _, err := d.store(other, &t); err != nil {
			return err
		}
	}
	return nil
}

// Problems returns the mistakes in the files, with the cycles of blockers that a merge or an edit by hand has made.
var Problems = shelf.Per(func(set *Set) []plan.Problem {
	problems := slices.Clone(set.Problems)
	const entered, left = 1, 2
	state := map[*Entry]int{}
	var walk func(e *Entry)
	walk = func(e *Entry) {
		state[e] = entered
		open, _ := Blocking(set, e.Record)
		for _, blocker := range open {
			if state[blocker] == entered {
				problems = append(problems, e.Record.At("blockers", fmt.Sprintf("it waits for %s, which waits for it, so neither can be started; take one blocker off", blocker.ID())))
			} else if state[blocker] != left {
				walk(blocker)
			}
		}
		state[e] = left
	}
	for _, e := range set.Entries {
		if e.Record.Blockers != nil && state[e] == 0 && e.Record.State().Open() {
			walk(e)
		}
	}
	return slices.Clip(problems)
})
