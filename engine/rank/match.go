package rank

import (
	"math"

	"corbel/engine/history"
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
	scores        []float64
}

// match scores each signal by itself, scales it so that its best file gets the
// signal's weight, and sums. One sum of counts, as in BM25F, would let a long
// text drown a telling path.
func (r *Ranking) match(p *pool, folders, commits *field) *matches {
	pasts := r.pasts(p)
	m := &matches{pool: p, fields: r.count(p, pasts, folders, commits), scores: make([]float64, len(p.ids))}
	for i, signal := range signals {
		m.worths[i] = m.fields[signal.aspect].worths(signal.kinds)
		m.parts[i] = m.scale(m.fields[signal.aspect].scores(m.worths[i]), signal.weight)
		for file, part := range m.parts[i] {
			m.scores[file] += part
		}
	}
	churn := make([]float64, len(p.ids))
	for file, past := range pasts {
		if past != nil {
			churn[file] = math.Log1p(past.Churn) * p.priors[file]
		}
	}
	for file, part := range m.scale(churn, churnWeight) {
		if m.scores[file] > 0 {
			m.scores[file] += part
		}
	}
	return m
}

// scale applies the priors to scores, and makes the best equal to weight.
func (p *pool) scale(scores []float64, weight float64) []float64 {
	best := math.SmallestNonzeroFloat64
	for i := range scores {
		scores[i] *= p.priors[i]
		best = max(best, scores[i])
	}
	for i := range scores {
		scores[i] = scores[i] / best * weight
	}
	return scores
}

// pasts returns the history of each file of a pool, or nil for one that has none.
func (r *Ranking) pasts(p *pool) []*history.File {
	pasts := make([]*history.File, len(p.ids))
	for name, past := range r.history.Files() {
		if id, ok := r.snapshot.ID(name); ok && r.layout.poolOf(id) == p {
			pasts[r.layout.places[id]] = past
		}
	}
	return pasts
}

func (r *Ranking) count(p *pool, pasts []*history.File, folders, commits *field) (fields [aspectCount]*field) {
	for i := range fields {
		fields[i] = newField(r.query, len(p.ids))
	}
	text, paths, names, subjects := fields[inText], fields[inPath], fields[inNames], fields[inSubjects]
	for i, id := range p.ids {
		file := r.snapshot.Files[id]
		text.end(text.add(file.Words))
		names.end(names.add(file.Names))
		paths.end(paths.add(p.stems[i]) + paths.merge(folders, p.folders[i], folderShare))
		var length float32
		if pasts[i] != nil {
			for _, commit := range pasts[i].Commits {
				length += subjects.merge(commits, commit, float32(r.history.Commits[commit].Weight))
			}
		}
		subjects.end(length)
	}
	return fields
}
