package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"corbel/engine/lazy"
)

// chart reads the statements of one Mermaid flowchart.
type chart struct {
	// rest is the end of text that is still to be read.
	text, rest string
	firstLine  int
	page       *page
	used       *tally
	report     *report

	boxes map[string]*box
	// links has the ids that links were given.
	links map[string]bool
	// open has the subgraphs that have not ended.
	open []subgraph
	// fills has each class's colour, and classes the boxes that were given one.
	fills   map[string]string
	classes []classed
}

type subgraph struct {
	*box
	named []*box
}

type classed struct{ id, class string }

// window is how far ahead a pattern looks, so that no statement costs more than that.
const window = maxLabel

var (
	keyword = lazy.Regexp(`^(?:(subgraph|end)(?:[ \t;\n]|$)|(direction|style|classDef|class|linkStyle|click)[ \t]+[^-=&~. \t]|(accTitle|accDescr)[ \t]*[:{])`)
	// A link is whole, or has text between its two halves.
	wholeLink = lazy.Regexp(`^([xo<]?)(?:--+([-xo>])|==+([=xo>])|-?\.+-([xo>]?)|(~~~+))`)
	textLink  = lazy.Regexp(`^([xo<]?)(?:--((?s:"[^"]*"|.)+?)--+([-xo>])|==((?s:"[^"]*"|.)+?)==+([=xo>])|-\.((?s:"[^"]*"|.)+?)\.+-([xo>]?))`)
	linkID    = lazy.Regexp(`^([\w-]+)@[-=~<xo.]`)
	className = lazy.Regexp(`^:::(\w+(?:-\w+)*)`)
	fill      = lazy.Regexp(`(?:^|[ ,])fill: *(#[0-9a-fA-F]+)`)
)

func (c *chart) fail(format string, args ...any) error {
	line := c.firstLine + strings.Count(c.text[:len(c.text)-len(c.rest)], "\n")
	return fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
}

func (c *chart) peek(pattern *regexp.Regexp) []string {
	return pattern.FindStringSubmatch(c.rest[:min(len(c.rest), window)])
}

func (c *chart) take(pattern *regexp.Regexp) []string {
	match := c.peek(pattern)
	if match != nil {
		c.rest = c.rest[len(match[0]):]
	}
	return match
}

