package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/target"
)

var impactTool = Tool{
	Name:    "impact",
	Summary: "Show what depends on files, symbols or changes, and the tests to run",
	Description: "What a change can break: the targets' dependents, each with its chain of calls, and the tests that reach " +
		"them, with their command. For uncommitted changes or a range, also unchanged callers of changed signatures and what no test reaches. With to, the shortest path between two things.",
	Example:    `{"targets": ["Invoice"]}`,
	Positional: "targets",
	ReadOnly:   true,
	handler:    handle(showImpact),
}

type impactInput struct {
	Targets stringList `json:"targets,omitempty" jsonschema_description:"Paths, symbols (Type.method, path:Symbol, path:line) or nodes; or one range, as main...HEAD. Default: uncommitted changes."`
	To      string     `json:"to,omitempty" jsonschema_description:"A path, symbol or node: show its link to the targets."`
	Depth   int        `json:"depth,omitempty" jsonschema_description:"Most steps. Default 3, up to 10."`
	Limit   int        `json:"limit,omitempty" jsonschema_description:"Most files per list. Default 20, up to 1000."`
	Where
}

const (
	// maxTargets is the most targets of one call.
	maxTargets = 200
	// fewTests is the number of tests below which impact looks further than depth for more.
	fewTests = 5
)

type impactAnswer struct {
	Targets []string `json:"targets"`
	// Changes is set for a diff or a range.
	Changes *review `json:"changes,omitempty"`
	Depth   int     `json:"depth"`
	// Direct counts the Dependents at depth 1, and Deeper says that there may be more beyond Depth.
	Dependents lists.Part[dependent] `json:"dependents"`
	Direct     int                   `json:"direct"`
	Deeper     bool                  `json:"deeper"`
	// Nodes has the owners of all Dependents, the most affected first.
	Nodes     lists.Part[nodeCount] `json:"nodes"`
	Tests     lists.Part[dependent] `json:"tests"`
	TestDepth int                   `json:"test_depth"`
	// Commands run the Tests that are shown, and those among the targets.
	Commands         []inventory.Command `json:"commands"`
	PackageImporters int                 `json:"package_importers"`
	BlindSpots       blindSpots          `json:"blind_spots"`
	// sole names the only target, if that is a file or a part of one.
	sole string
}

type nodeCount struct {
	ID    string `json:"id"`
	Files int    `json:"files"`
}

func showImpact(ctx context.Context, c *call, in impactInput) (answer, error) {
	depth, depthErr := bounded("depth", in.Depth, 3, 1, impact.MaxDepth)
	limit, limitErr := bounded("limit", in.Limit, 20, 1, 1000)
	if err := errors.Join(depthErr, limitErr); err != nil {
		return nil, err
	}
	if len(in.Targets) == 0 {
		in.Targets = stringList{change.Uncommitted}
	}
	set, err := c.findChanges(ctx, in.Targets)
	if err != nil {
		return nil, err
	}
	a := &impactAnswer{Depth: depth}
	var seeds []impact.Symbol
	var targets []target.Target
	if set != nil {
		c, seeds, a.Targets = c.at(set.Head), set.Seeds(), []string{set.Name}
	} else if targets, err = c.findTargets(in.Targets); err != nil {
		return nil, err
	}
	g := impact.New(c.Snapshot)
	for _, t := range targets {
		seeds, a.Targets = append(seeds, g.Seeds(t)...), append(a.Targets, t.Name(c.Snapshot))
	}
	if len(targets) == 1 && slices.Contains([]target.Kind{target.File, target.Lines, target.Symbol}, targets[0].Kind) {
		a.sole = a.Targets[0]
	}
	if in.To != "" {
		return c.findPath(ctx, g, seeds, a, in.To)
	}
	if set != nil {
		if a.Changes, err = c.review(ctx, set, g, limit); err != nil {
			return nil, err
		}
	}
	return a, c.addReach(ctx, a, g, seeds, limit)
}

