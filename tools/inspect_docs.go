package tools

import (
	"fmt"

	"corbel/engine/impact"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/prose"
)

// docLinks is the part of an answer that ties docs and code together.
type docLinks struct {
	// Docs are the sections that name the thing inspected, each at the line that does.
	Docs lists.Part[docMention] `json:"docs"`
	// Names is what a document or a section names.
	Names lists.Part[place] `json:"names"`
}

type docMention struct {
	Path string `json:"path"`
	Line int32  `json:"line"`
	// Title is empty for the text before a document's first heading.
	Title string `json:"title"`
}

// docLinksOf takes a file, a symbol or a section. Docs get a shorter list than code does.
func (c *call) docLinksOf(subject prose.Place, limit int) docLinks {
	naming := prose.Naming(c.Snapshot, subject)
	docs := lists.Part[docMention]{Total: len(naming), Items: []docMention{}}
	for _, link := range lists.First(naming, max(1, limit/4)) {
		mention := docMention{Path: c.Files[link.From.File].Path, Line: link.Line}
		if link.From.Symbol != 0 {
			mention.Title = c.screen(prose.Title(c.Files[link.From.File], link.From.Symbol))
		}
		docs.Items = append(docs.Items, mention)
	}
	var named []place
	for _, link := range prose.Names(c.Snapshot, subject) {
		if link.To.Symbol == 0 {
			named = append(named, place{Path: c.Files[link.To.File].Path})
		} else {
			named = append(named, declarationOf(c.Snapshot, impact.Symbol{File: int(link.To.File), ID: link.To.Symbol}))
		}
	}
	return docLinks{docs, lists.PartOf(named, limit)}
}

func (d docLinks) writeDocLinks(p *page) {
	writePart(p, "Names:", d.Names, raiseLimit, func(p *page, named place) {
		if named.Symbol == "" {
			p.line("  %s", named.Path)
		} else {
			p.line("  %s:%d %s", named.Path, named.Line, named.Symbol)
		}
	})
	writePart(p, "Docs:", d.Docs, raiseLimit, writeIndented)
}

func (m docMention) String() string {
	if m.Title == "" {
		return fmt.Sprintf("%s:%d", m.Path, m.Line)
	}
	return fmt.Sprintf("%s:%d in %q", m.Path, m.Line, phrase.Cut(m.Title, lineWidth))
}
