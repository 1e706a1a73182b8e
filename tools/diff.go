package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

var diffTool = Tool{
	Name:    "diff",
	Summary: "Show changes by node or feature, or how the graph differs between two revisions",
	Description: "Changed files and symbols, grouped by node or feature. With graph: nodes, edges and rules added, removed or changed, and new or lost " +
		"imports between nodes. For what may break, use impact.",
	Example:    `{"range": "main...HEAD", "graph": true}`,
	Positional: "range",
	ReadOnly:   true,
	handler:    handle(showDiff),
}

type diffInput struct {
	Range    string `json:"range,omitempty" jsonschema_description:"A...B (merge base), A..B, or A for A...WORKTREE. Default: uncommitted changes."`
	By       string `json:"by,omitempty" jsonschema_description:"node (default), feature or a flow."`
	Graph    bool   `json:"graph,omitempty" jsonschema_description:"Compare the graphs."`
	Markdown bool   `json:"markdown,omitempty" jsonschema_description:"With graph: write for a pull request."`
	Limit    int    `json:"limit,omitempty" jsonschema_description:"Most per list. Default 25."`
	Where
}

type diffAnswer struct {
	Range    string                  `json:"range"`
	Files    int                     `json:"files"`
	Flow     string                  `json:"flow"`
	Nodes    lists.Part[nodeDiff]    `json:"nodes"`
	Unmapped lists.Part[changedFile] `json:"unmapped"`

	// page is the viewer's name for the range, which is empty for the uncommitted changes.
	page string
}

type nodeDiff struct {
	ID string `json:"id"`
	marks
	// Added and Removed count lines.
	Added   int                     `json:"added"`
	Removed int                     `json:"removed"`
	Files   lists.Part[changedFile] `json:"files"`
}

func showDiff(ctx context.Context, c *call, in diffInput) (answer, error) {
	limit, err := bounded("limit", in.Limit, usualMapLimit, 1, 1000)
	if err != nil {
		return nil, err
	}
	if in.Markdown && !in.Graph {
		return nil, errors.New("only the graph's changes come as Markdown; set graph too")
	}
	if in.By != "" && in.Graph {
		return nil, errors.New("by groups files, and graph compares every flow; leave out one of them")
	}
	spec := cmp.Or(strings.TrimSpace(in.Range), change.Uncommitted)
	if spec != change.Uncommitted && !strings.Contains(spec, "..") {
		spec += "..." + change.WorkingTree
	}
	set, err := change.Open(ctx, c.workspace.Index, c.Snapshot, spec)
	if err != nil {
		return nil, err
	}
	if spec == change.Uncommitted {
		spec = "HEAD.." + change.WorkingTree
	}
	if in.Graph {
		return c.diffGraph(set, spec, limit, in.Markdown), nil
	}
	g, err := set.Group(in.By)
	if err != nil {
		return nil, err
	}
	a := &diffAnswer{spec, len(set.Files), g.Flow, lists.Part[nodeDiff]{Total: len(g.Parts), Items: []nodeDiff{}}, changedFiles(set, g.Unmapped, limit/3+1, limit), ""}
	if set.Name != change.Uncommitted {
		a.page = spec
	}
	for _, n := range lists.First(g.Parts, limit) {
		files := changedFiles(set, n.Files, limit/3+1, limit)
		for i := range files.Items {
			files.Items[i].SharedWith = slices.DeleteFunc(slices.Clone(g.Shared[n.Files[i]]), func(id string) bool { return id == n.ID })
		}
		a.Nodes.Items = append(a.Nodes.Items, nodeDiff{n.ID, marksOf(n.Record), n.Added, n.Removed, files})
	}
	return a, nil
}

func (a *diffAnswer) write(p *page) {
	if a.Files == 0 {
		p.line("No file differs in %s. For changes to the plan, set graph.", a.Range)
		return
	}
	where, why := phrase.Count(a.Nodes.Total, "node"), "the plan has no scope for them"
	if a.Flow != plan.Structure {
		where, why = where+" of "+a.Flow, "in no node of "+a.Flow
	}
	if a.Unmapped.Total > 0 {
		where += fmt.Sprintf(", with %d unmapped", a.Unmapped.Total)
	}
	p.line("%s: %s in %s", a.Range, phrase.Count(a.Files, "file"), where)
	for _, n := range a.Nodes.Items {
		p.heading("%s%s: %s, +%d -%d", n.ID, n.brief(), phrase.Count(n.Files.Total, "file"), n.Added, n.Removed)
		writeChanged(p, n.Files)
	}
	p.cut(len(a.Nodes.Items), a.Nodes.Total, "raise limit for more nodes")
	if a.Unmapped.Total > 0 {
		p.heading("Unmapped (%s):", why)
		writeChanged(p, a.Unmapped)
	}
}

func writeChanged(p *page, files lists.Part[changedFile]) {
	for _, f := range files.Items {
		if len(f.SharedWith) > 0 {
			p.line("  %s [shared with %s]", f, firstFew(f.SharedWith, 0))
		} else {
			p.line("  %s", f)
		}
	}
	p.cut(len(files.Items), files.Total, raiseLimit)
}
