package memory

import (
	"cmp"
	"math"
	"slices"

	"corbel/engine/lists"
)

// overlap is what a memory's key words have in common with a text.
type overlap struct {
	stems []string
	// weight is greater for more and for rarer words.
	weight float64
}

// overlaps returns them by position, for the words of a text in order.
func (l *lexicon) overlaps(stems []string) map[int]*overlap {
	found, total := map[int]*overlap{}, len(l.wordings)
	for _, stem := range stems {
		holders := l.holders(stem)
		if total >= manyMemories && len(holders) > total/2 {
			continue
		}
		weight := math.Log(1 + float64(total)/float64(len(holders)+1))
		for _, i := range holders {
			if !lists.InSorted(l.wordings[i].key, stem) {
				continue
			} else if found[i] == nil {
				found[i] = &overlap{}
			}
			found[i].stems, found[i].weight = append(found[i].stems, stem), found[i].weight+weight
		}
	}
	return found
}

// bears reports whether an overlap with a task of some length is more than chance: it is the whole task or the
// whole subject, or else two words at least and a good part of the task, the subject or the memory.
func (w *wording) bears(o *overlap, task int) bool {
	inSubject := 0
	for _, stem := range o.stems {
		if lists.InSorted(w.subject, stem) {
			inSubject++
		}
	}
	shared := len(o.stems)
	return shared == task || inSubject > 0 && inSubject == len(w.subject) ||
		shared >= 2 && (3*shared >= task || 3*shared >= len(w.key)) || inSubject >= 2 && 2*inSubject >= len(w.subject)
}

// Similar returns up to three other memories that say much the same as one, the closest first.
func Similar(set *Set, m *Memory) []*Entry {
	if len(set.Entries) == 0 {
		return nil
	}
	l, all, stems := lexiconOf(set), Latest(set), stemmer{}.stems(m.Words())
	shared := map[int]int{}
	for _, stem := range stems {
		for _, i := range l.holders(stem) {
			shared[i]++
		}
	}
	var near []int
	likeness := map[int]float64{}
	for i, n := range shared {
		own := len(l.wordings[i].key)
		if other := all[i].Record; other.ID == m.ID || other.Status == Archived {
			continue
		} else if len(l.wordings[i].all) > longText {
			own = len(l.wordings[i].all)
		}
		// One may hold the other, if that is long enough to mean something and they are of a like size.
		least, most := min(own, len(stems)), max(own, len(stems))
		if likeness[i] = 2 * float64(n) / float64(own+len(stems)); likeness[i] >= 0.65 || least >= 4 && 5*n >= 4*least && most <= 4*least {
			near = append(near, i)
		}
	}
	slices.SortFunc(near, func(a, b int) int { return cmp.Or(cmp.Compare(likeness[b], likeness[a]), a-b) })
	var similar []*Entry
	for _, i := range near[:min(len(near), 3)] {
		similar = append(similar, all[i])
	}
	return similar
}
