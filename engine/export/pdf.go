package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"corbel/engine/diagram"
	"corbel/engine/index"
	"corbel/engine/lists"
)

// An A4 page on its side, in points.
const (
	pageWidth, pageHeight = 841.89, 595.28
	pageMargin            = 34
	pageInside            = pageWidth - 2*pageMargin
	// pageTop and pageBottom bound what lies between a page's heading and its foot.
	pageTop, pageBottom = 76, pageHeight - 44
)

// The points that a pixel of a picture takes. At the least, its text has 6.5.
const leastScale, usualScale, mostScale = 0.5, 0.6, 0.8

// usualPDFNodes is how many a flow has in a PDF, unless a depth is chosen or its top level has more.
const usualPDFNodes = 300

// PDF writes a table of contents, a page for each level, and an index of the nodes.
func PDF(ctx context.Context, s *index.Snapshot, c Choice, out io.Writer) error {
	room := point{X: pageInside / usualScale, Y: (pageBottom - pageTop - legendHeight) / usualScale}
	atlas, err := atlasMaker{s, screen{s.Gate}, room, usualScale / leastScale}.make(ctx, c, usualPDFNodes)
	if err != nil {
		return err
	}
	b := &book{pdfPen: newPDF(atlas.Title), atlas: atlas, pages: map[*Picture]int{}, levels: map[string]*Picture{}, shownIn: map[string]*Picture{}, links: map[any]int{}}
	b.number()
	b.contents()
	for _, chapter := range atlas.Chapters {
		for _, p := range chapter.Pictures {
			b.picture(chapter, p)
		}
	}
	b.index()
	return b.pdf.Output(out)
}

// book writes an atlas page by page.
type book struct {
	pdfPen
	atlas *Atlas
	pages map[*Picture]int
	// levels has the first picture of each node's parts, and shownIn the picture with its card.
	levels, shownIn map[string]*Picture
	// links has one for each picture, for each entry by its id, and for the index by the atlas.
	links     map[any]int
	indexPage int
}

const (
	legendHeight = 24
	// The contents have two columns of some lines.
	contentsLines, contentsLeading = 33, 14
)

// number works out the pages, and makes the links, before anything refers to them.
func (b *book) number() {
	b.links[b.atlas] = b.pdf.AddLink()
	for _, chapter := range b.atlas.Chapters {
		for _, p := range chapter.Pictures {
			b.links[p], b.levels[p.ID] = b.pdf.AddLink(), cmp.Or(b.levels[p.ID], p)
			for _, c := range p.Cards {
				if c.Place != diagram.Outside {
					b.shownIn[c.ID] = cmp.Or(b.shownIn[c.ID], p)
				}
			}
		}
		for _, e := range chapter.Entries {
			b.links[e.ID] = b.pdf.AddLink()
		}
	}
	b.indexPage = 1 + (len(b.headings())+2*contentsLines-1)/(2*contentsLines)
	for _, chapter := range b.atlas.Chapters {
		for _, p := range chapter.Pictures {
			b.pages[p] = b.indexPage
			b.indexPage++
		}
	}
}

// heading is a line of the contents.
type heading struct {
	title       string
	depth       int
	page, opens int
}

func (b *book) headings() (all []heading) {
	for _, chapter := range b.atlas.Chapters {
		for _, p := range chapter.Pictures {
			if nth, _ := chapter.place(p); nth == 1 {
				all = append(all, chapter.heading(p))
				all[len(all)-1].page, all[len(all)-1].opens = b.pages[p], b.links[p]
			}
		}
	}
	return append(all, heading{"Node index", 0, b.indexPage, b.links[b.atlas]})
}

func (c *Chapter) heading(p *Picture) heading {
	if depth := len(p.Trail) - len(c.Pictures[0].Trail); depth > 0 {
		return heading{title: p.Title(), depth: depth}
	}
	return heading{title: c.Title}
}

