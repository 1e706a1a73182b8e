// Package signal computes the marks that say which nodes to look at. None is ever stored.
package signal

import (
	"context"
	"path"
	"slices"

	"corbel/engine/drift"
	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/note"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Signal is one mark on a node.
type Signal string

// The signals, in the order that they are shown.
const (
	// Changed is for a node whose record is not as committed, or that has a pending change.
	Changed Signal = "changed"
	// Diff is for a node with a file that is not as committed.
	Diff Signal = "has-diff"
	// Unverified is for a declared node with criteria or pending changes whose code has a diff that has not passed verify.
	Unverified Signal = "unverified"
	Question   Signal = "open-question"
	// Attention is for a node with drift, a mistake in its record, a criterion that its run did not show, or an open note of high priority.
	Attention Signal = "needs-attention"
)

var all = []Signal{Changed, Diff, Unverified, Question, Attention}

// ByNode has the marks of the nodes of all flows, by id.
type ByNode map[string]Marks

// Marks is what a node shows besides its record.
type Marks struct {
	// Signals takes in those of the nodes under it.
	Signals []Signal
	// Stage is set while a local one stands in for that of its record.
	Stage string
}

// Local is what the local records know of the nodes.
type Local struct {
	// Pending has the ids of those with pending changes, and Unmet of those with a criterion that a run did not show.
	Pending, Unmet []string
	Stages         map[string]string
	// Verified says that the code, as it is now, has passed verify.
	Verified bool
}

// Of computes the board.
func Of(ctx context.Context, s *index.Snapshot, report *drift.Report, local Local) (ByNode, error) {
	changed, err := s.Repo.Uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	b, p := ByNode{}, plan.Of(s)
	for id, stage := range local.Stages {
		b[id] = Marks{Stage: stage}
	}
	for _, id := range local.Pending {
		b.mark(s, id, Changed)
	}
	for _, id := range local.Unmet {
		b.mark(s, id, Attention)
	}
	for name := range changed {
		for _, id := range holders(s, name) {
			b.mark(s, id, Diff)
			if file := s.File(name); !local.Verified && (file == nil || file.Role == index.Source || file.Role == index.Test) {
				for _, above := range trail(s, id) {
					if n := p.Nodes.Get(above); n != nil && (n.Criteria != nil || slices.Contains(local.Pending, above)) {
						b.mark(s, above, Unverified)
					}
				}
			}
		}
	}
	for _, n := range slices.Concat(p.Nodes.Sound, p.Nodes.Broken) {
		if changed[n.Path] {
			b.mark(s, n.ID, Changed)
		}
		if n.Faults != nil || n.Warnings != nil || slices.ContainsFunc(report.Dangling, func(p plan.Problem) bool { return p.Path == n.Path }) {
			b.mark(s, n.ID, Attention)
		}
	}
	for _, u := range report.Unowned {
		b.mark(s, u.Node, Attention)
	}
	for _, moved := range report.Paths {
		b.mark(s, moved.Node, Attention)
	}
	for _, e := range report.Edges {
		b.mark(s, e.From, Attention)
	}
	for _, t := range note.Threads(s) {
		if t.IsOpenQuestion() {
			b.mark(s, t.NodeID(s), Question)
		}
		if !t.Resolved && t.Priority == "high" {
			b.mark(s, t.NodeID(s), Attention)
		}
	}
	return b, nil
}

func (b ByNode) mark(s *index.Snapshot, id string, signal Signal) {
	for _, above := range trail(s, id) {
		if marks := b[above]; !slices.Contains(marks.Signals, signal) {
			marks.Signals = append(marks.Signals, signal)
			slices.SortFunc(marks.Signals, func(x, y Signal) int { return slices.Index(all, x) - slices.Index(all, y) })
			b[above] = marks
		}
	}
}

// trail returns the ids of a node and of those above it.
func trail(s *index.Snapshot, id string) (ids []string) {
	for n := lens.Find(s, id); n != nil; n = n.Parent {
		ids = append(ids, n.ID)
	}
	if ids != nil {
		return ids
	}
	for n := graph.Of(s).Node(id); n != nil; n = n.Parent {
		ids = append(ids, n.ID)
	}
	return ids
}

// holders returns the owner of a file and its nodes in declared lenses. One that was deleted
// goes to the nodes whose scopes name it, or else to what is left of its folder.
func holders(s *index.Snapshot, name string) (ids []string) {
	if id, ok := s.ID(name); ok {
		for _, n := range lens.Holding(s, id) {
			ids = append(ids, n.ID)
		}
		return append(ids, graph.Of(s).Owner(id).ID)
	}
	if !s.Settings.Indexes(name) || store.InDir(name) {
		return nil
	}
	for _, n := range plan.Of(s).Nodes.Sound {
		if plan.Match(n.Scope, name) {
			ids = append(ids, n.ID)
		}
	}
	for dir := path.Dir(name); ids == nil && dir != "."; dir = path.Dir(dir) {
		if n := graph.Of(s).At(s, dir); n != nil {
			ids = append(ids, n.ID)
		}
	}
	return ids
}
