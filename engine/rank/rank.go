// Package rank orders the files of a snapshot by how much they matter to a task.
package rank

import (
	"cmp"
	"math"
	"slices"

	"corbel/engine/index"
	"corbel/engine/index/terms"
)

// Hit is a file that matters to a task.
type Hit struct {
	ID    index.ID
	Score float64
}

// Files returns the files and, apart from them, the tests that match a query, best first.
func Files(s *index.Snapshot, q *Query) (files, tests []Hit) {
	scores := make([]float64, len(s.Files))
	paths := pathBags(s)
	addField(scores, q, 1, func(id int) terms.Bag { return s.Files[id].Words })
	addField(scores, q, 0.5, func(id int) terms.Bag { return paths[id] })
	addField(scores, q, 0.2, func(id int) terms.Bag { return s.Files[id].Names })
	for id, score := range scores {
		switch file := s.Files[id]; {
		case score == 0 || file.Skipped != "":
		case file.Role == index.Test:
			tests = append(tests, Hit{index.ID(id), score})
		case file.Role == index.Source:
			files = append(files, Hit{index.ID(id), score})
		default:
			files = append(files, Hit{index.ID(id), score / 2})
		}
	}
	byScore := func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) }
	slices.SortStableFunc(files, byScore)
	slices.SortStableFunc(tests, byScore)
	return files, tests
}

var pathBags = index.PerShape(func(s *index.Snapshot) []terms.Bag {
	bags := make([]terms.Bag, len(s.Files))
	for id, file := range s.Files {
		bags[id] = terms.NewBag(file.Path)
	}
	return bags
})

// addField adds one field's BM25 scores, scaled so that the best is weight.
func addField(total []float64, q *Query, weight float64, bag func(int) terms.Bag) {
	const k1, b = 1.2, 0.75
	files, mean := float64(len(total)), 0.0
	for id := range total {
		mean += float64(bag(id).Len()) / files
	}
	scores, counts, best := make([]float64, len(total)), make([]float64, len(total)), 0.0
	for _, w := range q.words {
		holders := 0.0
		for id := range total {
			counts[id] = float64(bag(id).Count(w.term))
			holders += min(counts[id], 1)
		}
		rarity := w.weight * math.Log(1+(files-holders+0.5)/(holders+0.5))
		for id, n := range counts {
			if n > 0 {
				scores[id] += rarity * n / (n + k1*(1-b+b*float64(bag(id).Len())/mean))
				best = max(best, scores[id])
			}
		}
	}
	for id, score := range scores {
		if score > 0 {
			total[id] += weight * score / best
		}
	}
}
