package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/memory"
	"corbel/engine/search"
	"corbel/engine/semantic"
)

// nearHits are what a search finds by meaning, besides what it found by words.
type nearHits struct {
	Items []nearHit `json:"items"`
	// Gap says what could not be taken into account.
	Gap string `json:"gap,omitempty"`
}

// nearHit has one of its pointers set.
type nearHit struct {
	Closeness float64      `json:"closeness"`
	Symbol    *symbolHit   `json:"symbol,omitempty"`
	Section   *sectionHit  `json:"section,omitempty"`
	File      *fileHit     `json:"file,omitempty"`
	Node      *mapNode     `json:"node,omitempty"`
	Memory    *memory.Card `json:"memory,omitempty"`
}

// nearOfAFile is the most hits by meaning in one file, unless that is all of the scope.
const nearOfAFile = 2

// addNear lets meaning follow words. A single word that was found is taken for a name, and needs no more.
func (c *call) addNear(ctx context.Context, a *searchAnswer, in searchInput, scope search.Scope) {
	if !slices.ContainsFunc([]string{"symbols", "sections", "files", "nodes", "memory"}, in.wants) || !a.empty() && !strings.Contains(in.Query, " ") {
		return
	}
	found := c.workspace.Semantic.Ask(ctx, c.Snapshot, in.Query)
	if found == nil {
		return
	}
	a.Near = &nearHits{Items: []nearHit{}, Gap: c.meaningGap(found)}
	if in.Kind == "all" && !a.empty() {
		in.Limit = min(in.Limit, 5)
	}
	holds, ofFile := c.inScope(ctx, in, scope), map[index.ID]int{}
	for _, hit := range found.Related() {
		if len(a.Near.Items) == in.Limit {
			break
		}
		isFile := hit.Node == nil && hit.Memory == nil
		if !in.wants(c.kindOfNear(hit)) || !holds(hit.Subject) || isFile && ofFile[hit.File] == nearOfAFile && len(scope.Files) > 1 {
			continue
		}
		if shown := c.nearHit(hit); !a.has(shown) {
			if a.Near.Items = append(a.Near.Items, shown); isFile {
				ofFile[hit.File]++
			}
		}
	}
}

// inScope returns a test of whether something lies in a search's scope, or is about it.
func (c *call) inScope(ctx context.Context, in searchInput, scope search.Scope) func(semantic.Subject) bool {
	if in.Path == "" {
		return func(semantic.Subject) bool { return true }
	}
	files, paths := map[*index.File]bool{}, []string{}
	for _, f := range scope.Files {
		files[f], paths = true, append(paths, f.Path)
	}
	var about []*memory.Entry
	if set, err := c.memories(ctx); err == nil {
		about = memory.About(c.Snapshot, set, paths, nil)
	}
	holds := func(id index.ID) bool { return files[c.Files[id]] }
	return func(s semantic.Subject) bool {
		if s.Node != nil {
			covered, tests := s.Node.Covered()
			return slices.ContainsFunc(covered, holds) || slices.ContainsFunc(tests, holds)
		} else if s.Memory != nil {
			return slices.Contains(about, s.Memory)
		}
		return holds(s.File)
	}
}

// kindOfNear names the kind of search that a hit belongs to.
func (c *call) kindOfNear(hit semantic.Hit) string {
	switch {
	case hit.Node != nil:
		return "nodes"
	case hit.Memory != nil:
		return "memory"
	case hit.Symbol == 0:
		return "files"
	case c.Files[hit.File].Facts.Symbol(hit.Symbol).Kind == lang.Section:
		return "sections"
	}
	return "symbols"
}

func (c *call) nearHit(hit semantic.Hit) nearHit {
	shown := nearHit{Closeness: float64(int(hit.Closeness*100)) / 100}
	switch c.kindOfNear(hit) {
	case "nodes":
		shown.Node = new(c.mapNode(hit.Node, 0))
	case "memory":
		shown.Memory = new(memory.Show(c.Snapshot, hit.Memory, memory.Brief))
	case "files":
		shown.File = &fileHit{Path: c.Files[hit.File].Path, Lines: c.Files[hit.File].Lines}
	case "sections":
		shown.Section = new(c.sectionHit(c.Files[hit.File], hit.Symbol))
	default:
		shown.Symbol = new(c.symbolHit(search.Symbol{File: c.Files[hit.File], ID: hit.Symbol}))
	}
	return shown
}

// has reports whether the words of the query have found the same.
func (a *searchAnswer) has(hit nearHit) bool {
	switch {
	case hit.Node != nil:
		return slices.ContainsFunc(a.Nodes.Items, func(n mapNode) bool { return n.ID == hit.Node.ID }) ||
			slices.ContainsFunc(a.Records.Items, func(r recordHit) bool { return r.Target == "node:"+hit.Node.ID })
	case hit.Memory != nil:
		return a.Memory != nil && slices.ContainsFunc(a.Memory.Items, func(card memory.Card) bool { return card.ID == hit.Memory.ID })
	case hit.File != nil:
		return slices.Contains(a.Files.Items, *hit.File)
	case hit.Section != nil:
		return slices.Contains(a.Sections.Items, *hit.Section)
	}
	return slices.Contains(a.Symbols.Items, *hit.Symbol)
}

func (n *nearHits) empty() bool { return n == nil || len(n.Items) == 0 }

func (n *nearHits) write(p *page) {
	if n == nil {
		return
	}
	writeSection(p, "Near in meaning, best first:", n.Items, func(p *page, hit nearHit) {
		switch {
		case hit.Node != nil:
			hit.Node.writeEntry(p, "  ")
		case hit.Memory != nil:
			writeCard(p, *hit.Memory)
		case hit.File != nil:
			p.line("  %s", hit.File)
		case hit.Section != nil:
			p.line("  %s", hit.Section)
		default:
			p.line("  %s", hit.Symbol)
		}
	})
	if n.Gap != "" {
		writeGaps(p, n.Gap)
	}
}

// meaningGap says what semantic search could not take into account, or is empty.
func (c *call) meaningGap(found *semantic.Found) string {
	switch {
	case found == nil:
	case found.Error != "":
		return "meaning: " + found.Error
	case found.Embedded < found.Texts:
		return fmt.Sprintf("meaning, in part: %d of %d texts are embedded; %s", found.Embedded, found.Texts, restOfMeaning(c.request.Host.DaemonPID != 0))
	}
	return ""
}

func restOfMeaning(daemon bool) string {
	if daemon {
		return "the rest follow in the background"
	}
	return "`corbel index` does the rest"
}
