package todo

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// order is what follows from a set alone.
type order struct {
	// ranked has them all, and ready those that are ready and not blocked.
	ranked, ready []*Entry
	// waiting has the open todos that each one blocks.
	waiting map[string][]*Entry
	counts  map[Status]int
}

var listOrder = []Status{InProgress, Ready, Idea, Done, Rejected, Archived}

var orderOf = shelf.Per(func(set *Set) *order {
	o := &order{waiting: map[string][]*Entry{}, counts: map[Status]int{}}
	// A blocker is as urgent as the most urgent todo that waits for it.
	urgency := make(map[*Entry]int, len(set.Entries))
	var raise func(e *Entry, to int)
	raise = func(e *Entry, to int) {
		if was, seen := urgency[e]; seen && was <= to {
			return
		}
		if urgency[e] = to; e.Record.State().Open() {
			open, _ := Blocking(set, e.Record)
			for _, blocker := range open {
				raise(blocker, to)
			}
		}
	}
	for _, e := range set.Entries {
		o.counts[e.Record.State()]++
		if raise(e, slices.Index(Priorities, cmp.Or(e.Record.Priority, Normal))); e.Record.State().Open() {
			for _, id := range slices.Compact(slices.Sorted(slices.Values(e.Record.Blockers))) {
				o.waiting[string(id)] = append(o.waiting[string(id)], e)
			}
		}
	}
	type keyed struct {
		// The keys lie side by side, as following pointers would take most of the time of the sort.
		class, waiting, at int
		created            string
	}
	all := make([]keyed, len(set.Entries))
	for i, e := range set.Entries {
		class := (slices.Index(listOrder, e.Record.State())*len(Priorities)+urgency[e])*len(Kinds) - slices.Index(Kinds, cmp.Or(e.Record.Kind, Task))
		all[i] = keyed{class, len(o.waiting[e.ID()]), i, e.Record.Created}
	}
	slices.SortFunc(all, func(a, b keyed) int {
		if a.class != b.class {
			return a.class - b.class
		}
		return cmp.Or(b.waiting-a.waiting, strings.Compare(a.created, b.created), a.at-b.at)
	})
	for _, k := range all {
		e := set.Entries[k.at]
		if o.ranked = append(o.ranked, e); e.Record.State() == Ready && !Blocked(set, e.Record) {
			o.ready = append(o.ready, e)
		}
	}
	return o
})

// Ranked returns all todos: those in progress, the ready, the ideas and then the closed. Within each
// the urgent come first, then bugs, then those that more others wait for, then the oldest.
func Ranked(set *Set) []*Entry { return slices.Clip(orderOf(set).ranked) }

// Count returns how many todos have a status.
func Count(set *Set, status Status) int { return orderOf(set).counts[status] }

// Waiting returns the open todos that have one as a blocker.
func Waiting(set *Set, id string) []*Entry { return slices.Clip(orderOf(set).waiting[id]) }

// places has, for the open todos, their places in Ranked: those that are pinned, and the others by each node that they name.
type places struct {
	pinned []int
	byNode map[plan.Ref][]int
}

var placesOf = shelf.Per(func(set *Set) places {
	p := places{byNode: map[plan.Ref][]int{}}
	for i, e := range Ranked(set) {
		if t := e.Record; !t.State().Open() {
			break
		} else if t.Visibility == shelf.Pinned {
			p.pinned = append(p.pinned, i)
			continue
		}
		for _, ref := range e.Record.Nodes {
			p.byNode[ref] = append(p.byNode[ref], i)
		}
	}
	return p
})

// Pinned returns the open todos that are always sent, in the order of Ranked.
func Pinned(set *Set) []*Entry { return at(set, placesOf(set).pinned) }

// On returns the open todos that are not pinned and name a node that is wanted, in the order of Ranked. It asks once about each node.
func On(set *Set, wanted func(node string) bool) []*Entry {
	var all []int
	for ref, some := range placesOf(set).byNode {
		if wanted(string(ref)) {
			all = append(all, some...)
		}
	}
	slices.Sort(all)
	return at(set, slices.Compact(all))
}

func at(set *Set, places []int) (entries []*Entry) {
	ranked := Ranked(set)
	for _, i := range places {
		entries = append(entries, ranked[i])
	}
	return entries
}
