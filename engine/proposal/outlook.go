package proposal

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/plan"
)

// maxOutlook is the most bytes in a proposal whose nodes are shown as planned. Finding them means laying it
// over the plan after every edit, which takes seconds for a large import. An agent's own operations stay below it.
const maxOutlook = 384 << 10

// Outlook is what the local records add to the plan.
type Outlook struct {
	// Planned has the nodes that waiting proposals would create, in order of id.
	Planned []PlannedNode
	// Pending has the pending changes of each node, by its id.
	Pending map[string][]Change
}

// PlannedNode is a node of the stage Planned.
type PlannedNode struct {
	*plan.Node
	// Request is the id of its proposal, and InFlow and Under say where it would be.
	Request, InFlow, Under string
}

// OutlookOf reads a checkout's outlook. It costs next to nothing where no proposal was ever made.
func OutlookOf(ctx context.Context, desk approval.Desk, s *index.Snapshot) (Outlook, error) {
	changes, err := Changes(ctx, desk, s)
	if err != nil {
		return Outlook{}, err
	}
	pending := map[string][]Change{}
	for _, c := range changes {
		if c.State == Pending {
			pending[c.Node] = append(pending[c.Node], c)
		}
	}
	waiting, err := desk.Waiting(ctx)
	planned := map[string]PlannedNode{}
	for _, r := range waiting {
		if r.Kind != KindName || len(r.Payload) > maxOutlook {
			continue
		}
		nodes, _ := plannedByRequest(s).LoadOrStore(r.ID, sync.OnceValue(func() []PlannedNode { return plannedBy(s, r) }))
		for _, n := range nodes.(func() []PlannedNode)() {
			planned[n.ID] = n
		}
	}
	return Outlook{slices.SortedFunc(maps.Values(planned), func(a, b PlannedNode) int { return cmp.Compare(a.ID, b.ID) }), pending}, err
}

// plannedByRequest keeps the results of plannedBy, as a request does not change while it waits.
var plannedByRequest = index.PerSnapshot(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

func plannedBy(s *index.Snapshot, r *approval.Request) (planned []PlannedNode) {
	p, err := payloadOf(r)
	if err != nil || !slices.ContainsFunc(p.Ops, func(op plan.Op) bool { return op.Op == create && op.Type == nodeType }) {
		return nil
	}
	_, d := restage(s, r, p)
	for _, step := range d.steps {
		if n, ok := step.after.(*plan.Node); ok && step.before == nil {
			planned = append(planned, PlannedNode{plan.Of(d.after).Nodes.Get(n.ID), r.ID, flowOf(d.after, n.ID), parentOf(d.after, n)})
		}
	}
	return planned
}

// Preview returns a waiting proposal's operations, and the snapshot as it would be if all that are not stale were accepted.
func Preview(s *index.Snapshot, r *approval.Request) ([]plan.Op, *index.Snapshot, error) {
	p, err := payloadOf(r)
	if err != nil {
		return nil, nil, err
	}
	_, d := restage(s, r, p)
	return p.Ops, d.after, nil
}
