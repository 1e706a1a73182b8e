package graph

import (
	"slices"

	"corbel/engine/index"
)

// gather puts the folders around the product under one node for each area.
func (b *builder) gather(asides []*folder) {
	for _, a := range periphery {
		var members []*folder
		for _, f := range asides {
			// The tests in a folder of nothing else go to what they test.
			if f.area == a && (a != tests || f.weight > 0 || f.isPackage) {
				members = append(members, f)
			}
		}
		var units []*unit
		for _, f := range members {
			if len(members) == 1 || folderID(f.path) == string(a) {
				b.fill(b.areaNode(a), f)
			} else {
				units = append(units, b.folderUnit(f))
			}
		}
		if len(members) > 1 {
			n := b.areaNode(a)
			n.speaksFor = nil
			b.arrange(n, units, max(maxLevel-len(n.Children), maxLevel/3))
		}
	}
}

// areaNode returns the node of an area, making it on first use.
func (b *builder) areaNode(a area) *Node {
	if b.areas[a] == nil {
		b.areas[a] = &Node{ID: string(a), Name: string(a), Kind: Group, Dir: ".", Peripheral: true}
		b.root.adopt(b.areas[a])
	}
	return b.areas[a]
}

// areaOfFile says what a file that belongs to no folder's node is for.
func areaOfFile(file *index.File) area {
	switch {
	case isTest(file):
		return tests
	case file.Role == index.Doc || slices.Contains([]string{"README", "LICENSE", "COPYING", "AUTHORS"}, stem(file.Path)):
		return docs
	case file.Role == index.Vendored || file.Skipped == index.SkippedCheckout:
		return vendored
	}
	return tooling
}
