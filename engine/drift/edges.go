package drift

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/wiring"
	"corbel/engine/xref"
)

// State says how an edge stands against the code.
type State string

// The states of an edge.
const (
	Confirmed State = "confirmed"
	Absent    State = "absent"
	// Inferred is for an edge that nothing shows, and that was stated as a guess or cannot be observed.
	Inferred   State = "inferred"
	Undeclared State = "undeclared"
)

// Edge is a declared edge, or an observed one that should have been declared.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Kind  string `json:"kind"`
	Label string `json:"label,omitempty"`
	State State  `json:"state"`
	// Path and Line give the first of Count pieces of evidence. Line is 0 where a whole file is cited.
	Path  string `json:"path,omitempty"`
	Line  int32  `json:"line,omitempty"`
	Count int    `json:"count,omitempty"`
	// Confidence is what the plan gives for an inferred edge.
	Confidence float64 `json:"confidence,omitempty"`
	// Planned marks an absent edge with an end that is yet to be built. It is not drift.
	Planned bool `json:"planned,omitempty"`
}

// String leaves out the label, which is the repository's text.
func (e Edge) String() string {
	text := e.From + " -> " + e.To
	if e.Kind != plan.Code {
		text += " (" + e.Kind + ")"
	}
	switch text += " is " + string(e.State); {
	case e.Line > 0:
		return fmt.Sprintf("%s, as at %s:%d", text, e.Path, e.Line)
	case e.Path != "":
		return text + ", as in " + e.Path
	case e.Confidence > 0:
		return fmt.Sprintf("%s, with confidence %g", text, e.Confidence)
	case e.Planned:
		return text + ", and planned"
	}
	return text
}

func (e *Edge) saw(s *index.Snapshot, file index.ID, line int32) {
	if e.Count++; e.Count == 1 {
		e.Path, e.Line = s.Files[file].Path, line
	}
}

// Edges returns the edges that a node declares, in its order, with their states.
func (c Checker) Edges(n *plan.Node) (edges []Edge) {
	for _, declared := range n.Edges {
		edges = append(edges, c.Edge(n.ID, declared))
	}
	return edges
}

// Edge returns the state of an edge that leaves the node with an id.
func (c Checker) Edge(id string, declared plan.Edge) Edge {
	e := Edge{From: id, To: string(declared.To), Kind: cmp.Or(declared.Kind, plan.Code), Label: declared.Label}
	from, to := c.ends(e.From, e.To)
	switch {
	case len(from) == 0 || len(to) == 0:
	case e.Kind == plan.Code:
		c.findImports(&e, from, to)
	case e.Kind == plan.Runtime:
		for _, link := range runtimeLinks(c.Snapshot) {
			if lists.InSorted(from, link.From.File) && lists.InSorted(to, link.To.File) {
				e.saw(c.Snapshot, link.From.File, link.From.Line)
			}
		}
	}
	observable := e.Kind != plan.Concept && c.standsForCode(e.From, from) && c.standsForCode(e.To, to)
	if e.Count == 0 && (e.Kind != plan.Code || !observable) {
		for _, cited := range declared.Evidence {
			if file, line, ok := Locate(c.Snapshot, cited); ok {
				e.saw(c.Snapshot, file, line)
			}
		}
	}
	switch {
	case e.Count > 0:
		e.State = Confirmed
	case declared.Confidence > 0 || !observable && len(declared.Evidence) == 0:
		e.State, e.Confidence = Inferred, declared.Confidence
	default:
		e.State, e.Planned = Absent, c.planned(e.From) || c.planned(e.To)
	}
	return e
}

var runtimeLinks = index.PerSnapshot(func(s *index.Snapshot) []wiring.Link {
	links := wiring.Links(s, func(index.ID) bool { return true })
	slices.SortStableFunc(links, func(a, b wiring.Link) int {
		return cmp.Or(cmp.Compare(a.From.File, b.From.File), cmp.Compare(a.From.Line, b.From.Line))
	})
	return links
})

