package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// Filter chooses memories. What it leaves empty chooses all, but the archived come only when Status asks for them.
type Filter struct {
	Query, Kind, Status string
	// Scope and Dir are as in an Edit. A memory is chosen if it is about any file that they name.
	Scope []string
	Dir   string
}

// anyStatus chooses the archived and all others.
const anyStatus = "all"

// List returns the memories that a filter chooses: for a query in the order of Search, and otherwise the last changed first.
func List(s *index.Snapshot, set *Set, f Filter) ([]*Entry, error) {
	kind, kindErr := shelf.Keyword("kind", f.Kind, Kinds)
	status, statusErr := shelf.Keyword("status", f.Status, append(slices.Clip(Statuses), anyStatus))
	if err := errors.Join(kindErr, statusErr); err != nil {
		return nil, err
	} else if len(f.Scope) > MaxNames {
		return nil, fmt.Errorf("give at most %d names in scope", MaxNames)
	}
	var p patch
	if err := p.resolveScope(s, Edit{Scope: f.Scope, Dir: f.Dir}); err != nil {
		return nil, fmt.Errorf("scope: %w", err)
	}
	found := Latest(set)
	if query := strings.TrimSpace(f.Query); query != "" {
		found = Search(s, set, query)
	}
	inScope := p.Scope.matcher(s, set)
	return slices.DeleteFunc(slices.Clone(found), func(e *Entry) bool {
		switch m := e.Record; {
		case kind != "" && m.EffectiveKind() != kind, status != anyStatus && (m.Status == Archived) != (status == Archived), !inScope(e):
			return true
		case p.Workstream != nil && !strings.EqualFold(m.Workstream, *p.Workstream):
			return true
		default:
			return status != "" && status != anyStatus && Standing(m, Stale(s, m)) != status
		}
	}), nil
}

// matcher returns a test of whether a memory is about something in the scope. A nil scope takes
// all, and an empty one those of the whole project.
func (sc *scope) matcher(s *index.Snapshot, set *Set) func(*Entry) bool {
	if sc == nil {
		return func(*Entry) bool { return true }
	}
	asked := Memory{Flow: sc.Flow, Nodes: sc.Nodes, Paths: sc.Paths, Cites: sc.Cites}
	if asked.Scope() == nil {
		return func(e *Entry) bool { return e.Record.Scope() == nil }
	}
	nodes := lists.Strings(sc.Nodes)
	if flow := lens.Get(s, string(sc.Flow)); flow != nil {
		for _, n := range flow.Top {
			nodes = append(nodes, n.ID)
		}
	}
	ids := plan.Files(s, asked.patterns()...)
	for _, name := range nodes {
		node, other := graph.Of(s).Node(name), lens.Find(s, name)
		for id := range s.Under(".") {
			if node != nil && node.Covers(graph.Of(s).Owner(id)) || other != nil && other.Has(id) {
				ids = append(ids, id)
			}
		}
	}
	files := lists.Map(ids, func(id index.ID) string { return s.Files[id].Path })
	about := map[*Entry]bool{}
	for _, e := range About(s, set, files, nodes) {
		about[e] = true
	}
	return func(e *Entry) bool { return about[e] }
}
