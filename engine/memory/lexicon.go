package memory

import (
	"maps"
	"slices"

	"corbel/engine/shelf"
)

// lexicon finds memories by their words. It knows each by its position in Latest.
type lexicon struct {
	wordings []*wording
	// The first volume is kept from set to set, so that a change costs little. The second has the memories that it lacks.
	volumes [2]*volume
	// positions has, for each volume and each of its slots, the memory's position, or -1 if that has changed or gone.
	positions [2][]int
}

// volume is an index of some memories, each in a slot. It never changes.
type volume struct {
	slots    map[*Entry]int
	wordings []*wording
	holders  map[string][]int
	// vocabulary has the keys of holders, in order.
	vocabulary []string
}

// maxTurnover is how many memories may come or go before the first volume is made anew.
const maxTurnover = 200

var lexiconOf = shelf.Renewed(func(set *Set, earlier *lexicon) *lexicon { return newLexicon(Latest(set), earlier) })

func newLexicon(all []*Entry, earlier *lexicon) *lexicon {
	if earlier == nil {
		earlier = &lexicon{volumes: [2]*volume{{}, {}}}
	}
	l, known, kept := &lexicon{wordings: make([]*wording, len(all))}, stemmer{}, earlier.volumes[0]
	var added []int
	l.volumes[0], l.positions[0] = kept, slices.Repeat([]int{-1}, len(kept.wordings))
	for i, e := range all {
		if slot, ok := kept.slots[e]; ok {
			l.wordings[i], l.positions[0][slot] = kept.wordings[slot], i
		} else if slot, ok := earlier.volumes[1].slots[e]; ok {
			l.wordings[i], added = earlier.volumes[1].wordings[slot], append(added, i)
		} else {
			l.wordings[i], added = known.wording(e.Record), append(added, i)
		}
	}
	if gone := len(kept.wordings) + len(added) - len(all); len(added)+gone > maxTurnover {
		l.positions[0], added = make([]int, len(all)), nil
		for i := range all {
			l.positions[0][i] = i
		}
		l.volumes[0] = l.bind(all, l.positions[0])
	}
	l.volumes[1], l.positions[1] = l.bind(all, added), added
	return l
}

// bind makes a volume of the memories at some positions.
func (l *lexicon) bind(all []*Entry, positions []int) *volume {
	v := &volume{slots: make(map[*Entry]int, len(positions)), holders: map[string][]int{}}
	for slot, i := range positions {
		v.slots[all[i]], v.wordings = slot, append(v.wordings, l.wordings[i])
		for _, stem := range l.wordings[i].all {
			v.holders[stem] = append(v.holders[stem], slot)
		}
	}
	v.vocabulary = slices.Sorted(maps.Keys(v.holders))
	return v
}

// holders returns the memories that have a stem, in no order.
func (l *lexicon) holders(stem string) []int { return l.add(l.add(nil, 0, stem), 1, stem) }

// add appends the holders of a stem in one volume.
func (l *lexicon) add(holders []int, volume int, stem string) []int {
	slots := l.volumes[volume].holders[stem]
	holders = slices.Grow(holders, len(slots))
	for _, slot := range slots {
		if i := l.positions[volume][slot]; i >= 0 {
			holders = append(holders, i)
		}
	}
	return holders
}

// rarest returns, in order, the holders of the prefix that has about the fewest.
func (l *lexicon) rarest(prefixes []string) (holders []int) {
	count := func(prefix string) (n int) {
		for _, v := range l.volumes {
			for _, stem := range starting(v.vocabulary, prefix) {
				n += len(v.holders[stem])
			}
		}
		return n
	}
	prefix := slices.MinFunc(prefixes, func(a, b string) int { return count(a) - count(b) })
	for i, v := range l.volumes {
		for _, stem := range starting(v.vocabulary, prefix) {
			holders = l.add(holders, i, stem)
		}
	}
	slices.Sort(holders)
	return slices.Compact(holders)
}