func (c *call) findTargets(names []string) (targets []target.Target, err error) {
	if len(names) > maxTargets {
		return nil, fmt.Errorf("give at most %d targets; a folder or a node stands for all its files", maxTargets)
	}
	for _, name := range names {
		t, err := target.Find(c.Snapshot, name, c.request.Dir)
		found := []target.Target{t}
		if err != nil {
			if found, err = c.handlerTargets(name, err); err != nil {
				return nil, err
			}
		}
		targets = append(targets, found...)
	}
	return targets, nil
}

func (c *call) addReach(ctx context.Context, a *impactAnswer, g *impact.Graph, seeds []impact.Symbol, limit int) error {
	reach, err := g.Dependents(ctx, seeds, a.Depth, fewTests)
	if err != nil {
		return err
	}
	hitsEach := max(3, limit/max(1, len(reach.Code)))
	a.Dependents, a.Tests = c.dependents(reach.Code, limit, hitsEach), c.dependents(reach.Tests, limit, 1)
	a.Deeper, a.TestDepth, a.PackageImporters, a.BlindSpots = reach.Deeper, reach.TestDepth, reach.PackageImporters, c.blindSpots()
	var tests []index.ID
	for _, s := range seeds {
		if g.IsTest(s) && !slices.Contains(tests, index.ID(s.File)) && len(tests) < limit {
			tests = append(tests, index.ID(s.File))
		}
	}
	for _, d := range lists.First(reach.Tests, limit) {
		if !slices.Contains(tests, d.File) {
			tests = append(tests, d.File)
		}
	}
	a.Commands = nonNil(inventory.TestCommands(c.Snapshot, tests))
	files := map[string]int{}
	for _, d := range reach.Code {
		files[c.nodeOf(d.File)]++
		if d.Hits[0].Depth == 1 {
			a.Direct++
		}
	}
	var nodes []nodeCount
	for _, id := range slices.Sorted(maps.Keys(files)) {
		nodes = append(nodes, nodeCount{id, files[id]})
	}
	slices.SortStableFunc(nodes, func(a, b nodeCount) int { return cmp.Compare(b.Files, a.Files) })
	a.Nodes = lists.PartOf(nodes, (limit+1)/2)
	return nil
}

func (a *impactAnswer) write(p *page) {
	subject := strings.Join(a.Targets, ", ")
	if a.Changes != nil {
		if a.Changes.Files.Total == 0 {
			p.line("There are no changes in %s. Name targets, or a range such as main...HEAD.", subject)
			return
		}
		a.Changes.write(p)
		subject = "the changed code"
	}
	if a.Dependents.Total == 0 {
		p.heading("Apart from tests, nothing depends on %s.", subject)
		a.BlindSpots.write(p)
	} else {
		p.heading("Depending on %s within %s: %s, %d of them directly.", subject, phrase.Count(a.Depth, "step"), phrase.Count(a.Dependents.Total, "file"), a.Direct)
		a.writeNodes(p)
	}
	writeDependents(p, "Dependents, nearest first", a.Dependents)
	if a.Deeper {
		p.line("More may lie further away; raise depth for them.")
	}
	writePackageImporters(p, a.PackageImporters)
	if writeDependents(p, "Tests", a.Tests); a.Tests.Total == 0 {
		p.heading("No test outside the targets reaches it within %d steps.", impact.MaxDepth)
	}
	for _, command := range a.Commands {
		p.line("Run: %s", command)
	}
	if len(a.Commands) > 0 && len(a.Tests.Items) < a.Tests.Total {
		p.line("That runs only the tests shown.")
	}
}

func (a *impactAnswer) writeNodes(p *page) {
	var nodes []string
	for _, n := range a.Nodes.Items {
		nodes = append(nodes, fmt.Sprint(n.ID, " ", n.Files))
	}
	if rest := a.Nodes.Total - len(nodes); rest > 0 {
		nodes = append(nodes, fmt.Sprintf("and %d more", rest))
	}
	p.line("Files by node: %s", strings.Join(nodes, ", "))
}
