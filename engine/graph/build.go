package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
		Snapshot: s, folders: map[string]*folder{}, areas: map[area]*Node{},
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
	for id := range b.Files {
		for _, edge := range b.Edges(index.ID(id)) {
			if files := b.Targets(edge.To); len(files) > 0 {
				b.imports[id], b.hasImports = append(b.imports[id], target{edge.To, files[0]}), true
			}
		}
	}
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
		case isTest(file):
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
	m.fill(b.Snapshot, b.isCode)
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

// fill gives each node its files and its size.
func (m *Map) fill(s *index.Snapshot, isCode []bool) {
	for id, file := range s.Files {
		n := m.owners[id]
		if isTest(file) {
			n.Tests = append(n.Tests, index.ID(id))
		} else {
			n.Files = append(n.Files, index.ID(id))
		}
		if isCode[id] {
			n.code = append(n.code, index.ID(id))
		}
		for ; n != nil; n = n.Parent {
			n.Size.add(file, isCode[id])
		}
	}
}

func (s *Size) add(file *index.File, isCode bool) {
	switch {
	case file.Role == index.Test:
		s.Tests++
	case file.Role == index.Fixture:
		s.Fixtures++
	case isCode:
		s.Code++
		fallthrough
	default:
		s.Files++
	}
}

// number drops empty nodes, sorts and names the others, and lists them in m.nodes.
func (m *Map) number(n *Node) {
	n.first, m.nodes = len(m.nodes), append(m.nodes, n)
	n.Children = slices.DeleteFunc(n.Children, (*Node).isVoid)
	slices.SortFunc(n.Children, func(x, y *Node) int {
		return cmp.Or(x.rank()-y.rank(), y.weight()-x.weight(), strings.Compare(x.ID, y.ID), strings.Compare(x.Dir, y.Dir))
	})
	if m.plan == nil {
		qualifyNames(n)
	}
	for _, child := range n.Children {
		child.Peripheral = child.Peripheral || n.Peripheral
		m.number(child)
	}
	n.end = len(m.nodes)
}

// isVoid reports whether n has no files, and neither it nor a node under it is declared.
func (n *Node) isVoid() bool {
	return n.Size == Size{} && n.Record == nil && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.isVoid() })
}

// weight is what siblings are ordered by: the product's code, and all files of the periphery.
func (n *Node) weight() int {
	if n.Peripheral {
		return n.Size.Files
	}
	return n.Size.Code
}

// rank puts the product before the periphery, and what is left over after what was chosen.
func (n *Node) rank() int {
	switch {
	case n.Peripheral:
		return 3 + max(0, slices.Index(periphery, area(n.ID)))
	case n.basis == basisRest:
		return 2
	case n.basis == basisShared:
		return 1
	}
	return 0
}

// qualifyNames tells apart siblings of one name by their folders.
func qualifyNames(parent *Node) {
	uses := map[string]int{}
	for _, n := range parent.Children {
		uses[n.Name]++
	}
	for _, n := range parent.Children {
		switch dir := strings.TrimPrefix(n.Dir, parent.Dir+"/"); {
		case uses[n.Name] == 1:
		case n.Kind != Group:
			n.Name = dir
		case n.Dir != ".":
			n.Name += " in " + dir
		case !n.Peripheral:
			n.Name += " at the top"
		}
	}
}

// settleIDs makes the ids unique and short enough. Where two paths give one id,
// as a-b and A.b do, it stays with the path that the id spells.
func (m *Map) settleIDs() {
	claims := slices.Clone(m.nodes)
	liberty := func(n *Node) int {
		if n == m.Root || n.Kind == Group || n.ID == strings.ReplaceAll(n.Dir, "/", ".") {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(claims, func(x, y *Node) int {
		return cmp.Or(liberty(x)-liberty(y), len(x.Dir)-len(y.Dir), strings.Compare(x.Dir, y.Dir))
	})
	for _, n := range claims {
		for len(n.ID) > maxID || m.byID[n.ID] != nil {
			n.ID = withHash(n.ID, path.Join(n.Dir, n.ID))
		}
		m.byID[n.ID] = n
	}
}
