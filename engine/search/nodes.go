package search

import (
	"path"
	"slices"

	"corbel/engine/graph"
)

// Nodes returns the nodes of the map that cover some of the scope and whose
// name, id, folder or package matches a query: the best first, then the highest.
func (s Scope) Nodes(query string) []*graph.Node {
	m, name := graph.Of(s.snapshot), NewName(query)
	fits := map[*graph.Node]Fit{}
	for _, n := range m.Nodes()[1:] {
		if n.ID == query || n.Kind != graph.Group && n.Dir == path.Clean(query) {
			fits[n] = Exact
		} else if fit := name.Fit(n.Name); fit != NoFit {
			fits[n] = fit
		} else if len(name.parts) > 1 && n.Kind != graph.Group && name.within(n.Dir) && !name.within(path.Dir(n.Dir)) {
			fits[n] = AllWords
		}
	}
	for _, p := range s.snapshot.Packages() {
		if p.Name == query {
			fits[m.At(s.snapshot, p.Dir)] = Exact
		}
	}
	inScope := map[*graph.Node]bool{}
	for _, file := range s.Files {
		for n := m.Owner(s.idOf(file)); n != nil && !inScope[n]; n = n.Parent {
			inScope[n] = true
		}
	}
	found := slices.DeleteFunc(slices.Clone(m.Nodes()), func(n *graph.Node) bool {
		_, matches := fits[n]
		return !matches || !inScope[n]
	})
	slices.SortStableFunc(found, func(a, b *graph.Node) int {
		if fits[a] != fits[b] {
			return int(fits[a] - fits[b])
		}
		return len(a.Trail()) - len(b.Trail())
	})
	return found
}
