package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

func (a *lensAnswer) write(p *page) {
	switch {
	case a.Node != nil:
		a.Node.write(p, a.Flow)
	case a.Derived:
		p.line("Flow %s (%s), derived from the repository: %s", a.Flow, a.Name, phrase.Count(a.Nodes.Total, "node"))
	default:
		p.line("Flow %s (%s): %s", a.Flow, a.Name, phrase.Count(a.Nodes.Total, "node"))
	}
	p.quote(a.About)
	group := ""
	for i, n := range a.Nodes.Items {
		if n.depth == 0 && (i == 0 || n.Group != group) {
			group = n.Group
			p.heading("%s:", a.groupName(group))
		}
		n.writeEntry(p, strings.Repeat("    ", n.depth))
	}
	p.cut(len(a.Nodes.Items), a.Nodes.Total, "raise limit, or give a node")
	writePart(p, "Edges:", a.Edges, "raise limit, or give a node", writeLensEdge)
	writePlanned(p, a.Planned)
	if a.Drift.write(p); a.Node != nil {
		a.Node.Detail.writeAttached(p)
		writeRecentEvents(p, a.Node.Events)
		writeOwned(p, "Files", a.Node.Files, false)
	}
}

func (a *lensAnswer) groupName(id string) string {
	if i := slices.IndexFunc(a.Groups, func(g plan.Group) bool { return strings.EqualFold(g.ID, id) }); i >= 0 {
		return oneLine(cmp.Or(a.Groups[i].Name, id))
	}
	return cmp.Or(id, "Nodes")
}

func (n lensNode) title() string {
	title := n.ID
	if !strings.HasSuffix("--"+n.ID, "--"+n.Name) {
		title += " (" + n.Name + ")"
	}
	facts := []string{cmp.Or(n.Kind, "node")}
	if n.Size > 0 {
		facts = append(facts, phrase.Count(n.Size, "file"))
	}
	if n.Confidence > 0 {
		facts = append(facts, fmt.Sprintf("inferred, confidence %g", n.Confidence))
	}
	n.Group = "" // the list's headings give it
	return title + ": " + strings.Join(facts, ", ") + n.brief()
}

func (n lensNode) writeEntry(p *page, indent string) {
	if n.Evidence.Total > 0 {
		p.line("%s%s; %s:%d", indent, n.title(), n.Evidence.Items[0].Path, n.Evidence.Items[0].Line)
	} else {
		p.line("%s%s", indent, n.title())
	}
	if n.Doc != "" {
		p.line("%s  > %s", indent, n.Doc)
	}
	n.writeFindings(p, indent+"  ")
}

func (n lensNode) writeFindings(p *page, indent string) {
	if n.About != "" {
		p.line("%s%s", indent, phrase.Flat(n.About))
	}
	if n.Missing != nil && n.Stage == plan.PlanApproved {
		p.line("%sYet to be written: %s", indent, phrase.List(lists.Map(lists.Strings(n.Missing), oneLine)))
	}
}

func (d *lensDetail) write(p *page, flow string) {
	p.line("%s", d.title())
	if d.Parent != "" {
		flow += ", under " + d.Parent
	}
	p.line("In the flow %s", flow)
	d.writeFindings(p, "")
	d.Detail.writeRecord(p, d.Stage)
	writePart(p, "Evidence:", d.Evidence, raiseLimit, func(p *page, e lens.Evidence) { p.line("  %s", oneLine(e.String())) })
}

func writeLensEdge(p *page, e lens.Edge) {
	state := string(e.State)
	if e.State == lens.Inferred {
		state += fmt.Sprintf(", confidence %g", e.Confidence)
	}
	if e.Count > len(e.Evidence) {
		state += ", " + phrase.Count(e.Count, "line")
	}
	p.line("%s -> %s: %s", e.From, oneLine(e.To), strings.TrimSpace(e.Label+" ("+state+")"))
	for _, at := range e.Evidence {
		p.line("  %s", oneLine(at.String()))
	}
}
