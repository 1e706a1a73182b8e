package lens

import (
	"cmp"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/wiring"
)

// unstated is the confidence of an inferred edge whose writer gave none.
const unstated = 0.5

// tie is an import, a request or a message from a file that is not a test.
type tie struct {
	to []index.ID
	at Evidence
	// kind is plan.Code or plan.Runtime.
	kind  string
	guess bool
}

// ties finds those of each file once.
type ties struct {
	s    *index.Snapshot
	from map[index.ID][]tie
	read map[index.ID]bool
}

// tiesOf starts with the requests and messages to the files that wanted accepts.
func tiesOf(s *index.Snapshot, wanted func(index.ID) bool) ties {
	t := ties{s, map[index.ID][]tie{}, map[index.ID]bool{}}
	for _, link := range wiring.Links(s, wanted) {
		at := Evidence{s.Files[link.From.File].Path, link.From.Line, link.Name}
		t.from[link.From.File] = append(t.from[link.From.File], tie{[]index.ID{link.To.File}, at, plan.Runtime, link.From.Guess})
	}
	return t
}

func (t ties) of(id index.ID) []tie {
	if !isProduct(t.s.Files[id]) {
		return nil
	}
	if !t.read[id] {
		t.read[id] = true
		for _, edge := range t.s.Edges(id) {
			t.from[id] = append(t.from[id], tie{to: t.s.Targets(edge.To), at: Evidence{t.s.Files[id].Path, edge.Line, "imports " + edge.To}, kind: plan.Code})
		}
	}
	return t.from[id]
}

func isProduct(f *index.File) bool { return f.Role == index.Source || f.Role == index.Generated }

func (f *Flow) relate() (edges []*Edge) {
	for _, e := range f.found {
		edges = append(edges, new(*e))
	}
	covered, wanted := map[*Node][]index.ID{}, map[index.ID]bool{}
	var scoped []*Node
	for _, n := range f.Nodes {
		if n.Record == nil {
			continue
		}
		if covered[n] = n.Covered(); n.Evidence == nil {
			scoped = append(scoped, n)
		}
		files := covered[n]
		for _, e := range n.Record.Edges {
			to, _ := filesOf(f.s, string(e.To))
			files = slices.Concat(files, to)
		}
		for _, id := range files {
			wanted[id] = true
		}
	}
	if len(covered) == 0 {
		return edges
	}
	t := tiesOf(f.s, func(id index.ID) bool { return wanted[id] })
	for _, n := range f.Nodes {
		for i := 0; n.Record != nil && i < len(n.Record.Edges); i++ {
			e := t.judge(n, covered[n], n.Record.Edges[i])
			if j := slices.IndexFunc(edges[:len(f.found)], e.joinsSame); j < 0 {
				edges = append(edges, e)
			} else if edges[j].Label = cmp.Or(e.Label, edges[j].Label); edges[j].State == Observed {
				edges[j].State = Confirmed
			}
		}
	}
	observed := slices.DeleteFunc(t.betweenSiblings(scoped, covered), func(e *Edge) bool { return slices.ContainsFunc(edges, e.joinsSame) })
	slices.SortStableFunc(observed, func(a, b *Edge) int { return len(b.Evidence) - len(a.Evidence) })
	return append(edges, observed...)
}

func (e *Edge) joinsSame(other *Edge) bool { return e.From == other.From && e.To == other.To }

// filesOf returns the files of a node of any flow, and whether it is meant to have some. A node that does not exist is.
func filesOf(s *index.Snapshot, id string) (files []index.ID, isCode bool) {
	if n := Find(s, id); n != nil {
		return n.Covered(), n.isCode()
	}
	if n := graph.Of(s).Node(id); n != nil {
		files, _ = n.Covered()
		return files, len(files) > 0 || n.Record == nil || len(n.Record.Scope) > 0
	}
	return nil, true
}

func (n *Node) isCode() bool {
	return len(n.Files)+len(n.Missing) > 0 || slices.ContainsFunc(n.Children, (*Node).isCode)
}

// judge looks for a declared edge in the code, and checks what it cites.
func (t ties) judge(n *Node, from []index.ID, declared plan.Edge) *Edge {
	e := &Edge{From: n.ID, To: string(declared.To), Label: declared.Label, State: Confirmed}
	to, toCode := filesOf(t.s, e.To)
	for _, id := range from {
		for _, tie := range t.of(id) {
			if !tie.guess && (declared.Kind == "" || declared.Kind == tie.kind) && slices.ContainsFunc(tie.to, func(id index.ID) bool { return has(to, id) }) {
				e.Evidence = append(e.Evidence, tie.at)
			}
		}
	}
	provable := declared.Kind != plan.Concept && n.isCode() && toCode
	for _, pattern := range declared.Evidence {
		if at, ok := cite(t.s, pattern); ok && (!provable || declared.Kind != plan.Code) {
			e.Evidence = append(e.Evidence, at)
		}
	}
	switch {
	case e.Evidence != nil:
	case provable && declared.Confidence == 0:
		e.State = Absent
	default:
		e.State, e.Confidence = Inferred, cmp.Or(declared.Confidence, unstated)
	}
	return e
}

// betweenSiblings returns the edges that ties make. A file that two nodes both have is no end of an edge between them.
func (t ties) betweenSiblings(nodes []*Node, covered map[*Node][]index.ID) (edges []*Edge) {
	holders := map[index.ID][]*Node{}
	for _, n := range nodes {
		for _, id := range covered[n] {
			holders[id] = append(holders[id], n)
		}
	}
	for _, from := range nodes {
		known := map[*Node]*Edge{}
		for _, id := range covered[from] {
			for _, tie := range t.of(id) {
				for _, target := range tie.to {
					for _, to := range holders[target] {
						if tie.guess || to.Parent != from.Parent || has(covered[from], target) || has(covered[to], id) {
							continue
						}
						if known[to] == nil {
							known[to] = &Edge{From: from.ID, To: to.ID, Label: "uses", State: Observed}
							edges = append(edges, known[to])
						}
						if e := known[to]; e.Evidence == nil || e.Evidence[len(e.Evidence)-1] != tie.at {
							e.Evidence = append(e.Evidence, tie.at)
						}
					}
				}
			}
		}
	}
	return edges
}
