package export

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"corbel/engine/diagram"
	"corbel/engine/index"
	"corbel/engine/phrase"
)

// DrawIO writes a page for each chosen flow, with every node and edge. Groups and open nodes are containers.
func DrawIO(ctx context.Context, s *index.Snapshot, c Choice, out io.Writer) error {
	d := &drawing{purposes: map[string]string{}}
	pictures, err := opened(ctx, s, c, allFlows, func(l *diagram.Level) {
		nameOnly(l, d.purposes)
		l.ArrangeOpened()
	})
	if err != nil {
		return err
	}
	d.Add(`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<mxfile host="corbel">` + "\n")
	for _, p := range pictures {
		d.Add(`<diagram id="%v" name="%v"><mxGraphModel grid="0" page="0" math="0"><root>`+"\n", p.Flow, p.Title())
		d.Add(`<mxCell id="0"/><mxCell id="1" parent="0"/>` + "\n")
		for i, e := range p.Edges { // what comes first lies behind
			if e.weak() {
				d.edge(i, e)
			}
		}
		d.contents(p, nil, nil, "1", point{X: -svgMargin, Y: -svgMargin})
		for i, e := range p.Edges {
			if !e.weak() {
				d.edge(i, e)
			}
		}
		d.Add("</root></mxGraphModel></diagram>\n")
	}
	d.Add("</mxfile>\n")
	_, err = io.WriteString(out, d.String())
	return err
}

type drawing struct {
	Markup
	// purposes is by node.
	purposes map[string]string
}

func (c *Card) cell() string {
	if c.own {
		return "own:" + c.ID
	}
	return "node:" + c.ID
}

// folders gives the structure's own kinds a style.
var folders = map[string]string{
	"folder":  "shape=folder;tabWidth=44;tabHeight=8;tabPosition=left;spacingTop=8;",
	"package": "shape=cube;size=8;spacingTop=8;spacingLeft=8;",
}

const container = "container=1;collapsible=0;rounded=1;absoluteArcSize=1;arcSize=24;fillOpacity=70;align=left;verticalAlign=top;spacingLeft=10;fontStyle=1;"

// tabWidth and tabHeight are those in the style of a folder.
const tabWidth, tabHeight = 44, 8

func (c *Card) style() string {
	switch {
	case c.Inner != nil:
		return container + "spacingTop=6;"
	case c.Shape == "" && c.Place == diagram.Inside && folders[c.Kind] != "":
		return folders[c.Kind]
	}
	return shapeOf(c).drawio
}

// contents writes the cells that lie directly in an open card and in one of its frames, which is the cell whose corner is at origin.
func (d *drawing) contents(p *Picture, parent *Card, in *frame, cell string, origin point) {
	for _, f := range p.frames {
		if f.parent == parent && in == nil {
			id, at := "group:"+f.ID, p.around(f)
			if parent != nil {
				id += "@" + parent.ID
			}
			d.Add(`<object id="%v" label="%v" corbel-group="%v">`, id, f.Name, f.ID)
			d.vertex(container+"fontSize=13;"+f.look().style(ink.tinted(f.hue, 0.55)), cell, at, origin)
			d.contents(p, parent, f, id, point{X: at.X, Y: at.Y})
		}
	}
	for _, c := range p.Cards {
		if c.parent != parent || c.frame != in {
			continue
		}
		if d.Add(`<object id="%v" label="%v"`, c.cell(), c.label()); c.own {
			d.Add(` corbel-own="%v">`, c.ID)
		} else {
			d.Add(` tooltip="%v" corbel-id="%v" corbel-kind="%v"`, asTooltip.Replace(d.purposes[c.ID]), c.ID, c.Kind)
			if c.Place == diagram.Outside {
				d.Add(` corbel-outside="1"`)
			}
			d.Add(">")
		}
		if d.vertex(c.style()+"whiteSpace=wrap;fontSize=14;"+c.look().style(ink), cell, c.Box, origin); c.Inner != nil {
			d.contents(p, c, nil, c.cell(), point{X: c.X, Y: c.Y})
		}
	}
}

// asTooltip is needed because draw.io reads a tooltip as HTML.
var asTooltip = strings.NewReplacer("&", "&amp;", "<", "&lt;")

