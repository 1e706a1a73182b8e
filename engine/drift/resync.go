package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/names"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Resync is the smallest change that lets the plan catch up with the code.
type Resync struct {
	Ops []plan.Op
	// Left says which drift Ops does not mend, and why.
	Left []string
}

// resync is a draft that knows the code as it was.
type resync struct {
	*draft
	history *history
	index   *index.Index
	// start is the snapshot that was given, and earlier has the code of some commits under its plan.
	start   *index.Snapshot
	earlier map[string]Checker
	// moved has the paths whose files were renamed.
	moved []Path
}

const asWritten = "the code was so when the record was written"

// Resync works out the change for some flows, or with none given for all. It answers only changes
// of the code: drift that a record was written with is an intention, and is left. x is the snapshot's index.
func (c Checker) Resync(ctx context.Context, x *index.Index, flows []string) (*Resync, error) {
	r := &resync{&draft{Checker: c, held: true, why: map[string][]string{}}, newHistory(ctx, c.Snapshot), x, c.Snapshot, map[string]Checker{}, nil}
	for _, flow := range flows {
		id := names.ID("flow", flow)
		if !c.hasFlow(id) {
			return nil, errors.New(missing("flow", plan.Ref(flow), c.flowIDs()) + "; with no flows, all are resynced")
		}
		r.flows = append(r.flows, id)
	}
	paths := c.paths(r.history)
	for i, p := range paths {
		if p.MovedTo == nil {
			paths[i].MovedTo = r.symbolMoved(p)
		}
	}
	r.moved = lists.Keep(paths, func(p Path) bool { return p.MovedTo != nil })
	r.follow(r.moved)
	r.followIDs(r.history)
	r.adopt()
	r.mendEdges()
	r.prune(lists.Keep(paths, func(p Path) bool { return p.MovedTo == nil }))
	if r.history.err != nil {
		return nil, r.history.err
	}
	for _, problem := range r.Dangling() {
		if r.flows == nil || slices.ContainsFunc(r.plan().Nodes.Sound, func(n *plan.Node) bool { return n.Path == problem.Path && r.chosen(n) }) {
			r.left = append(r.left, problem.String())
		}
	}
	return &Resync{r.ops(c.Snapshot), r.left}, nil
}

// then returns the plan over the code that a record was written for. Past maxBases
// different commits, and after an error, that is the code of now, in which nothing has changed.
func (r *resync) then(record plan.Record) Checker {
	commit := r.history.since(record)
	if _, loaded := r.earlier[commit]; !loaded && len(r.earlier) < maxBases && r.history.err == nil {
		var s *index.Snapshot
		if s, r.history.err = r.index.At(r.history.ctx, r.start, commit); r.history.err == nil {
			r.earlier[commit] = Checker{s.Declaring(r.start.Declared), r.Derived}
		}
	}
	if _, loaded := r.earlier[commit]; !loaded {
		r.leave(record, "its history was not read", fmt.Sprintf("one resync compares with %d commits, so resync again after this one", maxBases))
		return Checker{r.start, r.Derived}
	}
	return r.earlier[commit]
}

// symbolMoved finds a symbol that has left its file for one other, which did not have it before.
func (r *resync) symbolMoved(p Path) (found []plan.Pattern) {
	record, symbol := r.recordOf(p), p.Path.Symbol()
	if symbol == "" || !r.chosen(record) {
		return nil
	}
	then := r.then(record).Snapshot
	old, _, ok := Locate(then, p.Path)
	for _, file := range r.start.Files {
		if before := then.File(file.Path); ok && before != file && file.Language == then.Files[old].Language && file.Role == then.Files[old].Role &&
			declaration(file, symbol) > 0 && (before == nil || declaration(before, symbol) == 0) {
			found = append(found, plan.Pattern(file.Path+":"+symbol))
		}
	}
	if len(found) != 1 {
		return nil
	}
	return writable(found...)
}

