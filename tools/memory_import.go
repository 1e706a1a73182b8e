package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"corbel/engine/lists"
	"corbel/engine/memory"
)

type memoryImport struct {
	Notes   []memory.ImportedFile `json:"notes"`
	Request *requestAnswer        `json:"request,omitempty"`
}

func (c *call) importNotes(ctx context.Context, by memory.Caller, in memoryInput) (*memoryImport, error) {
	preview, err := c.memoryKeeper().Import(ctx, by, in.Text, c.memoryEdit(in))
	if err != nil {
		return nil, err
	}
	a := &memoryImport{Notes: preview.Notes}
	for i, note := range a.Notes {
		a.Notes[i].Title = oneLine(c.screen(note.Title))
	}
	if preview.Request != nil {
		if a.Request, err = c.describeRequest(ctx, preview.Request, false); err == nil {
			a.Request.brief = true
		}
	}
	return a, err
}

func (a *memoryImport) write(p *page) {
	var taken, skipped []memory.ImportedFile
	for _, note := range a.Notes {
		if note.Skipped == "" {
			taken = append(taken, note)
		} else {
			skipped = append(skipped, note)
		}
	}
	if a.Request == nil {
		p.line("Nothing to import.")
	}
	number := 0
	writeSection(p, "Nothing is imported yet. These would be:", lists.First(taken, maxListed), func(p *page, note memory.ImportedFile) {
		number++
		line := fmt.Sprintf("%d. %s: a %s on %s", number, note.Path, note.Kind, cmp.Or(strings.Join(note.Scope, ", "), "the whole project"))
		for _, remark := range []struct {
			holds bool
			words string
		}{
			{note.Archived, "archived, as it no longer holds"}, {note.Updates != "", "it updates memory:" + note.Updates},
			{note.Like != "", "much like memory:" + note.Like}, {note.Redacted, "a secret is left out"},
		} {
			if remark.holds {
				line += "; " + remark.words
			}
		}
		p.line("%s", flat(line))
		p.quote(note.Title)
	})
	p.cut(min(len(taken), maxListed), len(taken), "inspect the request for all")
	writeSection(p, "Left out:", lists.First(skipped, maxListed), func(p *page, note memory.ImportedFile) { p.line("  %s: %s", flat(note.Path), note.Skipped) })
	if p.cut(min(len(skipped), maxListed), len(skipped), "import one of the folders for its own"); a.Request != nil {
		p.line("")
		a.Request.write(p)
	}
}
