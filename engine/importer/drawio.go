package importer

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// drawioShapes has words in the name of a shape of draw.io, each with the plan's nearest shape.
var drawioShapes = [][2]string{
	{"cylinder", "database"}, {"datastore", "database"}, {"database", "database"}, {"actor", "actor"}, {"person", "actor"},
	{"rhombus", "diamond"}, {"decision", "diamond"}, {"ellipse", "ellipse"}, {"hexagon", "hexagon"}, {"parallelogram", "parallelogram"},
	{"terminator", "capsule"}, {"document", "document"}, {"note", "note"}, {"cloud", "cloud"},
}

// ownProperties are the attributes of an object that are read, or that only steer draw.io.
var ownProperties = []string{"id", "label", "tooltip", "link", "linkTarget", "placeholders", "tags", "treeRoot"}

// setting returns a key of the cell's style. That of a named style, such as text, is "1".
func (c *cell) setting(key string) (value string) {
	for entry := range strings.SplitSeq(c.style, ";") {
		if name, given, has := strings.Cut(entry, "="); name == key && has {
			value = given
		} else if name == key {
			value = "1"
		}
	}
	return value
}

func (c *cell) is(name string) bool { return c.setting(name) == "1" || c.setting("shape") == name }

var placeholder = lazy.Regexp(`%[^%{}"'=;\s]+%`)

// label returns what the cell shows.
func (c *cell) label() string {
	label, room := phrase.Cut(c.value, maxMarkup), maxLabel
	if attribute(c.properties, "placeholders") == "1" {
		label = placeholder().ReplaceAllStringFunc(label, func(name string) string {
			for _, a := range c.properties {
				if a.Name.Local == name[1:len(name)-1] && len(a.Value) <= room {
					room -= len(a.Value)
					return a.Value
				}
			}
			return name
		})
	}
	if c.is("html") {
		label = textOfHTML(label)
	}
	return strings.Join(linesOf(label), "\n")
}

func (c *cell) shape() string {
	first, _, _ := strings.Cut(c.style, ";")
	if strings.Contains(first, "=") {
		first = ""
	}
	name := strings.ToLower(cmp.Or(c.setting("shape"), first))
	name = name[strings.LastIndexByte(name, '.')+1:]
	switch i := slices.IndexFunc(drawioShapes, func(pair [2]string) bool { return strings.Contains(name, pair[0]) }); {
	case i >= 0:
		return drawioShapes[i][1]
	case name == "text":
		return "note"
	case c.is("rounded") && c.setting("arcSize") == "50":
		return "capsule"
	}
	return ""
}

// tracer makes a page of a sheet's cells.
type tracer struct {
	cells map[string]*cell
	// children has the shapes in each cell, which for an edge are its labels.
	children map[*cell][]*cell
	// joined has the cells that an edge is attached to.
	joined map[*cell]bool
	// boxes has the box that each cell became, or became a part of.
	boxes map[*cell]*box
	// placed has the boxes that a loose end can point at.
	placed []placed

	page   *page
	used   *tally
	report *report
}

func (s *sheet) page(used *tally, r *report) (*page, error) {
	t := &tracer{map[string]*cell{}, map[*cell][]*cell{}, map[*cell]bool{}, map[*cell]*box{}, nil, &page{title: short(s.name)}, used, r}
	for _, c := range s.cells {
		if c.id != "" && t.cells[c.id] == nil {
			t.cells[c.id] = c
		}
	}
	var top []*cell
	layers := map[*cell][]string{}
	for _, c := range s.cells {
		switch parent := t.cells[c.parent]; {
		case c.edge:
			t.joined[t.cells[c.source]], t.joined[t.cells[c.target]] = true, true
		case !c.vertex:
		case parent != nil && (parent.vertex || parent.edge):
			t.children[parent] = append(t.children[parent], c)
		default:
			top, layers[parent] = append(top, c), nil
		}
	}
	for layer := range layers {
		if layer != nil && len(layers) > 1 {
			layers[layer] = linesOf(short(layer.value))
		}
	}
	for _, c := range top {
		if _, err := t.shape(c, nil, layers[t.cells[c.parent]], 1); err != nil {
			return nil, err
		}
	}
	t.place()
	for _, c := range s.cells {
		if _, seen := t.boxes[c]; c.edge {
			if err := t.edge(c); err != nil {
				return nil, err
			}
		} else if c.vertex && !seen && t.cells[c.parent] != nil && !t.cells[c.parent].edge {
			r.add(lost+"a shape that lies inside itself, or inside an edge's label", quote(c.label()))
		}
	}
	if plan.CheckID(s.id) == nil && slices.ContainsFunc(t.page.boxes, func(b *box) bool { return b.id != "" }) {
		t.page.flow = s.id
	}
	r.once(lost + "positions, sizes, fonts, pictures and the styles of lines")
	return t.page, nil
}

