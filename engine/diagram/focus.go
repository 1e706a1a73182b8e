package diagram

import (
	"cmp"

	"corbel/engine/index"
)

// Focus says where a node or an edge is seen: in which level, and as which card or edge.
type Focus struct {
	Flow  string `json:"flow"`
	Level string `json:"level"`
	Card  string `json:"card,omitempty"`
	// To is set for an edge, which leaves Card.
	To string `json:"to,omitempty"`
}

// FocusOn finds a node or, with to set, an edge in the first of some snapshots that has it. It returns nil if none does.
func FocusOn(id, to string, snapshots ...*index.Snapshot) *Focus {
	for _, s := range snapshots {
		n := Find(s, id)
		if n == nil || to != "" && Find(s, to) == nil {
			continue
		}
		level, other := cmp.Or(n.Parent, n), n.tree.byID[to]
		if to == "" || other == nil {
			return &Focus{n.Flow(), level.ID, id, to}
		}
		for !level.Covers(other) {
			level = level.Parent
		}
		if n.Covers(other) {
			level = n
		}
		return &Focus{n.Flow(), level.ID, level.standIn(n).ID, level.standIn(other).ID}
	}
	return nil
}