// ends returns the files at the two ends. A node that lies under the other is taken out of it.
func (c Checker) ends(fromID, toID string) (from, to []index.ID) {
	from, _ = c.Files(fromID)
	to, _ = c.Files(toID)
	m := graph.Of(c.Snapshot)
	switch a, b := m.Node(fromID), m.Node(toID); {
	case a == nil || b == nil || a == b:
	case a.Covers(b):
		from = slices.DeleteFunc(from, func(id index.ID) bool { return b.Covers(m.Owner(id)) })
	case b.Covers(a):
		to = slices.DeleteFunc(to, func(id index.ID) bool { return a.Covers(m.Owner(id)) })
	}
	return from, to
}

// standsForCode is false for an actor, an outside service, or a node in a language that is not parsed.
func (c Checker) standsForCode(id string, files []index.ID) bool {
	if len(files) > 0 {
		return slices.ContainsFunc(files, func(id index.ID) bool { return c.Snapshot.Files[id].Parsed() })
	}
	n := plan.Of(c.Snapshot).Nodes.Get(id)
	return n != nil && len(n.Scope) > 0 || !c.exists(id)
}

func (c Checker) findImports(e *Edge, from, to []index.ID) {
	s := c.Snapshot
	for _, id := range from {
		for _, edge := range s.Edges(id) {
			if slices.ContainsFunc(s.Targets(edge.To), func(target index.ID) bool { return lists.InSorted(to, target) }) {
				e.saw(s, id, edge.Line)
			}
		}
	}
	if e.Count > 0 {
		return
	}
	// The files of one package use each other with no import.
	folders := map[string]bool{}
	for _, id := range to {
		folders[path.Dir(s.Files[id].Path)] = true
	}
	for _, id := range from {
		if !folders[path.Dir(s.Files[id].Path)] {
			continue
		}
		for _, use := range xref.Of(s).From(int(id)) {
			if target := index.ID(use.To.File); !use.Guess && target != id && lists.InSorted(to, target) {
				e.saw(s, id, use.Line)
				break
			}
		}
	}
}

// Undeclared returns the imports that leave a node of the structure which declares edges of code,
// and that neither it nor a node around the importing file has declared. The strongest come first.
func (c Checker) Undeclared() (edges []Edge) {
	m := graph.Of(c.Snapshot)
	targets := map[*graph.Node][]*graph.Node{}
	for _, n := range m.Nodes() {
		if n.Record == nil {
			continue
		}
		for _, edge := range n.Record.Edges {
			if cmp.Or(edge.Kind, plan.Code) != plan.Code {
				continue
			}
			if to := m.Node(string(edge.To)); to != nil {
				targets[n] = append(targets[n], to)
			}
		}
	}
	if len(targets) == 0 {
		return nil
	}
	// An import is laid to the nearest node around its file that declares edges: the speaker.
	for _, observed := range m.Regroup(func(from, to *graph.Node) (speaker, target *graph.Node) {
		for n := from; n != nil; n = n.Parent {
			if slices.ContainsFunc(targets[n], func(t *graph.Node) bool { return t == to || t.Covers(to) && !t.Covers(from) }) {
				return nil, nil
			}
			if speaker == nil && targets[n] != nil && !n.Covers(to) {
				speaker = n
			}
		}
		if speaker == nil {
			return nil, nil
		}
		// The highest node that holds neither the speaker nor anything that it has declared.
		for _, target = range to.Trail() {
			if !target.Covers(speaker) && !slices.ContainsFunc(targets[speaker], target.Covers) {
				break
			}
		}
		return speaker, target
	}) {
		e := Edge{From: observed.From.ID, To: observed.To.ID, Kind: plan.Code, State: Undeclared, Count: observed.Count()}
		at := observed.Evidence(c.Snapshot, 1)[0]
		e.Path, e.Line = c.Snapshot.Files[at.From].Path, at.Line
		// A package may be spread over several nodes, of which a declared one is enough.
		if !slices.ContainsFunc(observed.Evidence(c.Snapshot, e.Count), func(imp index.Edge) bool { return !c.reaches(imp, targets[observed.From]) }) {
			continue
		}
		edges = append(edges, e)
	}
	return edges
}

func (c Checker) reaches(imp index.Edge, nodes []*graph.Node) bool {
	m := graph.Of(c.Snapshot)
	return slices.ContainsFunc(c.Snapshot.Targets(imp.To), func(id index.ID) bool {
		return slices.ContainsFunc(nodes, func(n *graph.Node) bool { return n.Covers(m.Owner(id)) && !n.Covers(m.Owner(imp.From)) })
	})
}
