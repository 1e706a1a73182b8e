package rank

import (
	"sync"

	"corbel/engine/index"
)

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
