package run

import (
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

// declared returns the declared nodes among some nodes and under them, in order of id.
func declared(s *index.Snapshot, nodes []string) (found []*plan.Node) {
	var ids []string
	var inLens func(n *lens.Node)
	inLens = func(n *lens.Node) {
		ids = append(ids, n.ID)
		for _, child := range n.Children {
			inLens(child)
		}
	}
	for _, id := range nodes {
		if n := graph.Of(s).Node(id); n != nil {
			for under := range n.All() {
				ids = append(ids, under.ID)
			}
		} else if n := lens.Find(s, id); n != nil {
			inLens(n)
		}
	}
	for _, id := range union(ids, nil) {
		if n := plan.Of(s).Nodes.Get(id); n != nil {
			found = append(found, n)
		}
	}
	return found
}

// scope returns the paths of a subject: its nodes' scopes and files, and its own.
func (sub Subject) scope(s *index.Snapshot) (paths []plan.Pattern) {
	if slices.Contains(sub.Nodes, graph.RootID) {
		return nil
	}
	for _, n := range declared(s, sub.Nodes) {
		for _, p := range n.Scope {
			paths = append(paths, plan.Pattern(p.Path()))
		}
	}
	for _, id := range sub.Nodes {
		files, _ := lens.Checker(s).Files(id)
		rest := slices.DeleteFunc(slices.Clone(files), func(file index.ID) bool { return plan.Match(paths, s.Files[file].Path) })
		if len(rest) > 0 {
			paths = append(paths, graph.ScopeFor(s, rest, files)...)
		}
	}
	return union(paths, sub.Paths)
}

// beyond returns the patterns that reach outside a boundary's.
func beyond(boundary, patterns []plan.Pattern) []plan.Pattern {
	return slices.DeleteFunc(slices.Clone(patterns), func(p plan.Pattern) bool {
		base, glob := p.Base()
		return slices.ContainsFunc(boundary, func(inside plan.Pattern) bool {
			_, insideGlob := inside.Base()
			return inside == p || (glob == "" || insideGlob == "") && inside.Match(base)
		})
	})
}
