package graph

import (
	"fmt"
	"math"
	"slices"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// claim says that a node's scope names a file.
type claim struct {
	node *Node
	// exactness is greater for a pattern that names a deeper folder, and greatest for the file itself.
	exactness int
}

const byName = math.MaxInt32

func (o *overlay) claim() {
	o.claims = make([][]claim, len(o.s.Files))
	for _, n := range o.declared {
		for _, pattern := range n.Record.Scope {
			if pattern.Symbol() != "" {
				continue
			}
			base, glob := pattern.Base()
			c := claim{n, 2*len(base+"/") + min(len(glob), 1)}
			if base == "." {
				c.exactness = min(len(glob), 1)
			} else if o.s.File(pattern.Path()) != nil {
				c.exactness = byName
			}
			for _, id := range pattern.Files(o.s) {
				o.claims[id] = append(o.claims[id], c)
			}
		}
	}
	contested := map[[2]*Node]bool{}
	for id, claims := range o.claims {
		slices.SortStableFunc(claims, func(a, b claim) int { return b.exactness - a.exactness })
		for i := 1; i < len(claims) && claims[i].exactness == claims[0].exactness; i++ {
			switch pair := [2]*Node{claims[0].node, claims[i].node}; {
			case pair[0].isUnder(pair[1]) || contested[pair]:
			case pair[1].isUnder(pair[0]):
				claims[0], claims[i] = claims[i], claims[0]
			default:
				contested[pair] = true
				reason := fmt.Sprintf("%s is also in the scope of %s, which owns it; narrow one scope, or move the path to shares", o.s.Files[id].Path, pair[0].ID)
				o.Problems = append(o.Problems, pair[1].Record.At("scope", reason))
			}
		}
	}
}

// commonClaimant returns the node with the most exact scope of those that name all of files, or nil.
func (o *overlay) commonClaimant(files []index.ID) *Node {
	if len(files) == 0 {
		return nil
	}
	for _, candidate := range o.claims[files[0]] {
		if !slices.ContainsFunc(files, func(id index.ID) bool {
			return !slices.ContainsFunc(o.claims[id], func(c claim) bool { return c.node == candidate.node })
		}) {
			return candidate.node
		}
	}
	return nil
}

// assign gives each file to the node that claims it, or to the derived part of that node that it is in.
func (o *overlay) assign() {
	structure := o.plan.Flows.Get(plan.Structure)
	o.owners = make([]*Node, len(o.s.Files))
	var unclaimedTests []index.ID
	for i, file := range o.s.Files {
		id, claims := index.ID(i), o.claims[i]
		owner := o.byID[o.base.Owner(id).ID]
		switch {
		// A saved node's folders do not take the tests of other nodes' code.
		case file.Role.ServesTests() && (claims == nil || claims[0].node.Kind != Declared && claims[0].exactness != byName):
			unclaimedTests = append(unclaimedTests, id)
		case claims == nil && owner == o.Root && owner.Record != nil: // a saved root has no scope, and keeps the loose files
		case claims == nil:
			if lists.InSorted(o.base.Owner(id).code, id) && (owner.scoped() != nil || structure != nil && structure.Complete) {
				o.Unowned = append(o.Unowned, id)
			}
		case owner.scoped() != claims[0].node:
			owner = claims[0].node
		}
		o.owners[id] = owner
	}
	for _, id := range unclaimedTests { // they go with the code if all of it has left
		code := o.base.Owner(id).code
		if len(code) > 0 && !slices.ContainsFunc(code, func(other index.ID) bool { return o.owners[other] == o.owners[id] }) {
			o.owners[id] = o.owners[code[0]]
		}
	}
}
