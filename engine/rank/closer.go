package rank

import (
	"math"
)

// Evidence that is too slow to gather for every file is gathered for the best:
// from the index for closely of them, and from their source for fully.
const closely, fully = 40, 12

// lookCloser rewards the best files of a pool for having the task's words
// together: all in the file, several in one symbol's name, and as the file's whole name.
func (r *Ranking) lookCloser(m *matches) {
	hits, _ := r.top(closely, m == r.tests)
	worths := m.worthsIn(inText)
	best := make([]float64, len(hits))
	for i, hit := range hits {
		slot := r.layout.slots[hit.ID]
		if slot < 0 {
			continue
		}
		file, prior := r.snapshot.Files[hit.ID], m.priors[slot]
		r.scores[hit.ID] += prior * coverageWeight * m.coverage(slot)
		if _, whole := r.query.worthOf(subjectOf(file.Path), worths); whole {
			r.scores[hit.ID] += prior * wholeNameWeight
		}
		for s := range file.Facts.Symbols {
			worth, _ := r.query.worthOf(file.Facts.Symbols[s].Name, worths)
			best[i] = max(best[i], prior*worth)
		}
	}
	for i, part := range scaled(best, symbolWeight) {
		r.scores[hits[i].ID] += part
	}
}

// coverage returns the share of the task's single words, by worth, that a file has in any aspect.
func (m *matches) coverage(slot int) float64 {
	has := make([]bool, len(m.worths[0]))
	for _, f := range m.fields {
		for _, u := range f.of(slot) {
			has[u.word] = true
		}
	}
	found, total := 0.0, math.SmallestNonzeroFloat64
	for word, worth := range m.worths[0] {
		if total += worth; has[word] {
			found += worth
		}
	}
	return found / total
}

// readBest rewards the best files for having many of the task's words on one
// line, as the line that prints a reported message does.
func (r *Ranking) readBest() {
	hits, _ := r.Files(fully)
	r.Read(hits)
	peaks, lowest := make([]float64, len(hits)), math.Inf(1)
	for i, hit := range hits {
		if slot := r.layout.slots[hit.ID]; slot >= 0 {
			peaks[i] = r.files.priors[slot] * r.readings[hit.ID].peak
		}
	}
	for _, part := range scaled(peaks, lineWeight) {
		lowest = min(lowest, part)
	}
	for i, hit := range hits { // the files that were not read are taken to be like the worst
		r.scores[hit.ID] += peaks[i] - lowest
	}
}
