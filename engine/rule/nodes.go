package rule

import (
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// covers returns a test for whether a node is, or lies under, one that patterns name.
func (s scene) covers(patterns []plan.Pattern) func(id string) bool {
	var named []string
	for _, p := range patterns {
		named = append(named, s.nodes(p)...)
	}
	return func(id string) bool {
		return slices.ContainsFunc(named, func(above string) bool { return s.under(id, above) })
	}
}

// subjects returns the declared nodes that a rule is about: those that it names, and those under them.
// A required relation is asked only of the former, as one edge from any part is enough.
func (s scene) subjects(r *plan.Rule) (nodes []*plan.Node) {
	entries, deep := s.entries(r), r.Check != "required-relation"
	var named []string
	for _, p := range entries {
		named = append(named, s.nodes(p)...)
	}
	covered, excepted := s.covers(entries), s.covers(r.Except)
	for _, n := range s.plan.Nodes.Sound {
		in := entries == nil && n.ID != graph.RootID || slices.Contains(named, n.ID) || deep && covered(n.ID)
		if in && !excepted(n.ID) && (r.Flow == "" || s.plan.FlowOf(n) == string(r.Flow)) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

const noDeclaredNode = "it has no declared node to judge; `corbel map --save` declares those of the map"

// nodesToJudge is subjects, and reports a rule that has none.
func (j *judge) nodesToJudge() []*plan.Node {
	matches := func(p plan.Pattern) bool { return j.nodes(p) != nil }
	j.expect("from", j.Rule.From, "node", matches, true)
	j.expect("except", j.Rule.Except, "node", matches, false)
	j.expect("to", j.Rule.To, "node", matches, j.check.forbids)
	nodes := j.subjects(j.Rule)
	if j.Judged = len(nodes); nodes == nil && j.State == Kept {
		j.giveUp(j.Rule.At("from", noDeclaredNode))
	}
	if j.State != Kept {
		return nil
	}
	return nodes
}

func (j *judge) reportNode(n *plan.Node, to, key, format string, args ...any) {
	j.report(byNode+":"+n.ID, to, n.Path, n.At(key, "").Line, format, args...)
}

func requiredMetadata(j *judge) {
	for _, n := range j.nodesToJudge() {
		sizes := map[string]int{
			"title": len(n.Title), "doc": len(n.Text), "kind": len(n.Kind), "scope": len(n.Scope), "entry": len(n.Entry), "tags": len(n.Tags),
			"stack": len(n.Stack), "attachments": len(n.Attachments), "edges": len(n.Edges), "criteria": len(n.Criteria),
		}
		for _, field := range j.Rule.Fields {
			if sizes[field] == 0 {
				j.reportNode(n, field, field, "the node %s has no %s", n.ID, field)
				sizes[field]++ // it may be listed twice
			}
		}
	}
}

// relations returns the declared edges of a node that have the rule's label and lead to a target.
func (j *judge) relations(n *plan.Node, isTarget func(string) bool) []plan.Edge {
	return slices.DeleteFunc(slices.Clone(n.Edges), func(e plan.Edge) bool {
		return !isTarget(string(e.To)) || j.Rule.Label != "" && !strings.EqualFold(e.Label, j.Rule.Label)
	})
}

func requiredRelation(j *judge) {
	isTarget := j.covers(j.Rule.To)
	for _, n := range j.nodesToJudge() {
		if !isTarget(n.ID) && !slices.ContainsFunc(j.plan.Nodes.Sound, func(part *plan.Node) bool {
			return j.under(part.ID, n.ID) && len(j.relations(part, isTarget)) > 0
		}) {
			j.reportNode(n, "", "edges", "the node %s has no %s to %s", n.ID, strings.TrimSpace(j.Rule.Label+" edge"), phrase.List(j.Rule.To))
		}
	}
}

func forbiddenRelation(j *judge) {
	isTarget := j.covers(j.Rule.To)
	for _, n := range j.nodesToJudge() {
		seen := map[plan.Ref]bool{}
		for _, e := range j.relations(n, isTarget) {
			if inferred := e.Confidence > 0 && e.Confidence < 1 && e.Evidence == nil; !seen[e.To] && !inferred {
				seen[e.To] = true
				j.reportNode(n, byNode+":"+string(e.To), "edges", "the node %s has an edge to %s", n.ID, e.To)
			}
		}
	}
}

func noOrphans(j *judge) {
	var linked []string
	for _, n := range j.plan.Nodes.Sound {
		for _, e := range n.Edges {
			if string(e.To) != n.ID {
				linked = append(linked, n.ID, string(e.To))
			}
		}
	}
	for _, n := range j.nodesToJudge() {
		hasParts := slices.ContainsFunc(j.plan.Nodes.Sound, func(part *plan.Node) bool { return part != n && j.under(part.ID, n.ID) })
		if !hasParts && !slices.ContainsFunc(linked, func(id string) bool { return j.under(id, n.ID) }) && !j.tiedByImports(n.ID) {
			j.reportNode(n, "", "edges", "the node %s has no edge, declared or in the code", n.ID)
		}
	}
}

// tiedByImports reports whether an import leaves or enters a node's files.
func (s scene) tiedByImports(node string) bool {
	p := plan.Pattern(byNode + ":" + node)
	inside := s.set(p)
	return slices.ContainsFunc(s.files(p), func(id index.ID) bool {
		return slices.ContainsFunc(s.Importers(id), func(other index.ID) bool { return !inside[other] && isCode(s.Files[other]) }) ||
			slices.ContainsFunc(s.dependencies(id, nil), func(d dependency) bool { return !inside.hasAny(d.loads) })
	})
}

// onlyDeclaredEdges wants an edge for each import that leaves a declared node.
func onlyDeclaredEdges(j *judge) {
	m := graph.Of(j.Snapshot)
	if !slices.ContainsFunc(m.Nodes()[1:], func(n *graph.Node) bool { return n.Record != nil }) {
		j.giveUp(j.Rule.At("check", noDeclaredNode))
		return
	}
	for d := range j.eachDependency() {
		from := declaredAbove(m.Owner(d.from))
		if from == nil || slices.ContainsFunc(d.loads, func(id index.ID) bool { return mayImport(m, from, m.Owner(id)) }) {
			continue
		}
		to := m.Owner(d.loads[0])
		for _, id := range d.loads { // a package may be split over nodes
			for !to.Covers(m.Owner(id)) && !to.Parent.Covers(from) {
				to = to.Parent
			}
		}
		if declared := declaredAbove(to); declared != nil && !declared.Covers(from) {
			to = declared
		}
		j.reportImport(d, ", and no edge is declared from "+from.ID+" to "+to.ID)
	}
}

// mayImport reports whether one node holds the other, or an edge leads from around the first to around the second.
func mayImport(m *graph.Map, from, to *graph.Node) bool {
	if from.Covers(to) || to.Covers(from) {
		return true
	}
	for n := from; !n.Covers(to); n = n.Parent {
		if n.Record != nil && slices.ContainsFunc(n.Record.Edges, func(e plan.Edge) bool {
			end := m.Node(string(e.To))
			return (e.Kind == "" || e.Kind == plan.Code) && end != nil && end.Covers(to)
		}) {
			return true
		}
	}
	return false
}
