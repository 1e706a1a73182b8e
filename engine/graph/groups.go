package graph

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/index"
)

// unit is something to be placed in a level: a node, or the files of one bare name, such as list.c and list.h.
type unit struct {
	name string
	// node is nil for files.
	node  *Node
	files []index.ID
	// fixed keeps the unit out of groups.
	fixed bool
}

// cluster is a set of units that belong together.
type cluster struct {
	// label makes the group's id, so it must follow from something that moves slowly.
	label, name, basis string
	members            []*unit
}

const (
	basisRest   = "The remaining parts"
	basisShared = "Used widely here"
	basisFamily = "Named after "
	// slack is how far a level can be over its limit and only put its smallest parts aside.
	slack = 5
)

// grouper divides the units of one folder.
type grouper struct {
	*builder
	dir string
	// prefix and suffix go round each label, to keep apart the ids of different sets of groups in dir.
	prefix, suffix string
}

// arrange makes units the children of n, in groups if there are more than limit.
func (b *builder) arrange(n *Node, units []*unit, limit int) {
	g := grouper{builder: b, dir: n.Dir}
	if n.Kind == Group {
		g.prefix = n.Name + " "
	}
	if len(units) <= limit+slack {
		g.fit(n, units, limit)
		return
	}
	sortBySize(units)
	for _, u := range units[:limit/2+1] {
		u.fixed = true // the largest parts are known by their own names
	}
	g.place(n, units, limit, nil)
}

// spread gives n the code that lies directly in f, in at most limit groups if there is much.
func (b *builder) spread(n *Node, f *folder, limit int) {
	var units []*unit
	byBareName := map[string]*unit{}
	for _, id := range f.code {
		name := bareName(b.Files[id].Path)
		if byBareName[name] == nil {
			byBareName[name] = &unit{name: name}
			units = append(units, byBareName[name])
		}
		byBareName[name].files = append(byBareName[name].files, id)
	}
	grouper{builder: b, dir: f.path, suffix: " files"}.place(n, units, limit, nil)
}

// place puts units under n. Their names are known to share the words in spent.
func (g grouper) place(n *Node, units []*unit, limit int, spent []string) {
	if len(units) <= g.capacity(limit) {
		g.attach(n, units)
		return
	}
	var placed, free []*unit
	for _, u := range units {
		if u.fixed {
			placed = append(placed, u)
		} else {
			free = append(free, u)
		}
	}
	clusters, free := families(free, g.dir, spent, g.ofFiles())
	if len(spent) == 0 && len(free) > g.capacity(limit-len(placed)-len(clusters)) {
		var linked []cluster
		linked, free = g.communities(free, units)
		clusters = append(clusters, linked...)
	}
	if g.ofFiles() && len(units) <= 3*maxLeaf && (len(clusters) < 2 || 3*len(free) > 2*len(units)) {
		g.attach(n, units) // a small group or two and a large remainder would say less than the plain list
		return
	}
	for _, c := range clusters {
		placed = append(placed, g.unitOf(c, spent))
	}
	g.fit(n, append(placed, free...), limit)
}

func (g grouper) ofFiles() bool { return g.suffix != "" }

// capacity is how many units can stay as they are where there is room for limit nodes.
func (g grouper) capacity(limit int) int {
	if g.ofFiles() {
		return maxLeaf
	}
	return limit
}

func (g grouper) unitOf(c cluster, spent []string) *unit {
	u := &unit{name: c.name, node: g.newGroup(c)}
	for _, member := range c.members {
		u.files = append(u.files, member.files...)
	}
	g.prefix += c.label + " "
	g.place(u.node, c.members, maxLevel, append(slices.Clip(spent), c.label))
	return u
}

func (g grouper) newGroup(c cluster) *Node {
	return &Node{ID: groupID(g.dir, g.prefix+c.label+g.suffix), Name: c.name, Kind: Group, Dir: g.dir, basis: c.basis}
}

func (g grouper) attach(n *Node, units []*unit) {
	for _, u := range units {
		if u.node != nil {
			n.adopt(u.node)
		} else {
			g.own(n, u.files)
		}
	}
}

// fit puts the largest nodes under n, and all other units in one more group.
func (g grouper) fit(n *Node, units []*unit, limit int) {
	sortBySize(units)
	nodes := 0
	for nodes < len(units) && units[nodes].node != nil {
		nodes++
	}
	if nodes == len(units) && nodes <= limit {
		g.attach(n, units)
		return
	}
	kept := min(nodes, limit-1)
	if kept == 0 {
		g.byAlphabet(n, units, "")
		return
	}
	g.attach(n, units[:kept])
	rest := g.newGroup(cluster{label: "other", name: "smaller parts", basis: basisRest})
	if g.ofFiles() {
		rest.Name = "other files"
	}
	n.adopt(rest)
	g.byAlphabet(rest, units[kept:], "")
}

// sortBySize puts fixed units first and bare files last, and otherwise the largest first.
func sortBySize(units []*unit) {
	class := func(u *unit) int {
		switch {
		case u.fixed:
			return 0
		case u.node != nil:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(units, func(x, y *unit) int {
		return cmp.Or(class(x)-class(y), len(y.files)-len(x.files), strings.Compare(x.name, y.name))
	})
}
