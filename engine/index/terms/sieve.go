package terms

// Sieve finds one list of terms in many bags or texts. It is safe for concurrent use.
type Sieve struct {
	terms []Term
	// positions has the position in terms of each spread term, and filter a bit for the top of each.
	positions map[uint32]int
	filter    [1 << (32 - filterShift) / 64]uint64
}

const (
	filterShift = 17
	// walkRatio is how many entries of a bag can be read in the time of one search of it.
	walkRatio = 8
)

// NewSieve returns a sieve for terms, which must all differ.
func NewSieve(terms []Term) *Sieve {
	s := &Sieve{terms: terms, positions: make(map[uint32]int, len(terms))}
	for i, term := range terms {
		key := spread(term)
		s.positions[key] = i
		s.filter[key>>filterShift/64] |= 1 << (key >> filterShift % 64)
	}
	return s
}

func (s *Sieve) mayHold(key uint32) bool {
	return s.filter[key>>filterShift/64]&(1<<(key>>filterShift%64)) != 0
}

// Position returns a term's position in the sieve's list.
func (s *Sieve) Position(term Term) (position int, ok bool) {
	if key := spread(term); s.mayHold(key) {
		position, ok = s.positions[key]
	}
	return position, ok
}

// Sift calls found with the position and the count of each of the sieve's terms that b holds.
func (s *Sieve) Sift(b Bag, found func(position, count int)) {
	if len(b)/entrySize > walkRatio*len(s.terms) {
		for position, term := range s.terms {
			if count := b.Count(term); count > 0 {
				found(position, count)
			}
		}
		return
	}
	for at := headerSize; at < len(b); at += entrySize {
		if key := b.uint32(at); s.mayHold(key) {
			if position, ok := s.positions[key]; ok {
				found(position, int(b[at+4]))
			}
		}
	}
}