// place says which of its level's pictures p is, from 1.
func (c *Chapter) place(p *Picture) (nth, total int) {
	level := lists.Keep(c.Pictures, func(other *Picture) bool { return other.ID == p.ID })
	return slices.Index(level, p) + 1, len(level)
}

// page starts one. Its foot has a note on the left.
func (b *book) page(title, subtitle, note string) {
	b.pdf.AddPage()
	large, small := bold(15, ink), regular(8.5, muted)
	b.text(pageMargin, 44, large.Shorten(title, pageInside), large, 0)
	b.text(pageMargin, 60, small.Shorten(subtitle, pageInside), small, 0)
	b.shape(path{}.then('M', pageMargin, pageBottom+8).then('L', pageWidth-pageMargin, pageBottom+8), look{stroke: hairline, width: 0.6})
	small.Size = 8
	b.text(pageMargin, pageBottom+21, small.Shorten(note, pageInside-40), small, 0)
	b.text(pageWidth-pageMargin, pageBottom+21, fmt.Sprint(b.pdf.PageNo()), small, 1)
}

func (b *book) contents() {
	const apart = 48
	width := (pageInside - apart) / 2
	for i, h := range b.headings() {
		if i%(2*contentsLines) == 0 {
			b.page(b.atlas.Title, b.atlas.Chapters[0].Pictures[0].Purpose, "Contents")
		}
		left, y := pageMargin+float64(i/contentsLines%2)*(width+apart), pageTop+float64(1+i%contentsLines)*contentsLeading
		t, indent := regular(9, ink), 12*float64(min(h.depth, 12))
		t.Bold = h.depth == 0
		title := t.Shorten(h.title, width-indent-36)
		b.text(left+indent, y, title, t, 0)
		b.shape(path{}.then('M', left+indent+t.Width(title)+4, y).then('L', left+width-24, y), look{stroke: pencil, width: 0.4, dashes: []float64{0.6, 2.4}})
		b.text(left+width, y, fmt.Sprint(h.page), t, 1)
		b.link(box{X: left, Y: y - 10, W: width, H: contentsLeading}, h.opens)
	}
}

func (b *book) picture(chapter *Chapter, p *Picture) {
	title, note := Path(p.Trail), chapter.Title
	if bold(15, ink).Width(title) > pageInside-80 {
		title = "… › " + p.Title()
	}
	nth, total := chapter.place(p)
	if total > 1 {
		title += fmt.Sprintf(" (%d of %d)", nth, total)
		note = dotted(note, "The index lists all edges, also those between pages.")
	} else if undrawn := len(p.Undrawn()); undrawn > 0 {
		note = dotted(note, fmt.Sprintf("%d of %d edges are drawn; the index lists all.", len(p.Edges)-undrawn, len(p.Edges)))
	}
	b.page(title, p.Purpose, note)
	if b.pdf.SetLink(b.links[p], 0, -1); nth == 1 {
		h := chapter.heading(p)
		b.pdf.Bookmark(basic(h.title), h.depth, 0)
	}
	if len(p.Trail) > 1 {
		b.link(box{X: pageMargin, Y: 30, W: pageInside, H: 18}, b.links[b.shownIn[p.ID]])
	}
	pen, height := b.pdfPen, float64(pageBottom-pageTop-legendHeight)
	pen.scale = min(mostScale, pageInside/max(1, p.Width), height/max(1, p.Height))
	pen.origin = point{X: pageMargin + (pageInside-p.Width*pen.scale)/2, Y: pageTop + (height-p.Height*pen.scale)/2}
	pen.target = func(c *Card) int {
		if level := b.levels[c.ID]; level != nil && c.ID != p.ID {
			return b.links[level]
		}
		return b.links[c.ID]
	}
	p.paint(pen)
	pen.scale, pen.origin = usualScale, point{X: pageMargin, Y: pageBottom - legendHeight + 6}
	p.paintLegend(pen, point{}, pageInside/usualScale)
}
