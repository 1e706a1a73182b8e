package diagram

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/drift"
	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

// State says how an edge stands against the plan and its rules.
type State string

// The states of an edge.
const (
	// Violating edges have an import that newly breaks a rule.
	Violating  State = "violating"
	Undeclared       = State(drift.Undeclared)
	Confirmed        = State(drift.Confirmed)
	// Observed edges are in the code, where the plan says nothing.
	Observed = State(lens.Observed)
	Absent   = State(drift.Absent)
	Inferred = State(drift.Inferred)
)

// precedence orders the states: an edge that merges several relations has the first of theirs.
var precedence = []State{Violating, Undeclared, Confirmed, Observed, Absent, Inferred}

// Edge merges all relations from one card to another.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Label string `json:"label,omitempty"`
	State State  `json:"state"`
	// Count is the number of lines of code behind it.
	Count      int     `json:"count"`
	Confidence float64 `json:"confidence,omitempty"`
	Change     Change  `json:"change,omitempty"`
	// Points and Caption are set by Arrange, unless the level has no room for the edge. Points has the start
	// of a cubic Bézier spline, and then three for each of its pieces.
	Points  []Point `json:"points,omitempty"`
	Caption *Label  `json:"caption,omitempty"`
	// Tail and Head are From and To or, in a level from Opened, nodes inside those.
	Tail, Head string `json:"-"`

	from, to   *Node
	violations []rule.Violation
	// sources give up to some number of lines each.
	sources []func(limit int) []lens.Evidence
}

func (e *Edge) touches(card string) bool { return e.From == card || e.To == card }

// Violations returns the violations, new and old, among the edge's imports.
func (e *Edge) Violations() []rule.Violation { return e.violations }

// Evidence returns up to limit of the lines behind the edge, those that break a rule first.
func (e *Edge) Evidence(limit int) (lines []lens.Evidence) {
	add := func(line lens.Evidence) {
		if len(lines) < limit && !slices.ContainsFunc(lines, func(had lens.Evidence) bool { return had.Path == line.Path && had.Line == line.Line }) {
			lines = append(lines, line)
		}
	}
	for _, v := range e.violations {
		add(lens.Evidence{Path: v.Path, Line: v.Line, What: "imports " + v.To})
	}
	for _, source := range e.sources {
		for _, line := range source(limit) {
			add(line)
		}
	}
	return lines
}

// Edge returns the level's edge between two cards, or nil.
func (l *Level) Edge(from, to string) *Edge {
	if i := slices.IndexFunc(l.Edges, func(e *Edge) bool { return e.From == from && e.To == to }); i >= 0 {
		return l.Edges[i]
	}
	return nil
}

// merger gathers the relations that touch one level.
type merger struct {
	level *Node
	// depth is that given to Opened, or 0.
	depth  int
	edges  []*Edge
	byEnds map[[2]string]*Edge
}

func (n *Node) edges(depth int) []*Edge {
	m := &merger{level: n, depth: depth, edges: []*Edge{}, byEnds: map[[2]string]*Edge{}}
	if n.tree.lens != nil {
		m.addLens()
	} else {
		m.addImports()
		m.addDeclared()
		m.addViolations()
	}
	sortEdges(m.edges)
	return m.edges
}

// sortEdges puts changes first, then what breaks a rule, then what the plan speaks of, and within each the strongest.
func sortEdges(edges []*Edge) {
	rank := func(e *Edge) int {
		return slices.Index([]bool{e.Change != "", e.State == Violating, e.State != Observed, true}, true)
	}
	slices.SortStableFunc(edges, func(a, b *Edge) int { return cmp.Or(rank(a)-rank(b), b.Count-a.Count) })
}

// ends returns the cards that a relation between two ids joins, or nil if it does not show in the level.
func (m *merger) ends(fromID, toID string) (from, to *Node) {
	t := m.level.tree
	if from, to = t.byID[fromID], t.byID[toID]; from == nil || !m.level.Covers(from) && !m.level.Covers(to) {
		return nil, nil
	}
	if from = m.level.standIn(from); to == nil {
		to = Find(t.s, toID)
	} else {
		to = m.level.standIn(to)
	}
	if to == nil || from == to {
		return nil, nil
	}
	return from, to
}

