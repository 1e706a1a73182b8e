package graph

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"corbel/engine/index"
)

// maxUsers is the most users that a unit can have and still be said to serve one of them.
const maxUsers = 3

// ties holds the imports between the units of a level.
type ties struct {
	users, uses map[*unit][]*unit
	unitOf      map[index.ID]*unit
}

// communities gathers the free units of a level by their imports. Those that
// much of the level uses make one group. Each of the others follows its closest
// user, and those that end at the same unit make a group that is named after it.
//
// Unlike a search for the best partition, this is local: an import moves only
// the unit that it leads to, and what follows that.
func (g grouper) communities(free, level []*unit) (found []cluster, rest []*unit) {
	t := g.tiesOf(level)
	var shared, others []*unit
	for _, u := range free {
		if users := len(t.users[u]); users > maxUsers && (!g.ofFiles() || 6*users > len(level)) {
			shared = append(shared, u)
		} else {
			others = append(others, u)
		}
	}
	if len(shared) >= minGroup {
		found = append(found, cluster{"shared", "shared code", basisShared, shared})
	} else {
		rest = shared
	}

	leaders := map[*unit]*unit{}
	isFree := map[*unit]bool{}
	for _, u := range others {
		isFree[u], leaders[u] = true, t.closestUser(u, len(level))
		if leaders[u] != nil && g.usedOutside(u, t) {
			leaders[u] = nil
		}
	}
	members := map[*unit][]*unit{}
	for _, u := range others {
		head := headOf(u, leaders)
		members[head] = append(members[head], u)
	}
	for _, head := range level {
		switch m := members[head]; {
		case len(m) < minGroup:
			rest = append(rest, m...)
		case isFree[head]:
			found = append(found, cluster{"with " + head.name, head.name + " and helpers", head.name + " and what it uses", m})
		default:
			found = append(found, cluster{"for " + head.name, head.name + " helpers", "Used by " + head.name, m})
		}
	}
	return found, rest
}

func (g grouper) tiesOf(level []*unit) ties {
	t := ties{map[*unit][]*unit{}, map[*unit][]*unit{}, map[index.ID]*unit{}}
	for _, u := range level {
		for _, id := range u.files {
			t.unitOf[id] = u
		}
	}
	for _, from := range level {
		for _, id := range from.files {
			for _, imported := range g.imports[id] {
				to := t.unitOf[imported.first]
				if users := t.users[to]; to != nil && to != from && (users == nil || users[len(users)-1] != from) {
					t.users[to], t.uses[from] = append(users, from), append(t.uses[from], to)
				}
			}
		}
	}
	return t
}

// usedOutside reports whether so much code beyond the level imports u that it is nobody's helper.
func (g grouper) usedOutside(u *unit, t ties) bool {
	outside := map[index.ID]bool{}
	for _, id := range u.files {
		for _, importer := range g.Importers(id) {
			if g.isCode[importer] && t.unitOf[importer] == nil {
				if outside[importer] = true; len(outside) > maxUsers {
					return true
				}
			}
		}
	}
	return false
}

// magnitude stands for a unit's size, and one more file seldom changes it.
func (u *unit) magnitude() int { return bits.Len(uint(len(u.files))) }

// closestUser returns the unit that u mainly serves, or nil. A front file, or a
// unit that imports most of the level, is close to nothing, and a folder serves no smaller one.
func (t ties) closestUser(u *unit, width int) *unit {
	users := slices.DeleteFunc(slices.Clone(t.users[u]), func(user *unit) bool {
		return user.node == nil && isFrontFile(user.name) || 3*len(t.uses[user]) > 2*width || u.node != nil && user.magnitude() < u.magnitude()
	})
	if len(users) == 0 || len(users) > maxUsers {
		return nil
	}
	return slices.MinFunc(users, func(x, y *unit) int {
		return cmp.Or(y.magnitude()-x.magnitude(), strings.Compare(x.name, y.name))
	})
}

// headOf follows leaders from u to the end, or to the first name of a cycle.
func headOf(u *unit, leaders map[*unit]*unit) *unit {
	const maxSteps = 32
	var trail []*unit
	for ; leaders[u] != nil && len(trail) < maxSteps; u = leaders[u] {
		if i := slices.Index(trail, u); i >= 0 {
			return slices.MinFunc(trail[i:], func(x, y *unit) int { return strings.Compare(x.name, y.name) })
		}
		trail = append(trail, u)
	}
	return u
}
