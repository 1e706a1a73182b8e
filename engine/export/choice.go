// Package export writes flows in the formats of other programs. It shows only what follows from
// the files of a snapshot, so the same files give the same bytes, and all of it passes the privacy gate.
package export

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/diagram"
	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// maxNodes is the most nodes that are exported of one flow.
const maxNodes = 2000

// allFlows, among the flows, stands for every one.
const allFlows = "all"

// Choice says which part of the map an export shows. What is left empty has the format's default.
type Choice struct {
	Flows []string `json:"flows,omitempty"`
	// Node is the id, the name or the path of the node to start from.
	Node string `json:"node,omitempty"`
	// Depth is the number of levels.
	Depth int `json:"depth,omitempty"`
}

// subtree is some levels under one node.
type subtree struct {
	top   *diagram.Node
	depth int
}

// subtrees resolves a choice. With no depth, a derived flow gets as many levels as have usualNodes together, and a declared lens all.
func (c Choice) subtrees(s *index.Snapshot, usualFlow string, usualNodes int) (subtrees []subtree, err error) {
	if c.Depth < 0 {
		return nil, errors.New("depth must be 1 or more")
	}
	tops, err := c.tops(s, usualFlow)
	if err != nil {
		return nil, err
	}
	for _, top := range tops {
		most := usualNodes
		if c.Depth > 0 || top.Flow() != plan.Structure && !lens.CanDerive(top.Flow()) {
			most = maxNodes
		}
		sub, nodes := subtree{top: top}, 0
		for level := top.Children; level != nil && (c.Depth == 0 || sub.depth < c.Depth); sub.depth++ {
			if nodes += len(level); nodes > maxNodes && (c.Depth > 0 || sub.depth == 0) {
				return nil, fmt.Errorf("the flow %s has %d nodes down to level %d, and the limit is %d; choose a node or a lower depth", top.Flow(), nodes, sub.depth+1, maxNodes)
			} else if nodes > most && sub.depth > 0 {
				break
			}
			level = childrenOf(level)
		}
		sub.depth = max(1, sub.depth)
		subtrees = append(subtrees, sub)
	}
	return subtrees, nil
}

func childrenOf(nodes []*diagram.Node) (children []*diagram.Node) {
	for _, n := range nodes {
		children = append(children, n.Children...)
	}
	return children
}

func (c Choice) tops(s *index.Snapshot, usualFlow string) (tops []*diagram.Node, err error) {
	known, flows := append([]string{plan.Structure}, lens.IDs(s)...), c.Flows
	if len(flows) == 0 {
		flows = []string{usualFlow}
	}
	var ids []string
	for _, id := range flows {
		switch id = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), "flow:"); {
		case slices.Contains(known, id):
			ids = append(ids, id)
		case id == allFlows:
			ids = append(ids, known...)
		default:
			return nil, fmt.Errorf("no flow %q; the flows are %s", id, strings.Join(known, ", "))
		}
	}
	if c.Node != "" {
		n, err := findNode(s, c.Node)
		if err == nil && len(c.Flows) > 0 && !slices.Contains(ids, n.Flow()) {
			err = fmt.Errorf("the node %s is in the flow %s; leave out the flow", n.ID, n.Flow())
		}
		return []*diagram.Node{n}, err
	}
	for _, id := range lists.Distinct(ids) {
		tree, err := diagram.TreeOf(s, id)
		if err != nil {
			return nil, err
		}
		tops = append(tops, tree.Root)
	}
	return tops, nil
}

func findNode(s *index.Snapshot, name string) (*diagram.Node, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), "node:")
	if n := diagram.Find(s, name); n != nil {
		return n, nil
	}
	found, err := graph.Of(s).Find(s, name)
	if err == nil {
		return diagram.Find(s, found.ID), nil
	}
	for _, flow := range lens.IDs(s) {
		for _, n := range lens.Get(s, flow).Nodes {
			if strings.EqualFold(n.Name, name) {
				return diagram.Find(s, n.ID), nil
			}
		}
	}
	return nil, err
}
