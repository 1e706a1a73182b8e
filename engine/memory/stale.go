package memory

import (
	"fmt"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

// Stale says what has changed or gone of all that a memory names. It is nil if nothing has, and for one that is archived.
func Stale(s *index.Snapshot, m *Memory) (changes []string) {
	if m.Status == Archived {
		return nil
	}
	for _, c := range m.Cites {
		if change := c.change(s); change != "" {
			changes = append(changes, change)
		}
	}
	if changes = append(changes, missing(s, m)...); changes == nil && m.Status == Outdated {
		return []string{"it was marked as stale"}
	}
	return changes
}

// missing says which of a memory's flow, nodes, paths and tests name nothing.
func missing(s *index.Snapshot, m *Memory) (gone []string) {
	if m.Flow != "" && m.Flow != plan.Structure && lens.Get(s, string(m.Flow)) == nil {
		gone = append(gone, fmt.Sprintf("flow:%s has gone", m.Flow))
	}
	for _, id := range m.Nodes {
		if graph.Of(s).Node(string(id)) == nil && lens.Find(s, string(id)) == nil {
			gone = append(gone, fmt.Sprintf("node:%s has gone", id))
		}
	}
	for _, p := range m.Paths {
		if base, glob := p.Base(); (glob != "" || !s.IsDir(base)) && p.Files(s) == nil {
			gone = append(gone, fmt.Sprintf("%s names no file", p))
		}
	}
	for _, test := range m.requiredTests() {
		if !HasTest(s, placeOfTest(s, test)) {
			gone = append(gone, fmt.Sprintf("the test %s has gone", test))
		}
	}
	return gone
}

// Standing is a memory's status, given what Stale says of it.
func Standing(m *Memory, stale []string) string {
	switch {
	case m.Status == Archived:
		return Archived
	case stale != nil:
		return Outdated
	}
	return Active
}
