package rank

import (
	"math"
	"sync"

	"corbel/engine/index"
)

// aspect is a text that a file has, in which a task's words are looked for.
type aspect int

const (
	inText aspect = iota
	inPath
	inNames
	inSubjects
	aspectCount
)

// signal is one kind of evidence from matching words.
type signal struct {
	aspect aspect
	kinds  kind
	weight float64
	// says is how a reason puts it, before the words.
	says string
}

var signals = [...]signal{
	{inText, single, 1, "mentions"},
	{inText, pair, pairWeight, "mentions"},
	{inText, identifier, identifierWeight, "mentions"},
	{inPath, single | pair, pathWeight, "path has"},
	{inNames, single | pair, namesWeight, "names have"},
	{inSubjects, single | pair, subjectsWeight, "past commits on"},
}

// matches is how the files of a pool match a query.
type matches struct {
	*pool
	fields [aspectCount]*field
	// For each signal: what each word is worth, and what each file gets.
	worths, parts [len(signals)][]float64
	// meaning is what each file gets for being near the task, or is nil.
	meaning []float64
}

// match scores the files of a pool. It scores each signal by itself, scales it so
// that its best file gets the signal's weight, and sums. One sum of counts, as in BM25F, would let a long
// text drown a telling path.
func (r *Ranking) match(p *pool, folders, commits *field) *matches {
	pasts := p.pastsIn(r.snapshot, r.history)
	m := &matches{pool: p, fields: r.count(p, pasts, folders, commits)}
	for i, signal := range signals {
		m.worths[i] = m.fields[signal.aspect].worths(signal.kinds)
		m.parts[i] = m.fields[signal.aspect].scores(m.worths[i])
		for slot, prior := range p.priors {
			m.parts[i][slot] *= prior
		}
		for slot, part := range scaled(m.parts[i], signal.weight) {
			r.scores[p.ids[slot]] += part
		}
	}
	r.addMeaning(m)
	// Large and busy files are where most work is done, which counts less the more that the task says.
	doubt := min(1, math.Sqrt(shortTask/float64(len(r.query.words))))
	for slot, id := range p.ids {
		if r.scores[id] > 0 {
			size := math.Log1p(float64(r.snapshot.Files[id].Lines))
			r.scores[id] += doubt * (sizeWeight*size*p.priors[slot] + churnWeight*pasts.churn[slot])
		}
	}
	return m
}

// scaled makes the best of scores equal to weight, in place.
func scaled(scores []float64, weight float64) []float64 {
	best := math.SmallestNonzeroFloat64
	for _, score := range scores {
		best = max(best, score)
	}
	for i := range scores {
		scores[i] = scores[i] / best * weight
	}
	return scores
}

func (r *Ranking) count(p *pool, pasts *pasts, folders, commits *field) (fields [aspectCount]*field) {
	// Each adds one file to a field, and returns its length.
	adders := [aspectCount]func(f *field, slot int) float32{
		inText: func(f *field, slot int) float32 {
			return f.add(r.snapshot.Files[p.ids[slot]].Words) + f.add(p.stems[slot])
		},
		inNames: func(f *field, slot int) float32 { return f.add(r.snapshot.Files[p.ids[slot]].Names) },
		inPath: func(f *field, slot int) float32 {
			return f.add(p.stems[slot]) + f.merge(folders, p.folders[slot], folderShare)
		},
		inSubjects: func(f *field, slot int) (length float32) {
			for _, commit := range pasts.commits[slot] {
				length += f.merge(commits, commit, float32(r.history.Commits[commit].Weight))
			}
			return length
		},
	}
	var counting sync.WaitGroup
	for i, add := range adders {
		counting.Go(func() {
			f := newField(r.query, len(p.ids))
			for slot := range p.ids {
				f.end(add(f, slot))
			}
			fields[i] = f
		})
	}
	counting.Wait()
	return fields
}

func (r *Ranking) matchesOf(id index.ID) *matches {
	if r.isTest(id) {
		return r.tests
	}
	return r.files
}

// worthsIn returns what each word is worth in an aspect, whatever its kind.
func (m *matches) worthsIn(aspect aspect) []float64 {
	worths := make([]float64, len(m.worths[0]))
	for i, signal := range signals {
		if signal.aspect == aspect {
			for word, worth := range m.worths[i] {
				worths[word] += worth
			}
		}
	}
	return worths
}