// adopt gives new files an owner: a new node for a new folder of a complete structure, and otherwise the node around them.
func (r *resync) adopt() {
	s, m, structure := r.Snapshot, graph.Of(r.Snapshot), r.plan().Flows.Get(plan.Structure)
	if !r.chosen(&plan.Flow{}) {
		return
	}
	var holders []*graph.Node
	files := map[*graph.Node][]index.ID{}
	for _, id := range m.Unowned {
		holder, speaker := m.Owner(id), plan.Record(structure)
		around := holder
		for around != nil && (around.Record == nil || around.Record.Scope == nil) {
			around = around.Parent
		}
		if around != nil {
			speaker = around.Record
		}
		then, name := r.then(speaker).Snapshot, s.Files[id].Path
		if old, existed := then.ID(name); existed && lists.InSorted(graph.Of(then).Unowned, old) {
			r.leave(speaker, name+" has no owner", asWritten)
			continue
		}
		if r.movedFromScope(r.moved, name) { // of a pinned or locked node, which keeps its claim
			continue
		}
		if folder := newFolder(m, holder); folder != nil && structure != nil && structure.Complete {
			holder = folder
		} else {
			holder = cmp.Or(around, holder)
		}
		if files[holder] = append(files[holder], id); len(files[holder]) == 1 {
			holders = append(holders, holder)
		}
	}
	changed := edits{}
	for _, n := range holders {
		reason := s.Files[files[n][0]].Path + " has no owner"
		if more := len(files[n]) - 1; more > 0 {
			reason = fmt.Sprintf("%s and %d more have no owner", s.Files[files[n][0]].Path, more)
		}
		covered, _ := n.Covered()
		switch {
		case n.Record == nil && recorded(r.plan().Nodes, n.ID):
			r.leave(&plan.Node{Header: plan.Header{ID: n.ID}}, reason, "its id is taken by a broken record or a node of a lens")
		case n.Record == nil:
			record := graph.Declare(s, n)[0]
			changed[plan.PathOf(record)] = record
			r.because(plan.PathOf(record), reason)
		case r.may(n.Record, reason):
			changed.of(n.Record).Scope = slices.Concat(n.Record.Scope, graph.ScopeFor(s, files[n], covered))
			r.because(n.Record.Path, reason)
		}
	}
	r.apply(changed)
}

// newFolder returns the highest undeclared folder, from n up, whose code is all unowned, or nil.
func newFolder(m *graph.Map, n *graph.Node) (folder *graph.Node) {
	for ; n != m.Root && n.Record == nil; n = n.Parent {
		files, _ := n.Covered()
		if len(lists.Keep(files, func(id index.ID) bool { return lists.InSorted(m.Unowned, id) })) < n.Size.Code {
			break
		}
		if n.Kind != graph.Group {
			folder = n
		}
	}
	return folder
}

// mendEdges declares the edges that the code has gained, and deletes those that it has lost.
func (r *resync) mendEdges() {
	// A held node's scope is out of date, and its edges only seem to have changed.
	ideal := &draft{Checker: r.Checker, why: map[string][]string{}}
	ideal.follow(lists.Keep(r.moved, func(p Path) bool { return r.why[plan.PathOf(r.recordOf(p))] == nil }))
	changed := edits{}
	for _, e := range ideal.astray() {
		n := r.plan().Nodes.Get(e.From)
		if !r.may(n, e.String()) {
			continue
		}
		then, edge := r.then(n), plan.Edge{To: plan.Ref(e.To), Kind: e.Kind}
		switch i := slices.IndexFunc(n.Edges, sameAs(edge)); {
		case e.State == Absent && ideal.stillImports(n.ID, then, then.Edge(n.ID, n.Edges[i])):
			r.leave(n, e.String(), "its import is still written and leads nowhere, as when a rename is half done")
			continue
		case e.State == Absent && then.Edge(n.ID, n.Edges[i]).State == Confirmed:
			changed.of(n).Edges = slices.DeleteFunc(slices.Clone(changed.of(n).Edges), sameAs(edge))
		case e.State == Undeclared && !slices.ContainsFunc(then.Undeclared(), func(old Edge) bool { return old.From == e.From && old.To == e.To }):
			changed.of(n).Edges = append(slices.Clone(changed.of(n).Edges), plan.Edge{To: edge.To})
		default:
			r.leave(n, e.String(), asWritten)
			continue
		}
		r.because(edgeKey(n.ID, edge), e.String())
	}
	r.apply(changed)
}

