package importer

import (
	"cmp"
	"errors"
	"strings"

	"corbel/engine/document"
	"corbel/engine/lazy"
)

// block is the text of one diagram, which starts at a line of its file and may lie under a heading.
type block struct {
	text, heading string
	line          int
}

// readMermaid reads a file of Mermaid, or the fenced diagrams in Markdown. It fails if none is a flowchart that can be read.
func readMermaid(text string, r *report) (pages []*page, err error) {
	blocks := fencedBlocks(text)
	if blocks == nil {
		blocks = []block{{text: text, line: 1}}
	} else if len(blocks) > maxFlows {
		return nil, tooMany(maxFlows, "diagrams")
	}
	var first error
	var used tally
	for _, b := range blocks {
		p, err := readFlowchart(b, &used, r)
		if errors.Is(err, errLimit) {
			return nil, err
		} else if first = cmp.Or(first, err); err != nil {
			r.add(lost+"a diagram", err.Error())
		} else {
			p.title = cmp.Or(p.title, b.heading)
			pages = append(pages, p)
		}
	}
	if pages == nil {
		return nil, first
	}
	return pages, nil
}

// fencedBlocks finds the blocks of Mermaid in Markdown, also in lists and quotes.
func fencedBlocks(text string) (blocks []block) {
	var fence, heading string
	var body *strings.Builder
	number, quoted := 0, false
	closeBlock := func() {
		if body != nil {
			blocks[len(blocks)-1].text = body.String()
		}
		fence, body = "", nil
	}
	for line := range strings.Lines(text) {
		number++
		bare := strings.TrimSpace(strings.TrimLeft(line, " \t>"))
		switch {
		case fence != "" && strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "":
			closeBlock()
		case body != nil && quoted:
			body.WriteString(bare + "\n")
		case body != nil:
			body.WriteString(line)
		case fence != "":
		case strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " "):
			heading = short(strings.NewReplacer("`", "", "**", "").Replace(strings.TrimLeft(bare, "#")))
		case strings.HasPrefix(bare, "```") || strings.HasPrefix(bare, "~~~") || strings.HasPrefix(bare, ":::"):
			info := strings.TrimLeft(bare, bare[:1])
			isMermaid := strings.HasPrefix(strings.ToLower(strings.TrimLeft(info, " {")), "mermaid")
			if strings.Contains(info, "`") || bare[0] == ':' && !isMermaid { // a span of code, or a box that may hold a diagram
				continue
			}
			if fence = bare[:len(bare)-len(info)]; isMermaid && len(blocks) <= maxFlows {
				body, quoted = &strings.Builder{}, strings.HasPrefix(strings.TrimSpace(line), ">")
				blocks = append(blocks, block{heading: heading, line: number + 1})
			}
		}
	}
	closeBlock()
	return blocks
}

var (
	frontMatter = lazy.Regexp(`^\s*---[ \t]*\n((?s:.*?)\n)??[ \t]*---[ \t]*\n`)
	chartHeader = lazy.Regexp(`^(?i:flowchart(-elk|-v2)?|graph)\b[ \t]*(?i:(?:TB|TD|BT|RL|LR|BR|v)\b|[<>^])?`)
	otherHeader = lazy.Regexp(`^(?:[a-zA-Z]+Diagram(?:-v2)?|C4[A-Z][a-z]+|[a-zA-Z]+-beta|gantt|pie|journey|gitGraph|mindmap|timeline|quadrantChart|kanban|zenuml|sankey|xychart|block|packet|treemap)\b`)
)

func readFlowchart(b block, used *tally, r *report) (*page, error) {
	c := &chart{text: b.text, rest: b.text, firstLine: b.line, page: &page{}, used: used, report: r, boxes: map[string]*box{}, links: map[string]bool{}, fills: map[string]string{}}
	if match := frontMatter().FindStringSubmatch(c.rest[:min(len(c.rest), maxLabel)]); match != nil {
		c.rest = c.rest[len(match[0]):]
		if keys, fault := document.StrictYAML(match[1]); fault == nil {
			c.page.title = short(keys.At("title").Text)
		} else {
			r.once(lost + "front matter that is not YAML")
		}
	}
	c.skipGaps()
	if kind := c.peek(otherHeader()); kind != nil {
		return nil, c.fail("this is a Mermaid %s, and only flowcharts are imported", kind[0])
	} else if c.take(chartHeader()) != nil {
		return c.page, c.statements()
	} else if b.line > 1 {
		return nil, c.fail("a flowchart starts with flowchart or graph")
	}
	return nil, errors.New("it is no draw.io file, Mermaid flowchart, Markdown with a mermaid block, bundle or ArchiCode project")
}
