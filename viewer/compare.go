package viewer

import (
	"fmt"
	"strings"

	"corbel/engine/change"
	"corbel/engine/delta"
	"corbel/engine/diagram"
	"corbel/engine/lists"
)

// maxRefs is how many branches and tags are offered, and maxSteps how many changes are listed.
const maxRefs, maxSteps = 200, 500

// refs lists branches and tags, the latest first.
func (c *call) refs() (any, error) {
	names, err := c.Repo.Run(c.ctx, "", "for-each-ref", fmt.Sprint("--count=", maxRefs), "--sort=-committerdate", "--format=%(refname:short)",
		"refs/heads", "refs/remotes", "refs/tags")
	return append([]string{}, strings.Fields(names)...), err
}

// step is one difference between two graphs.
type step struct {
	How change.How `json:"how"`
	// What is a noun, such as node.
	What   string         `json:"what"`
	Name   string         `json:"name"`
	Detail string         `json:"detail,omitempty"`
	Keys   []delta.Key    `json:"keys,omitempty"`
	Focus  *diagram.Focus `json:"focus"`
}

func (c *call) compare() (any, error) {
	set, err := change.Open(c.ctx, c.w.Index, c.Snapshot, c.arg("range"))
	if err != nil {
		return nil, err
	}
	g := delta.Of(set)
	var steps []step
	add := func(s step, id, to string) {
		if id != "" && len(steps) < maxSteps {
			s.Focus = diagram.FocusOn(id, to, set.Head, set.Base)
		}
		steps = append(steps, s)
	}
	for _, r := range g.Flows {
		add(step{r.How, "flow", r.ID, r.Fault, r.Keys, &diagram.Focus{Flow: r.ID}}, "", "")
	}
	for _, r := range g.Nodes {
		add(step{r.How, "node", r.ID, r.Fault, r.Keys, nil}, r.ID, "")
	}
	for _, n := range g.Derived {
		detail := fmt.Sprintf("Files: %d, under %s.", n.Files, n.Parent)
		if n.Was != "" {
			detail += " It was " + n.Was + "."
		}
		add(step{n.How, "node", n.ID, detail, nil, nil}, n.ID, "")
	}
	for _, e := range g.Edges {
		detail := "It is " + string(e.State) + "."
		if e.Was != "" {
			detail = fmt.Sprintf("It was %s, and is %s.", e.Was, e.State)
		}
		add(step{e.How, "edge", e.From + " → " + e.To, detail, e.Keys, nil}, e.From, e.To)
	}
	for _, e := range g.Observed {
		add(step{e.How, "import", e.From + " → " + e.To, fmt.Sprintf("As at %s:%d.", e.Path, e.Line), nil, nil}, e.From, e.To)
	}
	for _, r := range g.Rules {
		add(step{r.How, "rule", r.ID, r.Fault, r.Keys, nil}, "", "")
	}
	return lists.PartOf(steps, maxSteps), nil
}
