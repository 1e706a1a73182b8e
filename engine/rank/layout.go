package rank

import (
	"math"
	"path"
	"sync/atomic"

	"corbel/engine/history"
	"corbel/engine/index"
	"corbel/engine/index/terms"
)

// pool is a set of files that are ranked against each other.
type pool struct {
	ids []index.ID
	// priors say how likely each is to matter before the task is known.
	priors []float64
	// stems hold the terms of each file's name.
	stems []terms.Bag
	// folders are positions in layout.folders.
	folders []int
	// pasts is kept for the latest history that was asked about.
	pasts atomic.Pointer[pasts]
}

// pasts is what a history says of each file of a pool.
type pasts struct {
	of      *history.History
	commits [][]int
	// churn is 1 for the busiest file.
	churn []float64
}

func (p *pool) pastsIn(s *index.Snapshot, h *history.History) *pasts {
	if known := p.pasts.Load(); known != nil && known.of == h {
		return known
	}
	found := &pasts{h, make([][]int, len(p.ids)), make([]float64, len(p.ids))}
	for slot, id := range p.ids {
		past := h.File(s.Files[id].Path)
		found.commits[slot], found.churn[slot] = past.Commits, math.Log1p(past.Churn)*p.priors[slot]
	}
	scaled(found.churn, 1)
	p.pasts.Store(found)
	return found
}

// layout is all that ranking needs to know of the files' paths and roles.
type layout struct {
	files, tests pool
	// slots has each file's position in its pool, or -1.
	slots []int
	// folders hold the terms of each folder's path, and homes its position in members.
	folders []terms.Bag
	homes   []int
	// members has the ranked files of a folder together with those of the folders that hold its tests.
	members [][]index.ID
	// byName lists the files of each base name.
	byName map[string][]index.ID
	// testsOf lists the tests by what their names say that they test.
	testsOf map[terms.Term][]index.ID
}

var layoutOf = index.PerShape(func(s *index.Snapshot) *layout {
	l := &layout{slots: make([]int, len(s.Files)), byName: map[string][]index.ID{}, testsOf: map[terms.Term][]index.ID{}}
	folders, homes := map[string]int{}, map[string]int{}
	for i, file := range s.Files {
		id, p := index.ID(i), &l.files
		dir, name := path.Split(file.Path)
		l.byName[name] = append(l.byName[name], id)
		prior := priorOf(file)
		if l.slots[id] = -1; prior == 0 {
			continue
		}
		if file.Role == index.Test {
			p = &l.tests
			subject := terms.Of(subjectOf(file.Path))
			l.testsOf[subject] = append(l.testsOf[subject], id)
		}
		if _, ok := folders[dir]; !ok {
			home := homeOf(dir)
			if _, ok := homes[home]; !ok {
				homes[home], l.members = len(l.members), append(l.members, nil)
			}
			folders[dir] = len(l.folders)
			l.folders, l.homes = append(l.folders, terms.NewBag(joined(dir))), append(l.homes, homes[home])
		}
		members := &l.members[l.homes[folders[dir]]]
		*members = append(*members, id)
		l.slots[id] = len(p.ids)
		p.ids, p.priors = append(p.ids, id), append(p.priors, prior)
		p.stems, p.folders = append(p.stems, terms.NewBag(joined(stemOf(file.Path)))), append(p.folders, folders[dir])
	}
	return l
})

// poolOf returns the pool that holds a file, or nil.
func (l *layout) poolOf(id index.ID) *pool {
	for _, p := range []*pool{&l.files, &l.tests} {
		if slot := l.slots[id]; slot >= 0 && slot < len(p.ids) && p.ids[slot] == id {
			return p
		}
	}
	return nil
}

// beside returns the ranked files that share a file's home, itself among them.
func (l *layout) beside(id index.ID) []index.ID {
	if p := l.poolOf(id); p != nil {
		return l.members[l.homes[p.folders[l.slots[id]]]]
	}
	return nil
}
