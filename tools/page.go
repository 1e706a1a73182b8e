package tools

import (
	"cmp"
	"fmt"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// page builds the text of an answer.
type page struct {
	strings.Builder
	// remedy, while set, is how to get the rest of any list that is cut.
	remedy string
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// heading starts a section, after an empty line unless it is the first.
func (p *page) heading(format string, args ...any) {
	if p.Len() > 0 {
		p.line("")
	}
	p.line(format, args...)
}

// quote writes prose from the repository, marked as quoted on every line.
func (p *page) quote(text string) { p.WriteString(quoted(text)) }

// source writes code from the repository, with each line's number before it.
func (p *page) source(first int, text string) {
	for line := range strings.Lines(text) {
		p.line("%d|%s", first, phrase.Cut(strings.TrimRight(line, " \t\n"), 400))
		first++
	}
}

// cut says that a list is incomplete and how to get the rest. It writes nothing for a whole one.
func (p *page) cut(shown, total int, how string) {
	if shown < total {
		p.line("%d of %d shown; %s", shown, total, cmp.Or(p.remedy, how))
	}
}

// writeSection writes nothing for an empty list.
func writeSection[T any](p *page, heading string, items []T, write func(*page, T)) {
	if len(items) > 0 {
		p.heading("%s", heading)
	}
	for _, item := range items {
		write(p, item)
	}
}

// raiseLimit is the usual way to get the rest of a list.
const raiseLimit = "raise limit for more"

// writePart is writeSection for the start of a list. how says how to get the rest.
func writePart[T any](p *page, heading string, part lists.Part[T], how string, write func(*page, T)) {
	if part.Total > 0 {
		p.heading("%s", heading)
	}
	for _, item := range part.Items {
		write(p, item)
	}
	p.cut(len(part.Items), part.Total, how)
}

// writeCounted is writePart under a title that the length of the whole list follows.
func writeCounted[T any](p *page, title string, part lists.Part[T], how string, write func(*page, T)) {
	writePart(p, fmt.Sprintf("%s (%d):", title, part.Total), part, how, write)
}

func writeIndented[T any](p *page, item T) { p.line("  %v", item) }

func writeMistake(p *page, problem plan.Problem) { p.line("  %s", flat(problem)) }
