package graph

import (
	"cmp"
	"slices"

	"corbel/engine/index"
)

// builder holds what is needed only while a map is made. Its slices are indexed by file.
type builder struct {
	*index.Snapshot
	folders map[string]*folder
	homes   []*folder
	isCode  []bool
	imports [][]target
	owners  []*Node
	// hasImports is false if no file imports another, so that an unused folder means nothing.
	hasImports bool

	root  *Node
	areas map[area]*Node
}

// target is a file, or a package's folder, that a file imports.
type target struct {
	path string
	// first is the file, or the first one of the package.
	first index.ID
}

func build(s *index.Snapshot) *Map {
	n := len(s.Files)
	b := &builder{
		Snapshot: s, folders: make(map[string]*folder, n/4), areas: map[area]*Node{},
		homes: make([]*folder, n), isCode: make([]bool, n), imports: make([][]target, n), owners: make([]*Node, n),
		root: &Node{ID: RootID, Name: "repository", Kind: Repository, Dir: "."},
	}
	for _, p := range s.Packages() {
		if p.Dir == "." && p.Name != "" {
			b.root.Name = p.Name
			break
		}
	}
	b.readImports()
	b.readFolders()
	b.fill(b.root, b.folders["."])
	b.placeRest()
	return b.finish()
}

func (b *builder) readImports() {
	var all []target // one array serves every file, as this is on the path of a hook
	for id, file := range b.Files {
		start := len(all)
		for _, to := range b.Resolutions(index.ID(id)) {
			if !to.Internal() || to.Target == file.Path || slices.ContainsFunc(all[start:], func(t target) bool { return t.path == to.Target }) {
				continue
			}
			if files := b.Targets(to.Target); len(files) > 0 {
				all = append(all, target{to.Target, files[0]})
			}
		}
		b.imports[id] = all[start:]
	}
	b.hasImports = len(all) > 0
}

func (n *Node) adopt(children ...*Node) {
	for _, child := range children {
		child.Parent = n
	}
	n.Children = append(n.Children, children...)
}

func (b *builder) own(n *Node, files []index.ID) {
	for _, id := range files {
		b.owners[id] = n
	}
}

// placeRest gives an owner to each file that did not shape the map.
func (b *builder) placeRest() {
	subjects := b.newSubjects()
	for i, file := range b.Files {
		switch id := index.ID(i); {
		case b.owners[id] != nil:
		case file.Role.ServesTests():
			b.owners[id] = subjects.ownerOfTest(id)
		default:
			b.owners[id] = cmp.Or(subjects.beside(id), b.homes[id].nearestNode())
		}
	}
	if len(b.root.Children) == 0 {
		return // so small a repository is best shown as its files
	}
	for id, file := range b.Files {
		if home := b.homes[id]; b.owners[id] != b.root || b.isCode[id] {
			continue
		} else if home.parent != nil && home.holder != nil && home.holder != b.root {
			b.owners[id] = home.holder
		} else {
			b.owners[id] = b.areaNode(areaOfFile(file))
		}
	}
}

func (f *folder) nearestNode() *Node {
	for f.node == nil {
		f = f.parent
	}
	return f.node
}

// finish lists each node's files, and puts the nodes in their final order.
func (b *builder) finish() *Map {
	m := &Map{Root: b.root, byID: map[string]*Node{}, byDir: map[string]*Node{}, owners: b.owners}
	m.listFiles(b.Snapshot, b.isCode)
	m.number(b.root)
	m.settleIDs()
	for dir, f := range b.folders {
		if f.node != nil && f.node.Size != (Size{}) {
			m.byDir[dir] = f.node
		}
	}
	m.byDir["."] = b.root
	m.links = linksOf(b.Snapshot, b.owners)
	return m
}
