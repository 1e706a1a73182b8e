package importer

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"corbel/engine/bundle"
	"corbel/engine/graph"
	"corbel/engine/lazy"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

// drawer turns pages into a bundle. A drawing has no ids worth keeping, so what is here already is known by its title.
type drawer struct {
	here   *checkout
	report *report
	out    *bundle.Bundle
	// flowIDs and nodeIDs have the ids that were given, and at the place in out of each node.
	flowIDs, nodeIDs namer
	at               map[string]int
	// ids has the node or the group that each box became.
	ids    map[*box]string
	groups map[*box]bool
	// outsiders add the nodes that a page only points to. They come last, as another page may be their own.
	outsiders []func()
}

// defaultTitle is what draw.io calls a new page, in several languages.
var defaultTitle = lazy.Regexp(`^(?:(?i:page|seite|p[aá]gina|sida|side|sivu|strona|sayfa|halaman|trang|страница|сторінка|ページ|페이지|第)[- ]?\d+(?: ?[页頁])?)?$`)

func draw(pages []*page, source Source, here *checkout, r *report) (*bundle.Bundle, error) {
	d := &drawer{here, r, bundle.New(), namer{}, namer{}, map[string]int{}, map[*box]string{}, map[*box]bool{}, nil}
	pages = slices.DeleteFunc(pages, func(p *page) bool {
		if len(p.boxes) == 0 {
			r.add(lost+"a page with nothing to make a node of", quote(p.title))
		}
		return len(p.boxes) == 0
	})
	if len(pages) == 0 {
		return nil, errors.New("its diagram has nothing to make a node of, as no shape has a label or an edge")
	}
	redact := redactor(here.s, r) // ids are made of these texts, and in an id the gate would not know a secret
	for _, p := range pages {
		if p.title = redact(p.title); source.As != "" { // a copy under another name is a drawing like any other
			p.flow = ""
		}
		for _, b := range p.boxes {
			if depthOf(b) >= maxDepth {
				return nil, tooMany(maxDepth, "levels of nodes")
			}
			if b.label = redact(b.label); source.As != "" {
				b.id, b.outside = "", false
			} else if b.id != "" {
				d.nodeIDs[b.id] = 1
			}
		}
	}
	stem, seen := strings.TrimSuffix(strings.TrimSuffix(source.Name, path.Ext(source.Name)), ".drawio"), map[string]int{}
	for _, p := range pages {
		unnamed := defaultTitle().MatchString(p.title)
		switch {
		case source.As != "" && (unnamed || len(pages) == 1):
			p.title = short(source.As)
		case source.As != "":
			p.title = short(source.As + ": " + p.title)
		case unnamed:
			p.title = cmp.Or(short(stem), "Diagram")
		}
		if seen[strings.ToLower(p.title)]++; seen[strings.ToLower(p.title)] > 1 {
			p.title += fmt.Sprint(" ", seen[strings.ToLower(p.title)])
		}
		d.page(p)
	}
	for _, add := range d.outsiders {
		add()
	}
	for _, p := range pages {
		d.arrows(p)
	}
	return d.out, nil
}

// flow returns the flow that has a page's title, or else a new one.
func (d *drawer) flow(p *page) bundle.Flow {
	id, isPlain := slug(p.title), utf8.RuneCountInString(p.title) == len(p.title) && len(p.title) <= maxSlug
	known := slices.IndexFunc(d.here.flowIDs, func(other string) bool {
		if p.flow != "" || d.flowIDs[other] > 0 {
			return other == p.flow
		}
		return strings.EqualFold(lens.Name(d.here.s, other), p.title) || isPlain && other == id && plan.Of(d.here.s).Flows.Get(other) != nil
	})
	switch {
	case known >= 0:
		was, _ := d.here.flow(d.here.flowIDs[known])
		d.flowIDs[was.ID] = 1
		return bundle.Flow{ID: was.ID}
	case p.flow != "":
		id = valid(p.flow, "diagram")
		d.flowIDs[id] = 1
	default:
		id = d.flowIDs.unique(cmp.Or(id, "diagram"), func(id string) bool { return lens.CanDerive(id) || slices.Contains(d.here.flowIDs, id) })
	}
	return bundle.Flow{ID: id, Title: p.title, Text: p.text, Declared: true}
}

func (d *drawer) page(p *page) {
	flow := d.flow(p)
	at := slices.IndexFunc(d.out.Flows, func(f bundle.Flow) bool { return f.ID == flow.ID })
	if at < 0 {
		at, d.out.Flows = len(d.out.Flows), append(d.out.Flows, flow)
	}
	known := d.knownIn(flow.ID, p)
	boxes := slices.Clone(p.boxes)
	slices.SortStableFunc(boxes, func(a, b *box) int { return depthOf(a) - depthOf(b) })
	d.findGroups(p, boxes, known)
	groupIDs := namer{}
	for _, b := range boxes {
		switch {
		case d.groups[b]:
			d.group(b, &d.out.Flows[at], groupIDs)
		case b.outside && !b.frame:
			d.outsiders = append(d.outsiders, func() { d.node(b, flow.ID, known) })
		default:
			d.node(b, flow.ID, known)
		}
	}
}

