package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/phrase"
)

const (
	// blockSize is the length after which text outside any symbol is split at an empty line.
	blockSize = 12
	// Only the first longestLine bytes of a line are matched, so that data on one line does not match everything.
	longestLine = 200
	// Of the best matching place's score, a pinned place gains pinWeight times its pin's strength.
	pinWeight = 3
)

// Place is a part of a file: a symbol with its doc comment and without its
// members, or some lines outside any symbol.
type Place struct {
	Lines
	// Symbol is a qualified name, or empty.
	Symbol string
	// Score is 1 for the best place of a file.
	Score float64
	// Pinned is set if the task or a seed points into it.
	Pinned bool

	id lang.SymbolID
	// head is the line on which the symbol is declared, or 0 if that is in another place.
	head int
	// named is the line that has its name where head is a decorator, and otherwise 0.
	named int
	// heat says how much each of its lines matters.
	heat []float64
}

// Places returns a file's source and the parts of it that matter, the best first. Ask once for each file.
func (r *Ranking) Places(id index.ID) (source string, places []Place, err error) {
	r.Read([]Hit{{ID: id}})
	reading, facts := r.readings[id], r.snapshot.Files[id].Facts
	places = reading.places
	normalize(places)
	r.raiseNearest(id, places)
	for _, m := range r.mentions[id] {
		if line := m.lineIn(facts, reading.source); line > 0 {
			pin(places, Lines{line, line}, m.strength)
		}
	}
	if i, ok := r.seeded[id]; ok {
		for _, lines := range r.seeds[i].Lines {
			pin(places, lines, 1)
		}
	}
	if !slices.ContainsFunc(places, func(p Place) bool { return p.Score > 0 }) {
		outline(places, facts)
	}
	normalize(places)
	places = slices.DeleteFunc(places, func(p Place) bool { return p.Score == 0 })
	slices.SortStableFunc(places, func(a, b Place) int { return cmp.Compare(b.Score, a.Score) })
	return reading.source, places, reading.err
}

// scorePlaces divides a file and scores each place by its body and its name. A word
// counts for more if it is rare both in the repository and in the file. It also returns the most heat that a line has.
func (r *Ranking) scorePlaces(facts *lang.Facts, source string, worths []float64) (places []Place, peak float64) {
	lines := strings.Split(strings.TrimSuffix(source, "\n"), "\n")
	places = divide(facts, lines)
	bodies, names := newField(r.query, len(places)), newField(r.query, len(places))
	lastSeen := make([]int, len(worths)) // a word heats a line once
	for i := range places {
		p := &places[i]
		p.heat = make([]float64, p.Len())
		for n := range p.heat {
			r.query.find(phrase.Cut(lines[p.First-1+n], longestLine), func(word int32) {
				if bodies.count(word, 1); lastSeen[word] != p.First+n {
					p.heat[n], lastSeen[word] = p.heat[n]+worths[word], p.First+n
				}
			})
			peak = max(peak, p.heat[n])
		}
		bodies.end(float32(p.Len() + usualPlace)) // a line by itself is not a dense match
		r.query.find(p.Symbol, func(word int32) { names.count(word, 1) })
		names.end(1)
	}
	local := bodies.worths(single | pair | identifier)
	for word, worth := range worths {
		local[word] = worth * math.Sqrt(local[word]/r.query.words[word].weight)
	}
	byBody, byName := scaled(bodies.scores(local), 1), scaled(names.scores(local), placeNameWeight)
	for i := range places {
		places[i].Score = (byBody[i] + byName[i]) * places[i].prior(facts)
	}
	return places, peak
}

// prior says how likely a place is to hold the work, before the task is known.
func (p Place) prior(facts *lang.Facts) float64 {
	prior := math.Pow(float64(p.Len()), placeLengthPower)
	switch {
	case p.id == 0 && len(facts.Symbols) > 0, p.id != 0 && facts.Symbol(p.id).Kind.IsType():
		prior *= declarationShare
	case strings.HasPrefix(p.Symbol, "tests."):
		prior *= innerTestShare
	}
	return prior
}

func normalize(places []Place) {
	best := math.SmallestNonzeroFloat64
	for _, p := range places {
		best = max(best, p.Score)
	}
	for i := range places {
		places[i].Score /= best
	}
}

func pin(places []Place, lines Lines, strength float64) {
	const hotter = 1e6 // than any line can be by its words
	for i := range places {
		if p := &places[i]; p.overlaps(lines) {
			if !p.Pinned {
				p.Score, p.Pinned = p.Score+pinWeight*strength, true
			}
			for line := max(p.First, lines.First); line <= min(p.Last, lines.Last); line++ {
				p.heat[line-p.First] += hotter * strength
			}
		}
	}
}

// outline scores the places of a file in which nothing matches: what it offers to others, from the top.
func outline(places []Place, facts *lang.Facts) {
	for i := range places {
		p := &places[i]
		if p.head == 0 && len(facts.Symbols) > 0 {
			continue
		}
		if p.Score = 1 / float64(len(places)+i); p.head > 0 && !facts.Symbol(p.id).Exported {
			p.Score /= 2
		}
	}
}

// PointsInto reports whether the task or the focus leads to some line of a file.
func (r *Ranking) PointsInto(id index.ID) bool {
	return slices.ContainsFunc(r.mentions[id], func(m mention) bool { return m.line > 0 })
}
