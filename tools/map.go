package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/target"
	"corbel/engine/timeline"
)

var mapTool = Tool{
	Name:    "map",
	Summary: "Show the repository's parts and how they depend on each other",
	Description: "The architecture, one level at a time: each part's id, size and purpose, the strongest imports between them, and drift from the plan. " +
		"Start with no node, then give an id to go deeper; the lowest level lists files and tests.",
	Example:    `{"depth": 2}`,
	Positional: "node",
	ReadOnly:   true,
	handler:    handle(showMap),
}

type mapInput struct {
	Node  string `json:"node,omitempty" jsonschema_description:"A node's id or name, or a path. Default: the top level."`
	Flow  string `json:"flow,omitempty" jsonschema_description:"A lens named at the top level, as runtime, data or features. Default: structure."`
	Depth int    `json:"depth,omitempty" jsonschema_description:"Levels. Default 1, up to 4."`
	Limit int    `json:"limit,omitempty" jsonschema_description:"Most per list. Default 25, up to 1000."`
	Where
}

const usualMapLimit = 25

type mapAnswer struct {
	mapNode
	// Trail has the ids of the nodes above, from the root down.
	Trail []string `json:"trail"`
	// Edges join the node's children. Uses and UsedBy join the whole node to those outside it.
	Edges  lists.Part[mapEdge] `json:"edges"`
	Uses   lists.Part[mapEdge] `json:"uses"`
	UsedBy lists.Part[mapEdge] `json:"used_by"`
	// Files and Tests are those that the node itself owns, without fixtures.
	Files lists.Part[string] `json:"files"`
	Tests lists.Part[string] `json:"tests"`
	// Unparsed counts the node's source files whose imports are not read.
	Unparsed   int `json:"unparsed"`
	Unresolved int `json:"unresolved"`
	// Flows has, at the top level, the ids of the lenses.
	Flows []string `json:"flows,omitempty"`
	// Plan is nil where nothing is declared, and Detail is set only by inspect.
	Plan   *levelPlan       `json:"plan,omitempty"`
	Detail *nodeDetail      `json:"detail,omitempty"`
	Events []timeline.Event `json:"events,omitempty"`
}

type mapNode struct {
	ID         string        `json:"id"`
	Name       string        `json:"name"`
	Kind       graph.Kind    `json:"kind"`
	Dir        string        `json:"dir"`
	Peripheral bool          `json:"peripheral"`
	Size       graph.Size    `json:"size"`
	Purpose    graph.Purpose `json:"purpose"`
	// Parts counts the children, which are listed only down to the depth asked for.
	Parts    int       `json:"parts"`
	Children []mapNode `json:"children,omitempty"`
	marks
}

type mapEdge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Count int    `json:"count"`
	// Path and Line give the first of the imports.
	Path string `json:"path"`
	Line int32  `json:"line"`
}

func showMap(ctx context.Context, c *call, in mapInput) (answer, error) {
	depth, err := bounded("depth", in.Depth, 1, 1, 4)
	if err != nil {
		return nil, err
	}
	limit, err := bounded("limit", in.Limit, usualMapLimit, 1, 1000)
	if err != nil {
		return nil, err
	}
	if a, err := c.showLens(ctx, in.Flow, in.Node, limit); a != nil || err != nil {
		return a, err
	}
	n, err := c.findNode(in.Node)
	if err != nil {
		return c.inspectUnbuilt(ctx, in.Node, limit, err)
	}
	return c.describeNode(ctx, n, depth, limit, false)
}

// findNode takes an id, a name, a path or a node's URI, and "" for the root.
func (c *call) findNode(name string) (*graph.Node, error) {
	m := graph.Of(c.Snapshot)
	name = cmp.Or(bareNode(name), graph.RootID)
	if n := m.Node(name); n != nil {
		return n, nil
	}
	for _, path := range target.Paths(c.Snapshot, name, c.request.Dir) {
		if n := m.At(c.Snapshot, path); n != nil {
			return n, nil
		}
	}
	return m.Find(c.Snapshot, name)
}

// bareNode takes from a name what marks it as a node's id.
func bareNode(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(name), "corbel://node/"), "node:")
}

func (c *call) describeLevel(n *graph.Node, depth, limit int) *mapAnswer {
	a := &mapAnswer{mapNode: c.mapNode(n, depth), Trail: []string{}, Files: c.ownPaths(n.Files, limit), Tests: c.ownPaths(n.Tests, limit)}
	for _, above := range n.Trail() {
		if above != n {
			a.Trail = append(a.Trail, above.ID)
		}
	}
	inside, uses, usedBy := graph.Of(c.Snapshot).Dependencies(n)
	a.Edges, a.Uses, a.UsedBy = c.mapEdges(inside, limit), c.mapEdges(uses, limit), c.mapEdges(usedBy, limit)
	a.Unparsed, a.Unresolved = n.Blind(c.Snapshot)
	if n.Parent == nil {
		a.Flows = lens.IDs(c.Snapshot)
	}
	return a
}

func (c *call) mapNode(n *graph.Node, depth int) mapNode {
	out := mapNode{n.ID, c.screen(n.Name), n.Kind, n.Dir, n.Peripheral, n.Size, n.Purpose(c.Snapshot), len(n.Children), nil, marksOf(n.Record)}
	out.Purpose.Text = c.screen(out.Purpose.Text)
	if depth > 0 {
		for _, child := range n.Children {
			out.Children = append(out.Children, c.mapNode(child, depth-1))
		}
	}
	return out
}

func (c *call) mapEdges(edges []graph.Edge, limit int) lists.Part[mapEdge] {
	return lists.MapPart(edges, limit, func(edge graph.Edge) mapEdge {
		at := edge.Evidence(c.Snapshot, 1)[0]
		return mapEdge{edge.From.ID, edge.To.ID, edge.Count(), c.Files[at.From].Path, at.Line}
	})
}

// ownPaths lists files with the code first.
func (c *call) ownPaths(ids []index.ID, limit int) lists.Part[string] {
	var code, others []string
	for _, id := range ids {
		switch file := c.Files[id]; {
		case file.Role == index.Fixture || file.Skipped == index.SkippedName:
		case file.Role == index.Source || file.Role == index.Test:
			code = append(code, file.Path)
		default:
			others = append(others, file.Path)
		}
	}
	return lists.PartOf(slices.Concat(code, others), limit)
}
