package rule

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/plan"
)

// layering orders the subfolders of each large folder by what they import. The best is the one that the most imports obey.
func (g suggester) layering() (rules []*plan.Rule) {
	weights, folders := map[*plan.Rule]int{}, g.folders()
	for _, f := range folders {
		if 20*len(f.files) < len(folders[0].files) {
			break
		}
		// The folder's own files are in no layer, but a subfolder stands above what it reaches through one of them.
		units := make([]string, len(g.Files))
		for _, id := range f.files {
			units[id] = g.Files[id].Path
			if sub, _, ok := strings.Cut(strings.TrimPrefix(units[id], f.dir+"/"), "/"); ok {
				units[id] = string(everything(path.Join(f.dir, sub)))
			} else if inPackage(g.Files[id]) {
				units[id] = f.dir
			}
		}
		var best *plan.Rule
		for _, exempt := range leniencies {
			if layers, weight := g.network(units, exempt).layers(); len(layers) > 1 && (best == nil || weight > 2*weights[best]) {
				best = candidate("layers "+f.top, "The parts of "+f.name()+" import only downwards",
					"A layer may use itself and those listed after it. Move what a lower layer needs down, or pass it in.",
					plan.Rule{Check: "layers", Layers: layers, Exempt: exempt})
				weights[best] = weight
			}
		}
		if best != nil {
			rules = append(rules, best)
		}
	}
	slices.SortStableFunc(rules, func(a, b *plan.Rule) int { return weights[b] - weights[a] })
	return rules
}

func (n *network) isFolder(unit int) bool { return strings.HasSuffix(n.names[unit], "/**") }

// heights puts each folder just above the highest other that it leads to. A folder with no import to or from another has -1.
// It drops the arcs between files that are in no folder.
func (n *network) heights() []int {
	for unit := range n.arcs { // longer ways would tangle nearly everything
		n.arcs[unit] = slices.DeleteFunc(n.arcs[unit], func(a arc) bool { return !n.isFolder(unit) && !n.isFolder(a.to) })
	}
	tangle, order := n.tangles(), make([]int, len(n.arcs))
	hasFolder, below := map[int]bool{}, map[int]int{}
	for unit := range order {
		order[unit], hasFolder[tangle[unit]] = unit, hasFolder[tangle[unit]] || n.isFolder(unit)
	}
	slices.SortStableFunc(order, func(a, b int) int { return tangle[a] - tangle[b] })
	for _, unit := range order {
		for _, a := range n.arcs[unit] {
			if from, to := tangle[unit], tangle[a.to]; from != to && hasFolder[to] {
				below[from] = max(below[from], below[to]+1)
			} else {
				below[from] = max(below[from], below[to])
			}
		}
	}
	heights := slices.Repeat([]int{-1}, len(n.arcs))
	for unit, arcs := range n.arcs {
		for _, a := range arcs {
			if n.isFolder(unit) && n.isFolder(a.to) {
				heights[unit], heights[a.to] = below[tangle[unit]], below[tangle[a.to]]
			}
		}
	}
	return heights
}

// layers groups the folders by height, and counts the imports between layers. A height that few
// imports lead down from is there by chance, and joins the one below.
func (n *network) layers() (layers []plan.Layer, imports int) {
	heights, entries := n.heights(), 0
	var members []int
	for height := slices.Max(heights); height >= 0; height-- {
		var layer plan.Layer
		down := 0
		for unit := range heights {
			if heights[unit] == height {
				members = append(members, unit)
			}
		}
		for _, unit := range members {
			layer.Paths = append(layer.Paths, plan.Pattern(n.names[unit]))
			for _, a := range n.arcs[unit] {
				if 0 <= heights[a.to] && heights[a.to] < height {
					down++
				}
			}
		}
		if members != nil && (height == 0 || down >= max(fewestImports, len(members))) {
			slices.Sort(layer.Paths)
			layers, imports, entries, members = append(layers, layer), imports+down, entries+len(members), nil
		}
	}
	if entries > maxEntries {
		return nil, 0
	}
	return layers, imports
}
