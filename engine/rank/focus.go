package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"corbel/engine/index"
)

// Focus is what is known to matter, whatever the task says.
type Focus struct {
	// Seeds come first, in the order given unless the task prefers some of them.
	Seeds []Seed
	// The files of Areas come next: those that match the task or, without one, all.
	Areas []Area
	Leads []Lead
}

// Nodes returns the ids of the nodes that were asked for.
func (f Focus) Nodes() (ids []string) {
	for _, area := range f.Areas {
		if id, ok := strings.CutPrefix(area.Name, "node:"); ok && area.For == "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// Seed is a file that was asked for.
type Seed struct {
	ID index.ID
	// Lines narrows it to some of the file.
	Lines []Lines
	// Reason says why in a few words, such as "changed".
	Reason string
}

// Area is a folder or a node that was asked for.
type Area struct {
	Name  string
	Files []index.ID
	// For is set if the area is there only because the node of that id is to use it.
	For string
}

// Lead is a line that has to do with a seed, such as a call of it.
type Lead struct {
	ID   index.ID
	Line int
	// Strength is in the units of the weights: 1 is as much as the best match of a task's words.
	Strength float64
	Reason   string
}

// Tier says how a file came to be ranked. A higher one leads whatever the scores.
type Tier uint8

// The tiers.
const (
	Found Tier = iota
	InArea
	Seeded
)

// apply brings a focus to bear on files that have been matched.
func (r *Ranking) apply(f Focus) {
	for _, area := range f.Areas {
		r.favour(area)
	}
	r.plant(f.Seeds)
	var mentions []mention
	for _, lead := range f.Leads {
		if r.tiers[lead.ID] != Seeded { // a seed's own lines say what to read of it
			mentions = append(mentions, mention{id: lead.ID, line: lead.Line, strength: lead.Strength, reason: lead.Reason})
		}
	}
	r.note(mentions)
}

// favour raises the files of an area. Where the task says nothing of any, the prominent ones lead.
func (r *Ranking) favour(area Area) {
	if area.For != "" {
		area.Name += ", which " + area.For + " is to use"
	}
	matched := slices.ContainsFunc(area.Files, func(id index.ID) bool { return r.scores[id] > 0 && !r.isTest(id) })
	most := 1.0
	for _, id := range area.Files {
		most = max(most, r.prominence(id))
	}
	for _, id := range area.Files {
		switch {
		case r.tiers[id] == InArea:
			continue
		case !matched && r.layout.slots[id] >= 0:
			r.scores[id] += r.prominence(id) / most
		case r.scores[id] == 0:
			continue
		}
		r.tiers[id], r.areas[id] = InArea, area.Name
	}
}

// prominence guesses how much a file tells of its surroundings, by its size, its importers and its changes.
func (r *Ranking) prominence(id index.ID) float64 {
	p, file := r.layout.poolOf(id), r.snapshot.Files[id]
	if p == nil {
		return 0
	}
	importers := len(r.snapshot.Importers(id))
	sum := 1 + math.Log1p(float64(file.Lines)/100) + math.Log1p(float64(importers))/2 + math.Log1p(r.history.File(file.Path).Churn)
	return sum * p.priors[r.layout.slots[id]]
}

// plant joins the seeds of each file, and puts them in order.
func (r *Ranking) plant(seeds []Seed) {
	for _, seed := range seeds {
		if r.tiers[seed.ID] != Seeded {
			r.tiers[seed.ID], r.seeded[seed.ID], r.seeds = Seeded, len(r.seeds), append(r.seeds, seed)
			continue
		}
		first := &r.seeds[r.seeded[seed.ID]]
		first.Lines = slices.Concat(first.Lines, seed.Lines)
		if !strings.Contains(first.Reason, seed.Reason) {
			first.Reason += ", " + seed.Reason
		}
	}
	slices.SortStableFunc(r.seeds, func(a, b Seed) int { return cmp.Compare(r.scores[b.ID], r.scores[a.ID]) })
	for i, seed := range r.seeds {
		r.seeded[seed.ID] = i
	}
}