// around returns a frame's box. For one that the layout gave up on, that is the least which holds its cards.
func (p *Picture) around(f *frame) box {
	if f.W > 0 {
		return f.Box
	}
	low, high := point{X: math.Inf(1), Y: math.Inf(1)}, point{}
	for _, c := range p.Cards {
		if c.frame == f {
			low, high = point{X: min(low.X, c.X), Y: min(low.Y, c.Y)}, point{X: max(high.X, c.X+c.W), Y: max(high.Y, c.Y+c.H)}
		}
	}
	return box{X: low.X, Y: low.Y, W: high.X - low.X, H: high.Y - low.Y}
}

func (d *drawing) vertex(style, parent string, b box, origin point) {
	d.Add(`<mxCell style="%v" vertex="1" parent="%v"><mxGeometry x="%v" y="%v" width="%v" height="%v" as="geometry"/></mxCell></object>`+"\n",
		style, parent, b.X-origin.X, b.Y-origin.Y, b.W, b.H)
}

func (l look) style(text color) string {
	style := fmt.Sprintf("strokeColor=%s;strokeWidth=%s;fontColor=%s;", l.stroke.light, number(l.width), text.light)
	if l.fill.light != "" {
		style += "fillColor=" + l.fill.light + ";"
	}
	if l.dashes != nil {
		style += fmt.Sprintf("dashed=1;fixDash=1;dashPattern=%v %v;", l.dashes[0], l.dashes[1])
	}
	return style
}

// weak reports whether the edge is one of the imports that the layout left out.
func (e *Edge) weak() bool { return e.points == nil && e.bare() }

func (d *drawing) edge(n int, e *Edge) {
	d.Add(`<object id="edge:%v" label="%v" tooltip="%v" corbel-state="%v"`, n+1, e.Label, dotted(string(e.State), phrase.Count(e.Lines, "line")), e.State)
	l, style := e.look(), "endArrow=block;endSize=5;fontSize=13;labelBackgroundColor=#ffffff;"
	if e.weak() {
		d.Add(` tags="weak"`)
		l.width, style = 1, style+"opacity=30;"
	} else if e.points != nil {
		style += "curved=1;" + port("exit", e.From, e.points[0]) + port("entry", e.To, e.points[len(e.points)-1])
	}
	d.Add(`><mxCell style="%v" edge="1" parent="1" source="%v" target="%v">`, style+l.style(e.lettering()), e.From.cell(), e.To.cell())
	if e.points == nil {
		d.Add(`<mxGeometry relative="1" as="geometry"/></mxCell></object>` + "\n")
		return
	}
	// draw.io bends a curved line towards its waypoints, so the control points give nearly the same curve.
	var line []point
	for i, q := range e.points {
		if (i%3 != 0 || i == 0 || i == len(e.points)-1) && (line == nil || q != line[len(line)-1]) {
			line = append(line, q)
		}
	}
	d.Add(`<mxGeometry x="%v" relative="1" as="geometry"><Array as="points">`, 2*shareAt(line, e.caption.Center())-1)
	for _, q := range line[1:max(1, len(line)-1)] {
		d.Add(`<mxPoint x="%v" y="%v"/>`, q.X+svgMargin, q.Y+svgMargin)
	}
	d.Add("</Array></mxGeometry></mxCell></object>\n")
}

// port fixes an end of an edge to a place on its card.
func port(end string, c *Card, at point) string {
	if c.Kind == "folder" && c.style() == folders[c.Kind] && at.X > c.X+tabWidth {
		at.Y = max(at.Y, c.Y+tabHeight)
	}
	return fmt.Sprintf("%sX=%s;%[1]sY=%[3]s;%[1]sPerimeter=0;", end, number((at.X-c.X)/c.W), number((at.Y-c.Y)/c.H))
}

// shareAt returns how far along a line, from 0 to 1, it comes nearest to a point.
func shareAt(line []point, at point) float64 {
	x, y := at.X, at.Y
	total, best, least := 0.0, 0.0, math.Inf(1)
	for i, from := range line[:len(line)-1] {
		dx, dy := line[i+1].X-from.X, line[i+1].Y-from.Y
		length := math.Hypot(dx, dy)
		t := min(1, max(0, ((x-from.X)*dx+(y-from.Y)*dy)/(length*length)))
		if distance := math.Hypot(from.X+t*dx-x, from.Y+t*dy-y); distance < least {
			best, least = total+t*length, distance
		}
		total += length
	}
	return best / max(total, 1)
}
