package tools

import (
	"cmp"
	"fmt"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/lists"
	"corbel/engine/phrase"
)

func (a *mapAnswer) write(p *page) {
	if a.Size == (graph.Size{}) && a.Plan == nil {
		p.line("The repository has no files yet, so the map is empty.")
		return
	}
	p.line("%s", a.title())
	if len(a.Trail) > 0 {
		p.line("In: %s", strings.Join(a.Trail, " > "))
	}
	if a.Purpose.Source != "" && (a.Detail == nil || a.Detail.Doc == "") {
		p.quote(a.Purpose.Text + " (" + a.Purpose.Source + ")")
	}
	if a.Detail != nil {
		a.Detail.writeRecord(p, a.Stage)
	}
	for i, child := range a.Children {
		if i == 0 && (!child.Peripheral || a.Peripheral) {
			p.heading("Parts:")
		} else if child.Peripheral && !a.Peripheral && (i == 0 || !a.Children[i-1].Peripheral) {
			p.heading("Around the product:")
		}
		child.writeEntry(p, "")
	}
	a.writeEdges(p)
	if a.Plan != nil {
		a.Plan.write(p)
	}
	if a.Detail != nil {
		a.Detail.writeAttached(p)
	}
	writeRecentEvents(p, a.Events)
	if a.Detail != nil && a.Detail.Roles != nil {
		a.Detail.writeRoles(p, a.Parts > 0)
	} else {
		writeOwned(p, "Files", a.Files, a.Parts > 0)
		writeOwned(p, "Tests", a.Tests, a.Parts > 0)
	}
	if a.ID == graph.RootID {
		p.heading("For entry points, commands, services, routes and dependencies, inspect %s.", topicPrefix+overview)
	}
	if len(a.Flows) > 0 {
		p.line("For other views, give flow: %s.", strings.Join(a.Flows, ", "))
	}
	var gaps []string
	if a.Unparsed > 0 {
		gaps = append(gaps, phrase.Count(a.Unparsed, "file")+" of code not parsed")
	}
	if a.Unresolved > 0 {
		gaps = append(gaps, phrase.Count(a.Unresolved, "import")+" unresolved")
	}
	if gaps != nil {
		p.heading("Edges may be missing: %s; see status.", strings.Join(gaps, ", "))
	}
}

// title gives the id, the name if the id does not end with it, and the size.
func (n mapNode) title() string {
	title := n.ID
	if !strings.HasSuffix("."+n.ID, "."+n.Name) {
		title += " (" + n.Name + ")"
	}
	sizes := tallied(tally{n.Size.Files, "file"}, tally{n.Size.Tests, "test"}, tally{n.Size.Fixtures, "fixture"}, tally{n.Parts, "part"})
	return title + ": " + cmp.Or(sizes, "no files") + n.brief()
}

func (n mapNode) writeEntry(p *page, indent string) {
	p.line("%s%s", indent, n.title())
	if n.Purpose.Source != "" {
		p.line("%s  > %s", indent, n.Purpose.Text)
	} else if n.Purpose.Text != "" && n.Children == nil {
		p.line("%s  %s", indent, n.Purpose.Text)
	}
	for _, child := range n.Children {
		child.writeEntry(p, indent+"    ")
	}
}

func (a *mapAnswer) writeEdges(p *page) {
	if a.Edges.Total > 0 {
		p.heading("Imports between the parts, tests aside:")
		var sources []string
		targets := map[string][]string{}
		for _, edge := range a.Edges.Items {
			if targets[edge.From] == nil {
				sources = append(sources, edge.From)
			}
			targets[edge.From] = append(targets[edge.From], fmt.Sprint(edge.To, " ", edge.Count))
		}
		for _, from := range sources {
			p.line("  %s -> %s", from, strings.Join(targets[from], ", "))
		}
		p.cut(len(a.Edges.Items), a.Edges.Total, "raise limit for the weaker edges")
	}
	writeOutside(p, "Uses", a.Uses, func(e mapEdge) string { return e.To })
	writeOutside(p, "Used by", a.UsedBy, func(e mapEdge) string { return e.From })
}

func writeOutside(p *page, title string, edges lists.Part[mapEdge], other func(mapEdge) string) {
	writePart(p, title+":", edges, "raise limit for the weaker edges", func(p *page, edge mapEdge) {
		p.line("  %s %d, as at %s:%d", other(edge), edge.Count, edge.Path, edge.Line)
	})
}

func writeOwned(p *page, title string, paths lists.Part[string], hasParts bool) {
	if hasParts {
		title += " in no part"
	}
	writePart(p, title+":", paths, raiseLimit, writeIndented)
}
