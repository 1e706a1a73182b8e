package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/phrase"
)

func (a *searchAnswer) write(p *page) {
	const how = "narrow with path, or raise limit"
	if a.empty() && a.Kind != "events" {
		a.writeNothing(p)
	}
	writeCounted(p, "Symbols", a.Symbols, how, writeIndented)
	writeCounted(p, "Files", a.Files, how, writeIndented)
	writeCounted(p, "Nodes", a.Nodes, how, func(p *page, n mapNode) { n.writeEntry(p, "  ") })
	writeCounted(p, "In the plan", a.Records, how, writeRecordHit)
	writeTodos(p, "Todos", a.Todos, how)
	writeMemoryHits(p, a.Memory)
	writeCounted(p, "Sections", a.Sections, how, writeIndented)
	a.Text.write(p, a.Query, how)
	a.Near.write(p)
	a.writeEvents(p)
	if len(a.Text.Items) == 0 && slices.ContainsFunc([]string{"|", ".*", ".+", `\`, "^"}, func(mark string) bool { return strings.Contains(a.Query, mark) }) {
		p.line("The query is literal text, not a regular expression; search for one name at a time.")
	}
}

func (t textHits) write(p *page, query, how string) {
	switch {
	case len(t.Items) == 0:
		return
	case t.Matched != query:
		p.heading("No line holds all of the query. These hold %q:", t.Matched)
	default:
		p.heading("Text:")
	}
	byPath := map[string][]lineHit{}
	for _, hit := range t.Items {
		byPath[hit.Path] = append(byPath[hit.Path], hit)
	}
	for _, hit := range t.Items {
		if lines := byPath[hit.Path]; lines[0] == hit {
			p.line("%s", hit.Path)
			for _, line := range lines {
				p.source(line.Line, line.Text)
			}
		}
	}
	if t.More {
		p.line("%s shown; there are more, in up to %s; %s", phrase.Count(len(t.Items), "line"), phrase.Count(t.files, "file"), how)
	}
}

func (a *searchAnswer) writeNothing(p *page) {
	if a.Kind == "memory" {
		p.line("No memory has every word of %q.", a.Query)
		return
	}
	among := map[string]string{"all": "symbols, paths, nodes, sections and text", "files": "paths"}[a.Kind]
	p.line("Nothing matches %q among the %s of %s.", a.Query, cmp.Or(among, a.Kind), phrase.Count(a.Searched, "file"))
	if a.Unread > 0 {
		p.line("The content of %s is not indexed; status says why.", phrase.Count(a.Unread, "file"))
	}
	if len(a.Nearest) > 0 {
		p.line("Nearest names: %s", strings.Join(a.Nearest, ", "))
	}
}

func (s symbolHit) String() string {
	signature := phrase.Cut(cmp.Or(s.Signature, s.Kind+" "+s.Name), lineWidth)
	if i := strings.LastIndexByte(s.Name, '.'); i > 0 && !strings.Contains(signature, s.Name[:i]) {
		signature += " (in " + s.Name[:i] + ")"
	}
	return fmt.Sprintf("%s:%d %s", s.Path, s.Line, signature)
}

func (f fileHit) String() string {
	return fmt.Sprintf("%s (%s)", f.Path, cmp.Or(f.Skipped, phrase.Count(int(f.Lines), "line")))
}

func (s sectionHit) String() string {
	return fmt.Sprintf("%s:%d-%d %q", s.Path, s.Line, s.EndLine, phrase.Cut(s.Title, lineWidth))
}
