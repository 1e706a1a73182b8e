package graph

import (
	"slices"

	"corbel/engine/index"
)

const (
	// maxLevel is the most children that a node should have.
	maxLevel = 15
	// maxTop is the most that the product gets of the top level, which it shares with the periphery.
	maxTop = 13
	// maxLeaf is the most files of code that are left together without trying to group them.
	maxLeaf = 24
	// minCore is the least code beside subfolders that gets a node; less stays with the folder.
	minCore = 3
)

// level is what one node shows: its folder, and the folders that the map sees through.
type level struct {
	top *folder
	// opened has top and each folder whose content stands in for it.
	opened []*folder
	// parts are the product's folders, and peripheral has the others.
	parts, peripheral []*folder
	limit             int
}

// fill gives n, which stands for f, its children and its code.
func (b *builder) fill(n *Node, f *folder) {
	l := &level{top: f, limit: maxLevel}
	if n == b.root {
		l.limit = maxTop
	}
	l.open(f)
	for l.openOne() {
	}
	ofProduct := len(l.parts)
	if n == b.root {
		b.gather(l.peripheral)
	} else {
		l.parts = append(l.parts, slices.DeleteFunc(l.peripheral, func(f *folder) bool { return f.weight == 0 })...)
	}
	var units []*unit
	for _, part := range l.parts {
		units = append(units, b.folderUnit(part))
	}
	b.arrange(n, append(units, b.placeCode(n, l, ofProduct)...), l.limit)
}

// placeCode places the code that lies directly in a level's opened folders, beside
// a number of the product's parts. It returns the units that it made of that code.
func (b *builder) placeCode(n *Node, l *level, parts int) (cores []*unit) {
	main := slices.MaxFunc(l.opened, func(x, y *folder) int { return len(x.code) - len(y.code) })
	// A little code stays with the folder's node, unless that would hide it or leave one part alone.
	needsNode := func(f *folder) bool {
		return len(f.code) >= minCore || len(f.code) > 0 && (n == b.root || f == main && parts == 1)
	}
	alone := !slices.ContainsFunc(l.opened, func(f *folder) bool { return f != main && needsNode(f) })
	for _, f := range l.opened {
		f.node, f.holder = n, n
		if n != b.root || f == l.top {
			n.speaksFor = append(n.speaksFor, f.path)
		}
		switch {
		case !needsNode(f):
			b.own(n, f.code)
		case alone && parts+len(n.Children) == 0:
			b.spread(n, f, l.limit)
		case alone && len(f.code) > 2*maxLeaf && parts < l.limit/3:
			b.spread(n, f, l.limit-parts)
		default:
			cores = append(cores, b.coreUnit(f))
		}
	}
	return cores
}

func (l *level) open(f *folder) {
	l.opened = append(l.opened, f)
	for _, sub := range f.subs {
		if sub.area == product {
			l.parts = append(l.parts, sub)
		} else {
			l.peripheral = append(l.peripheral, sub)
		}
	}
}

// openOne replaces a part that says little by its content, and reports whether there was one.
func (l *level) openOne() bool {
	for i, part := range l.parts {
		if l.seesThrough(part) {
			l.parts = slices.Delete(l.parts, i, i+1)
			l.open(part)
			return true
		}
		if big := l.bigPartOf(part); big != nil {
			part.subs = slices.DeleteFunc(part.subs, func(sub *folder) bool { return sub == big })
			part.weight -= big.weight
			l.parts = append(l.parts, big)
			return true
		}
	}
	return false
}

func (l *level) seesThrough(f *folder) bool {
	width := 0
	for _, sub := range f.subs {
		if sub.area == product {
			width++
		}
	}
	isRoot := l.top.parent == nil
	switch {
	case !isRoot && len(l.parts) == 1 && l.top.weight-f.weight < minCore && (!f.isPackage || f.weight == l.top.weight):
		return true
	case width == 0 && (isRoot || f.name() != "src"):
		return isRoot && len(l.parts) == 1 && f.weight > maxLeaf
	case f.isPackage:
		return isRoot && len(l.parts) == 1
	case isSilent(f.path) && (f.name() != "internal" || f.parent.parent == nil || f.parent.isPackage):
		return len(l.parts)+width <= l.limit || l.bigPartOf(f) == nil && 2*f.weight > l.top.weight
	}
	// The one main package of a project.
	return (isRoot || l.top.isPackage) && len(l.parts) < 5 && 5*f.weight >= 4*l.top.weight
}

// bigPartOf returns a folder that is too much of the level to hide in the silent folder f, or nil.
func (l *level) bigPartOf(f *folder) *folder {
	if !isSilent(f.path) || f.isPackage || len(f.subs) < 3 {
		return nil
	}
	for _, sub := range f.subs {
		if sub.area == product && 3*sub.weight > l.top.weight {
			return sub
		}
	}
	return nil
}

func (b *builder) folderNode(f *folder) *Node {
	n := &Node{ID: folderID(f.path), Name: f.name(), Kind: Folder, Dir: f.path, Peripheral: f.area != product}
	if f.isPackage {
		n.Kind = Package
	}
	if f.weight > 0 {
		b.fill(n, f)
	} else {
		f.node, n.speaksFor = n, []string{f.path}
	}
	return n
}

func (b *builder) folderUnit(f *folder) *unit {
	return &unit{name: f.name(), node: b.folderNode(f), files: f.allCode(nil)}
}

func (f *folder) allCode(code []index.ID) []index.ID {
	code = append(code, f.code...)
	for _, sub := range f.subs {
		if sub.area == product {
			code = sub.allCode(code)
		}
	}
	return code
}

// coreUnit makes a node of the code that lies in f beside its subfolders.
func (b *builder) coreUnit(f *folder) *unit {
	n := &Node{ID: groupID(f.path, "core"), Name: f.name() + " core", Kind: Group, Dir: f.path, basis: "Directly in " + f.path}
	switch {
	case f.parent == nil:
		n.Name, n.basis = "top-level code", "At the top of the repository"
	case isSilent(f.path):
		n.Name = "core"
	case f.name() == "core":
		n.Name = "core files"
	}
	if f.node == b.root && f.parent != nil {
		n.speaksFor = []string{f.path}
	}
	f.holder = n
	b.spread(n, f, maxLevel)
	return &unit{name: n.Name, node: n, files: f.code, fixed: true}
}
