package tools

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"corbel/engine/change"
)

var diffTool = Tool{
	Name:    "diff",
	Summary: "Show changes by node, or how the graph differs between two revisions",
	Description: "Changed files and symbols, grouped by node. With graph: the nodes, edges and rules that a range adds, removes or changes, " +
		"and new or lost imports between nodes. For what a change may break, use impact.",
	Example:    `{"range": "main...HEAD", "graph": true}`,
	Positional: "range",
	ReadOnly:   true,
	handler:    handle(showDiff),
}

type diffInput struct {
	Range    string `json:"range,omitempty" jsonschema_description:"A...B from their merge base, A..B, or A for A...WORKTREE. Default: uncommitted changes."`
	Graph    bool   `json:"graph,omitempty" jsonschema_description:"Compare the graphs."`
	Markdown bool   `json:"markdown,omitempty" jsonschema_description:"With graph: write for a pull request."`
	Limit    int    `json:"limit,omitempty" jsonschema_description:"Most entries of each list. Default 25."`
	Where
}

type diffAnswer struct {
	Range string         `json:"range"`
	Files int            `json:"files"`
	Nodes part[nodeDiff] `json:"nodes"`
}

type nodeDiff struct {
	ID string `json:"id"`
	marks
	// Added and Removed count lines.
	Added   int               `json:"added"`
	Removed int               `json:"removed"`
	Files   part[changedFile] `json:"files"`
}

func showDiff(ctx context.Context, c *call, in diffInput) (answer, error) {
	limit, err := bounded("limit", in.Limit, usualMapLimit, 1, 1000)
	if err != nil {
		return nil, err
	}
	if in.Markdown && !in.Graph {
		return nil, errors.New("only the graph's changes come as Markdown; set graph too")
	}
	spec := cmp.Or(strings.TrimSpace(in.Range), change.Uncommitted)
	if spec != change.Uncommitted && !strings.Contains(spec, "..") {
		spec += "..." + change.Worktree
	}
	set, err := change.Open(ctx, c.workspace.Index, c.Snapshot, spec)
	if err != nil {
		return nil, err
	}
	if spec == change.Uncommitted {
		spec = "HEAD.." + change.Worktree
	}
	if in.Graph {
		return c.diffGraph(set, spec, limit, in.Markdown), nil
	}
	parts := set.ByNode()
	a := &diffAnswer{spec, len(set.Files), part[nodeDiff]{len(parts), []nodeDiff{}}}
	for _, changed := range first(parts, limit) {
		a.Nodes.Items = append(a.Nodes.Items, nodeDiff{changed.Node.ID, marksOf(changed.Node.Record), changed.Added, changed.Removed, changedFiles(set, changed.Files, limit/3+1, limit)})
	}
	return a, nil
}

func (a *diffAnswer) write(p *page) {
	if a.Files == 0 {
		p.line("No file differs in %s. For changes to the plan, set graph.", a.Range)
		return
	}
	p.line("%s: %s in %s", a.Range, count(a.Files, "file"), count(a.Nodes.Total, "node"))
	for _, n := range a.Nodes.Items {
		p.heading("%s%s: %s, +%d -%d", n.ID, n.brief(), count(n.Files.Total, "file"), n.Added, n.Removed)
		for _, f := range n.Files.Items {
			p.line("  %s", f)
		}
		p.cut(len(n.Files.Items), n.Files.Total, "raise limit for more")
	}
	p.cut(len(a.Nodes.Items), a.Nodes.Total, "raise limit for more nodes")
}
