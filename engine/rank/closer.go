package rank

import (
	"math"
	"sync"

	"corbel/engine/index"
	"corbel/engine/index/terms"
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
		place := r.layout.places[hit.ID]
		if place < 0 {
			continue
		}
		file, prior := r.snapshot.Files[hit.ID], m.priors[place]
		r.scores[hit.ID] += prior * coverageWeight * m.coverage(place)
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
func (m *matches) coverage(place int) float64 {
	has := make([]bool, len(m.worths[0]))
	for _, f := range m.fields {
		for _, h := range f.of(place) {
			has[h.word] = true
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

// worthOf sums the worths of the parts of a name that the query has, and reports whether it has them all.
func (q *query) worthOf(name string, worths []float64) (worth float64, whole bool) {
	whole = true
	for token := range terms.Tokens(name) {
		if place, ok := q.sieve.Place(token.Part); ok {
			worth += worths[q.meanings[place][0]]
		} else {
			whole = false
		}
	}
	return worth, whole && worth > 0
}

// readBest rewards the best files for having many of the task's words on one
// line, as the line that prints a reported message does.
func (r *Ranking) readBest() {
	hits, _ := r.Files(fully)
	r.Read(hits)
	peaks, lowest := make([]float64, len(hits)), math.Inf(1)
	for i, hit := range hits {
		if place := r.layout.places[hit.ID]; place >= 0 {
			peaks[i] = r.files.priors[place] * r.readings[hit.ID].peak
		}
	}
	for _, part := range scaled(peaks, lineWeight) {
		lowest = min(lowest, part)
	}
	for i, hit := range hits { // the files that were not read are taken to be like the worst
		r.scores[hit.ID] += peaks[i] - lowest
	}
}

// Read reads some files at once, which makes Places quick for them.
func (r *Ranking) Read(hits []Hit) {
	var readers sync.WaitGroup
	for _, hit := range hits {
		if r.readings[hit.ID] == nil {
			reading := &reading{}
			r.readings[hit.ID] = reading
			readers.Go(func() { *reading = r.read(hit.ID) })
		}
	}
	readers.Wait()
}

// reading is a file's source, with its places scored by their words.
type reading struct {
	source string
	err    error
	places []Place
	// peak is the heat of the hottest line.
	peak float64
}

func (r *Ranking) read(id index.ID) (found reading) {
	file := r.snapshot.Files[id]
	if found.source, found.err = r.snapshot.Source(file); found.err == nil {
		found.places, found.peak = r.scorePlaces(file.Facts, found.source, r.matchesOf(id).worthsIn(inText))
	}
	return found
}
