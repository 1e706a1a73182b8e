package terms

// Sieve finds one list of terms in many bags or texts. It is safe for concurrent use.
type Sieve struct {
	terms []Term
	// places has the position in terms of each spread term, and filter a bit for the top of each.
	places map[uint32]int
	filter [1 << (32 - filterShift) / 64]uint64
}

const (
	filterShift = 17
	// walkRatio is how many entries of a bag can be read in the time of one search of it.
	walkRatio = 8
)

// NewSieve returns a sieve for terms, which must all differ.
func NewSieve(terms []Term) *Sieve {
	s := &Sieve{terms: terms, places: make(map[uint32]int, len(terms))}
	for i, term := range terms {
		key := spread(term)
		s.places[key] = i
		s.filter[key>>filterShift/64] |= 1 << (key >> filterShift % 64)
	}
	return s
}

func (s *Sieve) mayHold(key uint32) bool {
	return s.filter[key>>filterShift/64]&(1<<(key>>filterShift%64)) != 0
}

// Place returns a term's position in the sieve's list.
func (s *Sieve) Place(term Term) (place int, ok bool) {
	if key := spread(term); s.mayHold(key) {
		place, ok = s.places[key]
	}
	return place, ok
}

// Sift calls found with the position and the count of each of the sieve's terms that b holds.
func (s *Sieve) Sift(b Bag, found func(place, count int)) {
	if len(b)/entrySize > walkRatio*len(s.terms) {
		for place, term := range s.terms {
			if count := b.Count(term); count > 0 {
				found(place, count)
			}
		}
		return
	}
	for at := headerSize; at < len(b); at += entrySize {
		if key := b.uint32(at); s.mayHold(key) {
			if place, ok := s.places[key]; ok {
				found(place, int(b[at+4]))
			}
		}
	}
}
