package impact

import (
	"context"
	"slices"
)

// Hit is a symbol that a walk reached. It is the link by which that happened.
type Hit struct {
	Link
	// Next is the hit for Link.To, or nil where that is a seed.
	Next *Hit
	// Depth counts the steps from the seed.
	Depth int
	// Doubtful is set if some link on the way is a guess.
	Doubtful bool
}

// Chain returns the links from the hit down to a seed.
func (h *Hit) Chain() (links []Link) {
	for ; h != nil; h = h.Next {
		links = append(links, h.Link)
	}
	return links
}

// walk is a breadth-first search from some seeds towards their users.
type walk struct {
	*Graph
	// follows says whether to take a link from a hit, which is nil for a seed.
	follows func(Link, *Hit) bool
	// reached has nil for a seed.
	reached  map[Symbol]*Hit
	frontier []Symbol
	depth    int
}

func (g *Graph) newWalk(seeds []Symbol, follows func(Link, *Hit) bool) *walk {
	w := &walk{Graph: g, follows: follows, reached: map[Symbol]*Hit{}, frontier: seeds}
	for _, s := range seeds {
		w.reached[s] = nil
	}
	return w
}

// step goes one step further, by extra links too, and returns the new hits.
// Passing through an interface's method is part of the step to its caller.
func (w *walk) step(ctx context.Context, extra []Link) ([]*Hit, error) {
	w.depth++
	links := slices.Clone(extra)
	for batch := w.frontier; len(batch) > 0; {
		users, err := w.Users(ctx, batch...)
		if err != nil {
			return nil, err
		}
		batch = nil
		for _, l := range users {
			if l.Relation != MayRun && l.Relation != Has {
				links = append(links, l)
			} else if w.take(l) != nil {
				batch = append(batch, l.From)
			}
		}
	}
	w.frontier = nil
	var hits []*Hit
	// Of two ways to one symbol, the surer and more telling one wins.
	slices.SortStableFunc(links, func(a, b Link) int { return w.weakness(a) - w.weakness(b) })
	for _, l := range links {
		if hit := w.take(l); hit != nil {
			hits = append(hits, hit)
			if l.Relation != Overrides { // its callers do not depend on what it overrides
				w.frontier = append(w.frontier, l.From)
			}
		}
	}
	return hits, nil
}

func (w *walk) take(l Link) *Hit {
	next := w.reached[l.To]
	if _, seen := w.reached[l.From]; seen || !w.follows(l, next) {
		return nil
	}
	w.reached[l.From] = &Hit{l, next, w.depth, l.Guess || next != nil && next.Doubtful}
	return w.reached[l.From]
}

func (w *walk) weakness(l Link) int {
	switch next := w.reached[l.To]; {
	case l.Guess || next != nil && next.Doubtful:
		return 3
	case l.Relation == Imports:
		return 2
	case l.Relation == Uses:
		return 1
	}
	return 0
}
