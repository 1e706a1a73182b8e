package rank

import (
	"slices"

	"corbel/engine/index"
	"corbel/engine/lang"
)

// Near says how close a file is to a task in meaning.
type Near struct {
	// Closeness is 1 for the same meaning, and about 0 for none in common.
	Closeness float64
	// Symbol is its nearest part, or 0.
	Symbol lang.SymbolID
}

// addMeaning scores the nearest files of a pool by how far they stand out from the rest.
func (r *Ranking) addMeaning(m *matches) {
	if r.near == nil || len(m.ids) == 0 {
		return
	}
	m.meaning = make([]float64, len(m.ids))
	for slot, id := range m.ids {
		m.meaning[slot] = r.near[id].Closeness
	}
	sorted := slices.Sorted(slices.Values(m.meaning))
	floor, best := faintMeaning, max(plainMeaning, sorted[len(sorted)-1])
	if len(sorted) > nearFiles {
		floor = max(floor, sorted[len(sorted)-1-nearFiles])
	}
	for slot, id := range m.ids {
		if lead := m.meaning[slot] - floor; lead > 0 {
			m.meaning[slot] = meaningWeight * m.priors[slot] * lead / (best - floor)
		} else {
			m.meaning[slot] = 0
		}
		r.scores[id] += m.meaning[slot]
	}
}

// meaningOf returns what a file's meaning added to its score.
func (r *Ranking) meaningOf(id index.ID) float64 {
	if m, slot := r.matchesOf(id), r.layout.slots[id]; m.meaning != nil && slot >= 0 {
		return m.meaning[slot]
	}
	return 0
}

// raiseNearest lifts the place of the symbol that is nearest in meaning.
func (r *Ranking) raiseNearest(id index.ID, places []Place) {
	if part := r.meaningOf(id); part > 0 && r.near[id].Symbol != 0 {
		if i := slices.IndexFunc(places, func(p Place) bool { return p.id == r.near[id].Symbol }); i >= 0 {
			places[i].Score += part / meaningWeight
		}
	}
}
