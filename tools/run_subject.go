package tools

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/lens"
	"corbel/engine/names"
	"corbel/engine/plan"
	"corbel/engine/run"
	"corbel/engine/target"
)

func (c *call) runSubject(nodes, paths []string) (sub run.Subject, err error) {
	if len(nodes)+len(paths) > maxRunPaths {
		return sub, fmt.Errorf("give at most %d nodes and paths; a folder stands for all its files", maxRunPaths)
	}
	for _, name := range nodes {
		ids, err := c.runNodes(strings.TrimSpace(name))
		if err != nil {
			return sub, err
		}
		sub.Nodes = append(sub.Nodes, ids...)
	}
	for _, name := range paths {
		name = strings.TrimSpace(name)
		if inside, ok := strings.CutPrefix(filepath.ToSlash(name), filepath.ToSlash(c.Repo.Root)+"/"); ok {
			name = inside
		}
		if known := slices.DeleteFunc(target.Paths(c.Snapshot, name, c.request.Dir), func(p string) bool { return c.File(p) == nil && !c.IsDir(p) }); len(known) > 0 {
			if name = known[0]; c.IsDir(name) && name != "." {
				name += "/"
			}
		}
		var p plan.Pattern
		if err := p.UnmarshalText([]byte(name)); err != nil {
			return sub, fmt.Errorf("paths: %w", err)
		}
		sub.Paths = append(sub.Paths, p)
	}
	slices.Sort(sub.Nodes)
	sub.Nodes = slices.Compact(sub.Nodes)
	return sub, nil
}

// runNodes returns the id of a node, or those at the top of a flow.
func (c *call) runNodes(name string) (ids []string, err error) {
	flow, isFlow := cutKind("flow", name)
	id := names.ID("node", name)
	switch {
	case isFlow && flow == plan.Structure:
		return []string{graph.RootID}, nil
	case !isFlow && lens.Find(c.Snapshot, id) != nil:
		return []string{id}, nil
	case !isFlow:
		n, err := graph.Of(c.Snapshot).Find(c.Snapshot, bareNode(name))
		if err != nil {
			return nil, fmt.Errorf("%w; a file or a folder that is no node goes in paths", err)
		}
		return []string{n.ID}, nil
	}
	f := lens.Get(c.Snapshot, flow)
	if f == nil || len(f.Top) == 0 {
		return nil, fmt.Errorf("no flow %q with nodes; the flows are %s", flow, c.flowList())
	}
	for _, n := range f.Top {
		ids = append(ids, n.ID)
	}
	return ids, nil
}
