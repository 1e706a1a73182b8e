package rank

import (
	"math"

	"corbel/engine/index/terms"
)

// field holds how often the words of a query occur in one aspect of some
// documents, such as their paths. Documents are added in order.
type field struct {
	query *query
	// The uses of document i are uses[ends[i-1]:ends[i]].
	uses    []use
	ends    []int32
	lengths []float32
	// latest has, for each word, one more than the position of its last use.
	latest []int32
}

// use is how often one document has one word.
type use struct {
	word  int32
	count float32
}

func newField(q *query, documents int) *field {
	return &field{query: q, ends: make([]int32, 0, documents), lengths: make([]float32, 0, documents), latest: make([]int32, len(q.words))}
}

func (f *field) start(document int) int32 {
	if document == 0 {
		return 0
	}
	return f.ends[document-1]
}

func (f *field) of(document int) []use { return f.uses[f.start(document):f.ends[document]] }

// count adds occurrences of a word to the open document.
func (f *field) count(word int32, n float32) {
	if f.latest[word] <= f.start(len(f.ends)) {
		f.uses = append(f.uses, use{word: word})
		f.latest[word] = int32(len(f.uses))
	}
	f.uses[f.latest[word]-1].count += n
}

// add counts the terms of a bag towards the open document, and returns the bag's length.
func (f *field) add(bag terms.Bag) float32 {
	f.query.sieve.Sift(bag, func(position, n int) {
		for _, word := range f.query.meanings[position] {
			f.count(word, float32(n))
		}
	})
	return float32(bag.Len())
}

// merge counts a document of another field towards the open one, and returns its length by weight.
func (f *field) merge(from *field, document int, weight float32) float32 {
	for _, u := range from.of(document) {
		f.count(u.word, weight*u.count)
	}
	return weight * from.lengths[document]
}

// end closes the open document.
func (f *field) end(length float32) {
	f.ends, f.lengths = append(f.ends, int32(len(f.uses))), append(f.lengths, length)
}

// worths returns what a match of each word is worth: more for one that the query
// stresses, less for one that many documents have, and nothing unless it is of one of kinds.
func (f *field) worths(kinds kind) []float64 {
	worths := make([]float64, len(f.query.words))
	for _, u := range f.uses {
		worths[u.word]++
	}
	for i, holders := range worths {
		if worths[i] = 0; f.query.words[i].kind&kinds != 0 {
			worths[i] = f.query.words[i].weight * math.Log(1+(float64(len(f.ends))-holders+0.5)/(holders+0.5))
		}
	}
	return worths
}

// scores returns the BM25 score of each document.
func (f *field) scores(worths []float64) []float64 {
	total, filled := 0.0, 0.0
	for _, length := range f.lengths {
		if length > 0 {
			total, filled = total+float64(length), filled+1
		}
	}
	scores := make([]float64, len(f.ends))
	for document, length := range f.lengths {
		damping := saturation * (1 - lengthPull + lengthPull*float64(length)*filled/max(total, 1))
		for _, u := range f.of(document) {
			scores[document] += worths[u.word] * float64(u.count) / (float64(u.count) + damping)
		}
	}
	return scores
}