// shape adds the box for a cell and those inside it, and returns how many it has put straight into parent.
// A port on the parent's border, and the card that corbel exports for a node's own files, stand for the parent.
func (t *tracer) shape(c *cell, parent *box, tags []string, depth int) (added int, err error) {
	if depth > maxDepth {
		return 0, tooMany(maxDepth, "levels of nodes")
	}
	b := t.box(c, tags)
	if isPort := b.label == "" && c.relative; parent != nil && t.children[c] == nil && (isPort || attribute(c.properties, "corbel-own") != "") {
		t.boxes[c] = parent
		t.joined[t.cells[c.parent]] = t.joined[t.cells[c.parent]] || t.joined[c]
		return 0, nil
	}
	at := len(t.page.boxes)
	b.parent, t.boxes[c], t.page.boxes = parent, b, append(t.page.boxes, b)
	var rows []string
	for _, child := range t.children[c] {
		var n int
		if t.isRow(c, child) {
			rows = append(rows, t.row(child, b, depth))
		} else if n, err = t.shape(child, b, tags, depth+1); err != nil {
			return 0, err
		}
		added += n
	}
	if rows = linesOf(strings.Join(rows, "\n")); rows != nil {
		b.doc = append(b.doc, "- "+strings.Join(rows, "\n- "))
	}
	if b.frame = added > 0; b.label+b.id != "" || b.doc != nil || t.joined[c] || added > 1 && parent == nil {
		return 1, t.used.node()
	}
	for _, inner := range t.page.boxes[at:] {
		if inner.parent == b {
			inner.parent = parent
		}
	}
	t.page.boxes = slices.Delete(t.page.boxes, at, at+1)
	t.report.add(lost+"shapes and frames with no label and no edge", "")
	return added, nil
}

func (t *tracer) box(c *cell, tags []string) *box {
	get := func(name string) string { return attribute(c.properties, name) }
	b := &box{
		key: c.id, label: c.label(), shape: c.shape(), tags: slices.Concat(tags, strings.Fields(short(get("tags")))),
		origin: origin{strings.ToLower(short(get("corbel-id"))), short(get("corbel-kind")), short(get("corbel-group")), get("corbel-outside") != ""},
	}
	if b.origin == (origin{}) { // the fill of an exported node is its theme's
		b.color = colorOf(c.setting("fillColor"))
	}
	if tooltip := linesOf(textOfHTML(get("tooltip"))); tooltip != nil {
		b.doc = []string{strings.Join(tooltip, "\n")}
	}
	if link := get("link"); len(link) <= maxLabel && (strings.HasPrefix(link, "https://") || strings.HasPrefix(link, "http://")) {
		b.link = link
	} else if link != "" && b.id == "" {
		t.report.add(lost+"a link that is no web address", quote(b.title()))
	}
	for _, a := range c.properties {
		if name := a.Name.Local; a.Value != "" && !slices.Contains(ownProperties, name) && !strings.HasPrefix(name, "corbel-") && !strings.Contains(c.value, "%"+name+"%") {
			t.report.add(lost+"custom properties", quote(name))
		}
	}
	return b
}

// isRow reports whether a child is a line of a table, a list or a class, and so no node of its own.
func (t *tracer) isRow(parent, child *cell) bool {
	isPart := child.is("text") || child.is("line") || child.is("partialRectangle") || child.is("tableRow")
	return parent.setting("childLayout") != "" && isPart && !slices.ContainsFunc(t.children[child], func(c *cell) bool { return c.is("swimlane") })
}

// row returns the text of a row, and has its edges lead to the box around it.
func (t *tracer) row(c *cell, owner *box, depth int) string {
	t.boxes[c] = owner
	t.joined[t.cells[owner.key]] = t.joined[t.cells[owner.key]] || t.joined[c]
	words := []string{phrase.Flat(c.label())}
	if depth < maxDepth {
		for _, child := range t.children[c] {
			words = append(words, t.row(child, owner, depth+1))
		}
	}
	return strings.Join(words, " ")
}

func (t *tracer) edge(c *cell) error {
	labels := []string{c.label()}
	for _, child := range t.children[c] {
		labels = append(labels, child.label())
	}
	label := short(strings.Join(slices.DeleteFunc(labels, func(text string) bool { return text == "" }), " / "))
	source, target := t.boxes[t.cells[c.source]], t.boxes[t.cells[c.target]]
	hasHead := func(key, otherwise string) bool { return cmp.Or(c.setting(key), otherwise) != "none" }
	back, forth := hasHead("startArrow", "none"), hasHead("endArrow", "classic")
	if start := c.setting("startArrow"); strings.HasPrefix(start, "ER") || strings.HasPrefix(start, "diamond") || start == "oval" { // a mark, not a direction
		back = false
	}
	if source == nil || target == nil {
		from, to, ok := t.attach(c, source, target)
		if isRuling := source == nil && target == nil && !back && !forth; !ok || isRuling {
			t.report.add(lost+"edges with an end that is at no shape", describeLoose(source, target, label))
			return t.used.edge()
		}
		source, target = from, to
		t.report.add("Attached to the shapes that they touch: edges with a loose end", quote(from.title())+" -> "+quote(to.title()))
	}
	return t.page.join(arrow{source, target, label, attribute(c.properties, "corbel-state") != ""}, back, forth, t.used)
}

func describeLoose(source, target *box, label string) string {
	var words []string
	if label != "" {
		words = append(words, quote(label))
	}
	if source != nil {
		words = append(words, "from "+quote(source.title()))
	} else if target != nil {
		words = append(words, "to "+quote(target.title()))
	}
	return strings.Join(words, " ")
}