// stillImports reports whether a node keeps the import that confirmed an edge in earlier code, though it now finds no file.
func (c Checker) stillImports(id string, then Checker, was Edge) bool {
	old, ok := then.Snapshot.ID(was.Path)
	if !ok {
		return false
	}
	specs := map[string]bool{}
	for imp := range then.Snapshot.Imports(old) {
		specs[imp.Spec] = specs[imp.Spec] || imp.Line == was.Line
	}
	files, _ := c.Files(id)
	for _, file := range files {
		for imp, to := range c.Snapshot.Imports(file) {
			if specs[imp.Spec] && (to.Status == lang.Unresolved || to.Status == lang.External) {
				return true
			}
		}
	}
	return false
}

// prune drops the paths whose files were deleted, and then the nodes of which nothing is left.
func (r *resync) prune(dead []Path) {
	changed := edits{}
	for _, p := range dead {
		n := r.plan().Nodes.Get(p.Node)
		if !r.may(n, p.String()) {
			continue
		}
		if _, _, matched := Locate(r.then(n).Snapshot, p.Path); !matched {
			r.leave(n, p.String(), asWritten)
			continue
		}
		changed.replace(n, p, nil)
		r.because(n.Path, p.String())
	}
	// A node with no scope would pass for one that has no code by design.
	emptied := map[string]bool{}
	for _, n := range r.plan().Nodes.Sound {
		if files, _ := r.Files(n.ID); changed[n.Path] != nil && len(files) == 0 && n.Scope != nil {
			delete(changed, n.Path)
			emptied[n.ID] = true
		}
	}
	r.apply(changed)
	for len(emptied) > 0 {
		var writes []store.Write
		for _, n := range r.plan().Nodes.Sound {
			if emptied[n.ID] && r.isBare(n) {
				delete(emptied, n.ID)
				writes = append(writes, plan.Remove(r.Snapshot, n))
				if parent := r.plan().Nodes.Get(string(n.Parent)); parent != nil && parent.Scope == nil && parent.ID != graph.RootID {
					if files, _ := r.Files(parent.ID); len(files) == 0 {
						emptied[parent.ID] = true
						r.because(parent.Path, "all its parts have gone")
					}
				}
			}
		}
		if writes == nil {
			break
		}
		r.Snapshot = r.Snapshot.With(writes)
	}
	for _, n := range r.plan().Nodes.Sound {
		if emptied[n.ID] {
			r.leave(n, "all its files have gone", "it holds what a person wrote, or another record names it")
		}
	}
}

// isBare reports whether a node says no more than which files it has, and no record names it.
func (r *resync) isBare(n *plan.Node) bool {
	p, id := r.plan(), plan.Ref(n.ID)
	named := slices.ContainsFunc(p.Notes.Sound, func(note *plan.Note) bool { return note.Node == id })
	for _, other := range p.Nodes.Sound {
		named = named || other.Parent == id || slices.ContainsFunc(other.Edges, func(e plan.Edge) bool { return e.To == id })
	}
	for _, rule := range p.Rules.Sound {
		named = named || slices.Contains(rule.Nodes, id)
		eachPath(rule, func(_ string, p plan.Pattern) { named = named || strings.EqualFold(string(p), nodePrefix+n.ID) })
	}
	saved, err := plan.Render(nil, &plan.Node{Header: plan.Header{ID: n.ID, Title: n.Title}, Flow: n.Flow, Parent: n.Parent, Scope: n.Scope})
	text, _ := store.Text(r.Snapshot.Declared.Files[n.Path]) // it has been parsed
	return !named && err == nil && string(saved) == text
}
