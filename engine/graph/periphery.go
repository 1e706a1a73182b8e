package graph

import (
	"slices"

	"corbel/engine/index"
)

// gather puts the folders around the product under one node for each area.
func (b *builder) gather(peripheral []*folder) {
	for _, a := range periphery {
		var members []*folder
		for _, f := range peripheral {
			// The tests in a folder of nothing else go to what they test.
			if f.area == a && (a != tests || f.weight > 0 || f.isPackage) {
				members = append(members, f)
			}
		}
		var units []*unit
		for _, f := range members {
			switch isWhole := len(members) == 1 || folderID(f.path) == string(a); {
			case isWhole && a == docs:
				b.fillDocs(b.areaNode(a), f)
			case isWhole:
				b.fill(b.areaNode(a), f)
			case a == docs:
				units = append(units, b.docsUnit(f))
			default:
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

// fillDocs divides a large folder of docs by its subfolders. Code in it is there
// to be read or to build the pages, and makes no difference.
func (b *builder) fillDocs(n *Node, f *folder) {
	f.node, f.holder, n.speaksFor = n, n, append(n.speaksFor, f.path)
	if f.files() <= 2*maxLeaf {
		return
	}
	var units []*unit
	for _, sub := range f.subs {
		if sub.files() >= minCore {
			units = append(units, b.docsUnit(sub))
		}
	}
	b.arrange(n, units, maxLevel)
}

func (b *builder) docsUnit(f *folder) *unit {
	u := &unit{name: f.name(), node: &Node{ID: folderID(f.path), Name: f.name(), Kind: Folder, Dir: f.path, Peripheral: true}}
	for id := range b.Under(f.path) {
		u.files = append(u.files, id)
	}
	b.fillDocs(u.node, f)
	return u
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
	case file.Role.ServesTests():
		return tests
	case file.Role == index.Doc || slices.Contains([]string{"README", "LICENSE", "COPYING", "AUTHORS"}, bareName(file.Path)):
		return docs
	case file.Role == index.Vendored || file.Skipped == index.SkippedCheckout:
		return vendored
	}
	return tooling
}
