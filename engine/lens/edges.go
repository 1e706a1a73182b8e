package lens

import (
	"cmp"
	"slices"

	"corbel/engine/drift"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/wiring"
)

// Checker returns the judge of a snapshot's declared edges and scopes, which knows the derived lenses too.
func Checker(s *index.Snapshot) drift.Checker { return drift.Checker{Snapshot: s, Derived: lenses{}} }

// lenses is a drift.Lenses.
type lenses struct{}

func (lenses) HasFlow(_ *index.Snapshot, id string) bool { return CanDerive(id) }

func (lenses) Files(s *index.Snapshot, id string) ([]index.ID, bool) {
	if n := Find(s, id); n != nil {
		return n.Covered(), true
	}
	return nil, false
}

// tie is an import, a request or a message from a file that is not a test.
type tie struct {
	to    []index.ID
	at    Evidence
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
		t.from[link.From.File] = append(t.from[link.From.File], tie{[]index.ID{link.To.File}, at, link.From.Guess})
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
			t.from[id] = append(t.from[id], tie{to: t.s.Targets(edge.To), at: Evidence{t.s.Files[id].Path, edge.Line, "imports " + edge.To}})
		}
	}
	return t.from[id]
}

func (f *Flow) relate() (edges []*Edge) {
	for _, e := range f.found {
		edges = append(edges, new(*e))
		edges[len(edges)-1].Count = len(e.Evidence)
	}
	covered, wanted := map[*Node][]index.ID{}, map[index.ID]bool{}
	var scoped []*Node
	for _, n := range f.Nodes {
		if n.Record == nil {
			continue
		}
		for _, judged := range Checker(f.s).Edges(n.Record) {
			e := &Edge{From: judged.From, To: judged.To, Label: judged.Label, State: State(judged.State), Confidence: judged.Confidence, Count: judged.Count}
			if judged.Count > 0 {
				e.Evidence = []Evidence{{Path: judged.Path, Line: max(1, judged.Line)}}
			} else if e.State == Inferred {
				e.Confidence = cmp.Or(e.Confidence, guessed)
			}
			if i := slices.IndexFunc(edges[:len(f.found)], e.joinsSame); i < 0 {
				edges = append(edges, e)
			} else if edges[i].Label = cmp.Or(e.Label, edges[i].Label); edges[i].State == Observed || e.State == Confirmed {
				edges[i].State, edges[i].Confidence = Confirmed, 0
			}
		}
		if n.Evidence == nil {
			scoped, covered[n] = append(scoped, n), n.Covered()
			for _, id := range covered[n] {
				wanted[id] = true
			}
		}
	}
	if len(scoped) < 2 {
		return edges
	}
	observed := tiesOf(f.s, func(id index.ID) bool { return wanted[id] }).betweenSiblings(scoped, covered)
	observed = slices.DeleteFunc(observed, func(e *Edge) bool { return slices.ContainsFunc(edges, e.joinsSame) })
	slices.SortStableFunc(observed, func(a, b *Edge) int { return b.Count - a.Count })
	return append(edges, observed...)
}

func (e *Edge) joinsSame(other *Edge) bool { return e.From == other.From && e.To == other.To }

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
						if tie.guess || to.Parent != from.Parent || lists.InSorted(covered[from], target) || lists.InSorted(covered[to], id) {
							continue
						}
						if known[to] == nil {
							known[to] = &Edge{From: from.ID, To: to.ID, Label: "uses", State: Observed}
							edges = append(edges, known[to])
						}
						if e := known[to]; e.Evidence == nil || e.Evidence[len(e.Evidence)-1] != tie.at {
							e.Evidence, e.Count = append(e.Evidence, tie.at), e.Count+1
						}
					}
				}
			}
		}
	}
	return edges
}
