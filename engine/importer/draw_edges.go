package importer

import (
	"slices"
	"strings"

	"corbel/engine/bundle"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// arrows adds a page's edges. A node has one to another, so those that run side by side share it.
func (d *drawer) arrows(p *page) {
	var order [][2]string
	labels, exported := map[[2]string][]string{}, map[[2]string]bool{}
	for _, a := range p.arrows {
		ends := [2]string{d.ids[a.from], d.ids[a.to]}
		exported[ends] = exported[ends] || a.exported
		if _, seen := labels[ends]; !seen {
			order, labels[ends] = append(order, ends), nil
		} else {
			d.report.add(joinedEdges, quote(a.from.title())+" -> "+quote(a.to.title()))
		}
		if a.label != "" && !slices.Contains(labels[ends], a.label) {
			labels[ends] = append(labels[ends], a.label)
		}
	}
	nearest, anywhere := d.edgesHere(p)
	for _, ends := range order {
		n, label := &d.out.Nodes[d.at[ends[0]]], cut(strings.Join(labels[ends], "; "), maxLabel)
		e := bundle.Edge{Edge: plan.Edge{To: plan.Ref(ends[1]), Label: label, Kind: plan.Concept}, Declared: true}
		shown := nearest[ends]
		if exported[ends] {
			shown = anywhere[ends]
		}
		if n.Flow == plan.Structure {
			e.Kind = ""
		}
		switch {
		case ends[0] == ends[1] && !n.Declared:
			d.report.add(lost+"an edge from a node to itself", quote(n.Title))
		case ends[0] == ends[1]:
			n.Text = strings.TrimSpace(n.Text + "\n\n" + strings.TrimSuffix("It leads back to itself: "+label, ": ") + ".")
			d.report.add("Kept as a line of its doc: an edge from a node to itself", quote(n.Title))
		case shown == 0 || shown == 1 && d.relabels(ends[0], &e):
			n.Edges = append(n.Edges, e)
		}
	}
}

// edgesHere counts, for each pair of a page's nodes, the edges here that it stands for. In nearest
// an edge counts for the nearest drawn nodes around its ends, and in anywhere for all that are around them.
func (d *drawer) edgesHere(p *page) (nearest, anywhere map[[2]string]int) {
	drawn, flows := map[string]bool{}, map[string]bool{}
	for _, b := range p.boxes {
		if n := d.here.node(d.ids[b]); n != nil && !d.groups[b] {
			drawn[n.ID], flows[string(n.Flow)] = true, true
		}
	}
	around := func(id string) (ids []string) {
		for n := d.here.node(id); n != nil; n = d.here.nodes[string(n.Parent)] {
			if drawn[n.ID] {
				ids = append(ids, n.ID)
			}
		}
		return ids
	}
	nearest, anywhere = map[[2]string]int{}, map[[2]string]int{}
	for flow := range flows {
		_, nodes := d.here.flow(flow)
		for _, n := range nodes {
			sources := around(n.ID)
			for _, e := range n.Edges {
				for i, to := range around(string(e.To)) {
					for j, from := range sources {
						if anywhere[[2]string{from, to}]++; i+j == 0 {
							nearest[[2]string{from, to}]++
						}
					}
				}
			}
		}
	}
	return nearest, anywhere
}

// relabels reports whether an edge stands for just one that is declared, so that its label is the drawing's to change. It then takes that one's kind.
func (d *drawer) relabels(from string, e *bundle.Edge) bool {
	others := lists.Keep(d.here.node(from).Edges, func(other bundle.Edge) bool { return other.To == e.To })
	if len(others) != 1 || !others[0].Declared {
		return false
	}
	e.Kind = others[0].Kind
	return e.Label != short(others[0].Label)
}