func (c *chart) skip(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

func (c *chart) skipBlanks() {
	c.rest = strings.TrimLeftFunc(c.rest, func(r rune) bool { return r != '\n' && isBlank(r) })
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// skipGaps passes over space, empty statements, comments and directives.
func (c *chart) skipGaps() {
	for {
		c.rest = strings.TrimLeftFunc(c.rest, func(r rune) bool { return r == ';' || isBlank(r) })
		if !strings.HasPrefix(c.rest, "%%") {
			return
		}
		end := "\n"
		if strings.HasPrefix(c.rest, "%%{") && strings.Contains(c.rest[:min(len(c.rest), window)], "}%%") {
			end = "}%%"
		}
		_, c.rest, _ = strings.Cut(c.rest, end)
	}
}

// until returns the text up to the first of some characters that is not in quotes, and leaves that character to be read.
func (c *chart) until(ends string) (text string) {
	end, quoted := 0, false
	for ; end < len(c.rest) && (quoted || strings.IndexByte(ends, c.rest[end]) < 0); end++ {
		quoted = quoted != (c.rest[end] == '"')
	}
	text, c.rest = c.rest[:end], c.rest[end:]
	return strings.TrimSpace(text)
}

func (c *chart) statements() error {
	for c.skipGaps(); c.rest != ""; c.skipGaps() {
		err := c.used.step()
		if word := c.peek(keyword()); err == nil && word != nil {
			err = c.command(word[1] + word[2] + word[3])
		} else if err == nil {
			err = c.chain()
		}
		if err != nil {
			return err
		}
	}
	if len(c.open) > 0 {
		return c.fail("the subgraph %s has no end", quote(c.open[len(c.open)-1].label))
	}
	for _, given := range c.classes {
		if b := c.boxes[given.id]; b != nil && b.color == "" {
			b.color = colorOf(c.fills[given.class])
		}
	}
	return nil
}

func (c *chart) command(word string) error {
	c.skip(word)
	c.skipBlanks()
	switch word {
	case "subgraph":
		return c.begin()
	case "end":
		return c.end()
	case "accTitle", "accDescr":
		end := "\n"
		if c.rest[0] == '{' {
			end = "}"
		}
		text, rest, _ := strings.Cut(c.rest[1:], end)
		if c.rest = rest; word == "accDescr" {
			c.page.text = strings.Join(linesOf(text), "\n")
		} else {
			c.page.title = cmp.Or(c.page.title, short(text))
		}
		return nil
	}
	names, value, _ := strings.Cut(c.until(";\n"), " ")
	color := append(fill().FindStringSubmatch(value), "", "")[1]
	for name := range strings.SplitSeq(names, ",") {
		switch word {
		case "classDef":
			c.fills[name] = color
		case "class":
			c.classes = append(c.classes, classed{name, strings.TrimSpace(value)})
		case "style":
			if c.boxes[name] != nil {
				c.boxes[name].color = colorOf(color)
			}
		case "click":
			c.report.add(lost+"what a click does", quote(name))
		}
		if err := c.used.step(); err != nil {
			return err
		}
	}
	return nil
}

func (c *chart) begin() error {
	if len(c.open) == maxDepth {
		return tooMany(maxDepth, "levels of subgraphs")
	}
	id := c.until("[;\n")
	label := id
	if c.skip("[") {
		var ok bool
		if label, ok = c.label("]"); !ok {
			return c.fail("the title of a subgraph has no closing ]")
		}
		c.take(className())
	} else if id == "" || strings.ContainsAny(id, " \t") { // Mermaid gives such a one no id
		id = fmt.Sprintf("subgraph %d", len(c.page.boxes))
	}
	b, err := c.mention(strings.Trim(id, `"`))
	if err == nil {
		b.label, b.frame = textOfMermaid(label), true
		c.open = append(c.open, subgraph{box: b})
	}
	return err
}

// end gives a subgraph what was named in it. As in Mermaid, a node belongs to the first that ends.
func (c *chart) end() error {
	if len(c.open) == 0 {
		return c.fail("this end closes no subgraph; a node cannot have the id end")
	}
	last := c.open[len(c.open)-1]
	c.open = c.open[:len(c.open)-1]
	for _, b := range last.named {
		if b.parent == nil {
			if err := b.putIn(last.box); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *chart) mention(id string) (*box, error) {
	b := c.boxes[id]
	if b == nil {
		b = &box{key: id, label: id}
		c.boxes[id], c.page.boxes = b, append(c.page.boxes, b)
		if err := c.used.node(); err != nil {
			return nil, err
		}
	}
	if len(c.open) > 0 {
		c.open[len(c.open)-1].named = append(c.open[len(c.open)-1].named, b)
	}
	return b, c.used.step()
}

// chain reads nodes and the links between them, as in a & b --> c --> d.
func (c *chart) chain() error {
	from, err := c.nodes()
	for err == nil {
		var l *link
		if l, err = c.link(); l == nil {
			break
		}
		var to []*box
		if to, err = c.nodes(); err == nil && !l.invisible {
			err = c.join(from, to, l)
		}
		from = to
	}
	if c.skipBlanks(); err == nil && c.rest != "" && c.rest[0] != '\n' && c.rest[0] != ';' && !strings.HasPrefix(c.rest, "%%") {
		return c.fail("expected a link or the end of the line at %s; put a label that has spaces in brackets", quote(c.until("\n")))
	}
	return err
}

func (c *chart) join(from, to []*box, l *link) error {
	for _, source := range from {
		for _, target := range to {
			if err := c.page.join(arrow{from: source, to: target, label: l.label}, l.back, l.forth, c.used); err != nil {
				return err
			}
		}
	}
	return nil
}

type link struct {
	label string
	// back and forth say which ends have a head.
	back, forth, invisible bool
}

// link returns nil if none follows, on this line or the next.
func (c *chart) link() (*link, error) {
	before := c.rest
	c.rest = strings.TrimLeftFunc(c.rest, isBlank)
	if id := c.peek(linkID()); id != nil {
		c.links[id[1]] = true
		c.skip(id[1] + "@")
	}
	newLine := strings.Contains(before[:len(before)-len(c.rest)], "\n")
	l, head := &link{}, ""
	if newLine && strings.IndexAny(c.rest[:min(1, len(c.rest))], "xo") == 0 { // a node of that id starts the line
		c.rest = before
		return nil, nil
	} else if m := c.take(wholeLink()); m != nil {
		l.back, head, l.invisible = m[1] != "", m[2]+m[3]+m[4], m[5] != ""
	} else if m := c.take(textLink()); m != nil {
		l.back, head, l.label = m[1] != "", m[3]+m[5]+m[7], m[2]+m[4]+m[6]
	} else {
		c.rest = before
		return nil, nil
	}
	l.forth = strings.ContainsAny(head, "xo>")
	if c.skipBlanks(); c.skip("|") {
		var ok bool
		if l.label, ok = c.label("|"); !ok {
			return nil, c.fail("the text of a link has no closing |")
		}
	}
	l.label = short(textOfMermaid(l.label))
	c.rest = strings.TrimLeftFunc(c.rest, isBlank)
	return l, nil
}

func (c *chart) nodes() (boxes []*box, err error) {
	for {
		c.skipBlanks()
		id := c.id()
		if id == "" {
			return nil, c.fail("expected the id of a node at %s", quote(strings.SplitN(c.rest, "\n", 2)[0]))
		}
		b := &box{} // the settings of a link are read as those of a node, and dropped
		if !c.links[id] {
			if b, err = c.mention(id); err != nil {
				return nil, err
			}
			boxes = append(boxes, b)
		}
		if err := c.shape(b); err != nil {
			return nil, err
		}
		if c.skipBlanks(); !c.skip("&") {
			return boxes, nil
		}
	}
}

func (c *chart) id() (id string) {
	end := len(c.rest)
	for i, r := range c.rest {
		next := c.rest[i:min(i+3, len(c.rest))]
		if isBlank(r) || strings.ContainsRune(`[](){}<>|;"@~`, r) || next == ":::" ||
			strings.HasPrefix(next, "--") || strings.HasPrefix(next, "-.") || strings.HasPrefix(next, "->") || strings.HasPrefix(next, "==") {
			end = i
			break
		}
	}
	id, c.rest = c.rest[:end], c.rest[end:]
	return id
}
