package tools

import (
	"cmp"
	"fmt"
	"strings"

	"corbel/engine/impact"
	"corbel/engine/lists"
	"corbel/engine/phrase"
)

// dependent is a file that depends on something, with the places where it does.
type dependent struct {
	Path  string          `json:"path"`
	Node  string          `json:"node"`
	Depth int             `json:"depth"`
	Hits  lists.Part[hit] `json:"hits"`
}

type hit struct {
	Depth int  `json:"depth"`
	Guess bool `json:"guess"`
	// Chain leads from the dependent to what was asked about.
	Chain []step `json:"chain"`
}

type step struct {
	From     place           `json:"from"`
	Relation impact.Relation `json:"relation"`
	To       place           `json:"to"`
	Guess    bool            `json:"guess"`
}

func (c *call) steps(chain []impact.Link) []step {
	return lists.Map(chain, func(l impact.Link) step {
		return step{placeIn(c.Snapshot, l.From, l.Line), l.Relation, declarationOf(c.Snapshot, l.To), l.Guess}
	})
}

func (c *call) dependents(files []impact.Dependent, limit, hitsEach int) lists.Part[dependent] {
	out := lists.Part[dependent]{Total: len(files), Items: []dependent{}}
	for _, file := range lists.First(files, limit) {
		d := dependent{c.Files[file.File].Path, c.nodeOf(file.File), file.Hits[0].Depth, lists.Part[hit]{Total: len(file.Hits)}}
		for _, h := range lists.First(file.Hits, hitsEach) {
			d.Hits.Items = append(d.Hits.Items, hit{h.Depth, h.Doubtful, c.steps(h.Chain())})
		}
		out.Items = append(out.Items, d)
	}
	return out
}

// String gives a hit's line and its chain, as in "12 run calls Open > calls parse".
func (h hit) String() string {
	var links []string
	for _, s := range h.Chain {
		links = append(links, fmt.Sprint(s.Relation, " ", cmp.Or(s.To.Symbol, s.To.Path)))
	}
	from := h.Chain[0].From
	return strings.TrimSpace(fmt.Sprint(from.Line, " ", from.Symbol)) + " " + strings.Join(links, " > ") + guessMark(h.Guess)
}

func writeDependents(p *page, title string, files lists.Part[dependent]) {
	if files.Total == 0 {
		return
	}
	p.heading("%s (%s):", title, phrase.Count(files.Total, "file"))
	for _, file := range files.Items {
		for i, h := range file.Hits.Items {
			at, more := "  ", ""
			if i == 0 {
				at = file.Path
			}
			if rest := file.Hits.Total - len(file.Hits.Items); i+1 == len(file.Hits.Items) && rest > 0 {
				more = fmt.Sprintf(" (+%d more here)", rest)
			}
			p.line("  %s:%s%s", at, h, more)
		}
	}
	p.cut(len(files.Items), files.Total, raiseLimit)
}

func writePackageImporters(p *page, n int) {
	if n > 0 {
		p.heading("Importing its package but using nothing of it: %s; impact on the folder lists them.", phrase.Count(n, "file"))
	}
}
