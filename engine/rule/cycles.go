package rule

import (
	"slices"

	"corbel/engine/index"
)

// noCycles reports every import that lies on a cycle, so that a tangle in the baseline cannot grow.
func noCycles(j *judge) {
	n := j.network(j.units(), j.Rule.Exempt)
	tangle := n.tangles()
	for from, arcs := range n.arcs {
		for _, a := range arcs {
			if tangle[from] == tangle[a.to] {
				j.reportImport(a.dependency, ", which leads back to it").trace = func() []Step {
					return append([]Step{a.Step}, n.shortest(a.to, from)...)
				}
			}
		}
	}
}

// network is the imports between units, which are numbered in the order of their first files.
type network struct {
	names []string
	arcs  [][]arc
}

type arc struct {
	dependency
	to int
}

// network joins the units that files are in. A file whose unit is "" is left out.
func (s scene) network(units []string, exempt []string) *network {
	n, numbers := &network{}, map[string]int{"": -1}
	numberOf := make([]int, len(units))
	for id, unit := range units {
		if _, ok := numbers[unit]; !ok {
			numbers[unit], n.names = len(n.names), append(n.names, unit)
		}
		numberOf[id] = numbers[unit]
	}
	n.arcs = make([][]arc, len(n.names))
	var all []dependency
	for id, from := range numberOf {
		if from < 0 {
			continue
		}
		all = s.dependenciesInto(all, index.ID(id), exempt)
		for _, d := range all {
			if i := slices.IndexFunc(d.loads, func(id index.ID) bool { return numberOf[id] >= 0 }); i >= 0 && numberOf[d.loads[i]] != from {
				n.arcs[from] = append(n.arcs[from], arc{d, numberOf[d.loads[i]]})
			}
		}
	}
	return n
}

// tangles numbers the units from 1 so that those which lead to each other share a number,
// and none leads to a greater one. It is Tarjan's search for strongly connected components.
func (n *network) tangles() []int {
	tangle, place, found := make([]int, len(n.arcs)), make([]int, len(n.arcs)), 0
	var stack []int
	var visit func(unit int) (lowest int)
	visit = func(unit int) (lowest int) {
		stack = append(stack, unit)
		place[unit], lowest = len(stack), len(stack)
		for _, a := range n.arcs[unit] {
			if place[a.to] == 0 {
				lowest = min(lowest, visit(a.to))
			} else if tangle[a.to] == 0 {
				lowest = min(lowest, place[a.to])
			}
		}
		if lowest == place[unit] {
			found++
			for _, member := range stack[lowest-1:] {
				tangle[member] = found
			}
			stack = stack[:lowest-1]
		}
		return lowest
	}
	for unit := range n.arcs {
		if place[unit] == 0 {
			visit(unit)
		}
	}
	return tangle
}

// shortest returns the fewest imports that lead from one unit to another, which it must reach.
func (n *network) shortest(start, goal int) (steps []Step) {
	via, before := make([]*Step, len(n.arcs)), make([]int, len(n.arcs))
	for queue := []int{start}; via[goal] == nil; queue = queue[1:] {
		for i := range n.arcs[queue[0]] {
			if a := &n.arcs[queue[0]][i]; via[a.to] == nil {
				via[a.to], before[a.to], queue = &a.Step, queue[0], append(queue, a.to)
			}
		}
	}
	for at := goal; at != start; at = before[at] {
		steps = append(steps, *via[at])
	}
	slices.Reverse(steps)
	return steps
}
