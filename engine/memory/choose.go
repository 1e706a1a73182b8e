package memory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/shelf"
)

// Need is what an agent is about to work on. Any of it may be empty.
type Need struct {
	Task string
	// Files are paths, which need not exist, and Nodes are ids.
	Files, Nodes []string
	Workstream   string
	// Near has the closeness, up to 1, of the memories that are near the task in meaning, by their ids.
	Near map[string]float64
}

// Choice says whether a memory is sent, and why. The reason has none of the memory's own words.
type Choice struct {
	Entry  *Entry
	In     bool
	Reason string
}

// maxChosen is the most memories that are sent for one need, apart from the pinned.
const maxChosen = 12

// Choose returns a choice for every memory: the pinned, the others that are sent with the best first, and then the rest.
func Choose(s *index.Snapshot, set *Set, need Need) []Choice {
	choices := Relevant(s, set, need)
	seen := make(map[*Entry]bool, len(choices))
	for _, c := range choices {
		seen[c.Entry] = true
	}
	for _, e := range Latest(set) {
		switch m := e.Record; {
		case seen[e]:
		case m.Visibility.Hides():
			choices = append(choices, Choice{e, false, "it is " + string(m.Visibility)})
		case m.Status == Archived:
			choices = append(choices, Choice{e, false, "it is archived"})
		case m.Flow == "" && len(m.Nodes)+len(m.Paths)+len(m.Cites) == 0:
			choices = append(choices, Choice{e, false, "it has too few of the task's words"})
		default:
			choices = append(choices, Choice{e, false, "its scope holds none of the files, and it has too few of the task's words"})
		}
	}
	return choices
}

// Relevant is Choose without the memories that have nothing to do with the need, so its cost does not grow with
// their number. Those past maxChosen come last, and are not In.
func Relevant(s *index.Snapshot, set *Set, need Need) (choices []Choice) {
	if len(set.Entries) == 0 {
		return nil
	}
	for _, e := range Pinned(set) {
		choices = append(choices, Choice{e, true, "it is pinned"})
	}
	r, all := reachOf(set), Latest(set)
	found := r.tiesTo(s, need.Files, need.Nodes)
	found.add(r.workstreams[strings.ToLower(need.Workstream)], tie{1, "is of the workstream", need.Workstream})
	tieWords(set, need.Task, found)
	tieMeaning(all, need.Near, found)
	maps.DeleteFunc(found, func(i int, _ tie) bool {
		m := all[i].Record
		return m.Status == Archived || m.Visibility == shelf.Pinned || m.Visibility.Hides()
	})
	type ranked struct {
		at int
		tie
	}
	order := make([]ranked, 0, len(found))
	for i, t := range found {
		if all[i].Record.Kind == Doc { // a warning is of more use than a reference
			t.strength -= 1.5
		}
		order = append(order, ranked{i, t})
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Or(cmp.Compare(b.strength, a.strength), a.at-b.at) })
	crowded := fmt.Sprintf(", but %d others matter more", maxChosen)
	for n, one := range order {
		c := Choice{all[one.at], n < maxChosen, "it " + one.String()}
		if !c.In {
			c.Reason += crowded
		}
		choices = append(choices, c)
	}
	return choices
}

// BeforeEdit returns what an agent is told before it edits some files: the memories whose scope holds one, the best first.
func BeforeEdit(s *index.Snapshot, set *Set, files []string) (entries []*Entry) {
	about := About(s, set, files, nil)
	if len(about) == 0 {
		return nil
	}
	for _, c := range Relevant(s, set, Need{Files: files}) {
		if c.In && (c.Entry.Record.Visibility != shelf.Pinned || slices.Contains(about, c.Entry)) {
			entries = append(entries, c.Entry)
		}
	}
	return entries
}

// tieMeaning adds the memories that are near a task in meaning, and strengthens those that are tied to it already.
func tieMeaning(all []*Entry, near map[string]float64, found ties) {
	for i := 0; i < len(all) && len(near) > 0; i++ {
		if closeness, ok := near[all[i].ID()]; ok {
			t := cmp.Or(found[i], tie{1, "is near the task", "in meaning"})
			t.strength += 3 * closeness
			found[i] = t
		}
	}
}

// tieWords adds the memories that a task's words lead to, and strengthens those in scope that have any of them.
func tieWords(set *Set, task string, found ties) {
	words := stemmer{}.read(task)
	if len(words) == 0 {
		return
	}
	l := lexiconOf(set)
	for i, o := range l.overlaps(slices.Sorted(maps.Keys(words))) {
		t, inScope := found[i]
		if !inScope {
			if !l.wordings[i].bears(o, len(words)) {
				continue
			}
			var spelt []string
			for _, stem := range o.stems {
				spelt = append(spelt, words[stem].spelt)
			}
			t = tie{1, "has the task's words", phrase.Few(spelt)}
		}
		t.strength += 6 * o.weight / (o.weight + 3)
		found[i] = t
	}
}
