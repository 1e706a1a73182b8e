package tools

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"corbel/engine/pack"
	"corbel/engine/phrase"
)

const repeatNote = "Only what is new or has changed; %s as before."

func (a *contextAnswer) write(p *page) {
	if a.Changes != nil && a.Changes.Files.Total == 0 {
		p.line("There are no changes in %s.", a.spec)
	}
	reviewed := a.Changes != nil && a.Changes.Files.Total > 0 && !a.reviewed.Repeated
	switch {
	case a.Matched.Files+a.Matched.Tests == 0 && !reviewed:
		if a.Changes == nil {
			p.line("Nothing matches in the text, paths or history of the %s here. Use the code's own words, or start from map.", phrase.Count(a.searched, "file"))
		}
		a.Rules.write(p)
		a.Memory.write(p)
		a.Pending.write(p)
		a.Notes.write(p)
		a.Todos.write(p)
		writeGaps(p, a.Gaps...)
		return
	case a.repeat && !reviewed && a.Shown.Files+a.Shown.Tests+len(a.Commands)+a.Shown.Nodes+a.Shown.Conventions == 0:
		p.line("Nothing to read again; %s as before.", phrase.Count(a.Unchanged, "file"))
	case a.repeat:
		p.line(repeatNote, phrase.Count(a.Unchanged, "file"))
	}
	if reviewed {
		if a.reviewed.Shown < a.Changes.length() {
			p.remedy = "raise budget for more"
		}
		a.Changes.shortened(a.reviewed.Shown).write(p)
		p.remedy = ""
	}
	writeSection(p, "Files, best first:", a.Files[:a.Shown.Files], writePackFile)
	writeSection(p, "Tests:", a.Tests[:a.Shown.Tests], writePackFile)
	writeSection(p, "Run:", a.Commands, func(p *page, c pack.Command) {
		if c.Whole {
			p.line("%s  # runs all the project's tests", c)
		} else {
			p.line("%s", c)
		}
	})
	writeSection(p, "Nodes:", a.Nodes[:a.Shown.Nodes], writePackNode)
	a.Rules.write(p)
	a.Memory.write(p)
	a.Pending.write(p)
	a.Notes.write(p)
	a.Todos.write(p)
	writeSection(p, "Conventions:", a.Conventions[:a.Shown.Conventions], func(p *page, c pack.Convention) {
		p.line("%s (%s): %s", c.Path, phrase.Count(int(c.Lines), "line"), c.Reason)
	})
	p.line("")
	a.writeLeftOut(p)
	p.line("since: %s", a.Since)
}

func writePackFile(p *page, file pack.File) {
	if file.Skipped != "" {
		p.line("%s (not read: %s): %s", file.Path, file.Skipped, file.Reason)
	} else {
		p.line("%s: %s", file.Path, file.Reason)
	}
	var pointers []string
	quotedTo := -1
	for _, passage := range file.Passages {
		label := fmt.Sprintf("%s %d-%d", cmp.Or(passage.Symbol, "lines"), passage.First, passage.Last)
		if passage.Source == nil {
			pointers = append(pointers, label)
			continue
		}
		if passage.Source[0].Lines != passage.Lines {
			label += ", in part"
		}
		if passage.Len() > 2 || passage.First > quotedTo+1 { // a row of constants needs no label for each
			p.line("  %s:", label)
		}
		quotedTo = passage.Source[len(passage.Source)-1].Last
		for _, excerpt := range passage.Source {
			p.source(excerpt.First, excerpt.Text)
		}
	}
	if len(pointers) > 0 {
		p.line("  see %s", strings.Join(pointers, ", "))
	}
}

func writePackNode(p *page, node pack.Node) {
	p.line("%s: owns %s%s", node.ID, path.Base(node.Owns[0]), andMore(len(node.Owns)))
	if node.Purpose.Source != "" && node.Purpose.Text != node.ID {
		p.line("  > %s", node.Purpose.Text)
	}
}

// writeLeftOut says what the budget and the limit kept back, and how to get it.
func (a *contextAnswer) writeLeftOut(p *page) {
	reviewCut := 0
	if a.Changes != nil && !a.reviewed.Repeated {
		reviewCut = a.Changes.size() - a.Changes.shortened(a.reviewed.Shown).size()
	}
	if cut := tallied(
		tally{reviewCut, "review item"}, tally{a.Unquoted, "passage"}, tally{len(a.Files) - a.Shown.Files, "file"}, tally{len(a.Tests) - a.Shown.Tests, "test"},
		tally{len(a.Nodes) - a.Shown.Nodes, "node"}, tally{len(a.Conventions) - a.Shown.Conventions, "convention"},
	); cut != "" {
		p.line("Left out: %s; raise budget.", cut)
	}
	if cut := tallied(tally{a.Matched.Files - a.limit, "file"}, tally{a.Matched.Tests - a.limit, "test"}); cut != "" {
		p.line("Ranked lower: %s; raise limit.", cut)
	}
	writeGaps(p, a.Gaps...)
}

func writeGaps(p *page, gaps ...string) {
	for _, gap := range gaps {
		p.line("Not taken into account: %s.", gap)
	}
}
