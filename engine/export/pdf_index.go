package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/phrase"
)

const (
	indexColumns, indexApart = 3, 22
	indexWidth               = (pageInside - (indexColumns-1)*indexApart) / indexColumns
	indexLeading             = 10.5
)

// column sets lines below each other, and goes on in the next column or page.
type column struct {
	*book
	// next counts the columns that were begun.
	next int
	x, y float64
}

// need goes on to the next column unless this one has room for some lines.
func (c *column) need(lines int) {
	if c.next > 0 && c.y+float64(lines)*indexLeading <= pageBottom {
		return
	}
	if c.next%indexColumns == 0 {
		c.page("Node index", "Each flow's nodes by name, with the page that shows each. A number in brackets counts the lines of code behind an edge.", c.atlas.Title)
	}
	c.x, c.y = pageMargin+float64(c.next%indexColumns)*(indexWidth+indexApart), pageTop
	c.next++
}

func (c *column) paragraph(text string, t font, width float64) {
	for _, line := range t.Wrap(text, width, maxDoc) {
		c.need(1)
		c.y += indexLeading
		c.text(c.x, c.y, line, t, 0)
	}
}

func (b *book) index() {
	c := &column{book: b}
	c.need(1)
	b.pdf.SetLink(b.links[b.atlas], 0, -1)
	b.pdf.Bookmark("Node index", 0, 0)
	for _, chapter := range b.atlas.Chapters {
		c.need(8)
		c.paragraph(chapter.Title, bold(11, accent), indexWidth)
		if chapter.Deeper > 0 {
			c.paragraph(fmt.Sprintf("Left out: %s at a greater depth.", phrase.Count(chapter.Deeper, "node")), regular(7.5, muted), indexWidth)
		}
		c.y += indexLeading / 2
		for _, e := range chapter.ByName() {
			c.entry(e)
		}
		c.y += indexLeading
	}
}

// ByName returns the entries in the order of an index.
func (c *Chapter) ByName() []*Entry {
	return slices.SortedStableFunc(slices.Values(c.Entries), func(a, b *Entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
}

func (c *column) entry(e *Entry) {
	c.need(4)
	c.pdf.SetLink(c.links[e.ID], c.y, -1)
	body, aside, right := regular(8, ink), regular(7.5, muted), c.x+indexWidth
	reference := func(words string, p *Picture) {
		t := regular(7.5, accent)
		text := fmt.Sprint(words, c.pages[p])
		c.text(right, c.y+indexLeading, text, t, 1)
		c.link(box{X: right - t.Width(text), Y: c.y + 2, W: t.Width(text), H: indexLeading}, c.links[p])
		right -= t.Width(text) + 8
	}
	if p := c.levels[e.ID]; p != nil && p != c.shownIn[e.ID] {
		reference("parts p. ", p)
	}
	if p := c.shownIn[e.ID]; p != nil {
		reference("p. ", p)
	}
	c.paragraph(e.Name, bold(8.5, ink), right-c.x)
	c.paragraph(dotted(e.Facts, "node:"+e.ID), aside, indexWidth)
	for _, text := range e.paragraphs() {
		c.paragraph(text, body, indexWidth)
	}
	for _, criterion := range e.Criteria {
		c.paragraph("Must hold: "+criterion, body, indexWidth)
	}
	list := func(title string, items []string) {
		if len(items) > 0 {
			c.paragraph(title+strings.Join(items, ", "), aside, indexWidth)
		}
	}
	list("Scope: ", e.Scope)
	list("Tags: ", e.Tags)
	list("Uses: ", lists.Map(e.Uses, Link.String))
	list("Used by: ", lists.Map(e.UsedBy, Link.String))
	c.y += 0.7 * indexLeading
}