// join returns the edge that a relation is merged into, or nil.
func (m *merger) join(fromID, toID string, state State) *Edge {
	from, to := m.ends(fromID, toID)
	if from == nil {
		return nil
	}
	key := [2]string{from.ID, to.ID}
	if m.depth > 1 {
		key = [2]string{m.shown(fromID, from).ID, m.shown(toID, to).ID}
	}
	e := m.byEnds[key]
	if e == nil {
		e = &Edge{From: from.ID, To: to.ID, Tail: key[0], Head: key[1], State: state, from: from, to: to}
		m.byEnds[key], m.edges = e, append(m.edges, e)
	}
	if slices.Index(precedence, state) < slices.Index(precedence, e.State) {
		e.State = state
	}
	return e
}

// label returns an edge's label once a relation is merged into it. Only a level from Opened keeps them all.
func (m *merger) label(e *Edge, added string) string {
	if m.depth == 0 || e.Label == "" || added == "" || strings.Contains(", "+e.Label+", ", ", "+added+", ") {
		return cmp.Or(e.Label, added)
	}
	return e.Label + ", " + added
}

func (m *merger) addLens() {
	for _, found := range m.level.tree.lens.Edges() {
		if e := m.join(found.From, found.To, State(found.State)); e != nil {
			e.Label, e.Count, e.Confidence = m.label(e, found.Label), e.Count+found.Count, max(e.Confidence, found.Confidence)
			e.sources = append(e.sources, func(limit int) []lens.Evidence { return lists.First(found.Evidence, limit) })
		}
	}
}

func (m *merger) addImports() {
	s := m.level.tree.s
	for _, found := range graph.Of(s).Edges(m.level.Structure) {
		if e := m.join(found.From.ID, found.To.ID, Observed); e != nil {
			e.Count += found.Count()
			e.sources = append(e.sources, func(limit int) (lines []lens.Evidence) {
				for _, at := range found.Evidence(s, limit) {
					lines = append(lines, lens.Evidence{Path: s.Files[at.From].Path, Line: at.Line, What: "imports " + at.To})
				}
				return lines
			})
		}
	}
}

func (m *merger) addDeclared() {
	s := m.level.tree.s
	checker := lens.Checker(s)
	var judged []drift.Edge
	for _, n := range plan.Of(s).Nodes.Sound {
		for _, declared := range n.Edges {
			if from, _ := m.ends(n.ID, string(declared.To)); from != nil {
				judged = append(judged, checker.Edge(n.ID, declared))
			}
		}
	}
	for _, found := range append(judged, checker.Undeclared()...) {
		e := m.join(found.From, found.To, State(found.State))
		if e == nil {
			continue
		}
		e.Label, e.Confidence = m.label(e, found.Label), max(e.Confidence, found.Confidence)
		if found.Count > 0 && (found.Kind != plan.Code || e.Count == 0) { // imports are counted already
			e.Count += found.Count
			e.sources = append(e.sources, func(int) []lens.Evidence { return []lens.Evidence{{Path: found.Path, Line: max(1, found.Line)}} })
		}
	}
}

func (m *merger) addViolations() {
	s := m.level.tree.s
	for _, v := range rule.Check(s).Violations {
		file, known := s.ID(v.Path)
		if !known || v.To == "" || strings.HasPrefix(v.To, "node:") {
			continue
		}
		// To may be a whole folder or the end of a chain, and then only the line says which import is meant.
		imports := s.Edges(file)
		i := slices.IndexFunc(imports, func(e index.Edge) bool { return e.To == v.To })
		if i < 0 {
			i = slices.IndexFunc(imports, func(e index.Edge) bool { return e.Line == v.Line })
		}
		if i < 0 {
			continue
		}
		imported := graph.Of(s).At(s, imports[i].To)
		if imported == nil {
			continue
		}
		if from, to := m.ends(graph.Of(s).Owner(file).ID, imported.ID); from != nil {
			if e := m.byEnds[[2]string{from.ID, to.ID}]; e != nil {
				if e.violations = append(e.violations, v); v.New {
					e.State = Violating
				}
			}
		}
	}
}