// findGroups marks the frames that can be groups. A group takes no edge and holds no other, so a frame that does is a node.
func (d *drawer) findGroups(p *page, outerFirst []*box, known *titles) {
	filled, barred := map[*box]bool{}, map[*box]bool{}
	for _, a := range p.arrows {
		barred[a.from], barred[a.to] = true, true
	}
	for _, b := range slices.Backward(outerFirst) {
		title, rest := titleOf(b.label)
		isNode := b.id != "" || b.group == "" && known.parents[title] || len(rest)+len(b.doc) > 0 || b.link != ""
		d.groups[b] = b.frame && filled[b] && !barred[b] && !isNode
		filled[b.parent], barred[b.parent] = true, barred[b.parent] || d.groups[b]
	}
}

func (d *drawer) group(b *box, flow *bundle.Flow, used namer) {
	g := plan.Group{Name: short(b.label), Color: b.color}
	was, _ := d.here.flow(flow.ID)
	if g.ID = b.group; g.ID != "" { // one group may be framed under several nodes
		if d.ids[b] = g.ID; groupOf(was, g.ID) == nil && groupOf(flow, g.ID) == nil {
			flow.Groups = append(flow.Groups, g)
		}
		return
	}
	for _, old := range cmp.Or(was, flow).Groups {
		if used[old.ID] == 0 && (old.Name == g.Name || old.Name == "" && old.ID == g.Name) {
			d.ids[b], used[old.ID] = old.ID, 1
			return
		}
	}
	g.ID = used.unique(cmp.Or(slug(g.Name), "group"), func(id string) bool { return groupOf(was, id) != nil || groupOf(flow, id) != nil })
	d.ids[b], flow.Groups = g.ID, append(flow.Groups, g)
}

// titles finds the nodes of a flow that is here already.
type titles struct {
	// nodes has those of each title, in the order that their ids were given.
	nodes map[string][]*bundle.Node
	// drawn counts the boxes of each title, and parents has the titles of nodes with children.
	drawn   map[string]int
	parents map[string]bool
}

func (d *drawer) knownIn(flow string, p *page) *titles {
	t := &titles{map[string][]*bundle.Node{}, map[string]int{}, map[string]bool{}}
	_, nodes := d.here.flow(flow)
	for i, n := range nodes {
		t.nodes[n.Title] = append(t.nodes[n.Title], &nodes[i])
		if parent := d.here.nodes[string(n.Parent)]; parent != nil {
			t.parents[parent.Title] = true
		}
	}
	for _, same := range t.nodes {
		slices.SortStableFunc(same, func(a, b *bundle.Node) int { return len(a.ID) - len(b.ID) })
	}
	for _, b := range p.boxes {
		t.drawn[b.title()]++
	}
	return t
}

// find returns the node that a box stands for: one of its title under the same parent, or else the only one of its title.
func (t *titles) find(title string, parent plan.Ref, used namer) *bundle.Node {
	same := t.nodes[title]
	for _, n := range same {
		if used[n.ID] == 0 && (n.Parent == parent || n.Parent == graph.RootID && parent == "" || len(same) == 1 && t.drawn[title] == 1) {
			return n
		}
	}
	return nil
}

func (d *drawer) node(b *box, flow string, known *titles) {
	_, rest := titleOf(b.label)
	n := bundle.Node{ID: b.id, Title: b.title(), Declared: true}
	n.Text = strings.Join(slices.DeleteFunc(append([]string{strings.Join(rest, "\n")}, b.doc...), func(text string) bool { return text == "" }), "\n\n")
	n.Flow, n.Shape, n.Color, n.Tags = plan.Ref(flow), b.shape, b.color, b.tags
	n.Kind = cmp.Or(b.kind, map[string]string{"database": "data-store", "actor": "actor"}[b.shape])
	if n.Kind == string(graph.Declared) { // it had none
		n.Kind = ""
	}
	if b.link != "" {
		n.Attachments = []string{b.link}
	}
	above := b.parent
	if d.groups[above] {
		n.Group, above = plan.Ref(d.ids[above]), above.parent
	}
	n.Parent = plan.Ref(d.ids[above])
	if i, again := d.at[b.id]; again && (b.outside || d.out.Nodes[i].Title == n.Title) {
		d.ids[b] = b.id
		return
	} else if again { // a copy that was given another label is a new node
		n.ID = ""
	}
	was := d.here.node(n.ID)
	if n.ID == "" {
		was = known.find(n.Title, n.Parent, d.nodeIDs)
	}
	switch {
	case was != nil && (n.ID != "" || !was.Declared || flow == plan.Structure): // it was drawn from the node, so only a new title is news
		n = bundle.Node{ID: was.ID, Title: n.Title, Declared: !b.outside && n.Title != was.Title && n.Title != short(was.Title), Node: plan.Node{Flow: was.Flow}}
		if !n.Declared {
			n.Title, n.Text = was.Title, was.Text
		}
	case was != nil:
		n.ID, n.Kind = was.ID, cmp.Or(was.Kind, n.Kind)
	case n.ID == "":
		id := cmp.Or(slug(n.Title), "node")
		if flow != plan.Structure {
			id = cmp.Or(slug(flow), "flow") + "-" + id
		}
		n.ID = d.nodeIDs.unique(id, func(id string) bool { return d.here.flowOf(id) != "" })
	}
	d.nodeIDs[n.ID], d.ids[b], d.at[n.ID] = max(1, d.nodeIDs[n.ID]), n.ID, len(d.out.Nodes)
	d.out.Nodes = append(d.out.Nodes, n)
}
