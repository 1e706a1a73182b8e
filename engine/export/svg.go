package export

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"corbel/engine/diagram"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// svgMargin surrounds a picture, and leastWidth leaves room for its title and legend.
const svgMargin, leastWidth = 24, 560

// SVG writes one image, with the chosen flows below each other. It lists in words the edges that it has no room to draw.
func SVG(ctx context.Context, s *index.Snapshot, c Choice, out io.Writer) error {
	pictures, err := opened(ctx, s, c, plan.Structure, (*diagram.Level).ArrangeOpened)
	if err != nil {
		return err
	}
	pen, width, y := &svgPen{}, float64(leastWidth), 0.0
	for _, p := range pictures {
		width = max(width, p.Width)
	}
	paragraph := func(text string, t font, indent float64) {
		for i, line := range t.Wrap(text, width-indent, maxNodes) {
			pen.text(svgMargin+indent*float64(min(i, 1)), y+t.Size, line, t, 0)
			y += t.Size + 6
		}
	}
	for _, p := range pictures {
		y += svgMargin
		paragraph(Path(p.Trail), bold(20, ink), 0)
		paragraph(p.Purpose, plain(muted), 0)
		y += svgMargin
		pen.picture(p, point{X: svgMargin + (width-p.Width)/2, Y: y})
		y += p.Height + svgMargin
		y += p.paintLegend(pen, point{X: svgMargin, Y: y}, width)
		if undrawn := p.Undrawn(); len(undrawn) > 0 {
			y += lineHeight
			paragraph("Not drawn above: "+phrase.Count(len(undrawn), "edge"), bold(13, ink), 0)
			for _, line := range bySource(undrawn) {
				paragraph(line, plain(muted), svgMargin)
			}
		}
		y += svgMargin
	}
	_, err = io.WriteString(out, pen.document(pictures[0].Title(), width+2*svgMargin, y))
	return err
}

// bySource says in a line for each card where its edges lead.
func bySource(edges []*Edge) (lines []string) {
	var sources []*Card
	targets := map[*Card][]string{}
	for _, e := range edges {
		if targets[e.From] == nil {
			sources = append(sources, e.From)
		}
		targets[e.From] = append(targets[e.From], Link{diagram.Ref{Name: e.To.label()}, e.Relation}.String())
	}
	for _, c := range sources {
		name := c.label()
		if c.parent != nil && !c.own {
			name = c.parent.Name + " › " + name
		}
		lines = append(lines, name+" → "+strings.Join(targets[c], ", "))
	}
	return lines
}

// SVG returns the picture and its legend as an element for a page. href gives the link of a card, or "".
func (p *Picture) SVG(href func(*Card) string) string {
	pen, width := &svgPen{href: href}, max(p.Width, leastWidth)
	pen.picture(p, point{X: svgMargin/2 + (width-p.Width)/2, Y: svgMargin / 2})
	height := p.Height + svgMargin
	if legend := p.paintLegend(pen, point{X: svgMargin / 2, Y: height + svgMargin/2}, width); legend > 0 {
		height += legend + svgMargin
	}
	return pen.document(p.Title(), width+svgMargin, height)
}

type svgPen struct {
	Markup
	href func(*Card) string
	// darker has the style that gives each colour its dark counterpart, by the attribute that it replaces.
	darker map[string]string
}

func (s *svgPen) document(title string, width, height float64) string {
	var out Markup
	out.Add(`<svg xmlns="http://www.w3.org/2000/svg" width="%v" height="%v" viewBox="0 0 %[1]v %[2]v" font-family="system-ui, sans-serif" role="group" aria-label="%[3]v">`+"\n", width, height, title)
	behind := s.color("fill", ground)
	out.WriteString("<style>@media screen and (prefers-color-scheme:dark){")
	for _, attribute := range slices.Sorted(maps.Keys(s.darker)) {
		out.WriteString("[" + attribute + "]{" + s.darker[attribute] + "}")
	}
	out.Add("}</style>\n"+`<rect width="%v" height="%v" fill="%v"/>`+"\n", width, height, behind)
	return out.String() + s.String() + "</svg>\n"
}

func (s *svgPen) color(property string, c color) string {
	if c.light == "" {
		return "none"
	} else if s.darker == nil {
		s.darker = map[string]string{}
	}
	s.darker[property+`="`+c.light+`"`] = property + ":" + c.dark
	return c.light
}

func (s *svgPen) picture(p *Picture, at point) {
	s.Add(`<g transform="translate(%v %v)">`+"\n", at.X, at.Y)
	p.paint(s)
	s.Add("</g>\n")
}

func (s *svgPen) shape(p path, l look) {
	s.Add(`<path d="`)
	for _, step := range p {
		s.WriteByte(step.letter)
		for i, q := range step.points {
			s.WriteString(strings.Repeat(" ", min(i, 1)) + number(q.X) + " " + number(q.Y))
		}
	}
	if s.Add(`" fill="%v"`, s.color("fill", l.fill)); l.width > 0 {
		s.Add(` stroke="%v" stroke-width="%v"`, s.color("stroke", l.stroke), l.width)
	}
	if l.dashes != nil {
		s.Add(` stroke-dasharray="%v %v"`, l.dashes[0], l.dashes[1])
	}
	s.Add("/>\n")
}

func (s *svgPen) text(x, y float64, line string, t font, anchor float64) {
	if s.Add(`<text x="%v" y="%v" font-size="%v" fill="%v"`, x, y, t.Size, s.color("fill", t.color)); t.Bold {
		s.Add(` font-weight="600"`)
	}
	if anchor > 0 {
		s.Add(` text-anchor="%v"`, map[float64]string{0.5: "middle", 1: "end"}[anchor])
	}
	s.Add(">%v</text>\n", line)
}

func (s *svgPen) card(c *Card, draw func()) {
	if s.href != nil && s.href(c) != "" {
		s.Add(`<a href="%v">`, s.href(c))
		defer s.Add("</a>")
	}
	s.Add(`<g data-node="%v"><title>%v</title>`+"\n", c.ID, strings.TrimSpace(c.Name+"\n"+c.Purpose))
	draw()
	s.Add("</g>\n")
}
