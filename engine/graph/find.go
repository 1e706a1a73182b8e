package graph

import (
	"fmt"
	"maps"
	"path"
	"strings"

	"corbel/engine/index"
	"corbel/engine/names"
	"corbel/engine/phrase"
)

// At returns the owner of a file, or the node that stands for a folder. It
// returns nil if the snapshot has nothing at that path.
func (m *Map) At(s *index.Snapshot, name string) *Node {
	if id, ok := s.ID(name); ok {
		return m.Owner(id)
	}
	if n := m.byDir[name]; n != nil {
		return n
	}
	var n *Node
	for id := range s.Under(name) {
		n = enclosing(n, m.Owner(id))
	}
	return n
}

// Find returns the node that an id, a path, a node's name or a package's name
// stands for, tried in that order. The error names the nodes that may be meant.
func (m *Map) Find(s *index.Snapshot, name string) (*Node, error) {
	if n := m.Node(name); n != nil {
		return n, nil
	}
	if n := m.At(s, path.Clean(name)); n != nil {
		return n, nil
	}
	var matches []string
	for _, n := range m.nodes {
		if strings.EqualFold(n.Name, name) || strings.EqualFold(n.ID, name) {
			matches = append(matches, n.ID)
		}
	}
	for _, p := range s.Packages() {
		if n := m.byDir[p.Dir]; n != nil && p.Name == name && len(matches) == 0 {
			return n, nil
		}
	}
	switch {
	case len(matches) == 1:
		return m.Node(matches[0]), nil
	case len(matches) > 1:
		return nil, fmt.Errorf("%d nodes are named %q: %s; retry with an id", len(matches), name, phrase.Some(matches, 10))
	}
	if near := names.Nearest(strings.ReplaceAll(path.Clean(name), "/", "."), maps.Keys(m.byID), 5); len(near) > 0 {
		return nil, fmt.Errorf("no node or path %q; %s", name, names.Closest(near))
	}
	return nil, fmt.Errorf("no node or path %q; call map with no node to see the top level", name)
}
