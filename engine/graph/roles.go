package graph

import (
	"slices"

	"corbel/engine/index"
	"corbel/engine/plan"
)

// Role is what a file is to its node.
type Role string

// The roles of files.
const (
	Core    Role = "core"
	Support Role = "support"
	Test    Role = "test"
	Config  Role = "config"
)

// Roles lists them in the order that they are shown.
var Roles = []Role{Core, Support, Test, Config}

// ByRole sorts the files that n itself owns. The longest of its record's patterns that names a file decides, or else the index.
func (n *Node) ByRole(s *index.Snapshot) map[Role][]index.ID {
	var stated plan.Roles
	if n.Record != nil {
		stated = n.Record.Roles
	}
	files := map[Role][]index.ID{}
	for _, id := range slices.Concat(n.Files, n.Tests) {
		role, longest := Support, 0
		switch file := s.Files[id]; {
		case file.Role.ServesTests():
			role = Test
		case file.Role == index.Source:
			role = Core
		case file.Role == index.Config:
			role = Config
		}
		for i, patterns := range [][]plan.Pattern{stated.Core, stated.Support, stated.Test, stated.Config} {
			for _, p := range patterns {
				if len(p) > longest && p.Match(s.Files[id].Path) {
					role, longest = Roles[i], len(p)
				}
			}
		}
		files[role] = append(files[role], id)
	}
	return files
}
